// Where a vertex goes and how much of it shows. Everything here runs per vertex.

const TAU: f32 = 6.2831853;

struct Pose {
    // World position before the vertex moves along its normal.
    rest: vec3<f32>,
    // Turns a step in the mesh into a step in the world.
    world_from_card: mat3x3<f32>,
    // From the eye to `rest`, or to the pivot where its vertices must fade as one.
    eye_distance: f32,
    // 0 at the start of the spine, 1 at its end.
    along: f32,
    // Unit vectors: along the spine, and from the vertex to the eye.
    axis: vec3<f32>,
    to_eye: vec3<f32>,
    // The share of its length that a volume's card has on screen.
    foreshortening: f32,
    // What the angle of view leaves visible, in 0..1.
    shown: f32,
    // The vertex belongs to the half of a volume that this view does not use.
    unused: bool,
}

fn unit_or(vector: vec3<f32>, fallback: vec3<f32>) -> vec3<f32> {
    let squared = dot(vector, vector);
    return select(fallback, vector * inverseSqrt(max(squared, 1e-20)), squared > 1e-20);
}

// The transposed inverse, times the determinant.
fn cofactors(basis: mat3x3<f32>) -> mat3x3<f32> {
    return mat3x3(cross(basis[1], basis[2]), cross(basis[2], basis[0]), cross(basis[0], basis[1]));
}

fn direction_to_eye(view: ViewUniform, point: vec3<f32>) -> vec3<f32> {
    let backward = -view.depth_plane.xyz;
    return select(unit_or(view.eye - point, backward), backward, view.orthographic > 0.5);
}

// The viewer's right, across `axis`. On the axis itself any perpendicular will do.
fn right_of(axis: vec3<f32>, to_eye: vec3<f32>) -> vec3<f32> {
    let other = select(vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 0.0), abs(axis.z) > 0.9);
    return unit_or(cross(axis, to_eye), normalize(cross(axis, other)));
}

fn distance_fade(card: CardUniform, eye_distance: f32) -> f32 {
    if !DISTANCE_FADE {
        return 1.0;
    }
    let near = select(1.0, eye_distance / max(card.fade_near, 1e-20), eye_distance < card.fade_near);
    let far = 1.0 - saturate((eye_distance - card.fade_far) / FAR_FADE_METRES);
    return near * near * near * near * far * far;
}

// 1 when a volume is seen from its side; 0 end-on or from inside, where its card would flip.
// Each effect says between which sines of the angle from the axis that changes, as HANDOVER.
fn side_on(view: ViewUniform, start: vec3<f32>, spine: vec3<f32>, radii: vec2<f32>) -> f32 {
    let along = saturate(dot(view.eye - start, spine) / max(dot(spine, spine), 1e-20));
    let nearest = start + spine * along;
    let sine = length(cross(unit_or(spine, vec3(0.0, 1.0, 0.0)), direction_to_eye(view, start + spine * min(along, 0.6))));
    let radii_away = distance(view.eye, nearest) / max(mix(radii.x, radii.y, along), 1e-4);
    let outside = max(smoothstep(0.5, 1.5, radii_away), view.orthographic);
    return smoothstep(HANDOVER.x, HANDOVER.y, sine) * outside;
}

// The point of an elliptical section that lies farthest toward `right`: its silhouette.
fn silhouette(a: vec3<f32>, b: vec3<f32>, right: vec3<f32>) -> vec3<f32> {
    let reach = vec2(dot(a, right), dot(b, right));
    return (a * reach.x + b * reach.y) / max(length(reach), 1e-10);
}

// `lean` is the wind's push, as a slope; `gust` is the phase of its swaying.
fn pose_vertex(
    view: ViewUniform,
    card: CardUniform,
    instance: Instance,
    vertex: Vertex,
    lean: vec3<f32>,
    gust: f32,
) -> Pose {
    let basis = transpose(mat3x3(instance.row_x.xyz, instance.row_y.xyz, instance.row_z.xyz));
    let origin = vec3(instance.row_x.w, instance.row_y.w, instance.row_z.w);
    let scale = vec3(length(basis[0]), length(basis[1]), length(basis[2]));
    let start = origin + basis * card.spine_start;
    let radii = vec2(card.start_radius, card.end_radius) * scale.x;
    var spine = basis * card.spine;
    var pivot = origin + basis * vertex.pivot;

    var pose: Pose;
    let on_spine = select(vertex.position, vertex.pivot, VOLUME && !SOLID);
    pose.along = saturate(dot(on_spine - card.spine_start, card.spine) / dot(card.spine, card.spine));
    if WIND {
        let bend = unit_or(spine + lean * length(spine), vec3(0.0)) * length(spine) - spine;
        let swing = 0.85 + 0.15 * sin(TAU * (gust + instance.phase - 0.8 * pose.along));
        pivot += bend * swing * pose.along * sqrt(pose.along);
        spine += bend * 0.85;
    }
    pose.axis = unit_or(spine, vec3(0.0, 1.0, 0.0));

    let handedness = select(1.0, -1.0, determinant(basis) < 0.0);
    let turns = (FACE_CAMERA || FACE_UPRIGHT || FACE_AXIS) && vertex.role == ROLE_CARD;
    var surface: vec3<f32>;
    pose.foreshortening = 1.0;
    if turns {
        // A volume turns as one piece, or its rows would twist against each other.
        let to_eye = direction_to_eye(view, select(pivot, start + 0.5 * spine, VOLUME));
        var up = select(vec3(0.0, 1.0, 0.0), pose.axis, FACE_AXIS);
        let right = right_of(up, to_eye);
        if FACE_CAMERA {
            up = cross(to_eye, right);
        }
        surface = cross(right, up);
        var across = right * scale.x;
        if SECTION {
            across = silhouette(basis * card.section_a, basis * card.section_b, right);
        } else if VOLUME {
            // Tilted across the tube, the card keeps the tube's length on screen from steep angles.
            // Its middle tilts most, which rounds its ends as the tube's are.
            let tilt = 0.6 * dot(up, to_eye);
            let aside = (vertex.position.x - vertex.pivot.x) / max(mix(card.start_radius, card.end_radius, pose.along), 1e-10);
            pivot += surface * tilt * mix(radii.x, -radii.y, pose.along) * (1.4 - 0.9 * min(aside * aside, 1.0));
            pose.foreshortening = length(cross(up - surface * tilt * (radii.x + radii.y) / max(length(spine), 1e-10), to_eye));
        }
        pose.world_from_card = mat3x3(across * handedness, up * scale.y, surface * scale.z);
    } else {
        pose.world_from_card = basis;
        surface = unit_or(cofactors(basis) * select(vertex.surface, vertex.normal, EDGE_BY_NORMALS), vec3(0.0, 0.0, 1.0));
    }
    pose.rest = pivot + pose.world_from_card * (vertex.position - vertex.pivot);
    let fades_as_one = ((FACE_CAMERA || FACE_UPRIGHT) && turns) || vertex.role == ROLE_SHEET || (VOLUME && !SOLID && vertex.role != ROLE_CAP);
    pose.eye_distance = distance(view.eye, select(pose.rest, pivot, fades_as_one));
    if turns {
        pose.rest += direction_to_eye(view, pivot) * distance(view.eye, pivot) * card.viewer_offset;
    }
    pose.to_eye = direction_to_eye(view, pose.rest);

    let squareness = abs(dot(surface, pose.to_eye));
    pose.shown = 1.0;
    if vertex.role == ROLE_SHELL {
        // The depth of the tube behind this point, relative to its depth through the middle.
        let depth = squareness / max(length(cross(pose.axis, pose.to_eye)), 1e-4);
        pose.shown = smoothstep(0.15, 1.0, depth);
    } else if vertex.role == ROLE_CAP {
        pose.shown = smoothstep(0.0, 0.35, squareness);
    } else if EDGE_FADE {
        pose.shown = pow(clamp(squareness / card.edge_sine, 1e-6, 1.0), card.edge_power);
    }
    pose.unused = false;
    if VOLUME && !SOLID {
        let side = side_on(view, start, spine, radii);
        let share = select(1.0 - side, side, vertex.role == ROLE_CARD);
        pose.shown *= share;
        pose.unused = COLLAPSE && share <= 0.0;
    }
    return pose;
}
