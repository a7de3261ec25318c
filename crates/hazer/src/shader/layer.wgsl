// `spread` is how many tiles an object's phase shifts this layer. It differs between layers, so
// that two copies never show the same pair.
fn layer_uv(layer: LayerUniform, uv: vec2<f32>, spread: vec2<f32>) -> vec2<f32> {
    let sway = layer.sway_amplitude * sin(TAU * (layer.sway_phase + instance.phase));
    return uv * layer.tiling + layer.offset + fract(instance.phase * spread) + sway;
}

fn sample_base(uv: vec2<f32>) -> vec4<f32> {
    if !BASE {
        return vec4(1.0);
    }
    return textureSample(base_texture, base_sampler, uv);
}

fn sample_detail(uv: vec2<f32>) -> vec4<f32> {
    if !DETAIL {
        return vec4(1.0);
    }
    return textureSample(detail_texture, detail_sampler, uv);
}

fn base_color(texel: vec4<f32>) -> vec4<f32> {
    return select(texel, vec4(texel.rrr, select(texel.a, texel.g, BASE_ALPHA_IN_GREEN)), BASE_GREY);
}

fn detail_color(texel: vec4<f32>) -> vec4<f32> {
    return select(texel, vec4(texel.rrr, select(texel.a, texel.g, DETAIL_ALPHA_IN_GREEN)), DETAIL_GREY);
}

// The way that a puff's surface faces, in U and V.
fn relief(texel: vec4<f32>, has_relief: bool) -> vec2<f32> {
    return select(vec2(0.0), 2.0 * texel.gb - 1.0, has_relief);
}

fn read_base(uv: vec2<f32>) -> vec4<f32> {
    return base_color(sample_base(uv));
}

fn read_detail(uv: vec2<f32>) -> vec4<f32> {
    return detail_color(sample_detail(uv));
}
