// The share of its light that the far side of a puff keeps.
const DEEPEST_SHADE: f32 = 0.2;
// How strongly puffs are shaded, at a `softness` of 0 and of 1.
const CRISP_RELIEF: f32 = 1.5;
const SOFT_RELIEF: f32 = 0.35;
// Light from behind shines through where erosion leaves less than this.
const THIN_BODY: f32 = 0.55;

// Smoke that comes or goes does so over this share of its spine.
const FRONT_WIDTH: f32 = 0.4;

fn pose_smoke() -> Pose {
    if TRAIL {
        return pose_trail();
    }
    if PUFFS {
        scatter_puff();
    }
    return pose_vertex();
}

fn shade_vertex() -> Varyings {
    var pose = pose_smoke();
    // Besides saving the rest, the branch keeps a phone's compiler from running out of registers.
    if (TRAIL && pose.is_unused) || (PUFFS && instance.intensity == 0.0) {
        var unused: Varyings;
        unused.position = NOWHERE;
        return unused;
    }
    var in_cloud = vec3(0.0);
    if PUFFS {
        in_cloud = place_in_cloud(pose);
        // Each puff is round, and so is the whole cloud.
        pose.outward = unit_or(pose.outward + 1.2 * in_cloud, pose.to_eye);
        let step = out_of_the_walls(pose.pivot - object_origin());
        pose.rest += step;
        pose.local += step;
    }
    var out = project(pose, pose.rest);
    // Puffs stay round from above and below. Only eroded smoke has no outline in its textures to keep.
    let is_tilted_card = ERODE && VOLUME && TURNS && vertex.role == ROLE_CARD;
    let uv = vertex.uv * vec2(1.0, select(1.0, stance.foreshortening, is_tilted_card));
    out.base_uv = layer_uv(look_base(), uv, vec2(2.0, 1.0));
    out.detail_uv = layer_uv(look_detail(), uv, vec2(-3.0, 2.0));

    if BURST {
        // The first layer rolls outward from the cloud's middle, and slows as the blast does.
        let rolled = vec2(dot(in_cloud, pose.across), dot(in_cloud, pose.down)) * (look_roll() * sqrt(aging.share));
        out.base_uv += look_base_scroll() * aging.age - rolled;
        out.detail_uv += look_detail_scroll() * aging.age;
    }

    var paint = select(vec4(vertex.color, vertex.alpha), vec4(1.0), IGNORE_VERTEX_COLORS);
    if RISES {
        paint.a *= saturate((aging.front - vertex.along) / FRONT_WIDTH) * saturate((vertex.along - aging.tail) / FRONT_WIDTH);
    }
    out.erosion = look_erosion() * aging.erosion;
    // A fireball darkens from its rim, and a trail from its source.
    out.heat = select(aging.heat * max(1.1 - 0.75 * dot(in_cloud, in_cloud), 0.0), 2.0 * saturate(1.0 - vertex.along * look_burning_loss()), TRAIL);
    let tint = look_color() * vec4(instance.light / select(instance.intensity, 1.0, instance.intensity == 0.0), instance.intensity);
    out.color = tint.rgb * paint.rgb;
    out.outline = paint.a;
    // Eroded smoke reads vertex alpha as its outline, not as its opacity.
    out.opacity = tint.a * select(paint.a, 1.0, ERODE || IGNORE_ALPHA);
    out.faded = pose.shown * distance_fade(pose.eye_distance);
    if !FADE_APART {
        out.opacity *= out.faded;
    }
    // Behind a wall the full opacity counts, so that no faint vertex lets smoke reach past it.
    let open = min(min(openness(pose.local), pose.open), trail_openness(pose.local));
    out.opacity = open * select(out.opacity, max(tint.a, out.opacity), open < 0.0);

    let along = vertex.along;
    out.covering = 1.0 - look_additive() * saturate(1.0 - along * look_additive_loss());
    out.hardness = 1.0 / (look_softness() + look_dissolve() * along * along * along);
    if FOG {
        let fog = fog_at(length(pose.rest));
        out.fog_kept = fog.kept;
        out.fog_added = fog.added;
        out.fog_left = fog.kept.g;
    }
    if LIT {
        let fire = select(0.0, smoothstep(0.0, 1.0, 1.4 * (1.0 - along * look_burning_loss())), BURNS);
        let light = gather_light(pose);
        out.color *= mix(light.color, vec3(1.0), fire);
        // Fire shades its own puffs from below. Soft smoke has little surface to shade.
        out.to_light = mix(light.toward, vec2(0.0, 0.5), fire) * mix(CRISP_RELIEF, SOFT_RELIEF, look_softness());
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
        return mix(alpha * view.fog_color.rgb, light, saturate(fog_left));
    }
    return light;
}

fn shade_fragment() -> vec4<f32> {
    let base = sample_base(base_uv);
    var layers = base_color(base);
    let detail = sample_detail(detail_uv + select(0.0, (density(layers) - 0.5) * look_warp(), WARP));
    layers *= detail_color(detail);

    let thick = density(layers);
    var body = outline * thick;
    if ERODE {
        body = outline - select(look_erosion(), erosion, ERODES_WITH_AGE) * (1.0 - thick);
        layers.a = smoothstep(0.0, 1.0, body * select(look_hardness(), hardness, DISSOLVE));
    }
    if RAMP && !HEAT {
        // Brightness that served as density must not darken the ramp as well.
        layers = vec4(select(layers.rgb, vec3(1.0), DENSITY_IN_COLOR), layers.a);
        layers *= textureSampleLevel(ramp_texture, ramp_sampler, vec2(body, 0.5), 0.0);
    }

    if LIT {
        let slope = relief(base, BASE_RELIEF) + relief(detail, DETAIL_RELIEF);
        let thin = saturate(1.0 - body / THIN_BODY);
        let shade = max(1.0 + dot(slope, to_light), DEEPEST_SHADE) + shine * thin * thin;
        layers = vec4(layers.rgb * shade, layers.a);
    }

    // Multisampling reads varyings from outside the triangle, so each share is clamped.
    var alpha = saturate(select(layers.a, 1.0, IGNORE_ALPHA) * opacity) * saturate(faded) * clearance();
    var shaded = layers.rgb * color;
    if HEAT {
        // Soot forms first on the first layer's bulges and at the edge, and the clefts glow on.
        let cooled = 0.85 * density(base_color(base)) + 0.45 * (1.0 - density(detail_color(detail))) + 0.35 * saturate(1.0 - body);
        let flame = textureSampleLevel(ramp_texture, ramp_sampler, vec2(heat - cooled, 0.5), 0.0);
        shaded = mix(shaded, flame.rgb * look_flame(), flame.a);
    }
    let light = premultiply(shaded, alpha);
    if GLOWS_AND_COVERS {
        alpha *= select(1.0 - look_additive(), saturate(covering), ADDITIVE_UNTIL);
    }
    return vec4(dithered(smoke_in_fog(light, alpha)), alpha);
}
