// A ribbon through the points that `stage/motion.rs` has kept. A ribbon has no body seen along its length, and
// folds at a sharp turn, so there it fades, and a round puff at each point takes over.
//
// A vertex's position is its point's number, and its place across the ribbon or within the puff.

// The ribbon takes over between these sines of its angle to the eye.
const END_ON: vec2<f32> = vec2(0.12, 0.4);
// It also joins puffs that lie this many radii apart on screen, as a fast trail's do when seen from behind.
const SLENDER: vec2<f32> = vec2(0.8, 2.0);
// Its middle drifts no nearer to a wall than this many radii.
const WALL_GAP: f32 = 0.3;
// It wanders this share of its radius by the end of its life.
const WANDERING: f32 = 0.55;

const TRAIL_STRENGTHS_ROW: u32 = TRAIL_ROW + TRAIL_POINTS;
const TRAIL_ENDS_ROW: u32 = TRAIL_STRENGTHS_ROW + TRAIL_POINTS / 4u;
const TRAIL_STRETCHES_ROW: u32 = TRAIL_ENDS_ROW + 1u;

fn trail_share(point: u32) -> f32 {
    return saturate(select(f32(point) - 1.0 + aging.age, 0.0, point == 0u) / f32(TRAIL_POINTS - 2u));
}

// Smoke spreads fast at first.
fn trail_radius(share: f32) -> f32 {
    return 0.5 * instance.size * mix(look_widths().x, look_widths().y, share * 1.5 / (share + 0.5));
}

// From the object's origin, and how many tiles its source had come by then.
fn trail_point(point: u32) -> vec4<f32> {
    let row = object_row(TRAIL_ROW + point);
    let share = trail_share(point);
    let tiles = row.w * look_per_tile();
    let swirl = sin(TAU * (tiles * vec3(0.23, 0.31, 0.17) + instance.phase + vec3(0.0, 0.3, 0.7)));
    return vec4(row.xyz + (look_drift() * share + vec3(0.0, look_cloud_height(), 0.0)) * instance.size + swirl * (WANDERING * share * trail_radius(share)), tiles);
}

struct Bend {
    // Across the ribbon, of any length.
    side: vec3<f32>,
    // About its angle on screen, in radians.
    turn: f32,
    // How much of the ribbon shows there, and of a puff.
    ribbon: f32,
    puff: f32,
}

fn bend_at(index: u32, point: vec3<f32>, to_eye: vec3<f32>, radius: f32) -> Bend {
    // The newest kept point may be right at the source.
    var span = 0.0;
    var toward = vec3(0.0);
    var away = vec3(0.0);
    for (var neighbour = 0u; neighbour < 2u; neighbour++) {
        let step = trail_point(select(max(index, 1u) - 1u, clamp(index + 1u, 2u, TRAIL_POINTS - 1u), neighbour == 1u)).xyz - point;
        span += length(step);
        toward = away;
        away = cross(step, to_eye);
    }
    let side = toward - away;
    let has_both = index > 1u && dot(toward, toward) * dot(away, away) > 1e-16;
    let turn = length(unit_or(toward, side) + unit_or(away, side)) * f32(has_both);
    let fold = 2.0 * radius * turn / max(length(toward) + length(away), 1e-9);
    let unfolded = 1.0 - smoothstep(0.5, 1.1, fold);
    let side_on = smoothstep(END_ON.x, END_ON.y, length(side) / max(span, 1e-9)) * unfolded;
    let joining = smoothstep(SLENDER.x, SLENDER.y, length(side) / max(radius, 1e-9)) * unfolded;
    return Bend(side, turn, max(side_on, joining), 1.0 - side_on * side_on);
}

// The numbers of the newest and the oldest point that a plane holds for.
fn stretch_of(plane: u32) -> vec2<f32> {
    let pair = object_row(TRAIL_STRETCHES_ROW + plane / 2u);
    return select(pair.xy, pair.zw, plane % 2u == 1u);
}

// 1 if this vertex's point is within the stretch, and 0 if it is far from that.
fn hold_of(stretch: vec2<f32>) -> f32 {
    return saturate(1.0 - max(stretch.x - vertex.position.x, vertex.position.x - stretch.y) / HOLD_FADE);
}

// Keeps a point off the walls that it has drifted to.
fn off_the_walls(drifted: vec3<f32>, radius: f32) -> vec3<f32> {
    var point = drifted;
    for (var plane = 0u; plane < select(0u, u32(instance.planes), WALLS); plane++) {
        let normal = object_row(plane).xyz;
        let width = inverseSqrt(max(dot(normal, normal), 1e-20));
        // A plane that the object was given only hides. `rows.rs` starts its stretch below 0.
        let stretch = stretch_of(plane);
        point += normal * (width * hold_of(stretch) * f32(stretch.x >= 0.0) * max(WALL_GAP * radius - plane_distance(point, plane) * width, 0.0));
    }
    return point;
}

// As `openness`.
fn trail_openness(place: vec3<f32>) -> f32 {
    if !WALLS || !TRAIL || instance.planes == 0.0 {
        return 1.0;
    }
    var least = 1.0;
    for (var plane = 0u; plane < u32(instance.planes); plane++) {
        least = min(least, mix(1.0, plane_distance(place, plane), hold_of(stretch_of(plane))));
    }
    return least;
}

fn pose_trail() -> Pose {
    let index = u32(vertex.position.x);
    let point = trail_point(index);
    let share = trail_share(index);
    let radius = trail_radius(share);
    var pose: Pose;
    pose.pivot = object_origin() + point.xyz;
    pose.to_eye = direction_to_eye(pose.pivot);

    // Its sign tells every other point. Only those have a puff, but at a turn.
    let signed = dot(object_row(TRAIL_STRENGTHS_ROW + index / 4u), vec4<f32>(vec4(index % 4u) == vec4(0u, 1u, 2u, 3u)));
    let strength = abs(signed) * smoothstep(0.0, 1.0, share / max(look_fade_in(), 1e-6) + f32(look_fade_in() == 0.0));
    var bend: Bend;
    if signed != 0.0 {
        bend = bend_at(index, point.xyz, pose.to_eye, radius);
    }
    let is_puff = vertex.role == ROLE_CAP;
    // Where its source has started or stopped, the ribbon fades, and a puff rounds it off.
    let from_ends = abs(object_row(TRAIL_ENDS_ROW) - object_row(TRAIL_ROW + index).w);
    let radii_from_end = min(min(from_ends.x, from_ends.y), min(from_ends.z, from_ends.w)) * instance.size / max(radius, 1e-9);
    let ribbon = bend.ribbon * saturate(radii_from_end);
    let cap = saturate(1.0 - 2.0 * radii_from_end);
    let puff = 0.9 * max(bend.puff * select(smoothstep(0.5, 1.0, bend.turn), 1.0, signed > 0.0), cap);

    let offset = vertex.position.yz;
    let level = unit_or(cross(vec3(0.0, 1.0, 0.0), pose.to_eye), vec3(1.0, 0.0, 0.0));
    pose.across = select(unit_or(bend.side, level), level, is_puff);
    pose.down = cross(pose.to_eye, pose.across);
    let outward = pose.across * offset.x + pose.down * offset.y;
    // Where a trail is broken, it has no width either.
    // `off_the_walls` must come after `bend_at`, or a phone's compiler runs out of registers.
    pose.rest = object_origin() + off_the_walls(point.xyz, radius) + outward * (radius * select(1.0, 1.15, is_puff) * f32(signed != 0.0));
    pose.local = pose.rest - object_origin();
    let rim = min(dot(offset, offset), 1.0);
    pose.outward = outward + pose.to_eye * sqrt(1.0 - rim);
    pose.eye_distance = length(pose.pivot);
    pose.open = 1.0;
    pose.shown = select(ribbon, puff, is_puff) * strength * (1.0 - share * share);
    pose.is_unused = is_puff && pose.shown < 0.004;

    vertex.along = share;
    vertex.color = vec3(1.0);
    vertex.alpha = (1.0 - rim) * (1.0 - 0.6 * share) * mix(0.6, 1.0, strength) * f32(signed != 0.0);
    vertex.uv = vec2(select(0.0, 0.35 * point.w, is_puff), point.w) + offset * (radius / instance.size * look_per_tile());
    return pose;
}
