// A spark's quad has its start as its position, its corners as UVs, and random numbers as its normal and colour.

// A spark that would be this many metres under its floor has come to rest on it.
const HOP_DEPTH: f32 = 1.2;
const CELLS_OFF_PLANES: f32 = 0.5;
// A puff keeps this fraction of its width off a plane, and spans this many tiles of its texture.
const PUFF_CLEARANCE: f32 = 0.25;
const PUFF_TILES: f32 = 0.55;
// Where this much of a puff is left by erosion, it is no more spent than its age says.
const HOT_BODY: f32 = 0.75;

// Its width at that fraction of its life, if it were the largest.
fn grown_size(spent: f32) -> f32 {
    return material_size() * object_size() * select(1.0, mix(1.0, material_growth(), spent * (2.0 - spent)), GROW);
}

// From the object's origin, `seconds` after it left at `velocity`. Drag makes its speed near the terminal one.
fn flown(start: vec3<f32>, velocity: vec3<f32>, swirl: vec3<f32>, seconds: f32, gap: f32) -> vec3<f32> {
    let coasting = (1.0 - exp(-material_drag() * seconds)) / material_drag();
    let fraction = seconds / material_lifetime();
    let wandered = sin(TAU * (swirl + fraction * (0.8 + swirl.yzx))) * (material_wander() * fraction);
    var position = start + velocity * coasting + (material_terminal() * (seconds - coasting) + wandered) * object_size();
    if wall_count() > 0u {
        for (var index = 0u; index < wall_count(); index++) {
            let plane = plane_equation(index);
            let width = inverseSqrt(max(dot(plane.xyz, plane.xyz), 1e-20));
            let under = max(gap - dot(vec4(position, 1.0), plane) * width, 0.0);
            let hop = material_bounce() * under * saturate(1.0 - under / (HOP_DEPTH * object_size()));
            position += plane.xyz * (width * (under + hop));
            if SPLASH {
                let way = fract(swirl * 7.0) - 0.5;
                position += unit_or(way - plane.xyz * (dot(way, plane.xyz) * width * width), vec3(0.0)) * (under * material_splash());
            }
        }
    }
    return position;
}

// A spark that rests on one of its planes lies in that one's voxels, so its field is read a little off them.
fn off_the_planes(spark: vec3<f32>) -> vec3<f32> {
    var position = spark;
    for (var index = 0u; index < wall_count(); index++) {
        let plane = plane_equation(index);
        let width = inverseSqrt(max(dot(plane.xyz, plane.xyz), 1e-20));
        let gap = CELLS_OFF_PLANES / max(field_texels_per_metre(), 1e-6);
        position += plane.xyz * (width * max(gap - dot(vec4(position, 1.0), plane) * width, 0.0));
    }
    return position;
}

// The emitter's earlier pose, relative to its pose now.
struct Emitter {
    offset: vec3<f32>,
    velocity: vec3<f32>,
    rotation: vec4<f32>,
}

fn emitter_at(seconds_ago: f32) -> Emitter {
    // The first pose is that of now. The others are a tick apart.
    let ticks = seconds_ago * emitter_ticks_per_second();
    let first_span = max(emitter_ticks_since_sample(), 1e-4);
    let at = select(ticks + 1.0 - first_span, ticks / first_span, ticks < first_span);
    let newer = u32(min(at, emitter_last_pose() - 1.0));
    let older = newer + 1u;
    let t = saturate(at - f32(newer)) * pose_is_joined(newer);
    let moved = (pose_offset(newer) - pose_offset(older)) * pose_is_joined(newer);
    let velocity = moved * (emitter_ticks_per_second() / select(1.0, first_span, newer == 0u));
    return Emitter(pose_offset(newer) - moved * t, velocity, normalize(mix(pose_rotation(newer), pose_rotation(older), t)));
}

fn rotated(quaternion: vec4<f32>, vector: vec3<f32>) -> vec3<f32> {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

fn shade_vertex() -> Varyings {
    let turn = material_cycles() * GENERATIONS + vertex.color.x + object_phase();
    let generation = select(floor(turn) % GENERATIONS, 0.0, BURST);
    let seconds = select(fract(turn) * material_lifetime(), object_age(), BURST);
    // Each flight has random numbers of its own.
    let random = fract(vertex.travel + generation * vec3(0.618, 0.755, 0.57) + object_phase() * (5.0 + 9.0 * vertex.color.zxy));
    let own = fract(vertex.color.yz + random.zx * 3.0);
    let spent = seconds / (material_lifetime() * (1.0 - material_variety() * own.x));
    let has_left = BURST || (seconds <= emitter_since_start() && seconds >= emitter_since_stop());
    if !(spent < 1.0 && has_left && own.y <= emitter_density()) {
        return unused_vertex();
    }

    let up = 1.0 - mix(material_hollow(), material_opening(), random.x);
    // A ring has no gaps.
    let around = TAU * select(random.y, vertex.color.x + object_phase(), BURST && material_hollow() > 0.0);
    let level = vec2(cos(around), sin(around)) * sqrt(saturate(1.0 - up * up));
    var velocity = object_basis() * vec3(level.x, up, level.y) * (material_speed() * (1.0 - material_variety() * random.z));
    var start = object_basis() * vertex.position;
    if emitter_last_pose() > 0.0 {
        let emitter = emitter_at(seconds);
        start = rotated(emitter.rotation, start) + emitter.offset;
        velocity = rotated(emitter.rotation, velocity) + emitter.velocity * select(INHERITED_VELOCITY, 0.0, BURST);
    }
    let gap = grown_size(saturate(spent)) * select(1.0, PUFF_CLEARANCE, ERODE);
    let head = flown(start, velocity, random, seconds, gap);
    var tail = head;
    if !SPIN {
        tail = flown(start, velocity, random, max(seconds - material_stretch(), 0.0), gap);
    }

    let middle = object_origin() + select(tail, head, vertex.uv.y > 0.0);
    let to_eye = direction_to_eye(object_origin() + head);
    var side = right_of(head - tail, to_eye);
    let chance = fract(random * 13.0);
    if SPIN {
        let angle = TAU * (chance.x + seconds * material_spin() * (2.0 * chance.y - 1.0));
        side = side * cos(angle) + cross(to_eye, side) * sin(angle);
    }
    // A tail is younger than its head, and as wide as that was then.
    let earlier = select(saturate(1.0 - material_stretch() / max(seconds, 1e-6)), 1.0, SPIN || vertex.uv.y > 0.0);
    let size = grown_size(saturate(spent) * earlier) * (1.0 - 0.7 * material_variety() * own.y);
    let width = max(size, width_of_pixels(material_min_pixels(), middle));
    let turned = select(1.0, cos(TAU * (chance.y + seconds * material_tumble() * (0.5 + 0.5 * chance.z))), TUMBLE);
    let outward = side * (vertex.uv.x * turned) + cross(to_eye, side) * vertex.uv.y;
    // A puff shrinks as it erodes, and its pattern keeps its size.
    let left = select(1.0, sqrt(saturate(1.15 * (1.0 - spent * spent * spent))), ERODE && !BASE_FRAMES);
    let position = middle + outward * (0.5 * width * left);

    var pose: Pose;
    pose = moved_to(pose, position);
    var light = vec3(1.0);
    if is_lit() {
        // This changes nothing, but has a phone's compiler read the record anew, where it would spill the earlier reads.
        instance.record = select(instance.record, 0.0, width < 0.0);
        pose.to_eye = to_eye;
        pose.outward = unit_or(0.6 * outward + to_eye, to_eye);
        light = gather_light(pose, shadow_coordinates(pose.local), 0.0, vec3(0.0)).color;
    }
    var out = project(pose);
    if FIELD {
        out.field = field_coordinates(off_the_planes(pose.local), 0.0);
    }
    out.uv = vertex.uv;
    out.spent = spent;
    out.base_uv = 0.5 + vertex.uv * vec2(0.5, -0.5) * left;
    if BASE_FRAMES {
        let count = material_grid().x * material_grid().y;
        let playing = seconds * material_fps() + select(0.0, floor(chance.z * count), material_fps() == 0.0);
        let frames = flipbook(out.base_uv, material_grid(), select(playing, min(spent * count, count - 1.0), material_fps() < 0.0));
        out.base_uv = frames.uv;
        out.base_cell = frames.cell;
        out.base_next = frames.next;
    } else if ERODE {
        // The pattern climbs through the puff as it ages.
        out.base_uv = (out.base_uv + vec2(0.0, spent)) * PUFF_TILES + chance.xy;
    }
    let appeared = select(1.0, saturate(spent * material_per_fade_in()), FADE_IN);
    out.outline = appeared * (1.0 - spent * spent * spent);
    out.open = openness(pose.local);
    let strength = distance_fade(length(middle)) * size / max(width, 1e-12) * saturate(4.0 - 4.0 * spent) * select(appeared, 1.0, ERODE);
    let density = light_through_fog(vec3(strength), position);
    out.color = density * material_color() * object_light() * light;
    out.opacity = density.g * material_cover() * instance_intensity();
    return out;
}

fn shade_fragment() -> vec4<f32> {
    var texel = base_color(sample_base_frames(base_uv, base_cell, base_next));
    var cooled = spent;
    if ERODE {
        let body = outline * (1.0 - dot(uv, uv)) - material_erosion() * (1.0 - select(texel.a, texel.g, DENSITY_IN_COLOR));
        texel = vec4(select(texel.rgb, vec3(1.0), DENSITY_IN_COLOR), smoothstep(0.0, 1.0, body * material_hardness()));
        cooled = 1.0 - (1.0 - 0.6 * spent) * body / HOT_BODY;
    } else if !BASE {
        let within = saturate(1.0 - uv * uv);
        texel.a = within.x * within.x * within.y;
    }
    if RAMP {
        let ramp = sample_ramp(cooled);
        texel *= vec4(ramp.rgb, select(1.0, ramp.a, BASE || GLOWS_AND_COVERS));
    }
    return emit(color * texel.rgb * texel.a, opacity * texel.a, open);
}
