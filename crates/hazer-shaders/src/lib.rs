//! Hazer's shaders for hosts that cannot take its WGSL as it is. This crate touches no GPU and holds no compiler: its
//! build script translates each of the core's programs once, and these functions put a variant's flags, bindings and
//! entry points around that text.
//!
//! | Host | Function |
//! |---|---|
//! | three.js's `WebGLRenderer`, or any GLSL ES 3.00 | [`glsl`] |
//! | three.js's `WebGPURenderer` | [`node_wgsl`], and [`node_glsl`] for its WebGL2 fallback |
//! | Godot | [`godot`] |
//!
//! ```
//! let program = hazer::host::programs().next().unwrap();
//! let shader = hazer_shaders::godot(&program.plain_variant(), Default::default());
//! assert!(shader.starts_with("shader_type spatial;"));
//! ```
//!
//! A host of [`glsl`] or [`godot`] sets these uniforms. Tables are RGBA32F textures, `TABLE_WIDTH` texels wide.
//!
//! | Uniform | Holds |
//! |---|---|
//! | `hz_view`, `hz_part` | The view's and the part's uniform, as arrays of `vec4` |
//! | `hz_first_instance` | The start of a draw's instances, as an `int`. Not in Godot |
//! | `hz_record_table`, `hz_instance_table` | The view's records, and the draw list's instances |
//! | `hz_mesh_table` | The geometry's table |
//! | `hz_field_atlas` | The frame's atlas of fields, as a 3D texture |
//! | `hz_base_texture`, `hz_detail_texture`, `hz_ramp_texture` | The part's three textures |

mod bindings;
mod encoded;
mod entry;
mod translated;

mod gl;
mod nodes;
mod spatial;

pub use gl::{GlslStages, PLAIN_GLSL_HOST, glsl};
pub use nodes::{node_glsl, node_wgsl};
pub use spatial::{Sampler, godot};
