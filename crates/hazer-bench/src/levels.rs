//! The levels that effects are measured in.

use std::path::Path;

use hazer::glam::{Vec3, vec3};
use hazer::{Camera, Color};
use hazer_scene::Level;
use hazer_studio::starters::Mason;

use crate::Result;

/// Reads a glTF file.
pub fn load(path: &Path) -> Result<Level> {
    Ok(hazer_io::gltf::Gltf::load(path, &mut hazer_io::Disk)?.level(&mut hazer_io::Disk, &mut Vec::new())?)
}

/// The hall that baking is tested on.
pub fn hall() -> Result<Level> {
    load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/bake/hall.glb"))
}

/// The first of the views that the hall's truth is known for.
pub const HALL_VIEW: Camera = Camera { position: vec3(2.5, 1.7, 6.6), look_at: vec3(-1.0, 2.6, -2.0), fov: 60.0 };

/// A room that ends 10 m toward −Z, with a shelf in its right half after 3 m.
pub fn storeroom() -> Level {
    let mut level = Level::default();
    let mut mason = Mason::plain(&mut level, Color::WHITE);
    for [from, to] in [
        [[-5.0, -0.2, -10.0], [5.0, 0.0, 3.0]],
        [[-5.0, 4.0, -10.0], [5.0, 4.2, 3.0]],
        [[-5.0, 0.0, -10.2], [5.0, 4.0, -10.0]],
        [[-5.2, 0.0, -10.0], [-5.0, 4.0, 3.0]],
        [[5.0, 0.0, -10.0], [5.2, 4.0, 3.0]],
        [[0.1, 0.0, -3.5], [2.0, 2.2, -3.0]],
    ] {
        mason.block(from, to);
    }
    level
}

/// Metres along a side of the town, whose middle is the origin.
pub const TOWN_SIDE: f32 = 200.0;

/// A million triangles: a finely cut floor, with a wall 3 m high every 10 m in each direction.
pub fn town() -> Level {
    let mut level = Level::default();
    let mut mason = Mason::plain(&mut level, Color::WHITE);
    let first_corner = vec3(-TOWN_SIDE, 0.0, -TOWN_SIDE) / 2.0;
    mason.cell = 0.37;
    mason.face(first_corner, Vec3::Z * TOWN_SIDE, Vec3::X * TOWN_SIDE);
    for index in 0..400 {
        let corner = first_corner + vec3((index % 20) as f32, 0.0, (index / 20) as f32) * 10.0;
        mason.block(corner, corner + vec3(5.0, 3.0, 0.2));
        mason.block(corner, corner + vec3(0.2, 3.0, 4.0));
    }
    level
}
