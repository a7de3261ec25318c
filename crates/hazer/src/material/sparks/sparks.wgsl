// A spark's quad has its start as its position, its corners as UVs, and random numbers as its normal and colour.

// A spark that would be this many metres under its floor has come to rest on it.
const HOP_DEPTH: f32 = 1.2;

// From the object's origin, `seconds` after it left at `velocity`. Drag makes its speed near the terminal one.
fn flown(start: vec3<f32>, velocity: vec3<f32>, swirl: vec3<f32>, seconds: f32) -> vec3<f32> {
    let coasting = (1.0 - exp(-look_drag() * seconds)) / look_drag();
    let share = seconds / look_lifetime();
    let wandered = sin(TAU * (swirl + share * (0.8 + swirl.yzx))) * (look_wander() * share);
    // It keeps some of its source's speed, and is left behind by the rest.
    let left_behind = drift.velocity * (0.3 * coasting - seconds);
    var place = start + velocity * coasting + (look_terminal() * (seconds - coasting) + wandered) * instance.size + left_behind;
    if WALLS && instance.planes > 0.0 {
        for (var index = 0u; index < u32(instance.planes); index++) {
            let plane = object_row(index);
            let width = inverseSqrt(max(dot(plane.xyz, plane.xyz), 1e-20));
            let under = max(look_size() * instance.size - dot(vec4(place, 1.0), plane) * width, 0.0);
            let hop = look_bounce() * under * saturate(1.0 - under / (HOP_DEPTH * instance.size));
            place += plane.xyz * (width * (under + hop));
        }
    }
    return place;
}

fn shade_vertex() -> Varyings {
    let turn = look_cycles() * GENERATIONS + vertex.color.x + instance.phase;
    let generation = select(floor(turn) % GENERATIONS, 0.0, BURST);
    let seconds = select(fract(turn) * look_lifetime(), aging.age, BURST);
    // Each flight has chances of its own.
    let way = fract(vertex.travel + generation * vec3(0.618, 0.755, 0.57) + instance.phase * (5.0 + 9.0 * vertex.color.zxy));
    let own = fract(vertex.color.yz + way.zx * 3.0);
    let spent = seconds / (look_lifetime() * (1.0 - look_variety() * own.x));
    let has_left = BURST || (seconds <= aging.front && seconds >= aging.tail);
    let is_flying = spent < 1.0 && has_left && own.y <= aging.erosion;

    let up = 1.0 - look_opening() * way.x;
    let level = vec2(cos(TAU * way.y), sin(TAU * way.y)) * sqrt(saturate(1.0 - up * up));
    let velocity = object_basis() * vec3(level.x, up, level.y) * (look_speed() * (1.0 - look_variety() * way.z));
    let start = object_basis() * vertex.position;
    let head = flown(start, velocity, way, seconds);
    let tail = flown(start, velocity, way, max(seconds - look_stretch(), 0.0));

    let middle = object_origin() + select(tail, head, vertex.uv.y > 0.0);
    let to_eye = direction_to_eye(object_origin() + head);
    let side = unit_or(cross(head - tail, to_eye), unit_or(cross(vec3(0.0, 1.0, 0.0), to_eye), vec3(1.0, 0.0, 0.0)));
    let size = look_size() * instance.size * (1.0 - 0.7 * look_variety() * own.y);
    let depth = select(abs(dot(middle, view.backward)), 1.0, view.orthographic > 0.5);
    let width = max(size, look_min_pixels() * depth / view.pixels_per_metre);
    let place = middle + (side * vertex.uv.x + cross(to_eye, side) * vertex.uv.y) * (0.5 * width);

    var pose: Pose;
    pose.is_unused = !is_flying;
    var out = project(pose, place);
    out.uv = vertex.uv;
    out.spent = spent;
    let strength = distance_fade(length(middle)) * size / max(width, 1e-12) * saturate(4.0 - 4.0 * spent);
    out.color = light_through_fog(look_color() * instance.light * strength, place);
    return out;
}

fn shade_fragment() -> vec4<f32> {
    let within = saturate(1.0 - uv * uv);
    var light = color * (within.x * within.x * within.y);
    if RAMP {
        light *= textureSampleLevel(ramp_texture, ramp_sampler, vec2(spent, 0.5), 0.0).rgb;
    }
    return emit(light, 0.0, 1.0);
}
