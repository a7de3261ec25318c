// The tube is two layers, so it takes over late.
const HANDOVER: vec2<f32> = vec2(0.25, 0.5);

// `head_on` is the cosine between the light's way and the way to the eye.
fn glare(shaft: ShaftUniform, head_on: f32) -> f32 {
    let squared = saturate(head_on) * saturate(head_on);
    return 1.0 + shaft.glare * squared * squared;
}

fn shade_vertex(
    view: ViewUniform,
    part: PartUniform,
    instance: Instance,
    contacts: Contacts,
    vertex: Vertex,
    table: texture_2d<f32>,
) -> Varyings {
    let shaft = part.look;
    var pose = pose_vertex(view, part.card, instance, vertex, vec3(0.0), 0.0);
    let fade = distance_fade(part.card, pose.eye_distance);
    let retreat = saturate((shaft.onset - fade) * shaft.per_fade) * vertex.color.a * shaft.contraction;
    var out = project(view, part.card, contacts, pose, -vertex.normal * retreat);
    // A tube is seen along its length, where round clouds of dust would squash into rings.
    let dust_uv = vertex.uv * select(vec2(1.0), vec2(1.0, 0.12), vertex.role == ROLE_SHELL);
    out.uv = vec4(vertex.uv, layer_uv(shaft.dust, dust_uv, instance.phase, vec2(2.0, 1.0)));

    // Light runs along a volume's spine, and down any other mesh.
    let from_source = select(1.0 - pose.along, pose.along, VOLUME);
    pose.axis = select(-pose.axis, pose.axis, VOLUME);
    // A solid's faces are too large for glare per vertex.
    let boost = select(1.0, glare(shaft, dot(pose.axis, pose.to_eye)), GLARE && !SOLID);
    let tint = shaft.color * mix(vec3(1.0), shaft.end_tint, from_source) * instance.tint.rgb;
    let left = max(fade - shaft.cutoff, 0.0) / (1.0 - shaft.cutoff);
    let light = vertex.color.rgb * tint * (left * pose.shown * boost * instance.tint.a);
    out.color = vec4(light_through_fog(light, out.fog_kept), 0.0);
    if SOLID {
        return measure_solid(view, shaft, instance, vertex, pose, table, out);
    }
    return out;
}

fn shade_fragment(
    view: ViewUniform,
    part: PartUniform,
    in: Varyings,
    scene_z: f32,
    base: texture_2d<f32>,
    base_sampler: sampler,
    detail: texture_2d<f32>,
    detail_sampler: sampler,
    ramp: texture_2d<f32>,
    ramp_sampler: sampler,
) -> vec4<f32> {
    var light = in.color.rgb;
    var dust_uv = in.uv.zw;
    if SOLID {
        let crossing = cross_solid(part.look, in);
        light *= crossing.light;
        dust_uv += crossing.dust_shift;
    }
    if BASE {
        light *= read_base(base, base_sampler, in.uv.xy).rgb;
    }
    if DETAIL {
        light *= part.look.dust_floor + part.look.dust_gain * read_detail(detail, detail_sampler, dust_uv).rgb;
    }
    return emit(view, part.card, in, scene_z, light);
}
