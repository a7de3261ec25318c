//! What crowds cost, in counts that need no timer.

use hazer::glam::{Affine3A, Vec3, vec3};
use hazer::{Camera, Material, Obstacle, Placement, Preset, Stage, WorldMesh};

use crate::host::Host;

#[test]
fn three_hundred_mixed_presets_share_their_draws() {
    let is_placed = |it: &&Preset| !matches!(it.recipe()[0].material, Material::Weather(_));
    let presets = Preset::ALL.iter().filter(is_placed).filter(|it| !matches!(it, Preset::Cloud | Preset::SmokeColumn));
    let mut stage = Stage::default();
    for (index, &preset) in presets.cycle().take(300).enumerate() {
        let position = vec3((index % 20) as f32 - 9.5, 0.0, (index / 20) as f32 - 7.0) * 8.0;
        stage.spawn_preset(preset, Placement::at(position)).unwrap();
    }
    stage.seek(0.15);
    let draws = [vec3(0.0, 110.0, 90.0), vec3(0.0, 25.0, 165.0)].map(|position| {
        Host::default().plan(&stage, &Camera { position, look_at: Vec3::ZERO, fov: 50.0 }.view([1280, 720]), &[]).len()
    });
    assert!(draws[0] <= 35 && draws[1] <= 40, "{draws:?}");
}

#[test]
fn thirty_thousand_lanterns_take_under_100_mb() {
    let heap = allocation_counter::measure(|| {
        let (mut stage, mut host) = (Stage::default(), Host::default());
        let ground = [[-1.0, -1.0], [1.0, -1.0], [0.0, 1.0]].map(|[x, z]| vec3(x, 0.0, z) * 3000.0);
        let mesh = WorldMesh::new([ground]).unwrap();
        stage.world().add(&Obstacle::Level { mesh, transform: Affine3A::IDENTITY }).unwrap();
        for index in 0..30_000 {
            let position = vec3((index % 173) as f32 * 6.0 - 520.0, 2.0, (index / 173) as f32 * -6.0);
            stage.spawn_preset(Preset::Lantern, Placement::at(position)).unwrap();
        }
        let view =
            Camera { position: vec3(0.0, 12.0, 10.0), look_at: vec3(0.0, 0.0, -60.0), fov: 60.0 }.view([1280, 720]);
        for frame in 0..3 {
            stage.set_time(f64::from(frame) / 60.0);
            assert!(!host.plan(&stage, &view, &[]).is_empty());
        }
    });
    assert!(heap.bytes_max < 100_000_000, "{}", heap.bytes_max);
}
