// The last steps of every vertex, and of every pixel.

// Vertices that meet here, off screen, shade nothing.
const NOWHERE: vec4<f32> = vec4(2.0, 2.0, 2.0, 1.0);
// It leaves room for 15 layers below the largest half float.
const HDR_PEAK: f32 = 4096.0;

fn clip_homogeneous(position: vec4<f32>) -> vec4<f32> {
    if MULTIVIEW && is_second_eye {
        return position * view_second_clip_rows();
    }
    return position * view_clip_rows();
}

fn clip_position(position: vec3<f32>) -> vec4<f32> {
    return clip_homogeneous(vec4(position, 1.0));
}

fn unused_vertex() -> Varyings {
    var unused: Varyings;
    unused.position = NOWHERE;
    return unused;
}

// Fills in all that does not depend on the surface.
fn project(pose: Pose) -> Varyings {
    let position = pose.rest;
    var drawn_at = position;
    if TOWARD_CAMERA {
        drawn_at += direction_to_eye(position) * min(common_toward_camera() * distance_scale(), 0.5 * length(position));
    }
    var out: Varyings;
    out.position = select(clip_position(drawn_at), NOWHERE, pose.is_unused);
    if CONTACT {
        out.contact = vec3(plane_distance(pose.local, 0u), plane_distance(pose.local, 1u), plane_distance(pose.local, 2u));
    }
    out.field = field_coordinates(pose.local, pose.detour);
    out.field_hardness = common_field_hardness();
    out.depth_fade_width = common_depth_fade() * distance_scale();
    return out;
}

fn fog_before(position: vec3<f32>) -> FogTerms {
    if !DEPTH_FOG {
        return fog_at(length(position));
    }
    let depth = max(-dot(position, view_backward()), 0.0);
    let eased = smoothstep(0.0, 1.0, (depth - view_fog_start()) * view_fog_slope());
    return fog_at(select(depth, view_fog_start() + eased / max(view_fog_slope(), 1e-20), view_fog_slope() > 0.0));
}

// Added light only dims in fog: the fog's own colour is already in the picture behind it.
fn light_through_fog(light: vec3<f32>, position: vec3<f32>) -> vec3<f32> {
    if !FOG {
        return light;
    }
    let kept = fog_before(position).kept;
    return light * select(kept, pow(max(kept, vec3(1e-12)), vec3(1.0 / 2.2)), DECODE_OUTPUT);
}

// Metres of view depth from the pixel to the world behind it. Along one ray, the depth buffer is
// linear in the view depth or in its inverse, however the near plane lies.
fn gap_to_scene() -> f32 {
    let change = (read_scene_depth() - pixel.z) * view_per_depth();
    let inverse_behind = pixel.w + change;
    // The sky of an infinite projection has an inverse depth of zero.
    let in_perspective = select(1e20, 1.0 / inverse_behind - 1.0 / pixel.w, inverse_behind > 1e-12);
    return select(in_perspective, change, view_orthographic() > 0.5);
}

// What the fades against planes, the field and the depth texture leave.
fn clearance() -> f32 {
    if !(CONTACT || FIELD || DEPTH_FADE) {
        return 1.0;
    }
    let each = min(abs(contact), vec3(1.0));
    var clear = each.x * each.y * each.z * free_space();
    if DEPTH_FADE {
        clear *= saturate(gap_to_scene() / max(depth_fade_width, 1e-6));
    }
    return clear * clear * (3.0 - 2.0 * clear);
}

fn srgb_decode(value: vec3<f32>) -> vec3<f32> {
    return select(pow((value + 0.055) / 1.055, vec3(2.4)), value / 12.92, value <= vec3(0.04045));
}

// Clamps a colour, weighs it, and brings it into the target's space.
fn premultiply(unclamped: vec3<f32>, weight: f32) -> vec3<f32> {
    let light = clamp(unclamped, vec3(0.0), vec3(select(1.0, HDR_PEAK, HDR && !DECODE_OUTPUT))) * weight;
    if DECODE_OUTPUT {
        return srgb_decode(light);
    }
    return light;
}

// Adds about one 8-bit step of noise, but never more than the light itself, so black stays black.
fn dithered(light: vec3<f32>) -> vec3<f32> {
    if !DITHER {
        return light;
    }
    let noise = fract(dot(pixel.xy, vec2(0.7548777, 0.5698403))) * 2.0 - 1.0;
    // An sRGB step grows about as the root of the light; the offset stands for a dark background.
    let half_step = select(0.0045 * sqrt(light.g + 0.01), 0.6 / 255.0, GAMMA_TARGET);
    return light + noise * min(vec3(half_step), light);
}

// The output of an effect that adds light. `open` is its interpolated `openness`.
fn emit(light: vec3<f32>, alpha: f32, open: f32) -> vec4<f32> {
    let weight = clearance() * smoothstep(0.0, 1.0, open);
    return vec4(dithered(premultiply(light, weight)), saturate(alpha) * weight);
}
