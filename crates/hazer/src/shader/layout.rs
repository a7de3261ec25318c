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
    /// How many 32-bit numbers it holds.
    pub width: usize,
    /// Its own fields, if it is a struct.
    pub fields: &'static [GpuField],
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
    pub(crate) fn wgsl(&self) -> String {
        let members: String =
            self.fields.iter().map(|field| format!("    {}: {},\n", field.name, field.wgsl_type)).collect();
        format!("struct {} {{\n{members}}}\n", self.name)
    }
}

pub(crate) trait WgslType {
    const NAME: &'static str;
    const FIELDS: &'static [GpuField] = &[];
}

macro_rules! wgsl_types {
    ($($type:ty = $name:literal),*) => {$(
        impl WgslType for $type {
            const NAME: &'static str = $name;
        }
    )*};
}

wgsl_types!(f32 = "f32", Vec2 = "vec2<f32>", Vec3 = "vec3<f32>", [f32; 4] = "vec4<f32>", [f32; 16] = "mat4x4<f32>");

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
                    width: size_of::<$type>() / 4,
                    fields: <$type as $crate::shader::WgslType>::FIELDS,
                }),*],
            };
        }

        impl $crate::shader::WgslType for $name {
            const NAME: &'static str = stringify!($name);
            const FIELDS: &'static [$crate::shader::GpuField] = Self::LAYOUT.fields;
        }
    };
}
pub(crate) use gpu_struct;
