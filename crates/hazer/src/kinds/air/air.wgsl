// Quads that cover the stretches of lit air along the view rays, one layer for each. A vertex is a direction from the
// camera, in air space, which its object's transform maps to the world. Each light's scattering has a closed form.

// A stretch is drawn as many pixels' widths in, or else halfway, so that it stays behind a wall that it starts at.
const DEPTH_BIAS: f32 = 3.0;
// A bulb's core has this fraction of its radius.
const BULB_CORE: f32 = 0.25;

// A sun's dust shifts this much for each metre along its shaft.
const DUST_SHEAR: vec2<f32> = vec2(0.0455, 0.0735);

// Maps a vector of a sun's shaft to the dust's UVs.
fn dust_tiles(vector: vec3<f32>) -> vec2<f32> {
    return (vector.xy + vector.z * DUST_SHEAR) * material_dust_scale();
}

// Nearly all of a bulb's light lies behind a plane a little before it. Its stretches are drawn no nearer than that, so
// what stands in front hides them even if it was not worth a cut. Returns the inverse of a ray's multiple there.
fn per_distance_to_core(ray: vec3<f32>) -> f32 {
    let distance = length(beam_camera());
    let toward_lamp = max(-dot(ray, beam_camera()) / distance, 0.3 * length(ray));
    return toward_lamp / max(distance - BULB_CORE / material_per_length(), 1e-6);
}

fn shade_vertex() -> Varyings {
    let packed = ray_packed(u32(vertex.point));
    let camera = camera_of_rays();
    let is_orthographic = view_orthographic() > 0.5;
    var ray = vec3(packed.xy, (1.0 - abs(packed.x) - abs(packed.y)) * sign(packed.w));
    // Parallel rays end on one plane, so that neighbouring quads meet.
    let scale = select(1.0, dot(camera - object_origin(), view_backward()) / dot(object_basis() * ray, -view_backward()), is_orthographic);
    ray *= scale;
    let direction = object_basis() * ray;

    var out: Varyings;
    out.per_ends = abs(packed.zw) * scale;
    let ends = 1.0 / max(out.per_ends, vec2(1e-20));
    // The light of a ray lies about where it enters, or else about the eye.
    let middle = select(ends.x, 0.5 * ends.y, packed.z < 0.0);
    var tint = material_color() * object_light();
    if SUN {
        out.ray = ray;
        let offset = beam_camera().xy - beam_streak_center();
        out.streak = (offset.x * ray.y - offset.y * ray.x) * beam_per_streak_radius();
        out.streak_middle = select((atlas_slot(beam_streak_slot()) + vec3(0.5 * STREAK_STEPS, 0.0)) * view_field_scale(), vec3(-1.0), beam_streak_slot() < 0.0);
        out.streak_half_size = vec2(0.5, -0.5) * STREAK_STEPS * view_field_scale().xy;
        out.glare_strength = material_glare();
        out.dust_uv = layer_uv(material_dust(), vec2(0.0), FIRST_SPREAD, DETAIL_CLAMPED) + dust_tiles(beam_camera());
        let run = (beam_camera().z + ray.z * ends.x) * material_per_length();
        tint *= mix(vec3(1.0), material_end_tint(), saturate(0.6 * run)) * distance_fade(length(camera + direction * middle));
    } else {
        // A cone is that of the unit disc at Z = 1.
        let widen = vec3(vec2(select(1.0, material_per_spread(), CONE)), 1.0);
        out.ray = ray * widen;
        out.lamp_to_camera = beam_camera() * widen;
        out.dust_uv = layer_uv(material_dust(), vec2(0.0), FIRST_SPREAD, DETAIL_CLAMPED);
        tint *= distance_fade(max(length(object_origin()), material_fade_near() * distance_scale()));
    }
    out.color = light_through_fog(tint, select(object_origin(), camera + direction * middle, SUN));

    // Only the depth tells layers apart, so that the same direction always gives the very same point on screen.
    let at_infinity = clip_homogeneous(vec4(direction, 0.0));
    let at_camera = clip_position(camera);
    let bias = DEPTH_BIAS / (view_pixels_per_metre() * select(1.0, ORTHOGRAPHIC_DISTANCE, is_orthographic));
    let halfway = 0.5 * (out.per_ends.x + out.per_ends.y);
    // Light that starts at the eye is drawn halfway to its end, or at arm's length if that is nearer.
    let at_arms_length = (view_air_depth() * at_infinity.w - at_infinity.z) / at_camera.z;
    var per_distance = select(max(out.per_ends.x * (1.0 - bias), halfway), max(2.0 * out.per_ends.y, at_arms_length), packed.z < 0.0);
    if !SUN && !CONE {
        per_distance = min(per_distance, max(per_distance_to_core(ray), min(1.1 * out.per_ends.y, halfway)));
    }
    out.position = at_infinity + select(vec4(0.0), at_camera, is_orthographic);
    out.position.z = select(at_infinity.z + at_camera.z * per_distance, at_camera.z + at_infinity.z / per_distance, is_orthographic);
    let is_for_this_eye = !MULTIVIEW || is_second_eye == (beam_eye() > 0.5);
    out.position = select(NOWHERE, out.position, packed.w != 0.0 && is_for_this_eye);
    return out;
}

// The material's colour holds the dust's gain.
fn dusty(uv: vec2<f32>) -> f32 {
    return select(1.0, select(material_dust_floor(), material_sun_dust_floor(), SUN) + read_detail(uv).g, DETAIL);
}

// The fraction of the ray that the opening's bars leave lit.
fn streaks() -> f32 {
    let line = vec2(streak, ray.x) * select(1.0, -1.0, ray.y < 0.0) / (abs(ray.x) + abs(ray.y) + 1e-20);
    let at = streak_middle + vec3(clamp(line, vec2(-1.0), vec2(1.0)) * streak_half_size, 0.0);
    return select(field_texel(at).r, 1.0, streak_middle.z < 0.0);
}

fn sunlight(ends: vec2<f32>) -> f32 {
    let squared = dot(ray, ray);
    let per_length = inverseSqrt(squared + 1e-20);
    let boost = select(1.0, glare(-ray.z * per_length, glare_strength), GLARE);
    let dust = dusty(dust_uv + dust_tiles(ray) * (0.5 * (ends.x + ends.y)));
    return min(squared * per_length * (ends.y - ends.x), material_sun_reach()) * boost * dust * streaks();
}

// The cookie's mean colour along a line, from the rim of the disc to a point on it. Both coordinates are in -1..1.
fn cookie(turn: f32, point: vec2<f32>) -> vec3<f32> {
    let within = ((0.5 + 0.5 * point) * (COOKIE_TILE - 1.0) + 0.5) / (COOKIE_TILE * COOKIE_TILES);
    // The first tile follows the last.
    let tiles = fract((floor(turn) + vec2(0.0, 1.0)) / (COOKIE_TILES * COOKIE_TILES)) * COOKIE_TILES;
    let before = sharpest_base_texel(within + vec2(fract(tiles.x), floor(tiles.x) / COOKIE_TILES));
    let after = sharpest_base_texel(within + vec2(fract(tiles.y), floor(tiles.y) / COOKIE_TILES));
    return mix(before.rgb, after.rgb, fract(turn));
}

// The same between two points, each with the light of the line up to there.
fn cookie_between(along: vec2<f32>, aside: f32, run: vec2<f32>, light: vec2<f32>) -> vec3<f32> {
    let x = along.x / (abs(along.x) + abs(along.y) + 1e-20);
    let turn = select(3.0 + x, 1.0 - x, along.y >= 0.0) * (0.25 * COOKIE_TILES * COOKIE_TILES);
    let first = cookie(turn, vec2(aside, run.x));
    let last = cookie(turn, vec2(aside, run.y));
    // Over a very short stretch, the table's rounding would be all that is left.
    return saturate(last + (last - first) * (light.x / (light.y - light.x + 0.03)));
}

// Seen from the lamp, the cone is the unit disc and the ray is a straight line. Light that thins as
// 1/z² is then the plain integral of the disc's brightness along that line, which is a parabola.
fn cone_light(all_ends: vec2<f32>) -> vec3<f32> {
    let per_length = inverseSqrt(material_cone_spread_squared() * dot(ray.xy, ray.xy) + ray.z * ray.z + 1e-20);
    let ends = max(all_ends, vec2(material_fade_near() * per_length));
    let normal = cross(ray, lamp_to_camera);
    let per_speed = inverseSqrt(dot(normal.xy, normal.xy) + 1e-20);
    let aside = normal.z * per_speed;
    let peak = saturate(1.0 - aside * aside);
    let along = vec2(-normal.y, normal.x) * per_speed;
    let nearness = 1.0 / max(lamp_to_camera.z + ray.z * ends, vec2(1e-6));
    let half_chord = sqrt(peak);
    let run = clamp((dot(lamp_to_camera.xy, along) + dot(ray.xy, along) * ends) * nearness, vec2(-half_chord), vec2(half_chord));
    let sums = run * (peak - run * run * (1.0 / 3.0));

    // Most of the light lies toward the nearer end.
    let spent = 2.0 * material_per_length() / (nearness.x + nearness.y);
    let left = saturate(1.0 - spent * spent);
    let forward = select(1.0, max(1.0 - 0.5 * material_glare() * ray.z * per_length, 0.3), GLARE);
    // The dust is in streaks from the lamp.
    let dust = dusty(dust_uv + vec2(aside * material_streaks(), 0.0));
    var tint = vec3(dust);
    if BASE {
        tint *= cookie_between(along, clamp(aside, -1.0, 1.0), run / max(half_chord, 1e-6), sums + peak * half_chord * (2.0 / 3.0));
    }
    return tint * (abs(sums.y - sums.x) * per_speed / per_length * (left * forward) * (left * forward));
}

// x/√(1 + x²) stands for the arc tangent in the integral of 1/r².
fn bulb_light(ends: vec2<f32>) -> f32 {
    let squared = dot(ray, ray);
    let per_length = inverseSqrt(squared + 1e-20);
    let past_the_bulb = dot(lamp_to_camera, ray) * per_length;
    let nearest = lamp_to_camera - ray * (per_length * past_the_bulb);
    let within = saturate(1.0 - dot(nearest, nearest) * material_per_length() * material_per_length());
    let half_chord = sqrt(within) / material_per_length();
    let distances = max(ends * (squared * per_length), vec2(material_fade_near()));
    let run = clamp(distances + past_the_bulb, vec2(-half_chord), vec2(half_chord));
    let soft = dot(nearest, nearest) + material_bulb_softness_squared();
    let sums = run * inverseSqrt(soft + run * run);
    return (sums.y - sums.x) * inverseSqrt(soft) * within * within;
}

fn shade_fragment() -> vec4<f32> {
    // The multiples of `ray` between which it is lit.
    let ends = 1.0 / max(vec2(max(per_ends.x, per_ends.y), per_ends.y), vec2(1e-9));
    if SUN {
        return emit(color * sunlight(ends), 0.0, 1.0);
    }
    if CONE {
        return emit(color * cone_light(ends), 0.0, 1.0);
    }
    return emit(color * bulb_light(ends), 0.0, 1.0);
}
