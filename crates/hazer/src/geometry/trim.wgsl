// Draws a trimmed mesh. `trim.rs` says why it works as it does.

fn table_row(table: texture_2d<f32>, row: u32) -> vec4<f32> {
    return textureLoad(table, vec2(row % TABLE_WIDTH, row / TABLE_WIDTH), 0);
}

fn table_vertex(table: texture_2d<f32>, index: f32) -> Vertex {
    let first = u32(index) * 5u;
    let position = table_row(table, first);
    let normal = table_row(table, first + 1u);
    let pivot = table_row(table, first + 3u);
    let surface = table_row(table, first + 4u).xyz;
    return Vertex(position.xyz, normal.xyz, vec2(position.w, normal.w), table_row(table, first + 2u), pivot.xyz, u32(pivot.w), surface, 0u);
}

// No pixel of the triangle reads texels farther away than this. `clip` holds its corners' X, Y
// and W, and `texels` their texture coordinates.
fn filter_reach(view: ViewUniform, clip: mat3x3<f32>, texels: mat3x2<f32>) -> f32 {
    let cofactors = mat3x3(cross(clip[1], clip[2]), cross(clip[2], clip[0]), cross(clip[0], clip[1]));
    let farthest = max(clip[0].z, max(clip[1].z, clip[2].z));
    let per_pixel = 2.0 / view.size * farthest / max(abs(dot(clip[0], cofactors[0])), 1e-30);
    let weights = transpose(cofactors);
    var footprint = 0.0;
    for (var corner = 0; corner < 3; corner++) {
        let around = texels - mat3x2(texels[corner], texels[corner], texels[corner]);
        footprint = max(footprint, max(length(around * weights[0]) * per_pixel.x, length(around * weights[1]) * per_pixel.y));
    }
    // Trilinear filtering reads a level with texels of up to twice the footprint, one and a half wide.
    return select(3.0 * footprint, 0.5, footprint < 0.9);
}

fn shade_cut(view: ViewUniform, part: PartUniform, instance: Instance, contacts: Contacts, cut: Cut, table: texture_2d<f32>) -> Varyings {
    let first = table_vertex(table, cut.corners.x);
    let second = table_vertex(table, cut.corners.y);
    let third = table_vertex(table, cut.corners.z);
    let a = shade_vertex(view, part, instance, contacts, first, table);
    let b = shade_vertex(view, part, instance, contacts, second, table);
    let c = shade_vertex(view, part, instance, contacts, third, table);

    var out: Varyings;
    out.position = mat3x4(a.position, b.position, c.position) * cut.weights;
    out.uv = mat3x4(a.uv, b.uv, c.uv) * cut.weights;
    out.color = mat3x4(a.color, b.color, c.color) * cut.weights;
    out.smoke = mat3x4(a.smoke, b.smoke, c.smoke) * cut.weights;
    out.contact = mat3x3(a.contact, b.contact, c.contact) * cut.weights;
    out.view_depth = dot(vec3(a.view_depth, b.view_depth, c.view_depth), cut.weights);
    out.fog_kept = mat3x3(a.fog_kept, b.fog_kept, c.fog_kept) * cut.weights;
    out.fog_added = mat3x3(a.fog_added, b.fog_added, c.fog_added) * cut.weights;

    let texels = mat3x2(first.uv * cut.texel_scale, second.uv * cut.texel_scale, third.uv * cut.texel_scale);
    let fits_margin = filter_reach(view, mat3x3(a.position.xyw, b.position.xyw, c.position.xyw), texels) < abs(cut.margin);
    let is_faded = all(a.color == vec4(0.0)) && all(b.color == vec4(0.0)) && all(c.color == vec4(0.0));
    out.position = select(out.position, NOWHERE, fits_margin != (cut.margin > 0.0) || is_faded);
    return out;
}
