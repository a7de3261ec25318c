fn wave(phase: f32, blue: f32) -> f32 {
    let aged = select(vec3(0.0), look_rates() * aging.age, BURST);
    if FLICKER {
        let cycles = fract(aged.yz + look_flicker_cycles() + look_flicker_stagger() * blue + PHASE_SPREAD.yz * phase);
        let swing = sin(TAU * cycles.x) * (cos(TAU * cycles.y) + 1.0) / 2.0;
        return look_bias() + 1.0 - look_noise() + look_noise() * swing;
    }
    let x = fract(aged.x + look_blink_cycles() + look_blink_stagger() * blue + PHASE_SPREAD.x * phase) * look_period();
    return look_bias() + select(0.0, smoothstep(0.0, 0.25, x) * (1.0 - smoothstep(0.75, 1.0, x)), BLINK);
}

// How many times larger a card of that radius must be drawn to cover `min_pixels`.
fn enlargement(pose: Pose, radius: f32) -> f32 {
    if !KEEP_PIXELS {
        return 1.0;
    }
    let depth = select(abs(dot(pose.pivot, view.backward)), 1.0, view.orthographic > 0.5);
    let scale = max(length(pose.world_from_card[0]), length(pose.world_from_card[1]));
    return max(look_min_pixels() * depth / max(2.0 * radius * scale * view.pixels_per_metre, 1e-12), 1.0);
}

fn shade_vertex() -> Varyings {
    let pose = pose_vertex();
    let growing = saturate((pose.eye_distance / object_size() - look_grow_start()) * look_grow_per_metre());
    let growth = select(0.0, look_grow_size() * growing * growing, GROW);
    let enlarged = enlargement(pose, look_card_radius() + growth);
    let grown = pose.rest + pose.world_from_card * vertex.travel * growth;
    let place = select(grown, pose.pivot + (grown - pose.pivot) * enlarged, KEEP_PIXELS);
    var out = project(pose, place);
    out.uv = vertex.uv;
    out.open = openness(place - object_origin());

    let lit = wave(instance.phase, vertex.blue) * lamp_in_sight();
    let hue = look_color() * instance.light * lit;
    let aim = select(1.0, smoothstep(look_beam_gone(), look_beam_whole(), -dot(pose.axis, pose.to_eye)), BEAM);
    // An enlarged lamp spreads the same light over more pixels.
    let strength = distance_fade(pose.eye_distance) * pose.shown * aim / (enlarged * enlarged);
    out.color = light_through_fog(hue * strength, place);
    // The world has said whether the lamp can be seen, so no wall need slice its halo.
    if HALO && view.halo_depth >= 0.0 {
        out.position.z = view.halo_depth * out.position.w;
    }
    if COLLAPSE && (EVEN_BLINK || MANY_LAMPS) {
        out.position = select(out.position, NOWHERE, lit == 0.0);
    }
    return out;
}

fn shade_fragment() -> vec4<f32> {
    return emit(color * read_base(uv).rgb, 0.0, open);
}
