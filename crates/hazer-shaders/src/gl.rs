//! Whole shaders in GLSL ES 3.00.

use hazer::host::ShaderVariant;

use crate::entry::Entry;
use crate::{bindings, encoded, translated};

/// The two shaders of a program. They have no `#version` line, since three.js writes its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GlslStages {
    /// The vertex shader.
    pub vertex: String,
    /// The fragment shader.
    pub fragment: String,
}

/// The `host` of [`glsl`] that maps clip depth from 0..1 to OpenGL's −1..1, and leaves colours as they are.
pub const PLAIN_GLSL_HOST: &str = "\
vec4 host_position(vec4 clip) { return vec4(clip.xy, 2.0 * clip.z - clip.w, clip.w); }
vec4 host_output(vec4 color) { return color; }
";

const SCENE_DEPTH: &str = "\
uniform highp sampler2D hz_scene_depth;
float hz_scene_depth_at(vec2 pixel) { return texelFetch(hz_scene_depth, ivec2(pixel), 0).x; }
";

/// The shaders of a variant, such as three.js's `RawShaderMaterial` takes. They draw one eye at a time.
///
/// `host` goes into both, and defines the two functions of [`PLAIN_GLSL_HOST`]. They have the last word on each clip
/// position and each premultiplied colour. For a target that blends encoded values, it may call `hz_srgb(light)`, and
/// define `vec3 hz_shown(vec3 light)` before a line `#pragma hz_encode`, which defines `hz_encode(color, backdrop)`.
///
/// The attributes are `hz_attribute_0` and on, of the variant's `attribute_widths`. A variant that reads the scene's
/// depth takes it from the texture `hz_scene_depth`.
pub fn glsl(variant: &ShaderVariant, host: &str) -> GlslStages {
    let entry = Entry::translated(variant);
    let (bindings, program) = (bindings::shared("", [""; 4], |_, read| read("uv")), translated::glsl(variant));
    let host = host.replace("#pragma hz_encode\n", &encoded::encode(variant));
    let shared = format!(
        "precision highp float;\nprecision highp int;\nuniform int hz_first_instance;\n{bindings}{SCENE_DEPTH}{}{program}{host}\n",
        encoded::SRGB
    );
    let vertex = format!(
        "{shared}{}{}void main() {{\n{}\
         hz_load_instance(uint(hz_first_instance + gl_InstanceID));\n\
         hz_Varyings shaded = hz_shade_vertex();\n{}\
         gl_Position = host_position(shaded.hz_position);\n}}\n",
        entry.attributes(|name, _| format!("in vec4 {name};\n")),
        entry.varyings(|name| format!("out vec4 {name};\n")),
        entry.unpack_vertex(),
        entry.pack_varyings(),
    );
    let fragment = format!(
        "{shared}{}out vec4 hz_fragment_color;\nvoid main() {{\nhz_pixel = gl_FragCoord;\n{}\
         hz_fragment_color = host_output(hz_shade_fragment());\n}}\n",
        entry.varyings(|name| format!("in vec4 {name};\n")),
        entry.unpack_varyings(),
    );
    GlslStages { vertex, fragment }
}
