//! Checks the text of every program and preset with naga's own parsers. Only an engine can say that it takes it too.

use std::collections::HashSet;

use hazer::host::{FrameBuilder, PassTraits, Program, ShaderVariant, programs};
use hazer::{Placement, Preset, Stage};
use hazer_shaders::{PLAIN_GLSL_HOST, glsl, godot, node_glsl, node_wgsl};
use naga::ShaderStage;
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// naga reads only Vulkan's GLSL, which has no combined samplers.
const AS_VULKAN: &str = "#version 450
#define texture(image, uv) vec4(uv, uv)
#define textureLod(image, uv, level) vec4(uv.xy, uv.xy)
#define texelFetch(image, at, level) vec4(at, at)
#define textureSize(image, level) ivec2(1)
#define gl_InstanceID 0
";

const GODOT_BUILT_INS: &str = "
#define CURRENT_RENDERER 0
#define RENDERER_COMPATIBILITY 0
int VERTEX_ID; int INSTANCE_ID; int VIEW_INDEX; int VIEW_RIGHT; float CLIP_SPACE_FAR; mat4 PROJECTION_MATRIX;
mat4 MODEL_MATRIX;
vec4 POSITION; vec4 FRAGCOORD; vec3 ALBEDO; float ALPHA;
";

/// Each program's plain variant, and every preset's variants in a pass that offers all.
fn variants() -> &'static HashSet<ShaderVariant> {
    static VARIANTS: std::sync::OnceLock<HashSet<ShaderVariant>> = std::sync::OnceLock::new();
    VARIANTS.get_or_init(|| {
        let mut stage = Stage::default();
        for &preset in Preset::ALL.iter() {
            stage.spawn_preset(preset, Placement::default()).unwrap();
        }
        let mut builder = FrameBuilder::default();
        let frame = builder.update(&stage, [(0, &Preset::Campfire.camera().view([64, 64]))]);
        let pass = PassTraits { hdr: true, scene_depth: true };
        let of_presets = frame.parts().values().flat_map(|part| part.variants_in(&frame.views()[0], pass));
        programs().map(Program::plain_variant).chain(of_presets).collect()
    })
}

fn validate(module: &naga::Module, source: &str) {
    let result =
        Validator::new(ValidationFlags::all() - ValidationFlags::BINDINGS, Capabilities::all()).validate(module);
    result.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
}

/// Makes plain globals of uniforms, attributes and varyings, since Vulkan would need a layout for each.
fn check_glsl(text: &str, stage: ShaderStage) {
    let is_foreign = |line: &&str| ["shader_type", "render_mode"].iter().any(|word| line.starts_with(word));
    let mut source = AS_VULKAN.to_owned();
    for line in
        text.lines().filter(|line| !is_foreign(line) && !line.contains("sampler2D") && !line.contains("sampler3D"))
    {
        let bare = ["uniform ", "in ", "out ", "varying "].iter().find_map(|word| line.strip_prefix(word));
        source.extend([bare.unwrap_or(line), "\n"]);
    }
    let parsed = naga::front::glsl::Frontend::default().parse(&stage.into(), &source);
    validate(&parsed.unwrap_or_else(|errors| panic!("{}", errors.emit_to_string(&source))), &source);
}

#[test]
fn flags_are_constants_with_the_variants_values() {
    assert!(variants().len() > Preset::ALL.len());
    for variant in variants() {
        for text in [glsl(variant, PLAIN_GLSL_HOST).vertex, node_glsl(variant), godot(variant, Default::default())] {
            for (name, value) in variant.flags() {
                assert!(text.contains(&format!("const bool hz_{name} = {value};")), "{name}");
                assert_eq!(text.matches(&format!("bool hz_{name} ")).count(), 1, "{name}");
            }
        }
    }
}

#[test]
fn glsl_is_valid() {
    for variant in variants() {
        let stages = glsl(variant, PLAIN_GLSL_HOST);
        check_glsl(&stages.vertex, ShaderStage::Vertex);
        check_glsl(&stages.fragment, ShaderStage::Fragment);
    }
}

#[test]
fn godot_functions_are_passed_every_global() {
    for variant in variants() {
        let text = godot(variant, Default::default());
        let mut depth = 0;
        for line in text.lines() {
            let is_mutable_global = depth == 0 && line.contains(" = ") && !line.starts_with(['#', 'c']);
            assert!(!is_mutable_global, "{line}");
            depth = depth + line.matches('{').count() - line.matches('}').count();
        }
        check_glsl(&format!("{GODOT_BUILT_INS}{text}void main() {{ vertex(); fragment(); }}"), ShaderStage::Fragment);
    }
}

#[test]
fn node_glsl_is_valid_with_a_hosts_bindings() {
    let readers = ["view", "part", "table", "instance", "mesh"].map(|name| format!("hz_{name}_texel(uint index)"));
    let samplers = [
        "hz_base_texel(vec2 uv)",
        "hz_sharpest_base_texel(vec2 uv)",
        "hz_detail_texel(vec2 uv)",
        "hz_sample_ramp(float t)",
        "hz_field_texel(vec3 at)",
    ]
    .map(String::from);
    let mut host: String =
        readers.iter().chain(&samplers).map(|head| format!("vec4 {head} {{ return vec4(0.0); }}\n")).collect();
    host += "float hz_scene_depth_at(vec2 pixel) { return 0.0; }\n";
    for variant in variants() {
        let main = "void main() { hz_fragment_main(hz_vertex_main(0u)); }";
        check_glsl(&format!("{host}{}{main}", node_glsl(variant)), ShaderStage::Fragment);
    }
}

#[test]
fn node_wgsl_is_valid_with_a_hosts_bindings() {
    let host = "const FIRST_GROUP = 0u; const VIEW_TEXELS = 64u; const PART_TEXELS = 16u; const TABLE_WIDTH = 2048u;
        fn read_scene_depth() -> f32 { return 0.0; }\n";
    for variant in variants() {
        let source = format!("{host}{}{}", Program::BINDINGS_WGSL, node_wgsl(variant));
        let parsed = naga::front::wgsl::parse_str(&source);
        validate(&parsed.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source))), &source);
    }
}

#[test]
fn godot_reads_depth_only_for_a_depth_fade() {
    for variant in variants() {
        assert_eq!(godot(variant, Default::default()).contains("hint_depth_texture"), variant.reads_scene_depth());
    }
}
