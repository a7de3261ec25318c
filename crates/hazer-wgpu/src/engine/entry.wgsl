// Bindings and entry points. The host adds `scene_depth` and `host_output`.

@group(0) @binding(0) var<uniform> this_view: ViewUniform;
@group(0) @binding(1) var<uniform> this_part: PartUniform;

@group(1) @binding(0) var base_texture: texture_2d<f32>;
@group(1) @binding(1) var base_filter: sampler;
@group(1) @binding(2) var detail_texture: texture_2d<f32>;
@group(1) @binding(3) var detail_filter: sampler;
@group(1) @binding(4) var ramp_texture: texture_2d<f32>;
@group(1) @binding(5) var ramp_filter: sampler;

@vertex
fn vertex_plain(vertex: Vertex, instance: Instance) -> Varyings {
    return shade_vertex(this_view, this_part, instance, Contacts(), vertex);
}

@vertex
fn vertex_with_contacts(vertex: Vertex, instance: Instance, contacts: Contacts) -> Varyings {
    return shade_vertex(this_view, this_part, instance, contacts, vertex);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    var scene_z = 0.0;
    if DEPTH_FADE {
        scene_z = textureLoad(scene_depth, vec2<i32>(in.position.xy), 0).x;
    }
    let color = shade_fragment(
        this_view, this_part, in, scene_z,
        base_texture, base_filter, detail_texture, detail_filter, ramp_texture, ramp_filter,
    );
    return host_output(color);
}
