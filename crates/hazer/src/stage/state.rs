//! What a stage holds, and its settings.

use glam::Vec3;
use hashbrown::HashMap;
use slotmap::SlotMap;

use super::smoke::SmokeIndex;
use super::staged::{StagedEffect, StagedParts};
use crate::lighting::{Light, Lighting, safe_color};
use crate::limits::{self, ANY};
use crate::object::{EffectId, ObjectId};
use crate::part::Conditions;
use crate::{ColorSpace, Hole, Invalid, Preset, World};

/// Why a [`Stage`] refused a change. It is then as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StageError {
    /// A parameter is out of range, or a material does not fit its mesh or the stage.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The id is stale.
    #[error("no such effect, part or object on this stage; it may have been removed")]
    NotFound,
    /// The stage holds [`limits::OBJECTS`].
    #[error("a stage holds at most {} objects, each part counted", limits::OBJECTS)]
    Full,
}

/// Where an object is stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct Address {
    pub effect: EffectId,
    pub index: usize,
}

/// Everything that is to be drawn. It holds no GPU state: a host draws the [frames](crate::host::Frame) that are made of it.
///
/// ```
/// use hazer::{Placement, Preset, Stage};
///
/// let mut stage = Stage::default();
/// let fire = stage.spawn_preset(Preset::Campfire, Placement::at([0.0, 0.0, -4.0]))?;
/// stage.set_time(1.5);
/// assert!(stage.brightness(fire).unwrap() > 0.0);
/// # Ok::<(), hazer::StageError>(())
/// ```
#[derive(Debug, Default)]
pub struct Stage {
    color_space: ColorSpace,
    pub(crate) effects: SlotMap<EffectId, StagedEffect>,
    pub(crate) parts: StagedParts,
    pub(super) addresses: SlotMap<ObjectId, Address>,
    pub(super) presets: HashMap<Preset, EffectId>,
    /// The objects, each counted once for each of its parts.
    pub(crate) part_instances: usize,
    pub(super) spawns: u32,

    pub(super) seconds: f64,
    /// The time before the last that was set.
    pub(super) last_frame: f64,
    /// Counts the jumps in time, after which nothing fades from an earlier frame.
    pub(crate) seeks: u32,
    pub(crate) real_time: Option<f64>,
    pub(super) conditions: Conditions,
    pub(super) wind_goal: Vec3,

    pub(super) world: World,
    pub(super) lighting: Lighting,
    ray_budget: Option<u32>,
    max_layers: Option<f32>,

    /// Those that the game has blown, each with its start.
    pub(super) holes: Vec<(f64, Hole)>,
    pub(super) smoke: SmokeIndex,

    pub(super) ended: Vec<ObjectId>,
    pub(super) scratch: Vec<ObjectId>,
}

impl Stage {
    /// The [ray budget](Self::set_ray_budget) of a new stage.
    pub const DEFAULT_RAY_BUDGET: u32 = 4000;

    /// An empty stage. A linear one, the default, needs an sRGB or float target; a gamma one
    /// needs a target that converts nothing.
    pub fn new(color_space: ColorSpace) -> Self {
        Self { color_space, ..Self::default() }
    }

    /// What the stage's numbers mean.
    pub fn color_space(&self) -> ColorSpace {
        self.color_space
    }

    /// The time in seconds.
    pub fn time(&self) -> f64 {
        self.seconds
    }

    /// Sets the wind, in metres per second. Smoke takes about a second to follow.
    pub fn set_wind(&mut self, wind: Vec3) -> Result<(), Invalid> {
        Invalid::unless_within("wind", wind.to_array(), &ANY)?;
        self.wind_goal = wind;
        Ok(())
    }

    /// Sets the light that smoke and fog take. Call it every frame if you like: only changes cost anything.
    pub fn set_lighting(&mut self, ambient: Vec3, lights: impl IntoIterator<Item = Light>) {
        let lighting = &mut self.lighting;
        lighting.ambient = safe_color(ambient);
        lighting.lights.clear();
        lighting.lights.extend(lights.into_iter().map(Light::made_safe));
    }

    /// The light that is set. Until then it is the default.
    pub fn lighting(&self) -> &Lighting {
        &self.lighting
    }

    /// The level and the bodies that its effects respect. It starts empty.
    pub fn world(&mut self) -> &mut World {
        &mut self.world
    }

    /// The same, to read.
    pub fn world_ref(&self) -> &World {
        &self.world
    }

    /// Sets about how many rays a frame may cast into the world, for all its views together.
    ///
    /// Past that, the effects that are smallest on screen wait for a later frame: a new one stays hidden, and any other
    /// keeps its last answer. The first frame, and the first after a [`seek`](Self::seek), have no limit.
    pub fn set_ray_budget(&mut self, rays: u32) {
        self.ray_budget = Some(rays);
    }

    /// Says that its smoke may have changed.
    #[inline]
    pub(super) fn touch(&mut self) {
        self.smoke.built_for = None;
    }

    /// Holds its effects to about that many fragments for each pixel of a view, on average. Past that, it thins what adds
    /// least to the picture. It refuses a number that is not above 0.
    pub fn set_max_layers(&mut self, layers: Option<f32>) -> Result<(), Invalid> {
        if let Some(layers) = layers.filter(|&layers| layers.is_nan() || layers <= 0.0) {
            return Err(Invalid::new(
                "max_layers",
                format!("must be above 0, but is {layers}; leave it out for no limit"),
            ));
        }
        self.max_layers = layers.filter(|layers| layers.is_finite());
        Ok(())
    }

    /// The limit that is set.
    #[inline]
    pub fn max_layers(&self) -> Option<f32> {
        self.max_layers
    }

    /// The ray budget that is set.
    pub fn ray_budget(&self) -> u32 {
        self.ray_budget.unwrap_or(Self::DEFAULT_RAY_BUDGET)
    }
}
