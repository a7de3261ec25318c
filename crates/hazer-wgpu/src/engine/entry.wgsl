// Bindings and entry points. `PipelineKey::wgsl` adds `FIRST_GROUP`, `scene_depth` and `host_output`.

@group(FIRST_GROUP) @binding(0) var<uniform> this_view: ViewUniform;
@group(FIRST_GROUP) @binding(1) var<uniform> this_part: PartUniform;

@group(FIRST_GROUP + 1) @binding(0) var base_texture: texture_2d<f32>;
@group(FIRST_GROUP + 1) @binding(1) var base_filter: sampler;
@group(FIRST_GROUP + 1) @binding(2) var detail_texture: texture_2d<f32>;
@group(FIRST_GROUP + 1) @binding(3) var detail_filter: sampler;
@group(FIRST_GROUP + 1) @binding(4) var ramp_texture: texture_2d<f32>;
@group(FIRST_GROUP + 1) @binding(5) var ramp_filter: sampler;
@group(FIRST_GROUP + 1) @binding(6) var mesh_table: texture_2d<f32>;

@vertex
fn vertex_plain(vertex: Vertex, instance: Instance) -> Varyings {
    return shade_vertex(this_view, this_part, instance, Contacts(), vertex, mesh_table);
}

@vertex
fn vertex_with_contacts(vertex: Vertex, instance: Instance, contacts: Contacts) -> Varyings {
    return shade_vertex(this_view, this_part, instance, contacts, vertex, mesh_table);
}

@vertex
fn cut_plain(cut: Cut, instance: Instance) -> Varyings {
    return shade_cut(this_view, this_part, instance, Contacts(), cut, mesh_table);
}

@vertex
fn cut_with_contacts(cut: Cut, instance: Instance, contacts: Contacts) -> Varyings {
    return shade_cut(this_view, this_part, instance, contacts, cut, mesh_table);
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
