// A mesh of fixed solids of lit air. `solids.rs` writes their table.

// A point's distances from four of the solid's planes, and the camera's.
fn plane_clearances(first: u32, point: vec4<f32>, camera: vec4<f32>) -> Clearances {
    let planes = mat4x4(mesh_texel(first), mesh_texel(first + 1u), mesh_texel(first + 2u), mesh_texel(first + 3u));
    return Clearances(point * planes, camera * planes);
}

fn shade_vertex() -> Varyings {
    let basis = object_basis();
    let scale = vec3(length(basis[0]), length(basis[1]), length(basis[2]));
    let camera = camera_of_rays();
    let local_camera = vec4((camera - object_origin()) * cofactors(basis) / determinant(basis), 1.0);
    let point = vec4(vertex.position, 1.0);

    let first = u32(vertex.face) / SOLID_STRIDE * SOLID_STRIDE;
    let summary = mesh_texel(first + MAX_FACES + 2u);
    var nearest = 1e30;
    for (var face = 0u; face < u32(summary.z); face++) {
        nearest = min(nearest, dot(mesh_texel(first + face), local_camera));
    }
    // Front faces must not be cut by the near plane.
    let from_within = -nearest * min(scale.x, min(scale.y, scale.z)) <= view_near_reach();
    let is_back = dot(mesh_texel(u32(vertex.face)), local_camera) > 0.0;
    let is_hidden = ((hidden_segments() >> u32(summary.y)) & 1u) == 1u;
    // A flattened solid holds no air, and its ratios are not numbers.
    if is_back != from_within || is_hidden || determinant(basis) == 0.0 {
        return unused_vertex();
    }

    let pose = pose_card();
    var out = shade_shaft(pose);
    out.side = select(-1.0, 1.0, from_within);
    out.ratios_a = plane_ratios(plane_clearances(first, point, local_camera), out.side);
    // Besides saving reads, the branches keep a phone's compiler from running out of registers.
    out.ratios_b = vec4(FAR_RATIO);
    out.ratios_c = vec4(FAR_RATIO);
    if summary.z > 4.0 {
        out.ratios_b = plane_ratios(plane_clearances(first + 4u, point, local_camera), out.side);
    }
    if MANY_FACES && summary.z > 8.0 {
        out.ratios_c = plane_ratios(plane_clearances(first + 8u, point, local_camera), out.side);
    }
    out.to_camera = camera - pose.rest;
    out.toward_source = dot(light_direction(pose), out.to_camera);
    out.from_source = pose.rest - object_origin();
    let camera_uv = vec2(dot(local_camera, mesh_texel(first + MAX_FACES)), dot(local_camera, mesh_texel(first + MAX_FACES + 1u)));
    out.dust_to_camera = (camera_uv - vertex.uv) * material_dust().tiling;
    out.diameter = summary.x * max(scale.x, max(scale.y, scale.z));

    // A back face lies on the floor that the light ends at. Halfway to the camera it is clear of
    // that, at the same position on screen.
    out.position = mix(out.position, clip_position(camera), select(0.0, 0.5, from_within));
    return out;
}

fn fraction_in_solid() -> f32 {
    return fraction_within(min(min(ratios_a, ratios_b), select(ratios_b, ratios_c, MANY_FACES)));
}

// Metres of lit air, weighted by falloff and glare.
fn light_in_solid(fraction: f32) -> f32 {
    let camera_distance = length(to_camera);
    var light = min(camera_distance * fraction, diameter);
    if FALLOFF {
        // The inverse square's integral along a ray through the source, and near it for others.
        let far_end = from_source + to_camera * side * fraction;
        light /= (1.0 + length(from_source) * material_per_falloff()) * (1.0 + length(far_end) * material_per_falloff());
    }
    if GLARE_PER_PIXEL {
        light *= glare(toward_source / max(camera_distance, 1e-6), material_glare());
    }
    return light;
}

fn shade_fragment() -> vec4<f32> {
    let fraction = fraction_in_solid();
    // The dust is that of the middle of the ray.
    return shaft_color(light_in_solid(fraction), dust_uv + dust_to_camera * (0.5 * side * fraction));
}
