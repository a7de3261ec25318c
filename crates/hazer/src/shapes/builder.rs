//! Collects the vertices and triangles of a generated mesh.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};

use crate::{MeshData, Role};

/// One generated vertex.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub color: Vec4,
    pub pivot: Vec3,
}

/// `count + 1` even steps from 0 to 1.
pub(super) fn steps(count: u32) -> impl Iterator<Item = f32> + Clone {
    (0..=count).map(move |step| step as f32 / count as f32)
}

/// The point of the unit circle at that share of a turn.
pub(super) fn around(share: f32) -> Vec2 {
    Vec2::from_angle(TAU * share.fract())
}

#[derive(Default)]
pub(super) struct Builder {
    pub data: MeshData,
}

impl Builder {
    /// Adds a sheet with a vertex at each pair of a column and a row.
    pub fn grid(
        &mut self,
        role: Role,
        columns: impl IntoIterator<Item = f32, IntoIter: Clone>,
        rows: impl IntoIterator<Item = f32>,
        corner: impl Fn(f32, f32) -> Corner,
    ) {
        let columns = columns.into_iter();
        let width = columns.clone().count() as u32;
        for (row_index, row) in rows.into_iter().enumerate() {
            for (column_index, column) in columns.clone().enumerate() {
                let here = self.push(role, corner(column, row));
                if row_index > 0 && column_index > 0 {
                    let (left, below, diagonal) = (here - 1, here - width, here - width - 1);
                    // Diagonals mirror about the middle, so that values blend alike on both sides.
                    if 2 * column_index as u32 >= width {
                        self.triangle([diagonal, below, here]);
                        self.triangle([diagonal, here, left]);
                    } else {
                        self.triangle([diagonal, below, left]);
                        self.triangle([below, here, left]);
                    }
                }
            }
        }
    }

    /// Adds a convex polygon.
    pub fn fan(&mut self, role: Role, corners: impl IntoIterator<Item = Corner>) {
        let first = self.data.positions.len() as u32;
        for corner in corners {
            let here = self.push(role, corner);
            if here >= first + 2 {
                self.triangle([first, here - 1, here]);
            }
        }
    }

    fn push(&mut self, role: Role, corner: Corner) -> u32 {
        let data = &mut self.data;
        data.positions.push(corner.position);
        data.normals.push(corner.normal);
        data.uvs.push(corner.uv);
        data.colors.push(corner.color);
        data.pivots.push(corner.pivot);
        data.roles.push(role);
        data.positions.len() as u32 - 1
    }

    /// Skips the slivers where a grid closes to a point.
    fn triangle(&mut self, indices: [u32; 3]) {
        let [a, b, c] = indices.map(|index| self.data.positions[index as usize]);
        if a != b && b != c && c != a {
            self.data.indices.extend(indices);
        }
    }
}
