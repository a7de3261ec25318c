@group(FIRST_GROUP) @binding(0) var<uniform> view: ViewUniform;
// Each of its fields has a function that reads it, named `card_` or `look_` and the field's name.
@group(FIRST_GROUP) @binding(1) var<uniform> part: array<vec4<f32>, PART_ROWS>;
@group(FIRST_GROUP) @binding(3) var unfiltered: sampler;
@group(FIRST_GROUP) @binding(4) var object_table: texture_2d<f32>;

@group(FIRST_GROUP + 1) @binding(0) var base_texture: texture_2d<f32>;
@group(FIRST_GROUP + 1) @binding(1) var base_sampler: sampler;
@group(FIRST_GROUP + 1) @binding(2) var detail_texture: texture_2d<f32>;
@group(FIRST_GROUP + 1) @binding(3) var detail_sampler: sampler;
@group(FIRST_GROUP + 1) @binding(4) var ramp_texture: texture_2d<f32>;
@group(FIRST_GROUP + 1) @binding(5) var ramp_sampler: sampler;
@group(FIRST_GROUP + 1) @binding(6) var mesh_table: texture_2d<f32>;

// In the vertex stage of a multiview pass.
var<private> is_second_eye: bool;
// In the fragment stage: its built-in position.
var<private> pixel: vec4<f32>;

fn view_row(row: u32) -> vec4<f32> {
    return textureLoad(object_table, vec2(row % OBJECT_TABLE_WIDTH, row / OBJECT_TABLE_WIDTH), 0);
}

fn object_row(index: u32) -> vec4<f32> {
    return view_row(u32(instance.row) + index);
}

fn table_row(row: u32) -> vec4<f32> {
    return textureLoad(mesh_table, vec2(row % TABLE_WIDTH, row / TABLE_WIDTH), 0);
}
