//! The uniforms and their readers, in words that GLSL and Godot share.

use hazer::host::{PART_UNIFORM_SIZE, TABLE_WIDTH, Texel, ViewUniform};

/// Declares an RGBA32F table, and `reader(index)`. `hints` follow the uniform's name.
pub(crate) fn table(uniform: &str, reader: &str, hints: &str) -> String {
    format!(
        "uniform highp sampler2D {uniform}{hints};\nvec4 {reader}(uint index) {{ \
         return texelFetch({uniform}, ivec2(int(index % {TABLE_WIDTH}u), int(index / {TABLE_WIDTH}u)), 0); }}\n"
    )
}

/// All that a program reads but for the scene's depth. Godot sets up its samplers by the hints.
///
/// `sample` writes the expression that reads one of the part's three textures at `uv`. It takes the texture's index, and
/// a function that writes the plain read at any coordinates.
pub(crate) fn shared(
    table_hints: &str,
    [base_hints, detail_hints, ramp_hints, field_hints]: [&str; 4],
    sample: impl Fn(usize, &dyn Fn(&str) -> String) -> String,
) -> String {
    let base = sample(0, &|uv| format!("texture(hz_base_texture, {uv})"));
    let sharpest_base = sample(0, &|uv| format!("textureLod(hz_base_texture, {uv}, 0.0)"));
    let detail = sample(1, &|uv| format!("texture(hz_detail_texture, {uv})"));
    let ramp = sample(2, &|uv| format!("textureLod(hz_ramp_texture, {uv}, 0.0)"));
    let view_texels = size_of::<ViewUniform>() / size_of::<Texel>();
    let part_texels = PART_UNIFORM_SIZE / size_of::<Texel>();
    let tables = [
        ("hz_record_table", "hz_table_texel"),
        ("hz_instance_table", "hz_instance_texel"),
        ("hz_mesh_table", "hz_mesh_texel"),
    ];
    let tables = tables.map(|(uniform, reader)| table(uniform, reader, table_hints)).concat();
    format!(
        "uniform vec4 hz_view[{view_texels}];\n\
         uniform vec4 hz_part[{part_texels}];\n\
         uniform mediump sampler2D hz_base_texture{base_hints};\n\
         uniform mediump sampler2D hz_detail_texture{detail_hints};\n\
         uniform mediump sampler2D hz_ramp_texture{ramp_hints};\n\
         uniform mediump sampler3D hz_field_atlas{field_hints};\n\
         {tables}\
         vec4 hz_view_texel(uint index) {{ return hz_view[index]; }}\n\
         vec4 hz_part_texel(uint index) {{ return hz_part[index]; }}\n\
         vec4 hz_base_texel(vec2 uv) {{ return {base}; }}\n\
         vec4 hz_sharpest_base_texel(vec2 uv) {{ return {sharpest_base}; }}\n\
         vec4 hz_detail_texel(vec2 uv) {{ return {detail}; }}\n\
         vec4 hz_field_texel(vec3 at) {{ return textureLod(hz_field_atlas, at, 0.0); }}\n\
         vec4 hz_sample_ramp(float t) {{\nvec2 uv = vec2(t, 0.5); return {ramp}; }}\n"
    )
}
