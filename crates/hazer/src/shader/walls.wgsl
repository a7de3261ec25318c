// What an object ends at: planes, which each vertex evaluates, and a field of free space, which each pixel reads.

// As the fourth of a vertex's field coordinates: there is no field.
const NO_FIELD: f32 = 1e4;
// Toward a field's border the detour that smoke may take falls by this many cells for each cell, so that no pixel
// shows what it reads of a neighbour in the atlas.
const BORDER_SLOPE: f32 = 12.0;

// The signed distance to a plane, in widths of the fade, of a position relative to the object's origin.
fn plane_distance(position: vec3<f32>, plane: u32) -> f32 {
    return dot(vec4(position, 1.0), plane_equation(plane));
}

fn wall_count() -> u32 {
    if !WALLS {
        return 0u;
    }
    return u32(walls_plane_count());
}

// 1 or more in the open, 0 on a plane, and negative behind it.
fn openness(position: vec3<f32>) -> f32 {
    // Most objects have no planes. The branch also keeps a phone's compiler from running out of registers.
    let count = wall_count();
    if count == 0u {
        return 1.0;
    }
    var nearest = plane_distance(position, 0u);
    for (var plane = 1u; plane < count; plane++) {
        nearest = min(nearest, plane_distance(position, plane));
    }
    return nearest;
}

// A texel's coordinates in the atlas, and the longest detour at which smoke shows there.
fn atlas_coordinates(texel: vec3<f32>, center: vec3<f32>, half_size: vec3<f32>, max_detour: f32) -> vec4<f32> {
    let inside = half_size - abs(texel - center);
    return vec4(texel * view_field_scale(), min(max_detour, BORDER_SLOPE * min(inside.x, min(inside.y, inside.z))));
}

// Those of a position relative to the object's origin. `detour` is how much of one its own smoke has taken.
fn field_coordinates(position: vec3<f32>, detour: f32) -> vec4<f32> {
    if !FIELD || field_texels_per_metre() == 0.0 {
        return vec4(NO_FIELD);
    }
    let texel = field_origin() + position * field_texels_per_metre();
    return atlas_coordinates(texel, field_center(), field_half_size(), field_max_detour() + detour);
}

// What the field leaves of a pixel. Twin of `Field::visibility`.
fn free_space() -> f32 {
    if !FIELD || field.w > 0.5 * NO_FIELD {
        return 1.0;
    }
    let bytes = 255.0 * field_texel(field.xyz).xy;
    let clear = saturate((bytes.x - CLEARANCE_ZERO) * field_hardness / UNITS_PER_CELL);
    return clear * saturate((field.w - bytes.y / UNITS_PER_DETOUR) / DETOUR_FADE);
}
