//! Spatial shaders in Godot's shading language.

use hazer::Wrap;
use hazer::host::{BlendState, ShaderVariant};

use crate::entry::Entry;
use crate::{bindings, encoded, translated};

const HEADER: &str = "\
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never, fog_disabled, skip_vertex_transform;
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
render_mode blend_premul_alpha;
#endif
";
const TABLE_HINTS: &str = " : filter_nearest, repeat_disable";

const SCENE_DEPTH: &str = "\
uniform highp sampler2D hz_scene_depth : hint_depth_texture, filter_nearest, repeat_disable;
float hz_scene_depth_at(vec2 pixel) {
return textureLod(hz_scene_depth, pixel / vec2(textureSize(hz_scene_depth, 0)), 0.0).x;
}
";
/// Godot copies the depth buffer for any shader that reads it, even in a branch that is never taken.
const NO_SCENE_DEPTH: &str = "float hz_scene_depth_at(vec2 pixel) { return 0.0; }\n";

/// Takes a clip position with Y up and reversed depth in 0..1 into the clip space of whichever renderer draws.
const POSITION: &str = "\
vec4 clip = shaded.hz_position;
POSITION = vec4(clip.x, clip.y * sign(PROJECTION_MATRIX[1][1]), clip.z + CLIP_SPACE_FAR * (clip.w - clip.z), clip.w);
";

/// The Compatibility renderer's textures cannot decode sRGB, and its target holds and blends encoded values. Its
/// `ALBEDO` is encoded as well, and goes through the tone mapper. So colours are not premultiplied there, and
/// `hz_straight` finds the least alpha that gives the same on the backdrop. `PREMUL_ALPHA_FACTOR` does not compile in 4.6.
const COMPATIBILITY: &str = "\
vec3 hz_shown(vec3 light) { return hz_HDR ? max(hz_srgb(min(light, vec3(1.0))), sqrt(light) * step(1.0, light)) : hz_srgb(min(light, vec3(1.0))); }
vec4 hz_straight(vec4 color, vec3 hidden, vec3 before) {
vec3 added = color.rgb - before * hidden;
vec3 needed = added / (1.0 - before);
float alpha = clamp(max(max(needed.r, needed.g), max(needed.b, color.a)), 0.0001, 1.0);
return vec4(max(added / alpha + before, vec3(0.0)), alpha);
}
vec4 hz_decoded(vec4 texel) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
return vec4(texel.rgb * (texel.rgb * (texel.rgb * 0.305306 + 0.682171) + 0.012523), texel.a);
#else
return texel;
#endif
}
";

/// What screens the backdrop with that light, for a blend that has only one alpha.
const SCREENED: &str = "\
uniform vec3 hz_backdrop;
vec4 hz_screened(vec3 light) {
float middle = min(clamp(light.r, min(light.g, light.b), max(light.g, light.b)), 1.0);
return vec4(light - min(hz_backdrop, vec3(1.0)) * (min(light, vec3(1.0)) - middle), middle);
}
";

/// How one of a part's textures is read. Godot sets that up in a shader's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// What it shows outside 0..1.
    pub wrap: Wrap,
    /// Whether its bytes are sRGB.
    pub is_srgb: bool,
}

impl Sampler {
    fn hints(self) -> String {
        let repeat = if self.wrap == Wrap::Repeat { "enable" } else { "disable" };
        format!(" : {}filter_linear_mipmap, repeat_{repeat}", if self.is_srgb { "source_color, " } else { "" })
    }

    /// Godot has no mirrored wrap.
    fn sample(self, read: &dyn Fn(&str) -> String) -> String {
        let texel = read(if self.wrap == Wrap::Mirror { "1.0 - abs(2.0 * fract(0.5 * uv) - 1.0)" } else { "uv" });
        if self.is_srgb { format!("hz_decoded({texel})") } else { texel }
    }
}

/// The code of a `Shader` for a variant, and for the part's three textures. The stage must be linear.
///
/// A draw is a `MultiMesh` whose mesh has the geometry's indices, and whose instances have no transform. Its own scale
/// along X is one more than its first instance, so that draws can share a material. Godot has too few attributes of full
/// precision, so the vertices are in the table `hz_vertex_table`, each padded to whole texels. The view's projection must
/// have reversed depth in 0..1. `hz_backdrop` is the light that is likely behind the effects.
///
/// Godot has no screen blending. [`BlendState::Screen`] dims what is behind it by its middle channel, and makes up for
/// the others by the backdrop. That is exact for grey light, and for any light on that backdrop.
pub fn godot(variant: &ShaderVariant, samplers: [Sampler; 3]) -> String {
    let entry = Entry::translated(variant);
    let [base, detail, ramp] = samplers.map(Sampler::hints);
    let hints = [&base, &detail, &ramp, " : filter_linear, repeat_disable"];
    [
        HEADER,
        &translated::flags(variant),
        encoded::SRGB,
        COMPATIBILITY,
        SCREENED,
        &encoded::encode(variant),
        &bindings::shared(TABLE_HINTS, hints, |index, read| samplers[index].sample(read)),
        &bindings::table("hz_vertex_table", "hz_vertex_texel", TABLE_HINTS),
        if variant.reads_scene_depth() { SCENE_DEPTH } else { NO_SCENE_DEPTH },
        &translated::godot(variant),
        &entry.varyings(|name| format!("varying vec4 {name};\n")),
        &vertex_entry(variant, &entry),
        &fragment_entry(variant, &entry),
    ]
    .concat()
}

fn vertex_entry(variant: &ShaderVariant, entry: &Entry<'_>) -> String {
    let texels = variant.attribute_widths().len();
    format!(
        "void vertex() {{\nHZ_DECLARE_GLOBALS\n{}{}\
         hz_is_second_eye = VIEW_INDEX == VIEW_RIGHT;\n\
         hz_load_instance(HZ_GLOBALS, uint(int(MODEL_MATRIX[0].x - 0.5) + INSTANCE_ID));\n\
         hz_Varyings shaded = hz_shade_vertex(HZ_GLOBALS);\n{}{POSITION}}}\n",
        entry.attributes(|name, index| format!(
            "vec4 {name} = hz_vertex_texel(uint(VERTEX_ID * {texels} + {index}));\n"
        )),
        entry.unpack_vertex(),
        entry.pack_varyings(),
    )
}

fn fragment_entry(variant: &ShaderVariant, entry: &Entry<'_>) -> String {
    let (linear, hidden) = match variant.blend {
        BlendState::Over => ("", "vec3(shaded.a)"),
        BlendState::Add => ("shaded.a = 0.0;\n", "min(shaded.rgb, vec3(1.0))"),
        BlendState::Screen => ("shaded = hz_screened(shaded.rgb);\n", "min(shaded.rgb, vec3(1.0))"),
    };
    // No more than it would give on black, or each layer of a flame would bring in more of the sky's blue.
    let most = if variant.blend == BlendState::Over { "vec4(1.04 * sqrt(shaded.rgb), 1.0)" } else { "vec4(64.0)" };
    format!(
        "void fragment() {{\nHZ_DECLARE_GLOBALS\nhz_pixel = FRAGCOORD;\n{}\
         vec4 shaded = hz_shade_fragment(HZ_GLOBALS);\n\
         #if CURRENT_RENDERER == RENDERER_COMPATIBILITY\n\
         vec3 backdrop = clamp(hz_backdrop, vec3(0.008), vec3(0.6));\n\
         shaded = max(shaded, vec4(0.0));\n\
         shaded = min(hz_encode(shaded, backdrop), {most});\n\
         shaded = hz_straight(shaded, {hidden}, hz_srgb(min(hz_backdrop, backdrop)));\n\
         #else\n{linear}#endif\nALBEDO = shaded.rgb;\nALPHA = shaded.a;\n}}\n",
        entry.unpack_varyings(),
    )
}
