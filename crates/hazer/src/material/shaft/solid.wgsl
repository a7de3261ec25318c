// A solid of lit air, whose brightness is the length of the view ray inside it.
//
// One side of the solid is drawn: the front, or from within, the back. From a point there, the
// ray runs to the first plane that it meets. A plane's distance from the point, divided by its
// distance from the camera, is linear across a face and grows with that run. So the vertices do
// the dividing, and a pixel only takes the least.

const FAR_RATIO: f32 = 1e6;

fn four_planes(table: texture_2d<f32>, first: u32) -> mat4x4<f32> {
    return mat4x4(table_row(table, first), table_row(table, first + 1u), table_row(table, first + 2u), table_row(table, first + 3u));
}

// A plane can end the ray if it lies across it: from the back, those that the camera is outside of.
fn plane_ratios(from_point: vec4<f32>, from_camera: vec4<f32>, side: f32) -> vec4<f32> {
    let beyond = -side * from_camera;
    return select(vec4(FAR_RATIO), from_point / max(beyond, vec4(1e-5)), beyond > vec4(0.0));
}

fn measure_solid(view: ViewUniform, shaft: ShaftUniform, instance: Instance, vertex: Vertex, pose: Pose, table: texture_2d<f32>, shaded: Varyings) -> Varyings {
    let basis = pose.world_from_card;
    let origin = vec3(instance.row_x.w, instance.row_y.w, instance.row_z.w);
    let scale = vec3(length(basis[0]), length(basis[1]), length(basis[2]));
    // Parallel rays are those of a camera far away.
    let camera = view.camera - view.depth_plane.xyz * view.orthographic * 4000.0;
    let local_camera = vec4((camera - origin) * cofactors(basis) / determinant(basis), 1.0);
    let point = vec4(vertex.position, 1.0);

    let first = vertex.row / SOLID_STRIDE * SOLID_STRIDE;
    let planes = array(four_planes(table, first), four_planes(table, first + 4u), four_planes(table, first + 8u));
    let clearances = array(local_camera * planes[0], local_camera * planes[1], local_camera * planes[2]);
    let least = min(min(clearances[0], clearances[1]), clearances[2]);
    let outside_by = -min(min(least.x, least.y), min(least.z, least.w)) * min(scale.x, min(scale.y, scale.z));
    // Front faces must not be cut by the near plane.
    let from_within = outside_by <= view.near_reach;
    let side = select(-1.0, 1.0, from_within);

    var out = shaded;
    out.ratios_a = plane_ratios(point * planes[0], clearances[0], side);
    out.ratios_b = plane_ratios(point * planes[1], clearances[1], side);
    out.ratios_c = plane_ratios(point * planes[2], clearances[2], side);
    out.ray = vec4(camera - pose.rest, side);
    out.from_source = pose.rest - origin;
    let camera_uv = local_camera * mat2x4(table_row(table, first + 12u), table_row(table, first + 13u));
    let diameter = table_row(table, first + 14u).x * max(scale.x, max(scale.y, scale.z));
    out.air = vec4((camera_uv - vertex.uv) * shaft.dust.tiling, dot(pose.axis, out.ray.xyz), diameter);

    // A back face lies on the floor that the light ends at. Halfway to the camera it is clear of
    // that, at the same place on screen.
    out.position = mix(out.position, view.clip_from_world * vec4(camera, 1.0), select(0.0, 0.5, from_within));
    let is_back = dot(table_row(table, vertex.row), local_camera) > 0.0;
    // A flattened solid holds no air, and its ratios are not numbers.
    out.position = select(NOWHERE, out.position, is_back == from_within && determinant(basis) != 0.0);
    return out;
}

struct Crossing {
    // Metres of lit air, weighted by falloff and glare.
    light: f32,
    // From the face to the middle of the ray, in the dust's UVs.
    dust_shift: vec2<f32>,
}

fn cross_solid(shaft: ShaftUniform, in: Varyings) -> Crossing {
    let four = min(min(in.ratios_a, in.ratios_b), in.ratios_c);
    let ratio = max(min(min(four.x, four.y), min(four.z, four.w)), 0.0);
    // Of the way to the camera.
    let share = ratio / max(1.0 + in.ray.w * ratio, 1e-4);
    let to_camera = length(in.ray.xyz);
    var light = min(to_camera * share, in.air.w);
    if FALLOFF {
        // The inverse square's integral along a ray through the source, and near it for others.
        let far_end = in.from_source + in.ray.xyz * in.ray.w * share;
        light /= (1.0 + length(in.from_source) * shaft.per_falloff) * (1.0 + length(far_end) * shaft.per_falloff);
    }
    if GLARE {
        light *= glare(shaft, in.air.z / max(to_camera, 1e-6));
    }
    return Crossing(light, in.air.xy * (0.5 * in.ray.w * share));
}
