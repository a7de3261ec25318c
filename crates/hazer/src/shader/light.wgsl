// The scene's light at one vertex. `stage/frame/surroundings/light.rs` writes these rows.

const TRAIL_ROW: u32 = AFTER_PLANES + u32(GATHERS) + u32(ON_GROUND) * (1u + BODY_ROWS);
const LIGHT_ROW: u32 = TRAIL_ROW + u32(TRAIL) * TRAIL_ROWS;
const ROUND: bool = VOLUME || PUFFS || TRAIL;
// Each light has three rows, and then its shadow at stations: 7 along a volume, or 4 by 4.
const SHADOW_ROWS: u32 = select(4u, 2u, ROUND);
const FIRST_LAMP_ROW: u32 = LIGHT_ROW + 3u;

// The share of a light that passes through to a volume's far side.
const THROUGH: f32 = 0.2;
// The same for a sheet, which has no far side.
const THROUGH_A_SHEET: f32 = 0.65;
// How much of the light from above a volume's own smoke keeps from its foot.
const SELF_SHADOW: f32 = 0.3;
// How much brighter a thin edge is with a light straight behind it.
const SHINE: f32 = 1.3;
const MOST_SHINE: f32 = 4.0;
// Ambient light comes this much from above.
const SKY_SHARE: f32 = 0.45;
// A fire's light on its smoke is half this many metres above the foot, at its own size.
const FIRELIGHT_REACH: f32 = 0.7;
const MOST_LIGHT: f32 = 1000.0;

struct Lit {
    color: vec3<f32>,
    // The way to most of it in U and V. It is shorter where light comes from many sides.
    toward: vec2<f32>,
    // Relative to `color`.
    shine: f32,
}

fn brightness(color: vec3<f32>) -> f32 {
    return dot(color, vec3(0.3, 0.55, 0.15));
}

// Blends between the four stations of a row.
fn between_stations(row: vec4<f32>, at: f32) -> f32 {
    return mix(mix(mix(row.x, row.y, saturate(at)), row.z, saturate(at - 1.0)), row.w, saturate(at - 2.0));
}

fn unshadowed(first_row: u32, station: vec2<f32>) -> f32 {
    if ROUND {
        // Its second row starts with the last station of its first.
        let is_upper = station.x > 3.0;
        return between_stations(object_row(first_row + u32(is_upper)), station.x - select(0.0, 3.0, is_upper));
    }
    let line = first_row + min(u32(station.y), 2u);
    return between_stations(mix(object_row(line), object_row(line + 1u), station.y - min(floor(station.y), 2.0)), station.x);
}

fn diffuse(pose: Pose, to_light: vec3<f32>) -> f32 {
    if !ROUND {
        return mix(THROUGH_A_SHEET, 1.0, saturate(0.5 + 0.5 * dot(pose.to_eye, to_light)));
    }
    let smoke_between = select(saturate(to_light.y) * (1.0 - vertex.along), 0.0, TRAIL);
    return mix(THROUGH, 1.0, saturate(0.5 + 0.75 * dot(pose.outward, to_light))) * (1.0 - SELF_SHADOW * smoke_between);
}

// On a target without HDR, strong light nears twice white gently, so that puffs keep their shape.
fn within_target(light: vec3<f32>) -> vec3<f32> {
    let brightest = max(max(light.r, light.g), max(light.b, 1.0));
    let limited = light * select(2.0 - 1.0 / brightest, min(brightest, MOST_LIGHT), HDR) / brightest;
    return select(limited, pow(max(limited, vec3(1e-12)), vec3(1.0 / 2.2)), GAMMA_TARGET || DECODE_OUTPUT);
}

fn gather_light(pose: Pose) -> Lit {
    if !LIT {
        return Lit(vec3(1.0), vec2(0.0), 0.0);
    }
    let local = pose.local;
    var station = vec2(6.0 * vertex.along, 0.0);
    if !TRAIL {
        station = clamp(vec4(local, 1.0) * mat2x4(object_row(LIGHT_ROW + 1u), object_row(LIGHT_ROW + 2u)), vec2(0.0), vec2(select(3.0, 6.0, ROUND), 3.0));
    }
    
    let ambient = object_row(LIGHT_ROW);
    let fire = stance.firelight / (1.0 + dot(local, local) / (FIRELIGHT_REACH * FIRELIGHT_REACH * instance.size * instance.size));
    var color = ambient.rgb + fire;
    var toward = vec3(0.0, 1.0, 0.0) * (SKY_SHARE * brightness(ambient.rgb) - brightness(fire));
    var shine = 0.0;
    let count = u32(ambient.w);
    for (var index = 0u; index < count; index++) {
        let row = FIRST_LAMP_ROW + index * (3u + SHADOW_ROWS);
        // A sun has its direction here, and no range.
        let place = object_row(row);
        let is_sun = place.w < 0.0;
        var to_light = place.xyz;
        var strength = unshadowed(row + 3u, station);
        let tint = object_row(row + 2u);
        if !is_sun {
            // Twin of `strength_at` in `light.rs`.
            let offset = place.xyz - local;
            let squared = dot(offset, offset);
            to_light = offset * inverseSqrt(max(squared, 1e-12));
            let cone = object_row(row + 1u);
            let within = saturate(1.0 - squared * squared * place.w * place.w) * saturate(tint.w - dot(to_light, cone.xyz) * cone.w);
            strength *= within * within / (squared + LAMP_SOFTNESS);
        }
        let reflected = tint.rgb * strength * diffuse(pose, to_light);
        let behind = saturate(-dot(to_light, pose.to_eye));
        color += reflected;
        toward += to_light * brightness(reflected);
        shine += SHINE * brightness(tint.rgb) * strength * behind * behind * behind * behind;
    }

    let total = max(brightness(color), 1e-9);
    return Lit(within_target(color), vec2(dot(toward, pose.across), dot(toward, pose.down)) / total, min(shine / total, MOST_SHINE));
}
