//! The space that a part can fill, whatever the camera and the wind do.

use glam::{Affine3A, Vec3, Vec3A};

use crate::{Bounds, Facing, Material, Mesh, Role};

/// Bounds that hold growth, contraction, facing and wind.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    /// Around the vertices that stay put, at rest and moved, and the pivots of those that turn.
    core: Bounds,
    /// How far a turning vertex can be from its pivot, in object space.
    swing: f32,
    /// The spine's length, which the wind bends.
    spine_length: f32,
    /// How much nearer than its place the part is drawn, in metres.
    pull: f32,
}

impl Reach {
    pub fn new(material: &Material, mesh: &Mesh) -> Self {
        let common = material.common();
        let travel = material.shading().travel().map_or(0.0, |(travel, _)| travel);
        let spine = mesh.spine();
        let (stretch, tilt) = match spine.section {
            Some([a, b]) => ((a.length_squared() + b.length_squared()).sqrt().max(1.0), 0.0),
            None => (1.0, spine.radii[0].abs().max(spine.radii[1].abs())),
        };
        let mut swing = 0.0_f32;
        let points = (0..mesh.data().positions.len()).flat_map(|index| {
            let vertex = mesh.vertex(index);
            let ends = [vertex.position, vertex.position + vertex.normal * vertex.color[3] * travel];
            if common.facing == Facing::Fixed || vertex.role != Role::Card as u32 {
                return ends;
            }
            for end in ends {
                swing = swing.max(end.distance(vertex.pivot) * stretch + tilt);
            }
            [vertex.pivot; 2]
        });
        let core = Bounds::around(points).expect("a mesh has vertices");
        // Nearer by a share of the way, a card covers what a larger one would in its own place.
        let swing = swing / (1.0 - common.viewer_offset.max(0.0));
        Self { core, swing, spine_length: spine.start.distance(spine.end), pull: common.toward_camera }
    }

    /// A sphere about the object's origin holds it: the first number times the object's stretch,
    /// plus the second.
    pub fn radius(&self, lean: f32) -> [f32; 2] {
        [self.core.distances_from(Vec3A::ZERO)[1] + self.loose(lean), self.pull]
    }

    /// How far vertices can be outside the core.
    #[inline]
    fn loose(&self, lean: f32) -> f32 {
        // The tip of a unit spine moves by no more than twice the slope, nor than a half turn.
        self.swing + self.spine_length * 2.0 * lean.min(1.0)
    }

    /// The box in the world, for a spine that the wind gives the slope `lean`.
    #[inline]
    pub fn in_world(&self, transform: &Affine3A, lean: f32) -> Bounds {
        let loose = self.loose(lean);
        let bounds = self.core.transformed(transform);
        if loose == 0.0 {
            return bounds.grown(self.pull);
        }
        let axes = transform.matrix3;
        let squares =
            Vec3::new(axes.x_axis.length_squared(), axes.y_axis.length_squared(), axes.z_axis.length_squared());
        bounds.grown(loose * squares.max_element().sqrt() + self.pull)
    }
}
