// A card of light that blinks, grows with distance, and shows while its lamp is in sight.

fn wave(phase: f32, blue: f32) -> f32 {
    let aged = select(vec3(0.0), material_rates() * object_age(), BURST);
    if FLICKER {
        let cycles = fract(aged.yz + material_flicker_cycles() + material_flicker_stagger() * blue + PHASE_SPREAD.yz * phase);
        let swing = sin(TAU * cycles.x) * (cos(TAU * cycles.y) + 1.0) / 2.0;
        return material_bias() + 1.0 - material_noise() + material_noise() * swing;
    }
    let x = fract(aged.x + material_blink_cycles() + material_blink_stagger() * blue + PHASE_SPREAD.x * phase) * material_period();
    return material_bias() + select(0.0, smoothstep(0.0, 0.25, x) * (1.0 - smoothstep(0.75, 1.0, x)), BLINK);
}

// How many times larger a card of that radius must be drawn to cover `min_pixels`.
fn enlargement(pose: Pose, radius: f32) -> f32 {
    if !KEEP_PIXELS {
        return 1.0;
    }
    let scale = max(length(pose.world_from_card[0]), length(pose.world_from_card[1]));
    return max(width_of_pixels(material_min_pixels(), pose.pivot) / max(2.0 * radius * scale, 1e-12), 1.0);
}

// Of an object with several lamps: how much shows of this vertex's.
fn lamp_in_sight() -> f32 {
    if !MANY_LAMPS || halo_has_lamps() == 0.0 {
        return 1.0;
    }
    let lamp = u32(vertex.pivot_index);
    return dot(lamps_visibility(lamp / 4u), vec4<f32>(vec4(lamp % 4u) == vec4(0u, 1u, 2u, 3u)));
}

fn shade_vertex() -> Varyings {
    let pose = pose_card();
    let growing = saturate((pose.eye_distance / distance_scale() - material_grow_start()) * material_grow_per_metre());
    let growth = select(0.0, material_grow_size() * growing * growing, GROW);
    let enlarged = enlargement(pose, material_card_radius() + growth);
    let grown = pose.rest + pose.world_from_card * vertex.travel * growth;
    let position = select(grown, pose.pivot + (grown - pose.pivot) * enlarged, KEEP_PIXELS);
    var out = project(moved_to(pose, position));
    out.uv = vertex.uv;
    out.open = openness(position - object_origin());

    let lit = wave(object_phase(), vertex.blue) * lamp_in_sight();
    let hue = material_color() * object_light() * lit;
    let aim = select(1.0, smoothstep(material_beam_gone(), material_beam_whole(), -dot(pose.axis, select(pose.to_eye, direction_to_eye(pose.pivot), FACE_CAMERA))), BEAM);
    // An enlarged lamp spreads the same light over more pixels.
    let strength = distance_fade(pose.eye_distance) * pose.visibility * aim / (enlarged * enlarged);
    out.color = light_through_fog(hue * strength, position);
    // Only its depth moves, so that walls near its lamp do not slice it.
    if HALO && halo_pull() > 0.0 && !pose.is_unused {
        let pull = min(halo_pull(), max(0.9 * length(position) - 2.0 * view_near_reach(), 0.0));
        let pulled = clip_position(position + pose.to_eye * pull);
        out.position.z = pulled.z / pulled.w * out.position.w;
    }
    if COLLAPSE && (EVEN_BLINK || MANY_LAMPS) {
        out.position = select(out.position, NOWHERE, lit == 0.0);
    }
    if COLLAPSE && BEAM && FACE_CAMERA {
        out.position = select(out.position, NOWHERE, aim == 0.0);
    }
    return out;
}

fn shade_fragment() -> vec4<f32> {
    let light = color * read_base(uv).rgb;
    return emit(light, select(0.0, material_cover() * saturate(max(light.r, max(light.g, light.b))), GLOWS_AND_COVERS), open);
}
