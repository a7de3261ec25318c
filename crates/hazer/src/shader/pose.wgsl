// Where a vertex goes and how much of it shows. Places are relative to the eye.

const TAU: f32 = 6.2831853;
const TURNS: bool = FACE_CAMERA || FACE_UPRIGHT || FACE_AXIS;

// The wind's sway is a wave that runs up the spine.
const SWAY_CYCLES_ALONG: f32 = 0.8;
// A shell is gone where the tube behind it is this thin, and a cap is whole from this sine of the view on.
const THINNEST_SHELL: f32 = 0.15;
const SQUARE_CAP: f32 = 0.35;

struct Pose {
    // The point that the vertex turns about, and its place before it moves along its normal.
    pivot: vec3<f32>,
    rest: vec3<f32>,
    // That place from the object's origin.
    local: vec3<f32>,
    // The normal that a round column would have there.
    outward: vec3<f32>,
    // Unit vectors along the textures' U and V.
    across: vec3<f32>,
    down: vec3<f32>,
    // Turns a step in the mesh into a step in the world.
    world_from_card: mat3x3<f32>,
    // From the eye to `rest`, or to the pivot where its vertices must fade as one.
    eye_distance: f32,
    // Unit vectors: along the spine, and from the vertex to the eye.
    axis: vec3<f32>,
    to_eye: vec3<f32>,
    // What the angle of view leaves visible, in 0..1.
    shown: f32,
    // The `openness` of the ground that it lies on.
    open: f32,
    // The vertex belongs to the half of a volume that this view does not use.
    is_unused: bool,
}

fn unit_or(vector: vec3<f32>, fallback: vec3<f32>) -> vec3<f32> {
    let squared = dot(vector, vector);
    return select(fallback, vector * inverseSqrt(max(squared, 1e-20)), squared > 1e-20);
}

// The transposed inverse, times the determinant.
fn cofactors(basis: mat3x3<f32>) -> mat3x3<f32> {
    return mat3x3(cross(basis[1], basis[2]), cross(basis[2], basis[0]), cross(basis[0], basis[1]));
}

// A step in the world, as one in the object's own space.
fn in_object_space(step: vec3<f32>) -> vec3<f32> {
    let basis = object_basis();
    let volume = determinant(basis);
    return step * cofactors(basis) / select(volume, 1.0, volume == 0.0);
}

fn object_basis() -> mat3x3<f32> {
    return transpose(mat3x3(instance.row_x.xyz, instance.row_y.xyz, instance.row_z.xyz));
}

fn object_origin() -> vec3<f32> {
    return vec3(instance.row_x.w, instance.row_y.w, instance.row_z.w) - view.eye;
}

fn object_size() -> f32 {
    return select(1.0, instance.size, SIZED);
}

fn direction_to_eye(point: vec3<f32>) -> vec3<f32> {
    return select(unit_or(-point, view.backward), view.backward, view.orthographic > 0.5);
}

fn distance_fade(eye_distance: f32) -> f32 {
    let metres = eye_distance / object_size();
    let near = select(1.0, saturate(metres * card_per_fade_near()), NEAR_FADE);
    let far = select(1.0, 1.0 - saturate((metres - card_fade_far()) / FAR_FADE_METRES), FAR_FADE);
    return near * near * near * near * far * far;
}

fn wind_offset() -> vec3<f32> {
    if !WIND {
        return vec3(0.0);
    }
    let sway = sin(TAU * (card_gust() + instance.phase - SWAY_CYCLES_ALONG * vertex.along));
    return stance.bend * (STEADY_BEND + (1.0 - STEADY_BEND) * sway) * vertex.along * sqrt(vertex.along);
}

// A card's axes in the world, with their lengths. Twin of `card_axes` in `stance.rs`, which turns a
// volume as one piece. Other cards each turn about their own pivot.
fn card_axes(basis: mat3x3<f32>, pivot: vec3<f32>, axis: vec3<f32>) -> mat3x3<f32> {
    if VOLUME {
        return mat3x3(stance.across, stance.up, unit_or(cross(stance.across, stance.up), vec3(0.0)));
    }
    let handedness = select(1.0, -1.0, determinant(basis) < 0.0);
    let to_eye = direction_to_eye(pivot);
    var up = select(vec3(0.0, 1.0, 0.0), axis, FACE_AXIS);
    // On the axis itself any perpendicular will do.
    let other = select(vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 0.0), abs(up.z) > 0.9);
    let right = unit_or(cross(up, to_eye), normalize(cross(up, other)));
    if FACE_CAMERA {
        up = cross(to_eye, right);
    }
    return mat3x3(right * length(basis[0]) * handedness, up * length(basis[1]), cross(right, up) * length(basis[2]));
}

// What the angle of view leaves of a surface with that unit normal.
fn shown_at_angle(normal: vec3<f32>, axis: vec3<f32>, to_eye: vec3<f32>) -> f32 {
    let squareness = abs(dot(normal, to_eye));
    if SHELLS && vertex.role == ROLE_SHELL {
        // The depth of the tube behind this point, relative to its depth through the middle.
        return smoothstep(THINNEST_SHELL, 1.0, squareness / max(length(cross(axis, to_eye)), 1e-4));
    }
    if CAPS && vertex.role == ROLE_CAP {
        return smoothstep(0.0, SQUARE_CAP, squareness);
    }
    if EDGE_FADE {
        return pow(clamp(squareness / card_edge_sine(), 1e-6, 1.0), card_edge_power());
    }
    return 1.0;
}

// A ball around the eye, just outside the near plane, that stands for the smoke that the eye is in.
fn pose_veil() -> Pose {
    var pose: Pose;
    pose.open = 1.0;
    pose.rest = vertex.position * (1.5 * view.near_reach + 2.0 * length(view.camera));
    pose.local = pose.rest - object_origin();
    pose.to_eye = -vertex.position;
    pose.outward = pose.to_eye;
    // As if it were just too far away to fade.
    pose.eye_distance = object_size() / card_per_fade_near();
    pose.shown = stance.inside;
        pose.is_unused = stance.inside <= 0.0;
    return pose;
}

fn pose_vertex() -> Pose {
    if VEIL && vertex.role == ROLE_VEIL {
        return pose_veil();
    }
        let basis = object_basis();
    let is_card = !(CAPS || SHELLS || SHEETS) || vertex.role == ROLE_CARD;
    let turns = TURNS && is_card;

    var pose: Pose;
    pose.pivot = object_origin() + basis * vertex.pivot + wind_offset();
    pose.axis = unit_or(basis * card_spine() + stance.bend * STEADY_BEND, vec3(0.0, 1.0, 0.0));
    let offset = vertex.position - vertex.pivot;
    pose.world_from_card = basis;
    var from_pivot = basis * offset;
    var normal = unit_or(cofactors(basis) * vertex.surface, vec3(0.0, 0.0, 1.0));
    if turns {
        pose.world_from_card = card_axes(basis, pose.pivot, pose.axis);
        from_pivot = pose.world_from_card * offset;
        normal = unit_or(cross(pose.world_from_card[0], pose.world_from_card[1]), vec3(0.0));
        if VOLUME {
            pose.pivot += normal * stance.tilt * vertex.bulge;
        }
    }
    let gathered = gathering(pose.pivot);
    pose.pivot += gathered.xyz;
    pose.rest = pose.pivot + from_pivot * gathered.w;
    let ground = ground_under(pose.rest);
    pose.rest.y += ground.lift;
    pose.pivot.y += ground.lift;
    pose.open = ground.open;

    let is_sheet = SHEETS && vertex.role == ROLE_SHEET;
    let is_cap = CAPS && vertex.role == ROLE_CAP;
    let fades_as_one = ((FACE_CAMERA || FACE_UPRIGHT) && turns) || is_sheet || (VOLUME && !is_cap);
    pose.eye_distance = length(select(pose.rest, pose.pivot, fades_as_one));
    if VIEWER_OFFSET && turns {
        pose.rest += direction_to_eye(pose.pivot) * length(pose.pivot) * card_viewer_offset();
    }
    pose.local = pose.rest - object_origin();
    pose.to_eye = direction_to_eye(pose.rest);
    pose.outward = unit_or(from_pivot, vec3(0.0)) * vertex.rim + pose.to_eye * sqrt(saturate(1.0 - vertex.rim * vertex.rim));
    pose.across = unit_or(pose.world_from_card[0], vec3(0.0));
    pose.down = unit_or(select(-pose.world_from_card[1], pose.world_from_card[2], is_cap), vec3(0.0));

    let share = select(1.0, select(1.0 - stance.side_on, stance.side_on, is_card), VOLUME) * select(1.0, 1.0 - stance.inside, VEIL);
    pose.shown = shown_at_angle(normal, pose.axis, pose.to_eye) * share * ground.left;
    pose.is_unused = COLLAPSE && share <= 0.0;
        return pose;
}
