// One piece of a beam that has been cut to the world. `air/piece.rs` writes its rows, and its
// instance's transform is its beam's space. Each light's scattering has a closed form, so pieces add up
// to the whole beam without a seam.

const PLANES: u32 = PIECE_SIDES + 2u;
// A tile of dust spans this share of a sun's shaft, and shifts this much along that.
const DUST_TILE: f32 = 0.35;
const DUST_SHEAR: vec2<f32> = vec2(0.13, 0.21);

// Four planes, from the one that is `first` after a face's own.
fn clearances_after(face: u32, first: u32, point: vec4<f32>, camera: vec4<f32>) -> mat2x4<f32> {
    let rows = PIECE_SIDES + (face + first + vec4(0u, 1u, 2u, 3u)) % PLANES;
    let planes = mat4x4(object_row(rows.x), object_row(rows.y), object_row(rows.z), object_row(rows.w));
    return mat2x4(point * planes, camera * planes);
}

fn shade_vertex() -> Varyings {
    let basis = object_basis();
    let corner = object_row(u32(vertex.position.x));
    let distance = select(corner.z, corner.w, vertex.position.y > 0.5);
    let point = vec4(corner.xy * select(distance, 1.0, SUN), distance, 1.0);
    let place = object_origin() + basis * point.xyz;
    let camera = vec4((camera_of_rays() - object_origin()) * cofactors(basis) / determinant(basis), 1.0);

    let face = u32(vertex.position.z);
    let own_clearance = dot(object_row(PIECE_SIDES + face), camera);
    let clearances_a = clearances_after(face, 1u, point, camera);
    let clearances_b = clearances_after(face, 5u, point, camera);
    let least = min(min(clearances_a[1], clearances_b[1]), vec4(own_clearance));
    // Front faces must not be cut by the near plane.
    let from_within = -min(min(least.x, least.y), min(least.z, least.w)) <= view.near_reach;

    var out: Varyings;
    out.side = select(-1.0, 1.0, from_within);
    out.ratios_a = plane_ratios(clearances_a, out.side);
    out.ratios_b = plane_ratios(clearances_b, out.side);
    var tint = look_color() * instance.light;
    // The light of a ray lies about the face that it enters by, or else about the eye.
    let middle = select(place, 0.5 * place, from_within);
    if SUN {
        out.to_camera = (camera_of_rays() - place) / instance.size;
        out.toward_source = dot(normalize(basis[2]), out.to_camera);
        let ends = mat3x2(vec2(1.0 / DUST_TILE, 0.0), vec2(0.0, 1.0 / DUST_TILE), DUST_SHEAR) * look_per_length();
        out.dust_uv = layer_uv(look_dust(), ends * point.xyz, vec2(2.0, 1.0));
        out.dust_to_camera = ends * (camera.xyz - point.xyz) * look_dust().tiling;
        let run = select(point.z, camera.z, from_within) * look_per_length();
        tint *= mix(vec3(1.0), look_end_tint(), saturate(0.6 * run)) * distance_fade(length(middle));
    } else {
        // At the very apex, every ray would pass through it.
        let nudge = select(0.0, 0.01 * corner.z, length(camera.xyz) < 0.005 * corner.z);
        out.lamp_to_camera = camera.xyz + nudge;
        out.to_camera = out.lamp_to_camera - point.xyz;
        out.dust_uv = layer_uv(look_dust(), vec2(0.0), vec2(2.0, 1.0));
        tint *= distance_fade(max(length(object_origin()), look_fade_near() * object_size()));
    }
    out.color = light_through_fog(tint, select(object_origin(), middle, SUN));

    out.position = clip_position(place);
    if from_within {
        // A back face lies on the floor that the light ends at. Nothing stands between it and the eye,
        // unless the world lacks some walls.
        let in_front = vec4(out.position.xy, view.halo_depth * out.position.w, out.position.w);
        out.position = select(mix(out.position, clip_position(camera_of_rays()), 0.5), in_front, view.halo_depth >= 0.0);
    }
    out.position = select(NOWHERE, out.position, (own_clearance > 0.0) == from_within && own_clearance != 0.0);
    return out;
}

fn dusty(uv: vec2<f32>) -> f32 {
    return select(1.0, look_dust_floor() + look_dust_gain() * read_detail(uv).g, DETAIL);
}

fn sunlight(share: f32) -> f32 {
    let distance = length(to_camera);
    let boost = select(1.0, glare(toward_source / max(distance, 1e-6)), GLARE);
    return min(distance * share, look_shape()) * boost * dusty(dust_uv + dust_to_camera * (0.5 * side * share));
}

// The stretch of the ray that is in the piece and not too near to the eye. 0 is the eye, and 1 the pixel.
fn stretch(share: f32, per_distance: f32) -> vec2<f32> {
    return max(select(vec2(1.0, 1.0 + share), vec2(1.0 - share, 1.0), side > 0.0), vec2(look_fade_near() * per_distance));
}

// Seen from the lamp, the cone is the unit disc and the ray is a straight line. Light that thins as
// 1/z² is then the plain integral of the disc's brightness along that line, which is a parabola.
fn cone_light(share: f32) -> f32 {
    let per_distance = inverseSqrt(look_shape() * dot(to_camera.xy, to_camera.xy) + to_camera.z * to_camera.z + 1e-20);
    let ends = stretch(share, per_distance);
    let normal = cross(lamp_to_camera, to_camera);
    let per_speed = inverseSqrt(dot(normal.xy, normal.xy) + 1e-20);
    let aside = normal.z * per_speed;
    let peak = saturate(1.0 - aside * aside);
    let along = vec2(-normal.y, normal.x) * per_speed;
    let nearness = 1.0 / max(lamp_to_camera.z - to_camera.z * ends, vec2(1e-6));
    let half_chord = sqrt(peak);
    let run = clamp((dot(lamp_to_camera.xy, along) - dot(to_camera.xy, along) * ends) * nearness, vec2(-half_chord), vec2(half_chord));
    let sums = run * (peak - run * run * (1.0 / 3.0));

    let spent = 2.0 * look_per_length() / (nearness.x + nearness.y);
    let left = saturate(1.0 - spent * spent);
    let forward = select(1.0, max(1.0 + 0.5 * look_glare() * to_camera.z * per_distance, 0.3), GLARE);
    // The dust is in streaks from the lamp, so it is the same in every piece that a ray passes.
    let streaks = dusty(dust_uv + vec2(aside * look_streaks(), 0.0));
    return abs(sums.y - sums.x) * per_speed / per_distance * (left * forward) * (left * forward) * streaks;
}

// x/√(1 + x²) stands for the arc tangent in the integral of 1/r².
fn bulb_light(share: f32) -> f32 {
    let per_distance = inverseSqrt(dot(to_camera, to_camera) + 1e-20);
    let past_the_bulb = dot(lamp_to_camera, to_camera) * per_distance;
    let nearest = lamp_to_camera - to_camera * (per_distance * past_the_bulb);
    let within = saturate(1.0 - dot(nearest, nearest) * look_per_length() * look_per_length());
    let half_chord = sqrt(within) / look_per_length();
    let run = clamp(stretch(share, per_distance) / per_distance - past_the_bulb, vec2(-half_chord), vec2(half_chord));
    let soft = dot(nearest, nearest) + look_shape();
    let sums = run * inverseSqrt(soft + run * run);
    return (sums.y - sums.x) * inverseSqrt(soft) * within * within;
}

fn shade_fragment() -> vec4<f32> {
    let share = share_within(min(ratios_a, ratios_b));
    if SUN {
        return emit(color * sunlight(share), 0.0, 1.0);
    }
    if CONE {
        return emit(color * cone_light(share), 0.0, 1.0);
    }
    return emit(color * bulb_light(share), 0.0, 1.0);
}
