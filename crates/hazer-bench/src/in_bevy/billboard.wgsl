// The least that a particle can do: a quad that faces the camera, and one texture times a colour.

struct Camera {
    clip_from_world: mat4x4<f32>,
    right: vec4<f32>,
    up: vec4<f32>,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var puff: texture_2d<f32>;
@group(0) @binding(2) var puff_sampler: sampler;

struct Shaded {
    @builtin(position) position: vec4<f32>,
    @location(0) color: vec4<f32>,
    @location(1) uv: vec2<f32>,
}

@vertex
fn vertex(@location(0) uv: vec4<f32>, @location(1) place_and_size: vec4<f32>, @location(2) color: vec4<f32>) -> Shaded {
    let offset = (camera.right.xyz * (uv.x - 0.5) + camera.up.xyz * (uv.y - 0.5)) * place_and_size.w;
    return Shaded(camera.clip_from_world * vec4(place_and_size.xyz + offset, 1.0), color, uv.xy);
}

@fragment
fn fragment(shaded: Shaded) -> @location(0) vec4<f32> {
    return textureSample(puff, puff_sampler, shaded.uv) * shaded.color;
}
