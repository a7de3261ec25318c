// Each quad has its corners as UVs, and draws one of the drops that its record lists.

// A drop fades over this fraction of its life at each end, and of its box at each side.
const LIFE_FADE: f32 = 0.12;
const BOX_FADE: f32 = 0.2;
// A drop is drawn this many of its widths farther away, so that its width does not reach through a thin wall.
const DEPTH_MARGIN: f32 = 10.0;
// How much of a light a drop scatters to any side, and how much more on toward the eye.
const SCATTERED: f32 = 0.6;
const FORWARD: f32 = 2.0;

// `local` is relative to the centre of the boxes.
fn light_on_drop(local: vec3<f32>, to_eye: vec3<f32>, flags: u32) -> vec3<f32> {
    var light = weather_ambient();
    let reaching = flags & u32(weather_lights());
    for (var slot = 0u; slot < MAX_LIGHTS; slot++) {
        if ((reaching >> slot) & 1u) == 1u {
            let position = lamp_position(slot);
            let offset = position.xyz - local * position.w;
            let to_light = unit_or(offset, to_eye);
            let strength = lamp_strength(dot(offset, offset), lamp_inverse_range_squared(slot), lamp_cone_offset(slot) - dot(to_light, lamp_cone_axis(slot)));
            let behind = saturate(-dot(to_light, to_eye));
            light += lamp_color(slot) * (select(1.0, strength, position.w > 0.0) * (SCATTERED + FORWARD * behind * behind * behind));
        }
    }
    return within_target(light, 0.0);
}

fn shade_vertex() -> Varyings {
    if vertex.point >= weather_count() {
        return unused_vertex();
    }
    let index = u32(vertex.point);
    vertex.travel = drop_position(index);
    vertex.color = drop_randoms(index);
    let reach = drop_reach(index);
    let flags = u32(drop_flags(index));
    let spent = fract(material_cycles() + vertex.color.z);
    let since_landing = (spent - reach) * material_lifetime();
    let is_splash = SPLASH && since_landing > 0.0 && (flags & SPLASHES) != 0u;
    if since_landing > select(0.0, SPLASH_SECONDS, is_splash) {
        return unused_vertex();
    }

    let half_size = vec3(1.0, FLATNESS, 1.0) * (material_radius() * object_size() * mix(MIN_EXTENT, 1.0, vertex.color.y));
    let in_box = 2.0 * fract(vertex.travel + object_phase() - (view_eye() + weather_center()) / (2.0 * half_size)) - 1.0;
    let wind = drop_wind(index);
    let velocity = vec3(wind.x, -material_speed(), wind.y) * object_size();
    var center = weather_center() + in_box * half_size + velocity * ((min(spent, reach) - START) * material_lifetime());
    let random = fract(vertex.travel * 97.0);
    if WANDER && (flags & HAS_ROOM) != 0u {
        // It settles on its line before it lands, which may be on a wall.
        let amplitude = min(0.7 * material_wander() * object_size(), -0.25 * since_landing * length(velocity) + f32(GLITTER));
        let swirl = sin(TAU * (random.xy + spent * (0.6 + random.yz))) * max(amplitude, 0.0);
        center += vec3(swirl.x, 0.0, swirl.y);
    }

    let to_eye = direction_to_eye(center);
    let from_sides = 1.0 - abs(in_box);
    // Thin weather has fewer drops, and smaller ones.
    let scale = object_size() * (0.6 + 0.4 * weather_density()) * (0.55 + 0.45 * random.z);
    var strength = saturate(min(from_sides.x, min(from_sides.y, from_sides.z)) / BOX_FADE) * saturate(min(spent, 1.0 - spent) / LIFE_FADE);
    strength *= saturate(50.0 * (1.0 - vertex.color.x / weather_density())) * distance_fade(length(center));
    let min_width = width_of_pixels(material_min_pixels(), center);
    var position: vec3<f32>;
    var arc = 0.0;
    if is_splash {
        let side = right_of(vec3(0.0, 1.0, 0.0), to_eye);
        let width = material_splash() * scale;
        let age = since_landing / SPLASH_SECONDS;
        vertex.uv.y = saturate(vertex.uv.y);
        position = center + (side * (0.5 * vertex.uv.x) + cross(to_eye, side) * (0.35 * vertex.uv.y)) * width;
        arc = 0.2 + 0.55 * sqrt(age);
        strength *= (1.0 - age) * saturate(width / min_width - 0.5);
    } else {
        let size = material_size() * scale;
        let width = max(size, min_width);
        let side = right_of(-velocity, to_eye);
        let up = cross(to_eye, side);
        position = center - velocity * (material_stretch() * saturate(vertex.uv.y) * scale / object_size());
        position += (side * vertex.uv.x + up * vertex.uv.y) * (0.5 * width);
        position -= direction_to_eye(position) * (DEPTH_MARGIN * width);
        strength *= sqrt(size / max(width, 1e-12));
    }
    if GLITTER {
        let flash = 0.5 + 0.5 * sin(TAU * (random.x + spent * (2.0 + 3.0 * random.y)));
        strength *= 0.3 + 1.7 * flash * flash * flash * flash;
    }

    var pose: Pose;
    var out = project(moved_to(pose, position));
    let density = light_through_fog(vec3(strength), center);
    out.uv = vertex.uv;
    out.arc = arc;
    out.color = density * material_color() * object_light() * light_on_drop(center - weather_center(), to_eye, flags);
    out.opacity = density.g * material_cover() * instance_intensity();
    return out;
}

fn shade_fragment() -> vec4<f32> {
    let squared = dot(uv, uv);
    var coverage = saturate(1.0 - squared) * saturate(1.0 - squared);
    if SPLASH && arc > 0.0 {
        // An arc that breaks into droplets.
        coverage = saturate(1.0 - 5.0 * abs(sqrt(squared) - arc)) * abs(2.0 * fract(2.5 * uv.x / arc) - 1.0);
    }
    return emit(color * coverage, opacity * coverage, 1.0);
}
