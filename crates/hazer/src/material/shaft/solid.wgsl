// A mesh of fixed solids of lit air. `geometry/solid.rs` writes their table.

// A point's distances from four of the solid's planes, and the camera's.
fn plane_clearances(first: u32, point: vec4<f32>, camera: vec4<f32>) -> mat2x4<f32> {
    let planes = mat4x4(table_row(first), table_row(first + 1u), table_row(first + 2u), table_row(first + 3u));
    return mat2x4(point * planes, camera * planes);
}


fn measure_solid(pose: Pose, shaded: Varyings) -> Varyings {
    let basis = pose.world_from_card;
    let scale = vec3(length(basis[0]), length(basis[1]), length(basis[2]));
    let camera = camera_of_rays();
    let local_camera = vec4((camera - object_origin()) * cofactors(basis) / determinant(basis), 1.0);
    let point = vec4(vertex.position, 1.0);

    let row = u32(vertex.row);
    let first = row / SOLID_STRIDE * SOLID_STRIDE;
    let clearances_a = plane_clearances(first, point, local_camera);
    let clearances_b = plane_clearances(first + 4u, point, local_camera);
    var clearances_c = mat2x4<f32>();
    if MANY_FACES {
        clearances_c = plane_clearances(first + 8u, point, local_camera);
    }
    let least = min(min(clearances_a[1], clearances_b[1]), clearances_c[1]);
    let outside_by = -min(min(least.x, least.y), min(least.z, least.w)) * min(scale.x, min(scale.y, scale.z));
    // Front faces must not be cut by the near plane.
    let from_within = outside_by <= view.near_reach;

    var out = shaded;
    out.side = select(-1.0, 1.0, from_within);
    out.ratios_a = plane_ratios(clearances_a, out.side);
    out.ratios_b = plane_ratios(clearances_b, out.side);
    out.ratios_c = plane_ratios(clearances_c, out.side);
    out.to_camera = camera - pose.rest;
    out.toward_source = dot(pose.axis, out.to_camera);
    out.from_source = pose.rest - object_origin();
    let camera_uv = local_camera * mat2x4(table_row(first + MOST_FACES), table_row(first + MOST_FACES + 1u));
    out.dust_to_camera = (camera_uv - vertex.uv) * look_dust().tiling;
    out.diameter = table_row(first + MOST_FACES + 2u).x * max(scale.x, max(scale.y, scale.z));

    // A back face lies on the floor that the light ends at. Halfway to the camera it is clear of
    // that, at the same place on screen.
    out.position = mix(out.position, clip_position(camera), select(0.0, 0.5, from_within));
    let is_back = dot(table_row(row), local_camera) > 0.0;
    // A flattened solid holds no air, and its ratios are not numbers.
    out.position = select(NOWHERE, out.position, is_back == from_within && determinant(basis) != 0.0);
    return out;
}

fn share_in_solid() -> f32 {
    return share_within(min(min(ratios_a, ratios_b), select(ratios_b, ratios_c, MANY_FACES)));
}

// Metres of lit air, weighted by falloff and glare.
fn light_in_solid(share: f32) -> f32 {
    let camera_distance = length(to_camera);
    var light = min(camera_distance * share, diameter);
    if FALLOFF {
        // The inverse square's integral along a ray through the source, and near it for others.
        let far_end = from_source + to_camera * side * share;
        light /= (1.0 + length(from_source) * look_per_falloff()) * (1.0 + length(far_end) * look_per_falloff());
    }
    if GLARE {
        light *= glare(toward_source / max(camera_distance, 1e-6));
    }
    return light;
}
