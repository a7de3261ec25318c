// A tube is seen along its length, where round clouds of dust would squash into rings.
const SHELL_DUST_STRETCH: vec2<f32> = vec2(1.0, 0.12);

// Mist is thin all over, so this share of what thin edges gain against a light is the same everywhere.
const SHINE_OF_MIST: f32 = 0.4;


fn shade_vertex() -> Varyings {
    var pose = pose_vertex();
    let fade = distance_fade(pose.eye_distance);
    let retreat = select(0.0, saturate((look_onset() - fade) * look_per_fade()) * look_contraction(), CONTRACT);
    let place = pose.rest - pose.world_from_card * vertex.travel * retreat;
    var out = project(pose, place);
    out.uv = vertex.uv;
    out.open = openness(place - object_origin());
    let stretch = select(vec2(1.0), SHELL_DUST_STRETCH, SHELLS && vertex.role == ROLE_SHELL);
    out.dust_uv = layer_uv(look_dust(), vertex.uv * stretch, vec2(2.0, 1.0));

    // Light runs along a volume's spine, and down any other mesh.
    let run = select(1.0 - vertex.along, vertex.along, ALONG_SPINE);
    pose.axis = select(-pose.axis, pose.axis, ALONG_SPINE);
    // A solid's faces are too large for glare per vertex.
    let boost = select(1.0, glare(dot(pose.axis, pose.to_eye)), GLARE && !SOLID);
    let tint = look_color() * select(vec3(1.0), mix(vec3(1.0), look_end_tint(), run), END_TINT) * instance.light;
    let left = max(fade - look_cutoff(), 0.0) / (1.0 - look_cutoff());
    let density = light_through_fog(vertex.color * (left * pose.shown * boost), place);
    out.color = density * tint;
    if LIT {
        let light = gather_light(pose);
        out.color *= light.color * (1.0 + SHINE_OF_MIST * light.shine);
    }
    out.opacity = density.g * look_cover() * instance.intensity;
    if SOLID {
        return measure_solid(pose, out);
    }
    return out;
}

fn shade_fragment() -> vec4<f32> {
    var density = read_base(uv).rgb;
    var dust_at = dust_uv;
    if SOLID {
        let share = share_in_solid();
        density *= light_in_solid(share);
        // The middle of the ray.
        dust_at += dust_to_camera * (0.5 * side * share);
    }
    if DETAIL {
        density *= look_dust_floor() + look_dust_gain() * read_detail(dust_at).rgb;
    }
    return emit(color * density, opacity * density.g, open);
}
