// What passes from vertices to pixels, and the last steps of every pixel.

// Drivers drop the members that a variant does not read.
struct Varyings {
    @builtin(position) position: vec4<f32>,
    // The first texture's coordinates, then the second's.
    @location(0) uv: vec4<f32>,
    @location(1) color: vec4<f32>,
    // Smoke's vertex alpha, what its fades leave, how much it covers rather than adds, and how
    // hard its eroded edge is.
    @location(2) smoke: vec4<f32>,
    // Signed distances to the contact planes, in fade widths.
    @location(3) contact: vec3<f32>,
    @location(4) view_depth: f32,
    @location(5) fog_kept: vec3<f32>,
    @location(6) fog_added: vec3<f32>,
    // For solids: the ratios to their planes, the way to the camera with the side drawn, and the
    // way from the light's source.
    @location(7) ratios_a: vec4<f32>,
    @location(8) ratios_b: vec4<f32>,
    @location(9) ratios_c: vec4<f32>,
    @location(10) ray: vec4<f32>,
    @location(11) from_source: vec3<f32>,
    // The way to the camera in the dust's UVs and along the light, and the solid's diameter.
    @location(12) air: vec4<f32>,
}

// Vertices that meet here, off screen, shade nothing.
const NOWHERE: vec4<f32> = vec4(2.0, 2.0, 2.0, 1.0);

// Fills in all that does not depend on the effect. `travel` moves the vertex in object space.
fn project(view: ViewUniform, card: CardUniform, contacts: Contacts, pose: Pose, travel: vec3<f32>) -> Varyings {
    let world = vec4(pose.rest + pose.world_from_card * travel, 1.0);
    let eye_distance = distance(view.eye, world.xyz);
    let pull = min(card.toward_camera, 0.5 * eye_distance);
    let pulled = vec4(world.xyz + direction_to_eye(view, world.xyz) * pull, 1.0);

    var out: Varyings;
    out.position = select(view.clip_from_world * pulled, NOWHERE, pose.unused);
    if CONTACT {
        out.contact = world * mat3x4(contacts.first, contacts.second, contacts.third) * card.contact_per_metre;
    }
    if DEPTH_FADE {
        out.view_depth = dot(view.depth_plane, pulled);
    }
    if FOG {
        let fog = fog_at(view, eye_distance);
        out.fog_kept = fog.kept;
        out.fog_added = fog.added;
    }
    return out;
}

// Added light only dims in fog: the fog's own colour is already in the picture behind it.
fn light_through_fog(light: vec3<f32>, fog_kept: vec3<f32>) -> vec3<f32> {
    if !FOG {
        return light;
    }
    return light * select(fog_kept, pow(max(fog_kept, vec3(1e-12)), vec3(1.0 / 2.2)), DECODE_OUTPUT);
}

// What the fades against the world leave. `scene_z` is the depth buffer's value behind the pixel.
fn clearance(view: ViewUniform, card: CardUniform, in: Varyings, scene_z: f32) -> f32 {
    var clear = 1.0;
    if CONTACT {
        let each = min(abs(in.contact), vec3(1.0));
        clear = each.x * each.y * each.z;
    }
    if DEPTH_FADE {
        let fraction = view.depth_decode.xz * scene_z + view.depth_decode.yw;
        // The sky of an infinite projection divides by zero.
        let behind = select(1e20, fraction.x / fraction.y, abs(fraction.y) > 1e-20);
        clear *= saturate((behind - in.view_depth) * card.depth_per_metre);
    }
    if CONTACT || DEPTH_FADE {
        clear = clear * clear * (3.0 - 2.0 * clear);
    }
    return clear;
}

fn srgb_decode(value: vec3<f32>) -> vec3<f32> {
    return select(pow((value + 0.055) / 1.055, vec3(2.4)), value / 12.92, value <= vec3(0.04045));
}

// Clamps a colour, weighs it, and brings it into the target's space.
fn premultiply(color: vec3<f32>, weight: f32) -> vec3<f32> {
    // The HDR peak leaves room for 15 layers below the largest half float.
    let peak = select(1.0, 4096.0, HDR && !DECODE_OUTPUT);
    let light = clamp(color, vec3(0.0), vec3(peak)) * weight;
    if DECODE_OUTPUT {
        return srgb_decode(light);
    }
    return light;
}

// Adds about one 8-bit step of noise, but never more than the light itself, so black stays black.
fn dithered(light: vec3<f32>, pixel: vec2<f32>) -> vec3<f32> {
    if !DITHER {
        return light;
    }
    let noise = fract(dot(pixel, vec2(0.7548777, 0.5698403))) * 2.0 - 1.0;
    // An sRGB step grows about as the root of the light; the offset stands for a dark background.
    let half_step = select(0.0045 * sqrt(light + 0.01), vec3(0.6 / 255.0), GAMMA_TARGET);
    return light + noise * min(half_step, light);
}

// The output of an effect that only adds light.
fn emit(view: ViewUniform, card: CardUniform, in: Varyings, scene_z: f32, light: vec3<f32>) -> vec4<f32> {
    return vec4(dithered(premultiply(light, clearance(view, card, in, scene_z)), in.position.xy), 0.0);
}
