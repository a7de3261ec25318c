//! A scene, as a file describes it.

use glam::{Affine3A, EulerRot, Quat, Vec3};

use crate::Plane;
use crate::params::{NOT_NEGATIVE, params};
use crate::{CameraPath, Color, ColorSpace, Effect, Fog, Invalid, Placement, Stage, StageError};

/// Effects, their places, and how to look at them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// What holds for the whole scene.
    pub settings: SceneSettings,
    /// How `hazer render` draws the level.
    pub preview: Preview,
    /// What `hazer profile` holds it to.
    pub budget: Budget,
    /// Distance fog.
    pub fog: Option<Fog>,
    /// The camera. Without keys, the scene is framed.
    pub camera: CameraPath,
    /// The vertical field of view, in degrees, with which a scene without a camera is framed.
    pub framing_fov: Option<f32>,
    /// The distinct effects.
    pub effects: Vec<Effect>,
    /// The objects in file order, each with its index in `effects`.
    pub objects: Vec<(usize, Placement)>,
}

params! {
    /// The plain keys at the top of a scene file.
    pub struct SceneSettings {
        /// `linear` decodes textures from sRGB, blends in linear light and encodes the picture.
        /// `gamma` converts nothing.
        color_space: ColorSpace = ColorSpace::Linear;
        /// The colour behind everything.
        background: Color = Color::BLACK;
        /// Leans and hurries smoke whose material has `wind`.
        wind: Vec3 = Vec3::ZERO, "m/s";
        /// The direction in which sunlight travels, for the preview and for baking. Zero leaves the
        /// level's own sun.
        sun: Vec3 = Vec3::ZERO;
        /// Slows every glow that needs it to three flashes a second.
        reduced_flashing: bool = false;
    }
}

params! {
    /// How the level preview is drawn. A game's own renderer ignores it.
    pub struct Preview {
        /// The light that reaches every surface.
        ambient: Color = Color::rgb(0.25, 0.26, 0.3), "", NOT_NEGATIVE;
        /// Samples a pixel: 1, or 4 for smooth edges.
        samples: u32 = 1, "", 1.0..=4.0;
    }
    check Preview::check_samples;
}

params! {
    /// The plain keys of an object in a scene file.
    pub struct ObjectSettings {
        /// Where its origin stands.
        position: Vec3 = Vec3::ZERO, "m";
        /// Turns it about X, Y and Z. The matrix is Ry·Rx·Rz.
        rotation: Vec3 = Vec3::ZERO, "°";
        /// Stretches it. A negative factor mirrors it.
        scale: Vec3 = Vec3::ONE, "×";
        /// Multiplies its colour.
        tint: Color = Color::WHITE;
        /// Multiplies a shaft's or glow's light, and smoke's opacity.
        intensity: f32 = 1.0;
        /// Its offset in every cycle, as a fraction. Lamps at 0 and 0.5 alternate.
        phase: Option<f32> = None;
        /// Sorts it as if it were this much nearer. A higher one is drawn on top.
        order: f32 = 0.0, "m";
    }
}

params! {
    /// A plane in an object's `contacts`.
    pub struct ContactSettings {
        /// A point on the plane, in the world.
        point: Vec3 = Vec3::ZERO, "m";
        /// The direction that the plane faces.
        normal: Vec3 = Vec3::Y;
    }
    check ContactSettings::check_normal;
}

params! {
    /// The most that one view may cost. `hazer profile` exits with 1 past any of these.
    pub struct Budget {
        /// Fragments shaded.
        fragments: Option<f32> = None, "", 0.0..=1e15;
        /// Fragments shaded for each pixel of the picture.
        layers: Option<f32> = None, "", NOT_NEGATIVE;
        /// Fragments shaded for the worst pixel.
        peak_layers: Option<f32> = None, "", NOT_NEGATIVE;
        /// Draw calls.
        draws: Option<f32> = None, "", NOT_NEGATIVE;
    }
}

impl ObjectSettings {
    /// `rotation` as a quaternion.
    pub fn orientation(&self) -> Quat {
        let turn = self.rotation.map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z)
    }

    /// The placement that these keys describe, without contacts.
    pub fn placement(&self) -> Placement {
        Placement {
            transform: Affine3A::from_scale_rotation_translation(self.scale, self.orientation(), self.position),
            tint: self.tint,
            intensity: self.intensity,
            phase: self.phase,
            order: self.order,
            ..Placement::default()
        }
    }
}

impl ContactSettings {
    /// The plane, unless the normal is zero.
    pub fn plane(&self) -> Option<Plane> {
        Plane::new(self.point, self.normal)
    }

    fn check_normal(&self) -> Result<(), Invalid> {
        self.plane().map(drop).ok_or_else(|| Invalid::new("normal", "must not be zero"))
    }
}

impl Preview {
    fn check_samples(&self) -> Result<(), Invalid> {
        match self.samples {
            1 | 4 => Ok(()),
            other => Err(Invalid::new("samples", format!("must be 1 or 4, but is {other}"))),
        }
    }
}

impl Scene {
    /// A stage with the scene's objects, at time 0.
    pub fn stage(&self) -> Result<Stage, StageError> {
        let mut stage = Stage::new(self.settings.color_space);
        self.update(&mut stage)?;
        Ok(stage)
    }

    /// Makes `stage` show this scene, at the time that it has. If the stage came from an earlier
    /// version with the same objects, their motion carries on.
    pub fn update(&self, stage: &mut Stage) -> Result<(), StageError> {
        let (effects, objects): (Vec<_>, Vec<_>) = (stage.effects().collect(), stage.objects().collect());
        let is_same_object =
            |(&(effect, _), &object): (&(usize, Placement), _)| effects.get(effect).copied() == stage.effect_of(object);
        let is_in_place = !objects.is_empty()
            && (stage.color_space(), effects.len(), objects.len())
                == (self.settings.color_space, self.effects.len(), self.objects.len())
            && self.objects.iter().zip(&objects).all(is_same_object);
        let seconds = stage.time();
        if !is_in_place {
            *stage = Stage::new(self.settings.color_space);
        }
        stage.set_wind(self.settings.wind)?;
        stage.set_reduced_flashing(self.settings.reduced_flashing);
        if is_in_place {
            effects
                .into_iter()
                .zip(&self.effects)
                .try_for_each(|(id, effect)| stage.replace_effect(id, effect.clone()))?;
            return objects
                .into_iter()
                .zip(&self.objects)
                .try_for_each(|(id, &(_, placement))| stage.set_placement(id, placement));
        }
        let effects =
            self.effects.iter().map(|effect| stage.add_effect(effect.clone())).collect::<Result<Vec<_>, _>>()?;
        for &(effect, placement) in &self.objects {
            stage.spawn(*effects.get(effect).ok_or(StageError::NotFound)?, placement)?;
        }
        stage.seek(seconds);
        Ok(())
    }
}
