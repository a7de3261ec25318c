//! Blending on a target that holds sRGB values and blends those, as three.js's canvas and Godot's Compatibility
//! renderer do. The text is valid in GLSL and in Godot's language.

use hazer::host::{BlendState, ShaderVariant};

/// Within about one step of 8 bits, with one root in place of a power.
pub(crate) const SRGB: &str = "vec3 hz_srgb(vec3 light) { \
    return min(12.92 * light, 1.13005 * sqrt(max(light - 0.00228, vec3(0.00085))) - 0.13448 * light + 0.005719); }\n";

/// `hz_encode(color, backdrop)`, which gives what linear blending would on that backdrop and on white. Added light is
/// then to be screened. It calls the host's `hz_shown`, which turns light into what the target stores.
pub(crate) fn encode(variant: &ShaderVariant) -> String {
    let screened =
        "return vec4(max(hz_shown(backdrop + color.rgb) - before, vec3(0.0)) / max(1.0 - before, vec3(0.01)), 0.0);\n";
    let body = match variant.blend {
        BlendState::Over => [
            "float kept = 1.0 - color.a;\n",
            "float light = dot(color.rgb, vec3(1.0 / 3.0));\n",
            "float behind = dot(backdrop, vec3(1.0 / 3.0));\n",
            "float slope = (sqrt(light + kept) - sqrt(light + kept * behind)) / (1.0 - sqrt(behind));\n",
            "return vec4(max(hz_shown(color.rgb + kept * backdrop) - slope * before, vec3(0.0)), 1.0 - slope);\n",
        ]
        .concat(),
        BlendState::Add => screened.into(),
        BlendState::Screen => format!("color.rgb *= 1.0 - backdrop;\n{screened}"),
    };
    format!("vec4 hz_encode(vec4 color, vec3 backdrop) {{\nvec3 before = hz_shown(backdrop);\n{body}}}\n")
}
