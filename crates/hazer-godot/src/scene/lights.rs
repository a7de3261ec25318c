//! A world's lights, as the light that smoke takes.

use glam::Vec3;
use godot::classes::directional_light_3d::SkyMode;
use godot::classes::light_3d::Param;
use godot::classes::{DirectionalLight3D, Light3D, SpotLight3D};
use godot::prelude::*;
use hazer::{Light, LightShape};

use crate::convert::{drawn_transform, is_in_tree, linear};

enum Kind {
    Sun(Gd<DirectionalLight3D>),
    Omni,
    Spot,
}

#[derive(Default)]
pub struct Lights {
    /// In the order in which they came, which the stage likes to see kept.
    nodes: Vec<(Gd<Light3D>, Kind)>,
    has_had_any: bool,
}

impl Lights {
    pub fn add(&mut self, node: Gd<Light3D>) {
        if self.nodes.iter().all(|(known, _)| known.instance_id_unchecked() != node.instance_id()) {
            let lamp = if node.clone().try_cast::<SpotLight3D>().is_ok() { Kind::Spot } else { Kind::Omni };
            self.nodes.push((node.clone(), node.try_cast().map_or(lamp, Kind::Sun)));
            self.has_had_any = true;
        }
    }

    /// Removes those that have left the tree, or that `has_left` names.
    pub fn remove(&mut self, has_left: impl Fn(InstanceId) -> bool) {
        self.nodes.retain(|(node, _)| !has_left(node.instance_id_unchecked()));
    }

    /// A world that has had one is meant to be dark without it.
    pub fn has_had_any(&self) -> bool {
        self.has_had_any
    }

    /// A hidden one keeps its index.
    pub fn read(&mut self) -> impl Iterator<Item = Light> {
        self.nodes.iter_mut().filter(|(node, _)| is_in_tree(node)).map(|(node, kind)| read(node, kind))
    }
}

/// With an energy of 1, a white wall shows the light's own colour.
fn read(node: &mut Gd<Light3D>, kind: &Kind) -> Light {
    let is_for_the_sky = matches!(kind, Kind::Sun(sun) if sun.get_sky_mode() == SkyMode::SKY_ONLY);
    if !node.is_visible_in_tree() || node.is_negative() || is_for_the_sky {
        return Light { layers: 0, ..Light::new(LightShape::Sun { direction: Vec3::NEG_Y }, Vec3::ZERO) };
    }
    let transform = drawn_transform(node.upcast_mut());
    let (position, direction) = (transform.translation.into(), Vec3::from(-transform.matrix3.z_axis));
    let shape = match kind {
        Kind::Sun(_) => LightShape::Sun { direction },
        Kind::Omni => LightShape::Point { position, range: node.get_param(Param::RANGE) },
        Kind::Spot => {
            // Godot's cone dims all the way from its axis.
            let angle = node.get_param(Param::SPOT_ANGLE).to_radians();
            LightShape::Spot { position, range: node.get_param(Param::RANGE), direction, angles: [0.4 * angle, angle] }
        }
    };
    let color = linear(node.get_color()).to_rgb() * node.get_param(Param::ENERGY);
    Light {
        falloff: node.get_param(Param::ATTENUATION),
        layers: node.get_layer_mask().into(),
        ..Light::new(shape, color)
    }
}
