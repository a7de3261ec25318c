//! A part on a stage, with all that is worked out once for its copies.

use std::sync::Arc;

use glam::{Vec3A, Vec4};

use super::block::Summary;
use super::object::Object;
use super::reach::Reach;
use super::{Channels, TextureUse};
use crate::clock::{CLOCKS, Clock, Phase};
use crate::geometry::{Geometry, Outline, trim};
use crate::material::{CardUniform, Conditions, DarkWindow, features_where, write_prefix};
use crate::shader::{Features, PART_UNIFORM_SIZE, Variant};
use crate::{Bounds, ColorSpace, Material, Mesh, Part, Placement, Texture, Wrap, unique_id};

/// Light below this is lost even when ten layers of it pile up over black, in 8-bit sRGB.
const INVISIBLE: f32 = 1e-5;

/// A trimmed mesh costs about as much as this many pixels for each of its indices.
const PIXELS_PER_CUT_INDEX: f32 = 60.0;

/// What a host must hold on the GPU to draw a part.
#[derive(Clone, Debug, PartialEq)]
pub struct PartResources {
    /// The shader, before [`Variant::under`] fits it to a view.
    pub variant: Variant,
    /// The whole mesh.
    pub whole: Geometry,
    /// The mesh cut down to where it can show, if that saves enough. Copies that are large on
    /// screen are drawn with it.
    pub trimmed: Option<Geometry>,
    /// The first texture, the second, and the ramp.
    pub textures: [Option<TextureUse>; 3],
}

impl PartResources {
    /// The shader for the whole or the trimmed mesh.
    pub fn variant_for(&self, trimmed: bool) -> Variant {
        Variant { features: self.variant.features | features_where([(Features::TRIMMED, trimmed)]), ..self.variant }
    }
}

/// A part on a [`Stage`](super::Stage).
#[derive(Clone, Debug)]
pub struct StagedPart {
    pub(super) material: Arc<Material>,
    pub(super) mesh: Mesh,
    outline: Outline,
    resources: PartResources,
    revision: u64,
    reach: Reach,
    /// The brightest output, with the mesh's brightest vertex.
    peak: f32,
    /// The least and the most vertex blue.
    blues: [f32; 2],
    clocks: [Clock; CLOCKS],
    phases: [Phase; CLOCKS],
    lean: f32,
    pub(super) desync: bool,
    /// See [`Reach::radius`].
    radius: [f32; 2],
    /// The distances between which nothing fades.
    unfaded: [f32; 2],
    dark: Option<DarkWindow>,
    uniform: [u8; PART_UNIFORM_SIZE],
}

impl StagedPart {
    /// What a host must hold on the GPU.
    pub fn resources(&self) -> &PartResources {
        &self.resources
    }

    /// Changes when [`resources`](Self::resources) does, and is never reused.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// WGSL's `PartUniform` at the stage's time.
    pub fn uniform(&self) -> &[u8; PART_UNIFORM_SIZE] {
        &self.uniform
    }

    /// Stages `part`. One that replaces `previous` carries on its motion and keeps what it can
    /// of its resources. [`tick`](Self::tick) must follow.
    pub(super) fn new(part: Part, stage: ColorSpace, conditions: Conditions, previous: Option<&Self>) -> Self {
        let Part { material, mesh } = part;
        let shading = material.shading();
        let previous = previous.filter(|old| old.resources.variant.program == shading.program());
        let outline = shading.outline();
        let trimmed = match previous.filter(|old| old.mesh == mesh && old.outline == outline) {
            Some(old) => old.resources.trimmed.clone(),
            None => trim(&mesh, &outline),
        };
        let resources = PartResources { trimmed, ..Self::resources_for(&material, &mesh, stage, previous) };
        let colors = &mesh.data().colors;
        let range = |pick: fn(Vec4, Vec4) -> Vec4| colors.iter().copied().reduce(pick).unwrap_or(Vec4::ONE);
        let (least, most) = (range(Vec4::min), range(Vec4::max));
        let brightest = least.abs().max(most).max_element().max(1.0);
        let mut uniform = [0; PART_UNIFORM_SIZE];
        write_prefix(&mut uniform, &material.common().uniform(&mesh));
        Self {
            revision: previous.filter(|old| old.resources == resources).map_or_else(unique_id, |old| old.revision),
            reach: Reach::new(&material, &mesh),
            peak: shading.peak() * brightest * brightest,
            blues: [least.z, most.z],
            clocks: previous.map_or_else(|| shading.rates(conditions).map(Clock::new), |old| old.clocks),
            phases: Default::default(),
            lean: 0.0,
            desync: material.common().desync,
            radius: [0.0; 2],
            unfaded: [material.common().fade_near, material.common().fade_far.unwrap_or(f32::INFINITY)],
            dark: None,
            uniform,
            resources,
            material: Arc::new(material),
            mesh,
            outline,
        }
    }

    fn resources_for(material: &Material, mesh: &Mesh, stage: ColorSpace, previous: Option<&Self>) -> PartResources {
        let shading = material.shading();
        let space = material.common().color_space.unwrap_or(stage);
        let reads_alpha = matches!(material, Material::Smoke(_));
        let [base, detail] = shading
            .textures()
            .map(|used| used.map(|(texture, wrap)| TextureUse::new(texture, wrap, space, reads_alpha)));
        let ramp = shading.ramp().map(|ramp| {
            let unchanged = previous.filter(|old| old.material.shading().ramp() == Some(ramp));
            let kept = unchanged.and_then(|old| old.resources.textures[2].clone()).filter(|old| old.space == space);
            kept.unwrap_or_else(|| TextureUse {
                texture: Texture::new(ramp.image(space)),
                wrap: Wrap::Clamp,
                space,
                channels: Channels::Color,
            })
        });
        let slots = [
            (&base, [Features::BASE, Features::BASE_GREY, Features::BASE_ALPHA_IN_GREEN]),
            (&detail, [Features::DETAIL, Features::DETAIL_GREY, Features::DETAIL_ALPHA_IN_GREEN]),
        ];
        let layers: Features =
            slots.into_iter().filter_map(|(used, slot)| Some(used.as_ref()?.features(slot))).collect();
        let reads = features_where([
            (Features::RAMP, ramp.is_some()),
            // Normals that vertices move along say nothing of the surface.
            (
                Features::EDGE_BY_NORMALS,
                shading.travel().is_none() && mesh.data().roles.is_empty() && !mesh.data().normals.is_empty(),
            ),
        ]);
        let features = layers | reads | shading.features(mesh) | material.common().features(mesh, stage);
        let variant = Variant { program: shading.program(), features, blend: shading.blend() };
        let solid =
            features.contains(Features::SOLID).then(|| mesh.solid().clone().expect("the stage has checked the mesh"));
        PartResources {
            variant,
            whole: solid.unwrap_or_else(|| mesh.plain().clone()),
            trimmed: None,
            textures: [base, detail, ramp],
        }
    }

    /// Forgets every change of speed, so that the formulas hold as written.
    pub(super) fn reset_clocks(&mut self, conditions: Conditions) {
        self.clocks = self.material.shading().rates(conditions).map(Clock::new);
    }

    /// Brings the part to `seconds`. A speed that has changed applies from there on.
    pub(super) fn tick(&mut self, seconds: f64, conditions: Conditions) {
        let shading = self.material.shading();
        for (clock, rate) in self.clocks.iter_mut().zip(shading.rates(conditions)) {
            clock.set_rate(rate, seconds);
        }
        self.phases = self.clocks.map(|clock| clock.at(seconds));
        self.lean = shading.lean(conditions).length();
        self.radius = self.reach.radius(self.lean);
        self.dark = shading.dark_window(&self.phases, self.blues);
        shading.write_uniform(&self.phases, conditions, &mut self.uniform[size_of::<CardUniform>()..]);
    }

    #[inline]
    pub(super) fn bounds(&self, placement: &Placement) -> Bounds {
        self.reach.in_world(&placement.transform, self.lean)
    }

    /// Of a sphere about the origin of a copy with that stretch, which holds the copy.
    #[inline]
    pub(super) fn radius(&self, stretch: f32) -> f32 {
        self.radius[0] * stretch + self.radius[1]
    }

    /// Whether nothing fades between these distances from the eye.
    #[inline]
    pub(super) fn is_unfaded(&self, [nearest, farthest]: [f32; 2]) -> bool {
        nearest >= self.unfaded[0] && farthest <= self.unfaded[1]
    }

    /// What the distance fade leaves of a copy within `bounds`, at most.
    pub(super) fn fade(&self, bounds: &Bounds, eye: Vec3A) -> f32 {
        self.material.common().distance_fade(bounds.distances_from(eye))
    }

    /// Whether a copy is too faint to see, or switched off.
    #[inline]
    pub(super) fn is_invisible(&self, object: &Object, fade: f32) -> bool {
        let is_dark =
            |dark: DarkWindow| dark.holds(object.phase(self)) && Vec4::from(object.instance.tint).min_element() >= 0.0;
        self.peak * object.strength * fade < INVISIBLE || self.dark.is_some_and(is_dark)
    }

    /// Whether none of a block's unfaded copies is too faint, and they are not all switched off.
    /// The shader collapses those that are.
    pub(super) fn shows_some_of(&self, block: &Summary) -> bool {
        self.peak * block.least_strength >= INVISIBLE && (self.dark.is_none() || self.desync || block.has_many_phases)
    }

    /// Whether a copy that is `pixels` across on screen is better drawn trimmed.
    #[inline]
    pub(super) fn is_large_enough_to_trim(&self, pixels: f32) -> bool {
        let trimmed = self.resources.trimmed.as_ref();
        trimmed.is_some_and(|trimmed| pixels * pixels > PIXELS_PER_CUT_INDEX * trimmed.indices().len() as f32)
    }

    /// Whether the trimmed mesh holds all that this copy shows now.
    pub(super) fn outline_holds(&self, object: &Object) -> bool {
        self.material.shading().outline_holds(&self.phases, object.phase(self))
    }

    /// For a lamp: its intensity, and the wave at the mesh's first vertex.
    pub(super) fn lamp(&self, phase: f32) -> Option<[f32; 2]> {
        self.material.shading().lamp(&self.phases, phase, self.mesh.vertex(0).color[2])
    }
}
