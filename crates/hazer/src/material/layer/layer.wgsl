// `spread` is how many tiles an object's phase shifts this layer. It differs between layers, so
// that two copies never show the same pair.
fn layer_uv(layer: LayerUniform, uv: vec2<f32>, phase: f32, spread: vec2<f32>) -> vec2<f32> {
    let sway = layer.sway_amplitude * sin(TAU * (layer.sway_phase + phase));
    return uv * layer.tiling + layer.offset + fract(phase * spread) + sway;
}
