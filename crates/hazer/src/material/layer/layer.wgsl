// `spread` is how many tiles an object's phase shifts this layer. It differs between layers, so
// that two copies never show the same pair.
fn layer_uv(layer: LayerUniform, uv: vec2<f32>, phase: f32, spread: vec2<f32>) -> vec2<f32> {
    let sway = layer.sway_amplitude * sin(TAU * (layer.sway_phase + phase));
    return uv * layer.tiling + layer.offset + fract(phase * spread) + sway;
}

fn unpacked(texel: vec4<f32>, is_grey: bool, has_alpha_in_green: bool) -> vec4<f32> {
    return select(texel, vec4(texel.rrr, select(1.0, texel.g, has_alpha_in_green)), is_grey);
}

fn read_base(base: texture_2d<f32>, base_sampler: sampler, uv: vec2<f32>) -> vec4<f32> {
    return unpacked(textureSample(base, base_sampler, uv), BASE_GREY, BASE_ALPHA_IN_GREEN);
}

fn read_detail(detail: texture_2d<f32>, detail_sampler: sampler, uv: vec2<f32>) -> vec4<f32> {
    return unpacked(textureSample(detail, detail_sampler, uv), DETAIL_GREY, DETAIL_ALPHA_IN_GREEN);
}
