// A tube is seen along its length, where round clouds of dust would squash into rings.
const SHELL_DUST_STRETCH: vec2<f32> = vec2(1.0, 0.12);

// Mist is thin all over, so this fraction of what thin edges gain against a light is the same everywhere.
const SHINE_OF_MIST: f32 = 0.4;

// Light runs along a tube's spine, and down any other mesh.
fn light_direction(pose: Pose) -> vec3<f32> {
    return select(-pose.axis, pose.axis, ALONG_SPINE);
}

fn shade_shaft(pose: Pose) -> Varyings {
    let fade = distance_fade(pose.eye_distance);
    let retreat = select(0.0, saturate((material_onset() - fade) * material_per_fade()) * material_contraction(), CONTRACT);
    let position = pose.rest - pose.world_from_card * vertex.travel * retreat;
    var out = project(moved_to(pose, position));
    out.uv = vertex.uv;
    out.open = openness(position - object_origin());
    let stretch = select(vec2(1.0), SHELL_DUST_STRETCH, SHELLS && vertex.role == ROLE_SHELL);
    out.dust_uv = layer_uv(material_dust(), vertex.uv * stretch, FIRST_SPREAD, DETAIL_CLAMPED);

    let run = select(1.0 - vertex.along, vertex.along, ALONG_SPINE);
    let boost = select(1.0, glare(dot(light_direction(pose), pose.to_eye), material_glare()), GLARE_PER_VERTEX);
    let tint = material_color() * select(vec3(1.0), mix(vec3(1.0), material_end_tint(), run), END_TINT) * object_light();
    let left = max(fade - material_cutoff(), 0.0) / (1.0 - material_cutoff());
    let density = light_through_fog(vertex.color * (left * pose.visibility * boost), position);
    out.color = density * tint;
    if is_lit() {
        let light = gather_light(pose, shadow_coordinates(pose.local), 1.0 - vertex.along, vec3(0.0));
        out.color *= light.color * (1.0 + SHINE_OF_MIST * light.shine);
    }
    out.opacity = density.g * material_cover() * instance_intensity();
    return out;
}

// `depth` multiplies its light.
fn shaft_color(depth: f32, dust_at: vec2<f32>) -> vec4<f32> {
    var density = read_base(uv).rgb * depth;
    if DETAIL {
        density *= material_dust_floor() + material_dust_gain() * read_detail(dust_at).rgb;
    }
    return emit(color * density, opacity * density.g, open);
}
