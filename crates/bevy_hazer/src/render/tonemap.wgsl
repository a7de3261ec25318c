// A camera without HDR has no tonemapping pass, so each of its shaders maps its own output.

#import bevy_core_pipeline::tonemapping::tone_mapping
#import bevy_render::view::View

@group(0) @binding(0) var<uniform> bevy_view: View;

fn host_output(color: vec4<f32>) -> vec4<f32> {
    let brightest = max(color.r, max(color.g, color.b));
    // Smoke is mapped before its alpha is applied, and added light as it stands.
    let weight = select(max(color.a, saturate(brightest) * f32(PARTLY_ADDITIVE)), 1.0, color.a == 0.0);
    let mapped = tone_mapping(vec4(color.rgb / weight, 1.0), bevy_view.color_grading).rgb;
    // A lookup table may lift black a little, which would show the whole card.
    return vec4(saturate(mapped) * weight * saturate(brightest * 1e4), color.a);
}
