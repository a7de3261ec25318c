// A card has no depth, which shows from this steeply above.
const HANDOVER: vec2<f32> = vec2(0.3, 0.6);

fn shade_vertex(
    view: ViewUniform,
    part: PartUniform,
    instance: Instance,
    contacts: Contacts,
    vertex: Vertex,
    table: texture_2d<f32>,
) -> Varyings {
    let smoke = part.look;
    let pose = pose_vertex(view, part.card, instance, vertex, smoke.lean, smoke.gust);
    var out = project(view, part.card, contacts, pose, vec3(0.0));
    // Puffs stay round from above and below. Only eroded smoke has no outline in its textures to keep.
    let uv = vertex.uv * vec2(1.0, select(1.0, pose.foreshortening, ERODE));
    out.uv = vec4(
        layer_uv(smoke.base, uv, instance.phase, vec2(2.0, 1.0)),
        layer_uv(smoke.detail, uv, instance.phase, vec2(-3.0, 2.0)),
    );
    let paint = select(vertex.color, vec4(1.0), IGNORE_VERTEX_COLORS);
    // Eroded smoke reads vertex alpha as its outline, not as its opacity.
    out.color = smoke.color * instance.tint * vec4(paint.rgb, select(paint.a, 1.0, ERODE || IGNORE_ALPHA));
    out.smoke = vec4(
        paint.a,
        pose.shown * distance_fade(part.card, pose.eye_distance),
        1.0 - smoke.additive * saturate(1.0 - pose.along * smoke.additive_loss),
        1.0 / (smoke.softness + smoke.dissolve * pose.along * pose.along * pose.along),
    );
    return out;
}

fn density(texel: vec4<f32>) -> f32 {
    return select(texel.a, texel.g, DENSITY_IN_COLOR);
}

fn shade_fragment(
    view: ViewUniform,
    part: PartUniform,
    in: Varyings,
    scene_z: f32,
    base: texture_2d<f32>,
    base_sampler: sampler,
    detail: texture_2d<f32>,
    detail_sampler: sampler,
    ramp: texture_2d<f32>,
    ramp_sampler: sampler,
) -> vec4<f32> {
    var layers = vec4(1.0);
    if BASE {
        layers = read_base(base, base_sampler, in.uv.xy);
    }
    if DETAIL {
        var uv = in.uv.zw;
        if WARP {
            uv += (density(layers) - 0.5) * part.look.warp;
        }
        layers *= read_detail(detail, detail_sampler, uv);
    }

    let thick = density(layers);
    var body = in.smoke.x * thick;
    if ERODE {
        body = in.smoke.x - part.look.erosion * (1.0 - thick);
        let edge = saturate(body * in.smoke.w);
        layers.a = edge * edge * (3.0 - 2.0 * edge);
    }
    if RAMP {
        // Brightness that served as density must not darken the ramp as well.
        layers = vec4(select(layers.rgb, vec3(1.0), DENSITY_IN_COLOR), layers.a);
        layers *= textureSampleLevel(ramp, ramp_sampler, vec2(body, 0.5), 0.0);
    }

    let color = select(layers, vec4(layers.rgb, 1.0), IGNORE_ALPHA) * in.color;
    var alpha = saturate(color.a) * clearance(view, part.card, in, scene_z);
    if DISTANCE_FADE || EDGE_FADE || VOLUME {
        // Multisampling reads varyings from outside the triangle.
        alpha *= saturate(in.smoke.y);
    }
    var light = premultiply(color.rgb, alpha);
    if PARTLY_ADDITIVE {
        alpha *= saturate(in.smoke.z);
    }
    if FOG {
        light = max(light * in.fog_kept + alpha * in.fog_added, vec3(0.0));
    }
    return vec4(dithered(light, in.position.xy), alpha);
}
