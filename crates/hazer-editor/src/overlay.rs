//! What is drawn over the picture: a mesh's wireframe, alpha and normals, as it rests.

use eframe::egui::{self, Color32, Painter, Pos2, Rect};
use hazer::glam::{Affine3A, Mat4, Vec3};
use hazer::{Bounds, MeshData, View};

/// More triangles than this are left out, since they are drawn on the CPU.
pub(crate) const MOST_TRIANGLES: usize = 30_000;

/// From the world to the screen.
#[derive(Clone, Copy)]
pub(crate) struct Projection {
    clip_from_world: Mat4,
    area: Rect,
}

impl Projection {
    pub fn new(view: &View, area: Rect) -> Self {
        Self { clip_from_world: view.clip_from_view * view.view_from_world, area }
    }

    /// `None` behind the camera.
    pub fn point(&self, world: Vec3) -> Option<Pos2> {
        let clip = self.clip_from_world * world.extend(1.0);
        (clip.w > 0.02).then(|| self.area.center() + egui::vec2(clip.x, -clip.y) / clip.w * self.area.size() / 2.0)
    }

    /// The rectangle around those of a box's corners that are before the camera.
    pub fn rect(&self, bounds: Bounds) -> Option<Rect> {
        bounds
            .corners()
            .into_iter()
            .filter_map(|corner| self.point(corner.into()))
            .map(Rect::from_pos)
            .reduce(Rect::union)
    }
}

/// With `data`, triangles are also filled by their alpha, from blue at 0 to yellow at 1, and
/// normals are shown.
pub(crate) fn mesh(painter: &Painter, projection: Projection, mesh: &MeshData, transform: &Affine3A, with_data: bool) {
    let project = |local: Vec3| projection.point(transform.transform_point3(local));
    let points: Vec<Option<Pos2>> = mesh.positions.iter().copied().map(project).collect();
    let on_screen = |triangle: &[u32; 3]| {
        Some((*triangle, [points[triangle[0] as usize]?, points[triangle[1] as usize]?, points[triangle[2] as usize]?]))
    };
    let triangles = || mesh.indices.as_chunks::<3>().0.iter().filter_map(on_screen);
    if with_data {
        let mut fill = egui::Mesh::default();
        for (index, point) in triangles().flat_map(|(indices, corners)| indices.into_iter().zip(corners)) {
            let alpha = mesh.colors.get(index as usize).map_or(1.0, |color| color.w.clamp(0.0, 1.0));
            fill.indices.push(fill.vertices.len() as u32);
            fill.colored_vertex(
                point,
                Color32::from_rgb(20, 40, 160).lerp_to_gamma(Color32::YELLOW, alpha).gamma_multiply(0.7),
            );
        }
        painter.add(fill);
    }
    for (_, [a, b, c]) in triangles() {
        for ends in [[a, b], [b, c], [c, a]] {
            painter.line_segment(ends, (1.0, Color32::from_white_alpha(70)));
        }
    }
    let length = 0.1 * Bounds::around(mesh.positions.iter().copied()).map_or(0.0, |bounds| bounds.half_size().length());
    for ((&position, &normal), from) in mesh.positions.iter().zip(&mesh.normals).zip(&points).filter(|_| with_data) {
        if let Some((from, to)) = from.zip(project(position + normal * length)) {
            painter.arrow(from, to - from, (1.0, Color32::LIGHT_GREEN));
        }
    }
}
