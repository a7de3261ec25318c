// `spread` is how many tiles an object's phase shifts this layer. It differs between layers, so
// that two copies never show the same pair.
fn layer_uv(layer: LayerUniform, uv: vec2<f32>, spread: vec2<f32>) -> vec2<f32> {
    let sway = layer.sway_amplitude * sin(TAU * (layer.sway_phase + instance.phase));
    return uv * layer.tiling + layer.offset + fract(instance.phase * spread) + sway;
}

fn unpacked(texel: vec4<f32>, is_grey: bool, has_alpha_in_green: bool) -> vec4<f32> {
    return select(texel, vec4(texel.rrr, select(1.0, texel.g, has_alpha_in_green)), is_grey);
}

fn read_base(uv: vec2<f32>) -> vec4<f32> {
    if !BASE {
        return vec4(1.0);
    }
    return unpacked(textureSample(base_texture, base_sampler, uv), BASE_GREY, BASE_ALPHA_IN_GREEN);
}

fn read_detail(uv: vec2<f32>) -> vec4<f32> {
    if !DETAIL {
        return vec4(1.0);
    }
    return unpacked(textureSample(detail_texture, detail_sampler, uv), DETAIL_GREY, DETAIL_ALPHA_IN_GREEN);
}
