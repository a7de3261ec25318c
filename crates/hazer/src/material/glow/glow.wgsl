// Only for a glow on a generated volume.
const HANDOVER: vec2<f32> = vec2(0.25, 0.5);

fn wave(glow: GlowUniform, phase: f32, blue: f32) -> f32 {
    let cycles = fract(glow.cycles + glow.stagger * blue + glow.spread * phase);
    let x = cycles.x * glow.period;
    let pulse = smoothstep(0.0, 0.25, x) * (1.0 - smoothstep(0.75, 1.0, x));
    let swing = sin(TAU * cycles.y) * (cos(TAU * cycles.z) + 1.0) / 2.0;
    return glow.bias + glow.pulse_weight * pulse + glow.flicker_weight * (1.0 - glow.noise + glow.noise * swing);
}

fn shade_vertex(
    view: ViewUniform,
    part: PartUniform,
    instance: Instance,
    contacts: Contacts,
    vertex: Vertex,
    table: texture_2d<f32>,
) -> Varyings {
    let glow = part.look;
    let pose = pose_vertex(view, part.card, instance, vertex, vec3(0.0), 0.0);
    let grown = saturate((pose.eye_distance - glow.grow_start) * glow.grow_per_metre);
    var out = project(view, part.card, contacts, pose, vertex.normal * (vertex.color.a * glow.grow_size * grown * grown));
    out.uv = vec4(vertex.uv, 0.0, 0.0);

    let aim = smoothstep(glow.beam_gone, glow.beam_whole, -dot(pose.axis, pose.to_eye));
    let strength = distance_fade(part.card, pose.eye_distance) * pose.shown * aim * instance.tint.a;
    let blink = wave(glow, instance.phase, vertex.color.b);
    let light = glow.color * instance.tint.rgb * (strength * blink);
    out.color = vec4(light_through_fog(light, out.fog_kept), 0.0);
    // A trimmed lamp has a test of its own, and needs its corners' true places.
    if COLLAPSE && EVEN_BLINK && !TRIMMED {
        let hue = glow.color * instance.tint.rgb * instance.tint.a * blink;
        out.position = select(out.position, NOWHERE, all(hue <= vec3(0.0)));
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
    if BASE {
        light *= read_base(base, base_sampler, in.uv.xy).rgb;
    }
    return emit(view, part.card, in, scene_z, light);
}
