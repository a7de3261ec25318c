//! How time and memory grow with the work.

use std::time::Instant;

use hazer::glam::{Quat, Vec3};
use hazer::{Camera, Color, Placement, Preset, Savings, Scene, Stage, View};
use hazer_bench::{Result, SIZE, interleave, report};
use hazer_studio::starters::Mason;
use hazer_studio::{Canvas, Gpu, Viewer, ViewerOptions, wgpu};
use hazer_wgpu::{Renderer, Target};

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

/// A line of Linux's `/proc/self/status`, in bytes; 0 elsewhere.
fn memory(key: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok()).unwrap_or(0.0)
        * 1024.0
}

pub fn first_frame(gpu: &Gpu, start: Instant) -> Result<String> {
    let opened = milliseconds_since(start);
    let scene = Scene {
        effects: vec![Preset::Campfire.effect()],
        objects: vec![(0, Placement::default())],
        ..Scene::default()
    };
    let mut viewer = Viewer::new(gpu, &scene, None, ViewerOptions::sized(SIZE[0], SIZE[1]))?;
    let staged = milliseconds_since(start);
    viewer.picture(&Preset::Campfire.camera(), 0.0)?;
    let drawn = milliseconds_since(start);
    Ok(format!(
        "- From start to a campfire's first frame: {drawn:.0} ms, of which {opened:.0} open the device, {:.0} generate meshes and textures, and {:.0} compile and draw.",
        staged - opened,
        drawn - staged,
    ))
}

pub fn lamps(gpu: &Gpu) -> Result<String> {
    let target = Target { color_format: wgpu::TextureFormat::Rgba8UnormSrgb, depth: None, sample_count: 1 };
    let (canvas, mut lines) = (Canvas::new(gpu, SIZE, target)?, Vec::new());
    for count in [1000, 10_000, 100_000] {
        let (mut stage, mut spawned) = (Stage::default(), Ok(()));
        stage.preset(Preset::FaultyLamp);
        let heap = allocation_counter::measure(|| {
            for index in 0..count {
                let share = index as f32 / count as f32;
                let place = Quat::from_rotation_z(index as f32 * 2.4) * Vec3::X * 150.0 * share.sqrt()
                    + Vec3::Z * (index % 17) as f32;
                let placement = Placement { tint: Color::rgb(share, 0.5, 1.0 - share), ..Placement::at(place) };
                spawned = spawned.clone().and(stage.spawn_preset(Preset::FaultyLamp, placement).map(drop));
            }
        });
        spawned?;
        let mut renderers = [(); 3].map(|()| Renderer::new(&gpu.device, target));
        let lamps: Vec<_> = stage.objects().collect();
        let [still, ours, literal] = interleave(15, |contestant| {
            for &lamp in lamps.iter().filter(|_| contestant == 1) {
                let mut placement = *stage.placement(lamp).ok_or("the lamp is there")?;
                placement.transform.translation.x += 0.01;
                stage.set_placement(lamp, placement)?;
            }
            let camera = Camera { position: Vec3::new(stage.time() as f32, 0.0, 400.0), ..Camera::default() };
            let view =
                View { savings: [Savings::All, Savings::All, Savings::FrustumOnly][contestant], ..camera.view(SIZE) };
            // It catches up with the moves of the other contestant's turn.
            if contestant == 0 {
                renderers[0].prepare(&gpu.device, &gpu.queue, &stage, std::slice::from_ref(&view));
            }
            let start = Instant::now();
            stage.set_time(stage.time() + 0.016);
            renderers[contestant].prepare(&gpu.device, &gpu.queue, &stage, &[view]);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            renderers[contestant].render(0, &mut canvas.begin(&mut encoder, Some(Color::BLACK)));
            let commands = encoder.finish();
            let elapsed = milliseconds_since(start);
            // Only the CPU's share is measured, so the frame is never drawn.
            drop(commands);
            gpu.queue.submit([]);
            gpu.wait()?;
            Ok(elapsed)
        })?;
        let stats = renderers[0].stats(0);
        lines.push(format!(
            "- {count} lamps: {ours} a frame on the CPU with all moving, {} draw, {} bytes a lamp on the GPU, {:.1} MB for the stage.",
            stats.draws,
            stats.buffer_bytes / stats.instances,
            heap.bytes_current as f64 / 1e6,
        ));
        if count == 100_000 {
            report(
                "100,000 lamps, CPU time a frame, standing still under a moving camera",
                "One draw an object",
                &still,
                &literal,
            );
            report("The same, with all moving", "One draw an object", &ours, &literal);
        }
    }
    Ok(lines.join("\n"))
}

pub fn bake() -> Result<String> {
    // A works of 25 halls, on floors cut finely enough to make a million triangles.
    let (hall, mut level) = (hazer_bench::hall()?, hazer::Level::default());
    for index in 0..25 {
        let offset = Vec3::new((index % 5) as f32 * 25.0, 0.0, (index / 5) as f32 * 25.0);
        for mut mesh in hall.meshes.iter().cloned() {
            mesh.vertices.iter_mut().for_each(|vertex| vertex.position += offset);
            level.meshes.push(mesh);
        }
        let mut floor = Mason::plain(&mut level, Color::WHITE);
        floor.cell = 0.053;
        floor.face(offset + Vec3::new(-4.0, 0.01, -7.0), Vec3::Z * 14.0, Vec3::X * 4.0);
    }
    level.lights = hall.lights;
    // Linux then counts the peak from here.
    let _ = std::fs::write("/proc/self/clear_refs", "5");
    let start = Instant::now();
    let baked = hazer_bake::bake(&level, &Default::default(), &|_| ())?;
    Ok(format!(
        "- Baking {} triangles into {} shafts: {:.1} s, with {:.0} MB in the whole process at most.",
        level.opaque_triangles().count(),
        baked.lights[0].solids,
        milliseconds_since(start) / 1000.0,
        memory("VmHWM:") / 1e6,
    ))
}
