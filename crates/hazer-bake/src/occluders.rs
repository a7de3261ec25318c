//! Rays against a level.

use hazer::glam::{Vec2, Vec3};
use hazer::scene::level::{LevelMesh, Opacity, Sky};
use hazer::{Bounds, Level};
use obvhs::cwbvh::CwBvh;
use obvhs::cwbvh::bvh2_to_cwbvh::bvh2_to_cwbvh;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
use obvhs::ray::{Ray, RayHit};
use obvhs::triangle::Triangle;

/// The triangles that stop light: all but glass and the sky, from both sides, with their alpha masks.
pub struct Occluders<'a> {
    tree: CwBvh,
    /// In the tree's order.
    triangles: Vec<Triangle>,
    /// For each, its mesh and its place among that mesh's triangles.
    origins: Vec<(&'a LevelMesh, u32)>,
    pub(crate) bounds: Bounds,
}

impl<'a> Occluders<'a> {
    /// `None` for a level without such triangles.
    pub fn new(level: &'a Level) -> Option<Self> {
        let (mut triangles, mut origins) = (Vec::new(), Vec::new());
        let sky = Sky::of(level);
        for (mesh_index, mesh) in
            level.meshes.iter().enumerate().filter(|(_, mesh)| mesh.material.opacity != Opacity::Glass)
        {
            for (index, corners) in (0..).zip(mesh.triangles()) {
                let [a, b, c] = corners.map(|vertex| vertex.position);
                if (b - a).cross(c - a).try_normalize().is_some() && !sky.contains(mesh_index, index as usize) {
                    triangles.push(Triangle {
                        v0: a.to_array().into(),
                        v1: b.to_array().into(),
                        v2: c.to_array().into(),
                    });
                    origins.push((mesh, index));
                }
            }
        }
        let bounds = Bounds::around(triangles.iter().flat_map(corners))?;
        // The library's own builder reads a clock, which a browser lacks.
        let (indices, mut builder) =
            ((0..triangles.len() as u32).collect(), PlocBuilder::with_capacity(triangles.len()));
        let pairs = builder.build(PlocSearchDistance::Minimum, &triangles, indices, SortPrecision::U64, 0);
        let tree = bvh2_to_cwbvh(&pairs, 1, true, false);
        let order = || tree.primitive_indices.iter().map(|&index| index as usize);
        let (triangles, origins) =
            (order().map(|index| triangles[index]).collect(), order().map(|index| origins[index]).collect());
        Some(Self { tree, triangles, origins, bounds })
    }

    /// How far a ray along the unit vector `direction` gets; infinity if nothing stops it.
    pub fn reach(&self, origin: Vec3, direction: Vec3) -> f32 {
        self.hit(origin, direction).t
    }

    /// Whether nothing stops a ray.
    pub(crate) fn escapes(&self, origin: Vec3, direction: Vec3) -> bool {
        self.tree.ray_traverse_miss(ray(origin, direction), |ray, index| self.intersect(ray, index))
    }

    /// How far a ray gets, and the unit normal of what stops it.
    pub(crate) fn surface(&self, origin: Vec3, direction: Vec3) -> Option<(f32, Vec3)> {
        let hit = Some(self.hit(origin, direction)).filter(|hit| hit.t.is_finite())?;
        let [a, b, c] = self.triangle(hit.primitive_id as usize);
        Some((hit.t, (b - a).cross(c - a).normalize()))
    }

    fn hit(&self, origin: Vec3, direction: Vec3) -> RayHit {
        let mut hit = RayHit::none();
        self.tree.ray_traverse(ray(origin, direction), &mut hit, |ray, index| self.intersect(ray, index));
        hit
    }

    /// Whether a triangle's texture may have holes.
    pub(crate) fn is_masked(&self, index: usize) -> bool {
        matches!(self.origins[index].0.material.opacity, Opacity::Masked(_))
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    pub(crate) fn triangle(&self, index: usize) -> [Vec3; 3] {
        corners(&self.triangles[index])
    }

    fn intersect(&self, ray: &Ray, index: usize) -> f32 {
        let distance = self.triangles[index].intersect(ray);
        if distance.is_finite() && self.is_cut_out(index, (ray.origin + ray.direction * distance).to_array().into()) {
            f32::INFINITY
        } else {
            distance
        }
    }

    fn is_cut_out(&self, index: usize, point: Vec3) -> bool {
        let (mesh, place) = self.origins[index];
        let Opacity::Masked(cutoff) = mesh.material.opacity else { return false };
        let [a, b, c] = self.triangle(index).map(|corner| corner - point);
        let areas = Vec3::new(b.cross(c).length(), c.cross(a).length(), a.cross(b).length());
        let (mut uv, mut alpha) = (Vec2::ZERO, 0.0);
        for (&vertex, weight) in mesh.indices[3 * place as usize..].iter().zip((areas / areas.element_sum()).to_array())
        {
            let vertex = &mesh.vertices[vertex as usize];
            (uv, alpha) = (uv + vertex.uv * weight, alpha + vertex.color[3] * weight);
        }
        let texel = mesh.material.texture.as_ref().map_or(255, |texture| {
            let (image, [wrap_u, wrap_v]) = (texture.image(), mesh.material.wrap);
            let index = |uv: f32, size: u32| (uv * size as f32).floor() as i32;
            image.pixel(
                wrap_u.texel(index(uv.x, image.width()), image.width()),
                wrap_v.texel(index(uv.y, image.height()), image.height()),
            )[3]
        });
        alpha * mesh.material.color.0.w * f32::from(texel) / 255.0 < cutoff
    }
}

// Arrays cross the border, since `obvhs` may resolve to another version of `glam`.
fn corners(triangle: &Triangle) -> [Vec3; 3] {
    [triangle.v0, triangle.v1, triangle.v2].map(|corner| corner.to_array().into())
}

fn ray(origin: Vec3, direction: Vec3) -> Ray {
    // Adding zero turns −0, with which the tree's walk misses everything, into 0.
    Ray::new_inf(origin.to_array().into(), (direction + 0.0).to_array().into())
}
