// A cloud of round puffs, each a card that faces the camera. It is scattered anew for each phase.

// Three numbers in 0..1 for this vertex's puff in this object.
fn puff_randoms() -> vec3<f32> {
    return fract(vertex.row * vec3(0.618, 0.755, 0.57) + instance.phase * vec3(7.0, 13.0, 19.0) * (vertex.row + 1.0));
}

// Moves the vertex's puff, and sizes it.
fn scatter_puff() {
    let randoms = puff_randoms();
    let odd = 1.0 + look_scatter() * (randoms - 0.5);
    let turn = vec2(cos(TAU * instance.phase), sin(TAU * instance.phase));
    let level = vec2(dot(vertex.pivot.xz, turn * vec2(1.0, -1.0)), dot(vertex.pivot.xz, turn.yx));
    let offset = vertex.position - vertex.pivot;
    // Higher puffs rise faster, which draws the cloud out.
    let carried = look_drift() * (aging.share * (0.5 + 0.5 * vertex.along) * odd.z * instance.size);
    vertex.pivot = vec3(level.x, vertex.pivot.y, level.y) * odd.x + in_object_space(carried);
    vertex.position = vertex.pivot + offset * odd.y;
    vertex.uv += randoms.yz;
}

// A puff whose middle would lie behind a wall comes back out by this share of that depth.
const REBOUND: f32 = 0.5;

// The step that takes a puff out of the walls, so that a blast under a ceiling spreads below it.
fn out_of_the_walls(middle: vec3<f32>) -> vec3<f32> {
    var step = vec3(0.0);
    for (var plane = 0u; plane < select(0u, u32(instance.planes), WALLS); plane++) {
        let normal = object_row(plane).xyz;
        step -= normal * ((1.0 + REBOUND) * min(plane_distance(middle + step, plane), 0.0) / max(dot(normal, normal), 1e-20));
    }
    return step;
}

// From the cloud's middle, in its radii, as the eye sees it.
fn place_in_cloud(pose: Pose) -> vec3<f32> {
    let middle = object_basis() * vec3(0.0, look_cloud_height(), 0.0) + look_drift() * (0.75 * aging.share * instance.size);
    let offset = (pose.local - middle) * look_per_cloud_radius() / max(length(object_basis()[0]), 1e-9);
    return offset - pose.to_eye * dot(offset, pose.to_eye);
}
