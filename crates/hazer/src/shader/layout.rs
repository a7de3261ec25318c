//! The structs that Rust and WGSL share. Each is declared once, and its WGSL is derived.

use glam::{Vec2, Vec3};

/// One field of a struct that the GPU reads.
#[derive(Clone, Copy, Debug)]
pub struct GpuField {
    /// Its name in both languages.
    pub name: &'static str,
    /// Its WGSL type.
    pub wgsl_type: &'static str,
    /// Its offset in bytes.
    pub offset: usize,
}

/// A struct that the GPU reads.
#[derive(Clone, Copy, Debug)]
pub struct GpuStruct {
    /// Its name in both languages.
    pub name: &'static str,
    /// Its size in bytes.
    pub size: usize,
    /// Its fields, in order.
    pub fields: &'static [GpuField],
}

impl GpuStruct {
    /// The WGSL declaration. With `first_location` it is a vertex input.
    pub(crate) fn wgsl(&self, first_location: Option<usize>) -> String {
        let member = |(index, field): (usize, &GpuField)| {
            let location = first_location.map(|first| format!("@location({}) ", first + index));
            format!("    {}{}: {},\n", location.unwrap_or_default(), field.name, field.wgsl_type)
        };
        let members: String = self.fields.iter().enumerate().map(member).collect();
        format!("struct {} {{\n{members}}}\n", self.name)
    }
}

pub(crate) trait WgslType {
    const NAME: &'static str;
}

macro_rules! wgsl_types {
    ($($type:ty = $name:literal),*) => {$(
        impl WgslType for $type {
            const NAME: &'static str = $name;
        }
    )*};
}

wgsl_types!(
    f32 = "f32",
    u32 = "u32",
    Vec2 = "vec2<f32>",
    Vec3 = "vec3<f32>",
    [f32; 4] = "vec4<f32>",
    [f32; 16] = "mat4x4<f32>"
);

macro_rules! gpu_struct {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }
    ) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        $vis struct $name { $($(#[$field_meta])* pub $field: $type,)* }

        impl $name {
            /// The names, types and offsets of the fields.
            pub const LAYOUT: $crate::shader::GpuStruct = $crate::shader::GpuStruct {
                name: stringify!($name),
                size: size_of::<Self>(),
                fields: &[$($crate::shader::GpuField {
                    name: stringify!($field),
                    wgsl_type: <$type as $crate::shader::WgslType>::NAME,
                    offset: std::mem::offset_of!(Self, $field),
                }),*],
            };
        }

        impl $crate::shader::WgslType for $name {
            const NAME: &'static str = stringify!($name);
        }
    };
}
pub(crate) use gpu_struct;

gpu_struct! {
    /// One vertex of a mesh, in object space.
    pub struct Vertex {
        /// Where it rests.
        position: Vec3,
        /// The direction that it contracts or grows along.
        normal: Vec3,
        /// Its texture coordinates.
        uv: Vec2,
        /// Its colour, or data.
        color: [f32; 4],
        /// The point that it turns about.
        pivot: Vec3,
        /// The number of its [`Role`](crate::Role).
        role: u32,
        /// The normal of the triangles around it.
        surface: Vec3,
        /// In a solid, the row of its face's plane in the table.
        row: u32,
    }
}

gpu_struct! {
    /// One vertex of a trimmed mesh: a point in a triangle of the whole one.
    pub struct Cut {
        /// The triangle's vertices in the table.
        corners: Vec3,
        /// Their weights.
        weights: Vec3,
        /// Texels from the triangle's cuts to the nearest light; negative in its whole copy.
        margin: f32,
        /// Texels for each unit of the mesh's UVs.
        texel_scale: Vec2,
    }
}

gpu_struct! {
    /// One object in an instanced draw.
    pub struct Instance {
        /// The first row of its transform.
        row_x: [f32; 4],
        /// The second row.
        row_y: [f32; 4],
        /// The third row.
        row_z: [f32; 4],
        /// Its tint, and its intensity in the last place.
        tint: [f32; 4],
        /// Its offset in every cycle, in 0..1.
        phase: f32,
    }
}

gpu_struct! {
    /// The planes that an object fades against, as normal and offset. They follow its
    /// [`Instance`] in draws with [`Features::CONTACT`](super::Features::CONTACT).
    pub struct Contacts {
        /// The first plane.
        first: [f32; 4],
        /// The second plane.
        second: [f32; 4],
        /// The third plane.
        third: [f32; 4],
    }
}

gpu_struct! {
    /// What the shader knows of a view.
    pub struct ViewUniform {
        /// The projection after the view transform.
        clip_from_world: [f32; 16],
        /// Its dot product with a world point is that point's view depth.
        depth_plane: [f32; 4],
        /// Turns a depth buffer's value `z` into the view depth `(x·z + y) / (z·z + w)`.
        depth_decode: [f32; 4],
        /// The fog's colour, and its greatest strength in the last place.
        fog_color: [f32; 4],
        /// Where distances are measured from, and what cards turn to.
        eye: Vec3,
        /// 1 for an orthographic view, else 0.
        orthographic: f32,
        /// Light that the fog takes, per metre.
        fog_extinction: Vec3,
        /// Where linear fog starts, in metres.
        fog_start: f32,
        /// Light that the fog adds, per metre.
        fog_inscattering: Vec3,
        /// Linear fog's growth per metre.
        fog_slope: f32,
        /// The camera's own position, which in a headset is not `eye`.
        camera: Vec3,
        /// The density of squared exponential fog.
        fog_squared: f32,
        /// Width and height in pixels.
        size: Vec2,
        /// From the camera to a corner of its near plane, in metres.
        near_reach: f32,
        /// Unused.
        padding: f32,
    }
}
