//! All that a kind says of a part once, as plain data.

use super::bounds::LocalBounds;
use super::light::Receivers;
use super::shading::Shading;
use crate::geometry::{GeometryRecipe, Outline};
use crate::object::TrackSettings;
use crate::shader::{BlendState, Features, Program};
use crate::{Bounds, Common, Manner, Mesh, Ramp, Texture, Wrap};

/// How wind and motion bend a part.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Response {
    /// The slope that each m/s of wind gives it.
    pub wind: f32,
    /// The slope that each m/s of its own speed gives it.
    pub lag: f32,
    /// How far a column that is turned sideways bends upward, in 0..1.
    pub buoyancy: f32,
}

/// What a material contributes to a part of any kind.
#[derive(Debug)]
pub(crate) struct Surface {
    pub shading: Box<dyn Shading>,
    /// The flags of its shader module.
    pub flags: u32,
    /// The features that its own keys ask for.
    pub features: Features,
    pub blend: BlendState,
    /// The first and the second texture.
    pub layers: [Option<(Texture, Wrap)>; 2],
    pub reads_alpha: bool,
    pub ramp: Option<Ramp>,
    pub outline: Outline,
    /// Its work on a vertex is linear across a triangle, so that cutting the mesh changes nothing.
    pub is_linear: bool,
    /// How far a vertex of alpha 1 moves along its normal at most, in metres. It is negative if they retreat.
    pub travel: f32,
    /// No channel of its output exceeds this, for a white vertex.
    pub peak: f32,
    /// The minimum width of a card on screen.
    pub min_pixels: f32,
}

impl Surface {
    /// White added light with no texture.
    pub fn new(shading: impl Shading + 'static) -> Self {
        Self {
            shading: Box::new(shading),
            flags: 0,
            features: Features::empty(),
            blend: BlendState::Add,
            layers: [None, None],
            reads_alpha: false,
            ramp: None,
            outline: Outline::default(),
            is_linear: false,
            travel: 0.0,
            peak: 1.0,
            min_pixels: 0.0,
        }
    }
}

/// For a part that emits smoke or particles, which stay where they were emitted and end on their own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Emission {
    /// Its duration is the lifetime of what is emitted.
    pub track: TrackSettings,
    /// It emits only while its object moves, and what it has emitted outlasts a despawn.
    pub is_trail: bool,
    /// How far it can be from its track, beyond its bounds: in sizes of its object, and in seconds at its top speed.
    pub margin: f32,
    pub coasting_seconds: f32,
}

/// How the free space around a part is found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SpaceSettings {
    /// Its longest side in still air, in its object's space, and how many cells that may span.
    pub extent: f32,
    pub max_cells: f32,
    contact_fade: f32,
    /// The longest detour that a flood follows, in cells.
    pub max_detour: f32,
    /// Its smoke shows at detours that are up to this many cells longer than its own.
    pub visible_detour: f32,
    /// Blasts and bullets blow holes in it.
    pub takes_holes: bool,
    pub parts_round_figures: bool,
}

impl SpaceSettings {
    /// In metres, for an object whose distances and whose mesh are scaled by these.
    pub fn cell(&self, distance_scale: f32, scale: f32) -> f32 {
        /// A field holds distances of up to a cell, and interpolation bends them before that.
        const CELLS_PER_FADE: f32 = 0.8;
        const MIN_CELLS: f32 = 12.0;
        let extent = self.extent * scale;
        (self.contact_fade * distance_scale / CELLS_PER_FADE).min(extent / MIN_CELLS).max(extent / self.max_cells)
    }

    /// One over the cells that it fades over.
    pub fn hardness(&self) -> f32 {
        /// A narrower fade would show the voxels.
        const MAX: f32 = 3.0;
        (self.cell(1.0, 1.0) / self.contact_fade).clamp(1.0, MAX)
    }
}

#[derive(Debug)]
pub(crate) struct Setup {
    pub common: Common,
    pub mesh: Mesh,
    pub surface: Surface,

    pub program: &'static Program,
    /// The flags of the kind's own shader modules.
    pub flags: u32,
    /// All but those of its textures and its colour space.
    pub features: Features,
    pub geometry: GeometryRecipe,

    pub bounds: LocalBounds,
    /// How far the world can move its vertices out of those, for each unit of an object's scale.
    pub max_displacement: f32,
    /// It is drawn round each eye, wherever its object is.
    pub is_everywhere: bool,
    pub receivers: Option<Receivers>,
    pub response: Response,
    /// How it comes and goes. `None` if its shader sees to that.
    pub manner: Option<Manner>,
    /// See [`Material::flashes`](crate::Material::flashes).
    pub flashes: bool,
    pub emission: Option<Emission>,

    /// `None` if it does not stop at the world's walls.
    pub space: Option<SpaceSettings>,
    /// Its kind has a [`Medium`](super::Medium), and that is thick and lasting enough to shade other effects.
    pub has_medium: bool,
    pub is_screen: bool,
    /// The radius of the hole that it blows in other smoke, at its own size.
    pub blast: f32,
    /// It has a [`Query`](super::Query), if only in a world that holds something.
    pub has_query: bool,
    /// Its record changes from frame to frame or from view to view, even for an object at rest with no life.
    pub is_dynamic: bool,
    /// Its distance fades work on whole objects, so the culling can foresee them.
    pub fades_predictably: bool,
    /// For a part that writes its own records, in place of one for each object: about how many an object has.
    pub own_records: Option<usize>,
    /// About what an object near the eye appends to the table.
    pub appended_texels: usize,
    /// About how many fragments it shades for each pixel of its footprint, unless it lists its own splats.
    pub layers: f32,
    /// Its effect is whole without it, so it is the last to get rays.
    pub is_deferrable: bool,
    /// It covers, but with light of one hue, so its objects need no order among themselves.
    pub commutes_with_itself: bool,
    /// It fades out as this many metres, at its own size, shrink from a pixel to half of one.
    pub detail_size: Option<f32>,
}

impl Setup {
    /// A part that fades in and out, stays within its mesh, and asks the world nothing.
    pub fn new(
        common: &Common,
        mesh: &Mesh,
        surface: Surface,
        program: &'static Program,
        geometry: GeometryRecipe,
    ) -> Self {
        Self {
            common: common.clone(),
            mesh: mesh.clone(),
            program,
            flags: 0,
            features: common.features() | surface.features,
            geometry,
            bounds: LocalBounds::new(mesh, common, surface.travel),
            surface,
            max_displacement: 0.0,
            is_everywhere: false,
            receivers: None,
            response: Response::default(),
            manner: Some(if common.life.manner == Manner::Grow { Manner::Grow } else { Manner::Fade }),
            flashes: false,
            emission: None,
            space: None,
            has_medium: false,
            is_screen: false,
            blast: 0.0,
            has_query: false,
            is_dynamic: false,
            fades_predictably: true,
            own_records: None,
            appended_texels: 0,
            layers: 0.65,
            is_deferrable: false,
            commutes_with_itself: false,
            detail_size: None,
        }
    }

    #[inline]
    pub fn has(&self, features: Features) -> bool {
        self.features.intersects(features)
    }

    /// If it is lit, has it take light as a round body does.
    pub fn light_as_round(&mut self) {
        if self.has(Features::LIT_FLAT) {
            self.features ^= Features::LIT;
        }
    }

    pub fn is_burst(&self) -> bool {
        self.common.life.duration.is_some()
    }

    /// Whether it asks a world that holds something.
    pub fn asks_world(&self) -> bool {
        self.space.is_some() || self.has_query
    }

    /// If its keys ask for that, has it stop at walls. `bounds` are about what it fills.
    pub fn stop_at_walls(&mut self, bounds: Bounds, max_cells: f32) {
        if self.has(Features::WALLS) {
            self.find_free_space(bounds, max_cells);
        }
    }

    /// The same, whatever its keys say.
    pub fn find_free_space(&mut self, bounds: Bounds, max_cells: f32) -> &mut SpaceSettings {
        self.space.insert(SpaceSettings {
            extent: (2.0 * bounds.half_size().max_element()).max(1e-3),
            max_cells,
            contact_fade: self.common.contact_fade,
            max_detour: 4.5,
            visible_detour: 3.5,
            takes_holes: false,
            parts_round_figures: false,
        })
    }

    /// Whether one of its objects can have a field, on a stage that has a world or can have holes.
    pub fn may_have_field(&self, has_world: bool, has_holes: bool) -> bool {
        self.space.is_some_and(|space| has_world || (has_holes && space.takes_holes))
    }

    /// Whether each object has one field. A trail has its own query for several.
    pub fn has_one_field(&self) -> bool {
        self.space.is_some() && !self.emission.is_some_and(|emission| emission.is_trail)
    }
}
