// What a vertex reads of the world around its object. `stage/frame/rows.rs` writes these rows.

// The ceiling's row, or the ground's, or the first of the lamps', follows the planes.
const AFTER_PLANES: u32 = select(0u, PLANE_ROWS, CONTACT || WALLS);

// Smoke under a ceiling starts to slow this share of the room's height below it.
const SLOWING_DEPTH: f32 = 0.25;
// It widens by this for each height of the room that it could not rise, up to a limit.
const SPREADING: f32 = 1.7;
const WIDEST_SPREAD: f32 = 2.6;
// Fog is gone within a body's radius, and whole this many metres outside it.
const PARTING_WIDTH: f32 = 0.9;

// The signed distance to one of the object's planes, in widths of the fade, of a place relative to its origin.
fn plane_distance(place: vec3<f32>, plane: u32) -> f32 {
    return dot(vec4(place, 1.0), object_row(plane));
}

// 1 or more in the open, 0 on a wall, and negative behind it. A trail has `trail_openness` instead.
fn openness(place: vec3<f32>) -> f32 {
    // Most objects have no planes. The branch also keeps a phone's compiler from running out of registers.
    if !WALLS || TRAIL || instance.planes == 0.0 {
        return 1.0;
    }
    var least = plane_distance(place, 0u);
    for (var plane = 1u; plane < u32(instance.planes); plane++) {
        least = min(least, plane_distance(place, plane));
    }
    return least;
}

// How much of its rise smoke has lost by the time that it would be `gap` under a ceiling.
fn lost_rise(gap: f32, room: f32) -> f32 {
    let slowing = 2.0 * SLOWING_DEPTH * room;
    return 0.5 * (sqrt(gap * gap + slowing * slowing) - gap);
}

// How a ceiling moves a point on the spine, and in the last place, how much wider smoke is there.
fn gathering(pivot: vec3<f32>) -> vec4<f32> {
    if !GATHERS || instance.planes == 0.0 {
        return vec4(0.0, 0.0, 0.0, 1.0);
    }
    let ceiling = object_row(AFTER_PLANES);
    let room = max(ceiling.w, 1e-6);
    let lost = max(lost_rise(dot(ceiling.xyz, pivot - object_origin()) + room, room) - lost_rise(room, room), 0.0);
    return vec4(ceiling.xyz * lost, min(1.0 + SPREADING * lost / room, WIDEST_SPREAD));
}

struct Ground {
    // Metres that fog is lifted here.
    lift: f32,
    // As `openness`.
    open: f32,
    // The share of the fog that is left.
    left: f32,
}

fn ground_under(place: vec3<f32>) -> Ground {
    var ground = Ground(0.0, 1.0, 1.0);
    if !ON_GROUND {
        return ground;
    }
    let local = place - object_origin();
    let map = object_row(AFTER_PLANES);
    let cells_per_metre = map.z;
    if cells_per_metre > 0.0 {
        let at = clamp((local.xz - map.xy) * cells_per_metre, vec2(0.0), vec2(f32(GROUND_SIDE) - 1.001));
        let first = u32(map.w) + u32(at.y) * GROUND_SIDE + u32(at.x);
        let corners = mat4x4(view_row(first), view_row(first + 1u), view_row(first + GROUND_SIDE), view_row(first + GROUND_SIDE + 1u));
        let near = mix(corners[0], corners[1], fract(at.x));
        let far = mix(corners[2], corners[3], fract(at.x));
        let node = mix(near, far, fract(at.y));
        // Fog thins out before it turns away behind a rise, so that it shows no outline there.
        let slope = vec2(mix(corners[1].x - corners[0].x, corners[3].x - corners[2].x, fract(at.y)), far.x - near.x) * cells_per_metre;
        let to_eye = direction_to_eye(place + vec3(0.0, node.x, 0.0));
        let facing = 1.0 - dot(slope, to_eye.xz) / max(abs(to_eye.y), 0.05);
        ground = Ground(node.x, node.y, node.z * smoothstep(0.0, 0.9, facing));
    }
    for (var index = 1u; index <= BODY_ROWS; index++) {
        let body = object_row(AFTER_PLANES + index);
        let radius = body.w;
        let away = length(vec3(local.xz - body.xz, max(body.y - local.y - ground.lift, 0.0)));
        ground.left *= select(1.0, smoothstep(radius, radius + PARTING_WIDTH * instance.size, away), radius > 0.0);
    }
    return ground;
}

// Of an object with several lamps: how much shows of this vertex's.
fn lamp_in_sight() -> f32 {
    if !MANY_LAMPS {
        return 1.0;
    }
    let lamp = u32(vertex.row);
    return dot(object_row(AFTER_PLANES + lamp / 4u), vec4<f32>(vec4(lamp % 4u) == vec4(0u, 1u, 2u, 3u)));
}
