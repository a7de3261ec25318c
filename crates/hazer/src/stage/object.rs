//! An object on a stage, with what a frame needs of it worked out ahead.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};

use super::{EffectId, StagedPart};
use crate::Placement;
use crate::shader::Instance;

/// A frame reads through all of these, so they are kept small, and the rest lies behind a pointer.
#[derive(Clone, Debug)]
pub(super) struct Object {
    pub effect: EffectId,
    /// Counts spawns. It breaks ties in the draw order, and seeds the phase.
    pub sequence: u32,
    /// With the phase that it has under `desync`.
    pub instance: Instance,
    /// Its phase without `desync`.
    pub own_phase: f32,
    /// No length grows more than this under its transform.
    pub stretch: f32,
    /// No channel grows more than this by its tint and intensity.
    pub strength: f32,
    pub order: f32,
    pub layers: u64,
    pub placement: Arc<Placement>,
}

impl Object {
    pub fn new(effect: EffectId, placement: Placement, sequence: u32) -> Self {
        let (instance, own_phase, stretch, strength, order, layers) = Default::default();
        let mut object = Self {
            effect,
            sequence,
            instance,
            own_phase,
            stretch,
            strength,
            order,
            layers,
            placement: Arc::new(placement),
        };
        object.place(placement);
        object
    }

    pub fn place(&mut self, placement: Placement) {
        *Arc::make_mut(&mut self.placement) = placement;
        let (rows, axes) = (Mat4::from(placement.transform).transpose(), placement.transform.matrix3);
        let tint = placement.tint.0 * Vec3::ONE.extend(placement.intensity);
        let phase = placement.phase.map(|phase| phase.rem_euclid(1.0));
        let scattered = Placement::scattered_phase(self.sequence);
        let [row_x, row_y, row_z] = [rows.x_axis, rows.y_axis, rows.z_axis].map(Into::into);
        self.instance = Instance { row_x, row_y, row_z, tint: tint.into(), phase: phase.unwrap_or(scattered) };
        self.own_phase = phase.unwrap_or(0.0);
        // Gershgorin's bound, which is exact unless the transform shears.
        self.stretch = ((axes.transpose() * axes).abs() * Vec3::ONE).max_element().sqrt();
        self.strength = tint.w.abs() * tint.truncate().abs().max_element().max(1.0);
        (self.order, self.layers) = (placement.order, placement.layers);
    }

    /// In 0..1.
    #[inline]
    pub fn phase(&self, part: &StagedPart) -> f32 {
        if part.desync { self.instance.phase } else { self.own_phase }
    }

    /// With 1 as its last number.
    #[inline]
    pub fn origin(&self) -> Vec4 {
        Vec4::new(self.instance.row_x[3], self.instance.row_y[3], self.instance.row_z[3], 1.0)
    }
}
