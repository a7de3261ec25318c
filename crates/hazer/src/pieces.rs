//! Finds the separate cards of a modelled mesh, so that each can turn about its own middle.

use std::collections::HashMap;

use glam::Vec3;

use crate::Bounds;

impl crate::MeshData {
    /// For each vertex, a number that its whole piece shares. Vertices at one place belong
    /// together, so UV seams split nothing.
    pub(crate) fn pieces(&self) -> Vec<usize> {
        let mut first_at = HashMap::new();
        let place =
            |(index, position): (usize, &Vec3)| *first_at.entry(position.to_array().map(f32::to_bits)).or_insert(index);
        let mut parents: Vec<usize> = self.positions.iter().enumerate().map(place).collect();
        for triangle in self.indices.as_chunks::<3>().0 {
            if triangle.iter().all(|&index| (index as usize) < parents.len()) {
                let [a, b, c] = triangle.map(|index| root(&mut parents, index as usize));
                parents[b] = a;
                parents[c] = a;
            }
        }
        (0..parents.len()).map(|index| root(&mut parents, index)).collect()
    }

    /// The pivots for a mesh that brings none: `origin` if it is one piece, else each piece's middle.
    pub fn natural_pivots(&self, origin: Vec3) -> Vec<Vec3> {
        let roots = self.pieces();
        let mut pieces: HashMap<usize, Bounds> = HashMap::new();
        for &index in &self.indices {
            if let Some(point) = Bounds::around(self.positions.get(index as usize).copied()) {
                pieces.entry(roots[index as usize]).and_modify(|piece| *piece = piece.union(point)).or_insert(point);
            }
        }
        let middle = |root| pieces.get(root).filter(|_| pieces.len() > 1).map(|piece| piece.center().into());
        roots.iter().map(|root| middle(root).unwrap_or(origin)).collect()
    }
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

#[cfg(test)]
mod tests {
    use crate::MeshData;
    use glam::Vec3;

    #[test]
    fn separate_cards_turn_about_their_middles_and_one_card_about_the_origin() {
        let triangle = |x: f32| [Vec3::X * x, Vec3::X * (x + 2.0), Vec3::new(x, 2.0, 0.0)];
        let mesh = |xs: [f32; 2]| MeshData {
            positions: xs.map(triangle).concat(),
            indices: (0..6).collect(),
            ..Default::default()
        };
        let pivots = mesh([0.0, 5.0]).natural_pivots(Vec3::Z);
        assert_eq!([pivots[0], pivots[5]], [Vec3::new(1.0, 1.0, 0.0), Vec3::new(6.0, 1.0, 0.0)]);
        assert_eq!(mesh([0.0, 2.0]).natural_pivots(Vec3::Z), [Vec3::Z; 6]);
    }
}
