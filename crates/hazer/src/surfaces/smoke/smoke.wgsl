// The fraction of its light that the far side of a puff keeps.
const DEEPEST_SHADE: f32 = 0.2;
// How strongly puffs are shaded, at a `softness` of 0 and of 1.
const CRISP_RELIEF: f32 = 1.5;
const SOFT_RELIEF: f32 = 0.35;
// Light from behind shines through where erosion leaves less than this.
const THIN_BODY: f32 = 0.55;

// The darkest and the brightest step of stepped light.
const STEPS: vec2<f32> = vec2(0.45, 1.3);
// The circle within a puff's octagon has this radius.
const PUFF_RADIUS: f32 = 0.92;

// A fire's light on its smoke is half this many metres above the foot, at its own size.
const FIRELIGHT_REACH: f32 = 0.7;

// What a kind says of a vertex, beside its pose.
struct SmokeVertex {
    // For eroded smoke. Other smoke has an outline in its textures, and keeps the mesh's own.
    uv: vec2<f32>,
    // Is added to the first layer's UVs.
    base_shift: vec2<f32>,
    // Multiplies its heat.
    warmth: f32,
    // See `gather_light`.
    buried: f32,
    // Its coordinate along the line of shadow samples. If that is negative, its position gives that.
    shadow_sample: f32,
}

fn plain_smoke(uv: vec2<f32>) -> SmokeVertex {
    return SmokeVertex(uv, vec2(0.0), 1.1, 1.0 - vertex.along, -1.0);
}

fn firelight_at(local: vec3<f32>) -> vec3<f32> {
    if !FIRELIGHT {
        return vec3(0.0);
    }
    let reach = FIRELIGHT_REACH * object_size();
    return firelight_color() / (1.0 + dot(local, local) / (reach * reach));
}

fn shade_smoke(pose: Pose, smoke: SmokeVertex) -> Varyings {
    // The lights come first, while few other values are live, or a phone's compiler runs out of registers.
    var light: Lit;
    if is_lit() {
        let shadow_at = select(shadow_coordinates(pose.local), vec2(smoke.shadow_sample, 0.0), smoke.shadow_sample >= 0.0);
        // Stepped light is even, and each pixel shades it.
        var lit_pose = pose;
        lit_pose.outward = select(pose.outward, direction_to_eye(pose.pivot), STEPPED);
        light = gather_light(lit_pose, shadow_at, select(smoke.buried, 0.0, STEPPED), firelight_at(pose.local));
    }
    var out = project(pose);
    let uv = select(vertex.uv, smoke.uv, ERODE);
    out.base_uv = layer_uv(material_base(), uv, FIRST_SPREAD, BASE_CLAMPED || BASE_FRAMES) + smoke.base_shift;
    out.detail_uv = layer_uv(material_detail(), uv, SECOND_SPREAD, DETAIL_CLAMPED || DETAIL_FRAMES);
    if BASE_FRAMES {
        let frames = flipbook(out.base_uv, flipbook_base_grid(), flipbook_frames().x);
        out.base_uv = frames.uv;
        out.base_cell = frames.cell;
        out.base_next = frames.next;
    }
    if DETAIL_FRAMES {
        let frames = flipbook(out.detail_uv, flipbook_detail_grid(), flipbook_frames().y);
        out.detail_uv = frames.uv;
        out.detail_cell = frames.cell;
        out.detail_next = frames.next;
    }

    var paint = select(vec4(vertex.color, vertex.alpha), vec4(1.0), IGNORE_VERTEX_COLORS);
    out.from_middle = vec2(dot(pose.outward, pose.across), dot(pose.outward, pose.down));
    if ROUND {
        out.from_middle = unit_or(vertex.position - vertex.pivot, vec3(0.0)).xy * vec2(1.0, -1.0) * (vertex.rim / PUFF_RADIUS);
        paint.a = select(paint.a, 1.0, vertex.rim > 0.0);
    }
    if RISES {
        paint.a *= saturate((smoke_front() - vertex.along) / FRONT_WIDTH) * saturate((vertex.along - smoke_tail()) / FRONT_WIDTH);
    }
    out.erosion = material_erosion() * smoke_erosion();
    out.heat = select(1.0, smoke_heat(), BURST) * smoke.warmth;
    out.flame_gain = material_flame();
    let tint = material_color() * vec4(object_tint(), instance_intensity());
    out.color = tint.rgb * paint.rgb;
    out.outline = paint.a;
    // Eroded smoke reads vertex alpha as its outline, not as its opacity.
    out.opacity = tint.a * select(paint.a, 1.0, ERODE || IGNORE_ALPHA);
    out.faded = pose.visibility * distance_fade(pose.eye_distance);
    if !FADE_APART {
        out.opacity *= out.faded;
    }
    out.open = openness(pose.local);
    if !PLANES_PER_PIXEL {
        // Behind a plane the full opacity counts, so that no faint vertex lets smoke reach past it.
        out.opacity = min(out.open, 1.0) * select(out.opacity, max(tint.a, out.opacity), out.open < 0.0);
    }

    let along = vertex.along;
    out.covering = 1.0 - material_additive() * select(1.0, saturate(1.0 - along * material_additive_loss()), ADDITIVE_UNTIL);
    out.hardness = 1.0 / (material_softness() + material_dissolve() * along * along * along);
    if FOG {
        let fog = fog_before(pose.rest);
        out.fog_kept = fog.kept;
        out.fog_added = fog.added;
        out.fog_left = fog.kept.g;
    }
    if is_lit() {
        let fire = select(0.0, smoothstep(0.0, 1.0, 1.4 * (1.0 - along * material_burning_loss())), BURNS);
        out.color *= mix(light.color, vec3(1.0), fire);
        // Fire shades its own puffs from below. Soft smoke has little surface to shade.
        out.to_light = mix(light.toward, vec2(0.0, 0.5), fire) * select(mix(CRISP_RELIEF, SOFT_RELIEF, material_softness()), 1.0, STEPPED);
        out.shine = light.shine * (1.0 - fire);
    }
    return out;
}

fn density(texel: vec4<f32>) -> f32 {
    return select(texel.a, texel.g, DENSITY_IN_COLOR);
}

fn smoke_in_fog(light: vec3<f32>, alpha: f32) -> vec3<f32> {
    if ATMOSPHERE {
        return max(light * fog_kept + alpha * fog_added, vec3(0.0));
    }
    if FOG {
        return mix(alpha * view_fog_color().rgb, light, saturate(fog_left));
    }
    return light;
}

fn shade_fragment() -> vec4<f32> {
    let base = sample_base_frames(base_uv, base_cell, base_next);
    var layers = base_color(base);
    let detail = sample_detail_frames(detail_uv + select(0.0, (density(layers) - 0.5) * material_warp(), WARP), detail_cell, detail_next);
    layers *= detail_color(detail);

    let thick = density(layers);
    var body = outline * thick;
    if ERODE {
        let squared = dot(from_middle, from_middle);
        let eroded = 1.0 - select(thick, min(thick, material_max_density()), CAP_DENSITY);
        body = outline * select(1.0, 1.0 - squared * sqrt(squared), ROUND) - select(material_erosion(), erosion, ERODES_WITH_AGE) * eroded;
        layers.a = smoothstep(0.0, 1.0, body * select(material_hardness(), hardness, DISSOLVE));
    }
    if RAMP && !HEAT {
        // Brightness that served as density must not darken the ramp as well.
        layers = vec4(select(layers.rgb, vec3(1.0), DENSITY_IN_COLOR), layers.a);
        layers *= sample_ramp(body);
    }

    if is_lit() {
        let slope = relief(base, BASE_RELIEF) + relief(detail, DETAIL_RELIEF);
        let thin = saturate(1.0 - body / THIN_BODY);
        var shade = max(1.0 + dot(slope, to_light), DEEPEST_SHADE) + shine * thin * thin;
        if STEPPED {
            let facing = 0.3 + dot(from_middle + 0.15 * slope, to_light) + 0.5 * sqrt(saturate(1.0 - dot(from_middle, from_middle)));
            shade = mix(STEPS.x, STEPS.y, floor(clamp(facing, 0.0, 0.999) * common_light_steps()) / (common_light_steps() - 1.0));
        }
        layers = vec4(layers.rgb * shade, layers.a);
    }

    // Multisampling reads varyings from outside the triangle, so each fraction is clamped.
    var alpha = saturate(select(layers.a, 1.0, IGNORE_ALPHA) * opacity) * saturate(faded) * clearance() * smoothstep(0.0, 1.0, open);
    var shaded = layers.rgb * color;
    if HEAT {
        // Soot forms first on the first layer's bulges and at the edge, and the clefts glow on.
        let cooled = 0.85 * density(base_color(base)) + 0.45 * (1.0 - density(detail_color(detail))) + 0.35 * saturate(1.0 - body);
        let flame = sample_ramp(heat - cooled);
        shaded = mix(shaded, flame.rgb * flame_gain, flame.a);
    }
    let light = premultiply(shaded, alpha);
    if GLOWS_AND_COVERS {
        alpha *= saturate(covering);
    }
    return vec4(dithered(smoke_in_fog(light, alpha)), alpha);
}
