//! Where a cloud's puffs are at one moment.

use std::f32::consts::TAU;
use std::sync::OnceLock;

use glam::{Mat3A, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::geometry::{Triangles, VertexUse};
use crate::part::{LINE_SAMPLES, Site};
use crate::shader::Vertex;
use crate::surfaces::smoke::CardImage;
use crate::{Bounds, Mesh, Smoke};

/// A puff whose middle would lie behind a plane comes back out by this fraction of that depth.
pub(super) const REBOUND: f32 = 0.5;

/// A card is a dome, whose middle is this many of its radii nearer to the eye than its rim. A flat one would pass
/// through a wall or a figure all at once. No vertex moves by more than the second fraction of its distance.
const DOME_HEIGHT: f32 = 0.7;
pub(super) const MAX_BULGE: f32 = 0.4;

/// How far toward the eye a card is at that fraction of its radius.
#[inline]
pub(super) fn bulge(radius: f32, rim: f32) -> f32 {
    DOME_HEIGHT * radius * (0.6 - rim)
}

/// Samples from a puff's middle to its rim.
pub(super) const PROFILE: usize = 9;

/// One puff of the mesh.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MeshPuff {
    pub pivot: Vec3,
    pub radius: f32,
    /// Its coordinate along the line of shadow samples.
    pub shadow_sample: f32,
}

/// The triangles along a puff's rim, across which its vertex alpha rises from 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OuterRing {
    /// The vertex alpha of their inner corners.
    inner_outline: f32,
    /// Their width in radii, over that.
    pub rim_per_outline: f32,
}

impl OuterRing {
    /// The vertex alpha up to which erosion leaves nothing of it.
    #[inline]
    pub fn min_outline(&self, material: &Smoke, life_fraction: f32) -> f32 {
        (material.min_outline() * material.erosion_over_life.at(life_fraction)).min(self.inner_outline)
    }
}

/// The cloud as a whole at one moment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    /// Its object's, with its size over life.
    pub basis: Mat3A,
    pub max_scale: f32,
    pub phase: f32,
    /// How far it has been carried.
    pub drift: Vec3,
}

/// One puff of one object. Positions are relative to that one's origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Puff {
    pub center: Vec3,
    pub radius: f32,
    /// Multiplies the mesh's puff.
    pub scale: f32,
    pub uv_shift: Vec2,
    /// How far the world has moved it, and the detour that it has taken, in cells.
    pub displacement: Vec3,
    pub detour: f32,
}

impl Puff {
    /// Returns a copy that a layout's entry and some planes have moved. Twin of `place_puff` in WGSL.
    #[inline]
    pub fn displaced(self, entry: Vec4, planes: &[Vec4]) -> Self {
        let mut center = self.center + entry.truncate();
        for plane in planes {
            let depth = plane.dot(center.extend(1.0)).min(0.0);
            center -= plane.truncate() * ((1.0 + REBOUND) * depth / plane.truncate().length_squared().max(1e-20));
        }
        Self { center, displacement: center - self.center, detour: entry.w, ..self }
    }

    pub fn bounds(&self) -> Bounds {
        // Its rim lies behind its middle, where the same angle is wider.
        Bounds::point(self.center.into()).grown(1.1 * self.radius)
    }
}

/// A cloud's mesh and keys, as the CPU needs them.
#[derive(Debug)]
pub(super) struct Puffs {
    pub all: Vec<MeshPuff>,
    /// The index of the puff at which each shadow sample is taken.
    pub sampled: [usize; LINE_SAMPLES],
    pub mesh_bounds: Bounds,
    /// The first one's vertex alpha, from its middle to its rim.
    pub outline: [f32; PROFILE],
    /// The index of the largest, if it is to hide parts of the others.
    pub core: Option<usize>,
    /// It is empty unless the mesh is of round puffs.
    pub outer_ring: OuterRing,
    scatter: f32,
    mesh: Mesh,
    images: OnceLock<Vec<CardImage>>,
}

impl Puffs {
    pub fn new(mesh: &Mesh, scatter: f32, trims_hidden: bool) -> Self {
        let (mut all, triangles) = (Vec::new(), Triangles::of(mesh, VertexUse::Surface));
        for vertex in &triangles.vertices {
            let index = vertex.pivot_index as usize;
            all.resize(all.len().max(index + 1), MeshPuff::default());
            all[index].pivot = vertex.pivot;
            all[index].radius = all[index].radius.max(vertex.position.distance(vertex.pivot));
        }
        let sampled: [usize; LINE_SAMPLES] =
            std::array::from_fn(|sample| sample * (all.len() - 1) / (LINE_SAMPLES - 1));
        let pivots = sampled.map(|index| all[index].pivot);
        for puff in &mut all {
            let distance = |sample: &usize| pivots[*sample].distance(puff.pivot);
            puff.shadow_sample =
                (0..LINE_SAMPLES).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0) as f32;
        }
        let first = image_of(&Vec::from_iter(triangles.corners().filter(|[corner, ..]| corner.pivot_index == 0.0)));
        // Halfway between a corner of its outline and a side.
        let step = Vec2::from_angle(0.2) * all[0].radius / (PROFILE - 1) as f32;
        let outline = std::array::from_fn(|sample| first.at(step * sample as f32).map_or(0.0, |(_, alpha)| alpha));
        let largest = (0..all.len()).max_by(|&a, &b| all[a].radius.total_cmp(&all[b].radius));
        let core = largest.filter(|_| trims_hidden && mesh.is_puffs());
        let shown = triangles.vertices.iter().filter(|vertex| vertex.alpha > 0.0);
        let inner = shown.max_by(|a, b| a.rim.total_cmp(&b.rim)).filter(|it| it.rim < 0.99 && mesh.is_puffs());
        let outer_ring = inner.map_or_else(OuterRing::default, |inner| OuterRing {
            inner_outline: inner.alpha,
            rim_per_outline: (1.0 - inner.rim) / inner.alpha,
        });
        Self {
            all,
            sampled,
            outline,
            core,
            outer_ring,
            mesh_bounds: mesh.bounds(),
            scatter,
            mesh: mesh.clone(),
            images: OnceLock::new(),
        }
    }

    /// Each puff's card, about its pivot.
    pub fn images(&self) -> &[CardImage] {
        self.images.get_or_init(|| {
            let mut cards = vec![Vec::new(); self.all.len()];
            let triangles = Triangles::of(&self.mesh, VertexUse::Surface);
            triangles.corners().for_each(|corners| cards[corners[0].pivot_index as usize].push(corners));
            cards.iter().map(|card| image_of(card)).collect()
        })
    }

    /// The height of the mesh's foot, and one over that of the mesh.
    pub fn foot_and_per_height(&self) -> Vec2 {
        Vec2::new(self.mesh_bounds.min.y, crate::math::safe_recip(2.0 * self.mesh_bounds.half_size().y))
    }

    /// Where they are in the open. Twin of `scatter_puff` in WGSL.
    #[inline]
    pub fn scattered(&self, moment: Moment) -> impl ExactSizeIterator<Item = Puff> {
        let (turn, height) = (Vec2::from_angle(TAU * moment.phase), self.foot_and_per_height());
        self.all.iter().enumerate().map(move |(index, puff)| {
            let steps = index as f32 * Vec3::new(0.618, 0.755, 0.57);
            let randoms = steps + moment.phase * Vec3::new(7.0, 13.0, 19.0) * (index as f32 + 1.0);
            let randoms = randoms - randoms.as_ivec3().as_vec3();
            let odd = 1.0 + self.scatter * (randoms - 0.5);
            let (level, along) = (turn.rotate(puff.pivot.xz()), (puff.pivot.y - height.x) * height.y);
            Puff {
                center: moment.basis * (level.extend(puff.pivot.y).xzy() * odd.x)
                    + moment.drift * ((0.5 + 0.5 * along) * odd.z),
                radius: puff.radius * odd.y * moment.max_scale,
                scale: odd.y,
                uv_shift: randoms.yz(),
                displacement: Vec3::ZERO,
                detour: 0.0,
            }
        })
    }
}

fn image_of(card: &[[Vertex; 3]]) -> CardImage {
    CardImage::new(card, |vertex| (vertex.position - vertex.pivot).xy())
}

impl Moment {
    /// At a fraction of its life.
    #[inline]
    pub fn new(material: &Smoke, site: &Site, fraction: f32) -> Self {
        let (life, size) = (&material.common.life, material.common.life.size.at(fraction));
        Self {
            basis: site.transform.matrix3 * size,
            max_scale: site.max_scale * size,
            phase: site.phase,
            drift: material.drift(site.wind) * (life.duration.unwrap_or(0.0) * fraction * site.size),
        }
    }
}
