// A ribbon through the points of a trail. A ribbon has no body when it is seen along its length, and it folds at a
// sharp turn. So there it fades, and a round puff at each point takes over.

// The ribbon takes over between these sines of its angle to the eye.
const END_ON: vec2<f32> = vec2(0.12, 0.4);
// It also joins puffs that lie this many radii apart on screen, as a fast trail's do when seen from behind.
const SLENDER: vec2<f32> = vec2(0.8, 2.0);

// Smoke spreads fast at first.
fn trail_radius(fraction: f32) -> f32 {
    return 0.5 * object_size() * mix(trail_widths().x, trail_widths().y, fraction * 1.5 / (fraction + 0.5));
}

// From the object's origin, and how many tiles its source had come by then.
fn trail_point(point: u32) -> vec4<f32> {
    let fraction = point_age(point);
    let tiles = point_distance(point) * trail_per_tile();
    let swirl = sin(TAU * (tiles * vec3(0.23, 0.31, 0.17) + object_phase() + vec3(0.0, 0.3, 0.7)));
    return vec4(point_offset(point) + (trail_drift() * fraction + vec3(0.0, trail_height(), 0.0)) * object_size() + swirl * (WANDERING * fraction * trail_radius(fraction)), tiles);
}

struct Bend {
    // Across the ribbon, of any length.
    side: vec3<f32>,
    // About its angle on screen, in radians.
    turn: f32,
    // How much of the ribbon shows there, and of a puff.
    ribbon: f32,
    puff: f32,
    // How far the puffs of every second point would leave gaps.
    apart: f32,
    side_on: f32,
}

fn bend_at(index: u32, point: vec3<f32>, to_eye: vec3<f32>, radius: f32) -> Bend {
    // The newest sampled point may be right at the source.
    var span = 0.0;
    var toward = vec3(0.0);
    var away = vec3(0.0);
    for (var neighbour = 0u; neighbour < 2u; neighbour++) {
        let step = trail_point(select(max(index, 1u) - 1u, clamp(index + 1u, 2u, u32(ribbon_last_point())), neighbour == 1u)).xyz - point;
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
    let gap = length(side) / max(radius, 1e-9);
    let joining = smoothstep(SLENDER.x, SLENDER.y, gap) * unfolded;
    return Bend(side, turn, max(side_on, joining), 1.0 - side_on * side_on, saturate(gap), side_on);
}

// Keeps a point under the ceiling that it has risen to.
fn under_the_ceiling(index: u32, drifted: vec3<f32>) -> vec3<f32> {
    if !FIELD || trail_space_samples() == 0.0 {
        return drifted;
    }
    return vec3(drifted.x, min(drifted.y, point_offset(index).y + track_headroom(u32(ceil(point_sample(index))))), drifted.z);
}

// As `field_coordinates`, in the field of this vertex's segment.
fn stretch_coordinates(position: vec3<f32>) -> vec4<f32> {
    if !FIELD || trail_space_samples() == 0.0 {
        return vec4(NO_FIELD);
    }
    let stretch = u32(track_stretch(u32(ceil(point_sample(u32(min(vertex.segment, ribbon_last_point())))))));
    let texel = stretch_origin(stretch) + position * stretch_texels_per_metre(stretch);
    let coordinates = atlas_coordinates(texel, stretch_center(stretch), stretch_half_size(stretch), stretch_max_detour(stretch));
    return select(vec4(NO_FIELD), coordinates, stretch_texels_per_metre(stretch) > 0.0);
}

fn shade_vertex() -> Varyings {
    let index = u32(min(vertex.point, ribbon_last_point()));
    let point = trail_point(index);
    let fraction = point_age(index);
    let radius = trail_radius(fraction);
    var pose: Pose;
    pose.pivot = object_origin() + point.xyz;
    pose.to_eye = direction_to_eye(pose.pivot);

    // Beside a point that this instance draws, the ribbon keeps its width, and fades.
    let segment = u32(ceil(point_sample(index)));
    let drawn = ~hidden_segments();
    let has_width = point_strength(index) > 0.0 && vertex.point <= ribbon_last_point() && ((drawn | (drawn << 1u) | (drawn >> 1u)) & (1u << segment)) != 0u;
    let strength = point_strength(index) * smoothstep(0.0, 1.0, fraction / max(trail_fade_in(), 1e-6) + f32(trail_fade_in() == 0.0));
    var bend: Bend;
    if has_width {
        bend = bend_at(index, point.xyz, pose.to_eye, radius);
    }
    let is_puff = vertex.role == ROLE_CAP;
    // Where its source has started or stopped, the ribbon fades, and a puff rounds it off.
    let from_ends = abs(ribbon_ends() - point_distance(index));
    let radii_from_end = min(min(from_ends.x, from_ends.y), min(from_ends.z, from_ends.w)) * object_size() / max(radius, 1e-9);
    let ribbon = bend.ribbon * saturate(radii_from_end);
    let cap = saturate(1.0 - 2.0 * radii_from_end);
    let puff = 0.9 * max(bend.puff * select(max(smoothstep(0.5, 1.0, bend.turn), bend.apart), 1.0, point_has_puff(index) > 0.0), cap);

    // Its edges are drawn in to where erosion leaves something, which changes no pixel.
    let on_spine = (1.0 - 0.6 * fraction) * mix(0.6, 1.0, strength);
    let rim = min(dot(vertex.offset, vertex.offset), 1.0);
    let hidden = select(0.0, min(trail_min_outline() / on_spine, 0.75), CAP_DENSITY && rim > 0.9);
    let offset = vertex.offset * (1.0 - hidden * select(1.0 / 1.5, 1.0, is_puff));
    let level = unit_or(cross(vec3(0.0, 1.0, 0.0), pose.to_eye), vec3(1.0, 0.0, 0.0));
    pose.across = select(unit_or(bend.side, level), level, is_puff);
    pose.down = cross(pose.to_eye, pose.across);
    let outward = pose.across * offset.x + pose.down * offset.y;
    // Where a trail is broken, it has no width either.
    // `under_the_ceiling` must come after `bend_at`, or a phone's compiler runs out of registers.
    pose.rest = object_origin() + under_the_ceiling(index, point.xyz) + outward * (radius * select(1.0, 1.15, is_puff) * f32(has_width));
    pose.local = pose.rest - object_origin();
    pose.outward = outward + pose.to_eye * sqrt(saturate(1.0 - dot(offset, offset)));
    pose.eye_distance = length(pose.pivot);
    pose.visibility = select(ribbon, puff, is_puff) * strength * (1.0 - fraction * fraction) * f32(has_width) * f32((drawn >> segment) & 1u);
    // Besides saving the rest, the branch keeps a phone's compiler from running out of registers.
    if is_puff && pose.visibility < 0.004 {
        return unused_vertex();
    }
    // This changes nothing, but has a phone's compiler read the record anew, where it would spill the earlier reads.
    instance.record = select(instance.record, 0.0, bend.puff > 2.0);

    vertex.along = fraction;
    vertex.color = vec3(1.0);
    vertex.alpha = (1.0 - rim + hidden) * on_spine * f32(has_width);
    // Seen from behind, the ribbon's pattern would be squashed into crosswise streaks, so it is drawn out along it.
    let drawn_out = (point_distance(0u) * trail_per_tile() - point.w) * (1.0 - bend.side_on) * 0.85 * (1.0 - smoothstep(0.1, 0.3, fraction));
    vertex.uv = select(vec2(0.0, point.w + drawn_out), vec2(0.35 * point.w, point.w), is_puff) + offset * (radius / object_size() * trail_per_tile());
    // It cools from its source.
    let warmth = 2.0 * saturate(1.0 - fraction * material_burning_loss());
    var out = shade_smoke(pose, SmokeVertex(vertex.uv, vec2(0.0), warmth, 0.0, 6.0 * fraction));
    out.field = stretch_coordinates(pose.local);
    return out;
}
