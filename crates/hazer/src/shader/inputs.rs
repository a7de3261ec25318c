//! What a vertex shader reads of its vertex and of its object.
//!
//! A phone pays for each attribute that it loads, so buffers hold only the fields that a shader
//! uses, packed by fours. Those that a position needs come first, since phones work it out alone.

use glam::{Vec2, Vec3};

use super::{GpuField, gpu_struct};

gpu_struct! {
    /// One vertex of a mesh, in object space. A field that its buffer lacks is zero.
    pub(crate) struct Vertex {
        position: Vec3,
        /// The number of its [`Role`](crate::Role).
        role: f32,
        /// The point that it turns about.
        pivot: Vec3,
        /// 0 at the start of the mesh's spine, and 1 at its end.
        along: f32,
        /// Its normal times its alpha, which it contracts or grows along.
        travel: Vec3,
        /// Its colour's blue, as data.
        blue: f32,
        /// How far it leaves a volume's card when that tilts, in metres.
        bulge: f32,
        /// In a solid, the row of its face's plane in the table. Among lamps, its lamp's number.
        row: f32,
        uv: Vec2,
        color: Vec3,
        alpha: f32,
        /// 0 on a volume's spine, and 1 at its outline.
        rim: f32,
        /// The normal that fades it when it is seen edge-on.
        surface: Vec3,
    }
}

bitflags::bitflags! {
    /// Fields of a [`Vertex`], in its order.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
    pub(crate) struct Attributes: u16 {
        const POSITION = 1;
        const ROLE = 1 << 1;
        const PIVOT = 1 << 2;
        const ALONG = 1 << 3;
        const TRAVEL = 1 << 4;
        const BLUE = 1 << 5;
        const BULGE = 1 << 6;
        const ROW = 1 << 7;
        const UV = 1 << 8;
        const COLOR = 1 << 9;
        const ALPHA = 1 << 10;
        const RIM = 1 << 11;
        const SURFACE = 1 << 12;
    }
}

impl Attributes {
    pub fn fields(self) -> impl Iterator<Item = &'static GpuField> + Clone {
        Vertex::LAYOUT
            .fields
            .iter()
            .enumerate()
            .filter(move |(index, _)| self.bits() >> index & 1 == 1)
            .map(|(_, field)| field)
    }
}

gpu_struct! {
    /// One object in an instanced draw. It is the same from every view.
    pub struct Instance {
        /// The first row of its transform.
        row_x: [f32; 4],
        /// The second row.
        row_y: [f32; 4],
        /// The third row.
        row_z: [f32; 4],
        /// Its tint times its intensity.
        light: Vec3,
        /// Its offset in every cycle, in 0..1.
        phase: f32,
        /// Its intensity alone.
        intensity: f32,
        /// Multiplies its material's distances.
        size: f32,
        /// Its first row in the view's table of objects.
        row: f32,
        /// How many of those rows are planes.
        planes: f32,
    }
}

gpu_struct! {
    /// How a volume, or anything in the wind, stands to one view. It follows its [`Instance`].
    pub(crate) struct Stance {
        /// A step along the card's X, in the world.
        across: Vec3,
        /// 1 where the card shows, and 0 where the caps or the shell do.
        side_on: f32,
        /// A step along the card's Y.
        up: Vec3,
        /// Multiplies each vertex's `bulge`.
        tilt: f32,
        /// How far the wind carries the end of the spine.
        bend: Vec3,
        /// The share of its length that the card has on screen.
        foreshortening: f32,
        /// 1 where the eye is inside, and only the veil shows.
        inside: f32,
        /// The light of its own effect's fire, at its foot.
        firelight: Vec3,
    }
}

gpu_struct! {
    /// How far one object's part is through its life. It follows its [`Stance`].
    pub(crate) struct Aging {
        /// For smoke that rises: how far along its spine it has come, and how far it has lifted off. For
        /// sparks: the seconds since they began, and since they stopped.
        front: f32,
        tail: f32,
        /// Multiplies smoke's erosion. For sparks, it is the share of them that fly.
        erosion: f32,
        /// A burst's seconds. For a trail, the share of a tick since its newest point.
        age: f32,
        /// Of a burst's life.
        share: f32,
        heat: f32,
    }
}

gpu_struct! {
    /// What sparks know of their source. It follows their [`Aging`].
    pub(crate) struct Drift {
        velocity: Vec3,
    }
}

/// Points along a trail. The first is at its source.
pub(crate) const TRAIL_POINTS: usize = 32;
/// A wall's hold on a trail fades over this many points past those that it was seen from.
pub(crate) const HOLD_FADE: usize = 2;
/// A row for each point, their strengths four to a row, one for the trail's ends, and its planes' stretches two to a row.
pub(crate) const TRAIL_ROWS: usize = TRAIL_POINTS + TRAIL_POINTS / 4 + 1 + PLANE_ROWS / 2;

/// The role of the vertices that veil the view from inside a volume. It follows those of [`Role`](crate::Role).
pub(crate) const VEIL_ROLE: f32 = 4.0;

/// One texel of a table.
pub(crate) type Row = [f32; 4];
/// How many lights each vertex looks at. The others count as ambient.
pub(crate) const MOST_LIGHTS: usize = 4;
/// Square metres that are added to a lamp's squared distance, since smoke can be right at the lamp.
pub(crate) const LAMP_SOFTNESS: f32 = 0.15;
/// The most sides that a piece of lit air has, beside its two ends.
pub(crate) const PIECE_SIDES: usize = 7;
/// A row for each of its corners, and one for each of its planes.
pub(crate) const PIECE_ROWS: usize = 2 * PIECE_SIDES + 2;
/// How many bodies a patch of fog parts round.
pub(crate) const BODY_ROWS: usize = 6;
/// Nodes along each side of a map of the ground.
pub(crate) const GROUND_SIDE: usize = 23;
/// How many planes an object can fade against. Each is a row of the view's table of objects, and
/// gives a distance, in widths of the fade, for a place relative to the object's origin.
pub(crate) const PLANE_ROWS: usize = 6;

impl Instance {
    /// It with another transform.
    #[inline]
    pub(crate) fn placed(self, transform: &glam::Affine3A) -> Self {
        let rows = glam::Mat4::from(*transform).transpose();
        Self { row_x: rows.x_axis.into(), row_y: rows.y_axis.into(), row_z: rows.z_axis.into(), ..self }
    }
}
