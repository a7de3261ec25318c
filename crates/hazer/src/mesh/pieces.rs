//! Finds the separate cards of a modelled mesh, so that each can turn about its own middle.

use glam::{Vec2, Vec3};
use hashbrown::HashMap;

use crate::Bounds;

impl crate::MeshData {
    /// For each vertex, a number that its whole piece shares. Vertices at one place belong
    /// together, so UV seams split nothing.
    #[doc(hidden)]
    pub fn pieces(&self) -> Vec<usize> {
        let mut first_at = HashMap::new();
        let place = |(index, position): (usize, &Vec3)| *first_at.entry(position_key(*position)).or_insert(index);
        let mut partition = Partition(self.positions.iter().enumerate().map(place).collect());
        for triangle in self.indices.as_chunks::<3>().0 {
            if triangle.iter().all(|&index| (index as usize) < self.positions.len()) {
                partition.join(triangle.map(|index| index as usize));
            }
        }
        (0..self.positions.len()).map(|index| partition.root(index)).collect()
    }

    /// The edges that only one triangle has.
    #[doc(hidden)]
    pub fn borders(&self) -> Vec<[u32; 2]> {
        let edges = || self.indices.as_chunks::<3>().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let key = |edge: [u32; 2]| {
            let [a, b] = edge.map(|index| position_key(self.positions[index as usize]));
            (a.min(b), a.max(b))
        };
        let mut uses: HashMap<_, u32> = HashMap::new();
        edges().for_each(|edge| *uses.entry(key(edge)).or_default() += 1);
        edges().filter(|&edge| uses[&key(edge)] == 1).collect()
    }

    /// The pivots of a mesh made for Unity's billboard shader, if it is one. There a vertex's red
    /// and green say which corner it is, and its second UVs, `sizes`, hold the quad's size.
    pub fn billboard_pivots(&self, sizes: &[Vec2]) -> Option<Vec<Vec3>> {
        if sizes.len() != self.positions.len() || self.colors.len() != sizes.len() {
            return None;
        }
        let centers = |height: fn(f32) -> f32| {
            let offsets = self
                .colors
                .iter()
                .zip(sizes)
                .map(|(color, size)| Vec3::new((color.x - 0.5) * size.x, (0.5 - color.y) * height(size.y), 0.0));
            let centers: Vec<Vec3> =
                self.positions.iter().zip(offsets).map(|(position, offset)| position + offset).collect();
            let agrees = |triangle: &[u32; 3]| {
                let spread = |points: &[Vec3]| {
                    Bounds::around(triangle.iter().filter_map(|&index| points.get(index as usize).copied()))
                        .map(|all| all.half_size().length())
                };
                spread(&centers) <= spread(&self.positions).map(|size| 0.02 * size)
            };
            self.indices.as_chunks::<3>().0.iter().all(agrees).then_some(centers)
        };
        // Blender's glTF export flips the height as if it were a V.
        centers(|height| height).or_else(|| centers(|flipped| 1.0 - flipped))
    }

    /// A Unity billboard's pivots if its second UVs, `sizes`, make it one, and else the natural ones.
    pub fn implied_pivots(&self, sizes: &[Vec2]) -> Vec<Vec3> {
        self.billboard_pivots(sizes).unwrap_or_else(|| self.natural_pivots(Vec3::ZERO))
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

/// Equal for equal positions. Adding zero turns −0 into 0.
pub(crate) fn position_key(position: Vec3) -> [u32; 3] {
    (position + 0.0).to_array().map(f32::to_bits)
}

/// Numbers in sets that can be joined. Each points to another of its set, and the root to itself.
#[doc(hidden)]
pub struct Partition(Vec<usize>);

impl Partition {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn join(&mut self, members: [usize; 3]) {
        let [a, b, c] = members.map(|member| self.root(member));
        self.0[b] = a;
        self.0[c] = a;
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }
}

#[cfg(test)]
mod tests {
    use crate::MeshData;
    use glam::Vec3;

    #[test]
    fn a_unity_billboard_names_its_own_middle() {
        let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
        let positions = corners.map(|[red, green]| Vec3::new(7.0 - 2.0 * (red - 0.5), 3.0 * (green - 0.5), 1.0)).into();
        let colors = corners.map(|[red, green]| [red, green, 0.0, 1.0].into()).into();
        let mesh = MeshData { positions, colors, indices: vec![0, 1, 2], ..Default::default() };
        for height in [3.0, -2.0] {
            assert_eq!(mesh.billboard_pivots(&[[2.0, height].into(); 3]), Some(vec![Vec3::new(7.0, 0.0, 1.0); 3]));
        }
        assert_eq!(mesh.billboard_pivots(&[[0.3, 0.3].into(); 3]), None);
    }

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
