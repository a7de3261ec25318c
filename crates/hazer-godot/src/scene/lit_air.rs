//! The air that a world's lights show.

use glam::Vec3;
use godot::classes::light_3d::Param;
use godot::classes::{DirectionalLight3D, Light3D, OmniLight3D, SpotLight3D};
use godot::prelude::*;
use hashbrown::HashMap;
use hazer::Placement;
use hazer_runtime::{LightAir, Look, Objects, SunShafts, Wanted};

use super::assets::Asset;
use super::effects::Staging;
use crate::convert::{drawn_transform, is_in_tree, linear};
use crate::jobs::IN_BACKGROUND;
use crate::nodes::{OmniLightHaze3D, SpotLightBeam3D, SunShafts3D};

type Report = Option<(Look<Asset>, Placement)>;

#[derive(Default)]
pub struct LitAir {
    /// Each with what was last reported of it.
    lamps: HashMap<InstanceId, (Gd<Node3D>, Report)>,
    objects: Objects<InstanceId, Asset>,
    suns: Vec<Gd<SunShafts3D>>,
    shafts: SunShafts,
    has_shafts: bool,
}

/// The placement of the air that `node` shows of its parent, and that light.
fn under_light(node: &Node3D, intensity: f32, color: Color) -> Option<(Gd<Light3D>, Placement)> {
    let mut light = node.get_parent()?.try_cast::<Light3D>().ok()?;
    let is_on = node.is_visible_in_tree() && light.get_param(Param::ENERGY) > 0.0;
    let placement = Placement {
        transform: drawn_transform(light.upcast_mut()),
        tint: linear(color),
        intensity,
        layers: if is_on { light.get_layer_mask().into() } else { 0 },
        ..Placement::default()
    };
    Some((light, placement))
}

fn of_lamp(node: &Gd<Node3D>) -> Report {
    let (air, cookie, (light, own)) = match node.clone().try_cast::<SpotLightBeam3D>() {
        Ok(beam) => {
            let beam = beam.bind();
            let (light, placement) = under_light(node, beam.intensity, beam.color)?;
            light.clone().try_cast::<SpotLight3D>().ok()?;
            let (angle, range) = (light.get_param(Param::SPOT_ANGLE), light.get_param(Param::RANGE));
            let projector = light.get_projector().map(|texture| texture.instance_id());
            let cookie = (beam.rings || projector.is_some()).then_some(Asset::Cookie(projector));
            (LightAir::Beam { outer_angle: angle.to_radians(), range }, cookie, (light, placement))
        }
        Err(other) => {
            let haze = other.try_cast::<OmniLightHaze3D>().ok()?;
            let haze = haze.bind();
            let (light, placement) = under_light(node, haze.intensity, haze.color)?;
            light.clone().try_cast::<OmniLight3D>().ok()?;
            (LightAir::Bulb { radius: haze.radius.min(light.get_param(Param::RANGE)) }, None, (light, placement))
        }
    };
    let placement = Placement {
        transform: air.transform(&own.transform),
        tint: hazer::Color(own.tint.0 * linear(light.get_color()).to_rgb().extend(1.0)),
        // A cone of another shape is another object, whose dust must not jump.
        phase: Some(Placement::scattered_phase(node.instance_id().to_i64() as u32)),
        ..own
    };
    Some((Look::of_light(air, cookie), placement))
}

impl LitAir {
    pub fn takes(node: &Gd<Node>) -> bool {
        let node = || node.clone();
        node().try_cast::<SunShafts3D>().is_ok()
            || node().try_cast::<SpotLightBeam3D>().is_ok()
            || node().try_cast::<OmniLightHaze3D>().is_ok()
    }

    pub fn len(&self) -> usize {
        self.lamps.len() + self.suns.len()
    }

    pub fn add(&mut self, node: Gd<Node3D>) {
        match node.try_cast::<SunShafts3D>() {
            Ok(sun) if self.suns.contains(&sun) => {}
            Ok(sun) => self.suns.push(sun),
            Err(lamp) => _ = self.lamps.entry(lamp.instance_id()).or_insert((lamp, None)),
        }
    }

    pub fn remove(&mut self, id: InstanceId, staging: &mut Staging) {
        self.suns.retain(|sun| sun.instance_id_unchecked() != id);
        if self.lamps.remove(&id).is_some() {
            self.objects.set(id, None, &mut staging.stage, &mut staging.looks).expect("nothing is placed");
        }
    }

    pub fn report_lamps(&mut self, Staging { stage, looks, .. }: &mut Staging) {
        for (&id, (node, known)) in self.lamps.iter_mut().filter(|(_, (node, _))| is_in_tree(node)) {
            let report = of_lamp(node);
            if std::mem::replace(known, report) != report {
                let wanted = report.map(|(look, placement)| Wanted { look, placement, life: None, has_jumped: false });
                self.objects
                    .set(id, wanted, stage, looks)
                    .unwrap_or_else(|error| log::error!("{}: {error}", node.get_path()));
            }
        }
        self.objects.start_waiting(stage, looks);
    }

    /// Searches for about a millisecond. `are_baked` says whether a file's shafts take their place.
    pub fn report_sun(&mut self, stage: &mut hazer::Stage, eye: Vec3, are_baked: impl FnOnce() -> bool) {
        let of_sun = |node: &Gd<SunShafts3D>| {
            let (light, style) = under_light(node.upcast_ref(), node.bind().intensity, node.bind().color)?;
            light.try_cast::<DirectionalLight3D>().ok().map(|_| style)
        };
        let styles = self.suns.iter().filter(|node| is_in_tree(node)).filter_map(of_sun);
        let style = styles.min_by_key(|style| style.layers == 0).filter(|_| !are_baked());
        self.has_shafts = style.is_some();
        let Some(style) = style else { return self.shafts.clear(stage) };
        let direction = Vec3::from(-style.transform.matrix3.z_axis).normalize_or(Vec3::NEG_Y);
        self.shafts
            .update(stage, eye, direction, style, IN_BACKGROUND)
            .unwrap_or_else(|error| log::error!("SunShafts3D: {error}"));
    }

    /// Searches for about a millisecond more.
    pub fn search_more(&mut self, stage: &mut hazer::Stage) {
        self.shafts.search_more(stage);
    }

    pub fn forget_level(&mut self, stage: &mut hazer::Stage) {
        self.shafts.clear(stage);
    }

    pub fn is_idle(&self) -> bool {
        !self.has_shafts || self.shafts.is_settled()
    }
}
