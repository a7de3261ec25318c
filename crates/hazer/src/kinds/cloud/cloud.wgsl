// A cloud of round puffs, each a card that faces the camera. It is scattered anew for each phase.

// Tiles that the shells' pattern slides by for each metre that the eye moves, so that it stays behind in the world.
const SHELL_PARALLAX: f32 = 0.2;
// From inside, smoke has this little of the relief that its puffs have.
const SHELL_RELIEF: f32 = 0.45;

// Three numbers in 0..1 for this vertex's puff in this object.
fn puff_randoms() -> vec3<f32> {
    return fract(vertex.pivot_index * vec3(0.618, 0.755, 0.57) + object_phase() * vec3(7.0, 13.0, 19.0) * (vertex.pivot_index + 1.0));
}


// Sizes the vertex's puff, and returns its middle in the open, relative to the object's origin. Twin of `Puffs::scattered`.
fn scatter_puff() -> vec3<f32> {
    let odd = 1.0 + cloud_scatter() * (puff_randoms() - 0.5);
    let turn = vec2(cos(TAU * object_phase()), sin(TAU * object_phase()));
    let level = vec2(dot(vertex.pivot.xz, turn * vec2(1.0, -1.0)), dot(vertex.pivot.xz, turn.yx));
    // Higher puffs rise faster, which draws the cloud out.
    let along = (vertex.pivot.y - cloud_foot_and_per_height().x) * cloud_foot_and_per_height().y;
    let carried = cloud_drift() * (life_fraction() * (0.5 + 0.5 * along) * odd.z * object_size());
    let middle = object_basis() * (vec3(level.x, vertex.pivot.y, level.y) * odd.x) + carried;
    vertex.position = (vertex.position - vertex.pivot) * odd.y;
    vertex.bulge *= odd.y * length(object_basis()[0]);
    return middle;
}

// How far the world moves a puff with that middle, and the detour that it takes. Twin of `Puff::displaced`.
fn place_puff(middle: vec3<f32>) -> vec4<f32> {
    var entry = vec4(0.0);
    if WALLS && placed_entries() > 0.0 {
        entry = vec4(entry_displacement(u32(vertex.pivot_index)), entry_detour(u32(vertex.pivot_index)));
    }
    for (var plane = 0u; plane < wall_count(); plane++) {
        let normal = plane_equation(plane).xyz;
        let depth = min(plane_distance(middle + entry.xyz, plane), 0.0);
        entry -= vec4(normal * ((1.0 + REBOUND) * depth / max(dot(normal, normal), 1e-20)), 0.0);
    }
    return entry;
}

// Moves a scattered vertex toward its puff's middle. The pattern stays in place.
fn draw_in(factor: f32) {
    vertex.position *= factor;
    vertex.uv *= factor;
    vertex.rim *= factor;
}

// Draws a puff's rim in as erosion grows, which changes no pixel.
fn trim_eroded() {
    let hidden = max(placed_min_outline() - vertex.alpha, 0.0);
    draw_in(1.0 - hidden * placed_rim_per_outline() / max(1.0 - vertex.alpha * placed_rim_per_outline(), 1e-6));
    vertex.alpha += hidden;
}

// Narrows the side of a puff that lies over the largest one, and shrinks a puff that lies behind that. Twin of `Trim`.
fn trim_hidden(center: vec3<f32>) {
    let radius = max(length(vertex.position) / vertex.rim * length(object_basis()[0]), 1e-6);
    let to_eye = direction_to_eye(object_origin() + center);
    let right = right_of(vec3(0.0, 1.0, 0.0), to_eye);
    let to_core = (placed_core_center() - center) / radius;
    let on_card = vec2(dot(to_core, right) * sign(determinant(object_basis())), dot(to_core, cross(to_eye, right)));
    let distance = length(on_card);
    let emerged = smoothstep(EMERGING.x, EMERGING.y, distance);
    let behind = placed_trimming() * smoothstep(0.0, SOLID_RADIUS, dot(to_core, to_eye));
    let beside = placed_trimming() * (1.0 - smoothstep(IN_FRONT.x, IN_FRONT.y, -dot(to_core, to_eye)));
    let cut = (1.0 - clamp(distance / SOLID_RADIUS - placed_core_radius() / radius, MIN_WIDTH, 1.0)) * emerged * beside;
    let facing = 0.5 + 0.5 * dot(vertex.position.xy, on_card) / max(length(vertex.position.xy) * distance, 1e-12);
    draw_in((1.0 - cut * facing * facing) * mix(1.0, emerged, behind));
}

// From the cloud's middle, in its radii, as the eye sees it.
fn position_in_cloud(position: vec3<f32>, to_eye: vec3<f32>) -> vec3<f32> {
    let middle = object_basis() * vec3(0.0, cloud_center_height(), 0.0) + cloud_drift() * (0.75 * life_fraction() * object_size());
    let offset = (position - middle) * cloud_per_radius() / max(length(object_basis()[0]), 1e-9);
    return offset - to_eye * dot(offset, to_eye);
}

fn pose_shell() -> Pose {
    let index = u32(vertex.point);
    let direction = vertex.position;
    var pose: Pose;
    pose.rest = direction * shell_distance(index);
    pose.local = pose.rest - object_origin();
    pose.to_eye = -direction;
    pose.outward = pose.to_eye;
    // The axes of its stereographic UVs.
    let lean = (direction + vec3(0.0, 1.0, 0.0)) / max(1.0 + direction.y, 0.25);
    pose.across = (vec3(1.0, 0.0, 0.0) - lean * direction.x) * SHELL_RELIEF;
    pose.down = (vec3(0.0, 0.0, 1.0) - lean * direction.z) * SHELL_RELIEF;
    pose.detour = shell_detour(index);
    pose.visibility = shell_opacity(index) * instance.opacity;
    vertex.shadow_sample = shell_shadow_sample(index);
    vertex.uv -= object_origin().xz * (SHELL_PARALLAX / object_size());
    return pose;
}

fn shade_vertex() -> Varyings {
    let is_shell = INSIDE_SHELLS && vertex.role == ROLE_INSIDE_SHELL;
    var card_weight = 1.0;
    var kept = 1.0;
    var thickening = 1.0;
    if placed_weights() > 0.0 {
        let index = select(u32(vertex.pivot_index) + 1u, 0u, is_shell);
        kept = weight_kept(index);
        // A puff that the budget thins shrinks, and fades only at the last.
        card_weight = weight_factor(index) * select(saturate(2.5 * kept) * weight_thickening(index), kept, is_shell);
        thickening = 0.8 + 0.2 * weight_thickening(index);
    }
    if TRIM_HIDDEN && !is_shell && vertex.pivot_index == placed_core_index() {
        card_weight *= placed_core_gain();
        thickening *= CORE_THICKENING;
    }
    let is_drawn = card_weight > 0.0 && (!is_shell || u32(vertex.point) % SHELL_COUNT < u32(placed_shell_count()));
    // Besides saving the rest, the branch keeps a phone's compiler from running out of registers.
    if instance_intensity() == 0.0 || !is_drawn {
        return unused_vertex();
    }
    var pose: Pose;
    var in_cloud: vec3<f32>;
    var roll = vec2(0.0);
    if is_shell {
        pose = pose_shell();
        pose.visibility *= card_weight;
        in_cloud = position_in_cloud(pose.local, pose.to_eye);
        in_cloud /= max(length(in_cloud), 1.0);
    } else {
        let middle = scatter_puff();
        let entry = place_puff(middle);
        if TRIM_HIDDEN && vertex.rim > 0.0 {
            trim_hidden(middle + entry.xyz);
        }
        if CAP_DENSITY && !ROUND {
            trim_eroded();
        }
        vertex.alpha = mix(placed_min_outline(), vertex.alpha, thickening);
        vertex.uv += puff_randoms().yz;
        vertex.pivot = in_object_space(middle + entry.xyz);
        vertex.position = vertex.position * sqrt(kept) + vertex.pivot;
        pose = pose_card();
        pose.detour = entry.w;
        pose.visibility *= card_weight;
        in_cloud = position_in_cloud(pose.local - entry.xyz, pose.to_eye);
        // The first layer rolls outward from the cloud's middle, and slows as the blast does.
        roll = -vec2(dot(in_cloud, pose.across), dot(in_cloud, pose.down)) * (cloud_roll() * sqrt(life_fraction()));
        if WALLS {
            // Along the line of sight, so that only its depth changes.
            let bulge = pose.to_eye * min(vertex.bulge, MAX_BULGE * length(pose.rest));
            pose.rest += bulge;
            pose.local += bulge;
        }
    }
    // Each puff is round, and so is the whole cloud.
    pose.outward = unit_or(pose.outward + 1.2 * in_cloud, pose.to_eye);

    // This changes nothing, but has a phone's compiler read the record anew, where it would spill the earlier reads.
    instance.record = select(instance.record, 0.0, pose.visibility < -1.0);
    var smoke = plain_smoke(vertex.uv);
    smoke.shadow_sample = vertex.shadow_sample;
    smoke.base_shift = roll;
    // A fireball darkens from its rim.
    smoke.warmth = max(1.1 - 0.75 * dot(in_cloud, in_cloud), 0.0);
    var out = shade_smoke(pose, smoke);
    if is_shell {
        // Its opacity has the material's in it, and no distance fades it.
        out.opacity = pose.visibility;
        out.faded = 1.0;
    }
    return out;
}
