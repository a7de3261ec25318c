#import bevy_core_pipeline::tonemapping::tone_mapping
#import bevy_render::view::View

@group(0) @binding(0) var<uniform> bevy_view: View;

fn mapped_light(light: vec3<f32>) -> vec3<f32> {
#ifdef HAS_FIT
    // A least-squares fit of Tony McMapface that reads no table and no uniform. In 8-bit steps it is within 3 for greys, and
    // 8 for 99% of flames, which the pattern of lit smoke hides.
    if is_lit() {
        let level = dot(light, vec3(0.1594, 0.2295, 0.1692));
        let paler = mix(light, level * vec3(0.706, 0.7356, 0.6312), 0.9181 * level / (1.0 + level));
        return paler / (0.8885 + 0.3476 * level + 0.5131 * paler);
    }
#endif
    return tone_mapping(vec4(light, 1.0), bevy_view.color_grading).rgb;
}

// A camera without HDR has no tonemapping pass, so each of its shaders maps its own output.
fn tonemapped(color: vec4<f32>) -> vec4<f32> {
    let brightest = max(color.r, max(color.g, color.b));
    // Smoke is mapped before its alpha is applied, and added light as it stands.
    let weight = select(max(color.a, saturate(brightest) * f32(GLOWS_AND_COVERS)), 1.0, color.a == 0.0);
    // Some methods divide by the luminance.
    let mapped = mapped_light(max(color.rgb / weight, vec3(1e-6)));
    // A lookup table may lift black a little, which would show the whole card.
    return vec4(saturate(mapped) * weight * saturate(brightest * 1e4), color.a);
}

#ifdef LISTS
#import bevy_core_pipeline::oit::pack_24bit_depth_8bit_alpha
#import bevy_pbr::mesh_view_types::OitFragmentNode
#import bevy_pbr::rgb9e5::vec3_to_rgb9e5_

@group(0) @binding(3) var<storage, read_write> list_nodes: array<OitFragmentNode>;
// For each pixel: one more than the index of its latest node.
@group(0) @binding(4) var<storage, read_write> list_heads: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> list_nodes_used: atomic<u32>;

// Returns what is left to blend at once: nothing, unless the lists are full.
fn listed(color: vec4<f32>) -> vec4<f32> {
#ifdef TESTS_DEPTH
    if pixel.z < read_scene_depth() {
        return vec4(0.0);
    }
#endif
    if all(color < vec4(1e-4)) {
        return vec4(0.0);
    }
    let index = atomicAdd(&list_nodes_used, 1u);
    if index >= arrayLength(&list_nodes) {
        return color;
    }
    // Bevy multiplies a node's colour by its alpha, which has 8 bits. So added light takes the least alpha.
    let alpha = max(round(color.a * 255.0), 1.0) / 255.0;
    var node: OitFragmentNode;
    node.next = atomicExchange(&list_heads[u32(floor(pixel.x) + floor(pixel.y) * bevy_view.viewport.z)], index + 1u) - 1u;
    node.color = vec3_to_rgb9e5_(color.rgb / alpha);
    node.depth_alpha = pack_24bit_depth_8bit_alpha(pixel.z, alpha);
    list_nodes[index] = node;
    return vec4(0.0);
}
#endif

fn host_output(shaded: vec4<f32>) -> vec4<f32> {
    var color = shaded;
#ifdef TONEMAPS
    color = tonemapped(color);
#endif
#ifdef LISTS
    color = listed(color);
#endif
    return color;
}
