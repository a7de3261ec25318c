//! How time and memory grow with the work.

use std::time::Instant;

use hazer::glam::{Quat, Vec3};
use hazer::shader::Savings;
use hazer::{Camera, Color, ObjectId, Placement, Preset, Scene, Stage, View};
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

const TARGET: Target = Target { color_format: wgpu::TextureFormat::Rgba8UnormSrgb, depth: None, sample_count: 1 };

/// A disc of lamps, with its own stage and renderer.
struct Field {
    stage: Stage,
    lamps: Vec<ObjectId>,
    renderer: Renderer,
    savings: Savings,
}

impl Field {
    fn new(gpu: &Gpu, count: usize, savings: Savings) -> Result<Self> {
        let mut stage = Stage::default();
        let spawn = |index: usize| {
            let share = index as f32 / count as f32;
            let place = Quat::from_rotation_z(index as f32 * 2.4) * Vec3::X * 150.0 * share.sqrt()
                + Vec3::Z * (index % 17) as f32;
            stage.spawn_preset(
                Preset::FaultyLamp,
                Placement { tint: Color::rgb(share, 0.5, 1.0 - share), ..Placement::at(place) },
            )
        };
        let lamps = (0..count).map(spawn).collect::<std::result::Result<_, _>>()?;
        Ok(Self { stage, lamps, renderer: Renderer::new(&gpu.device, TARGET), savings })
    }

    fn move_all(&mut self) -> Result {
        for &lamp in &self.lamps {
            let mut placement = *self.stage.placement(lamp).ok_or("the lamp is there")?;
            placement.transform.translation.x += 0.01;
            self.stage.set_placement(lamp, placement)?;
        }
        Ok(())
    }

    fn replace_one(&mut self, index: usize) -> Result {
        let index = index % self.lamps.len();
        let placement = *self.stage.placement(self.lamps[index]).ok_or("the lamp is there")?;
        self.stage.despawn(self.lamps[index]);
        self.lamps[index] = self.stage.spawn_preset(Preset::FaultyLamp, placement)?;
        Ok(())
    }

    /// The milliseconds of all a frame's work on the CPU: the game's `change`, a new view, and the recording of its pass.
    fn frame(&mut self, gpu: &Gpu, canvas: &Canvas, change: impl FnOnce(&mut Self) -> Result) -> Result<f64> {
        let start = Instant::now();
        change(self)?;
        self.stage.set_time(self.stage.time() + 0.016);
        let camera = Camera { position: Vec3::new(self.stage.time() as f32, 0.0, 400.0), ..Camera::default() };
        self.renderer.prepare(
            &gpu.device,
            &gpu.queue,
            &self.stage,
            &[View { savings: self.savings, ..camera.view(SIZE) }],
        )?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.renderer.render(0, &mut canvas.begin(&mut encoder, Some(Color::BLACK)));
        let commands = encoder.finish();
        let elapsed = milliseconds_since(start);
        // Only the CPU's share is measured, so the frame is never drawn.
        drop(commands);
        gpu.queue.submit([]);
        gpu.wait()?;
        Ok(elapsed)
    }
}

pub fn lamps(gpu: &Gpu) -> Result<String> {
    let (canvas, mut lines) = (Canvas::new(gpu, SIZE, TARGET)?, Vec::new());
    for count in [1000, 10_000, 100_000] {
        let mut made = None;
        let heap = allocation_counter::measure(|| made = Some(Field::new(gpu, count, Savings::All)));
        let field = |savings| Field::new(gpu, count, savings);
        let mut fields = [
            made.ok_or("it was made")??,
            field(Savings::FrustumOnly)?,
            field(Savings::All)?,
            field(Savings::FrustumOnly)?,
        ];
        let [still, literal_still, moving, literal_moving] = interleave(15, |contestant| {
            fields[contestant].frame(gpu, &canvas, |field| if contestant < 2 { Ok(()) } else { field.move_all() })
        })?;
        let stats = fields[0].renderer.stats(0);
        lines.push(format!(
            "- {count} lamps: {moving} a frame on the CPU with all moving, {} draw, {} bytes a lamp on the GPU, {:.1} MB for the stage.",
            stats.draws,
            stats.buffer_bytes / stats.instances,
            heap.bytes_current as f64 / 1e6,
        ));
        if count == 100_000 {
            report(
                "100,000 lamps under a moving camera, CPU time a frame",
                "One draw an object",
                &still,
                &literal_still,
            );
            report("The same, with every lamp moving", "One draw an object", &moving, &literal_moving);
        }
    }
    Ok(lines.join("\n"))
}

pub fn spawns(gpu: &Gpu) -> Result<String> {
    let canvas = Canvas::new(gpu, SIZE, TARGET)?;
    let (mut fields, mut turn) = ([Field::new(gpu, 10, Savings::All)?, Field::new(gpu, 100_000, Savings::All)?], 0);
    let times: [_; 4] =
        interleave(501, |contestant| {
            turn += 7919;
            fields[contestant / 2]
                .frame(gpu, &canvas, |field| if contestant % 2 == 0 { Ok(()) } else { field.replace_one(turn) })
        })?;
    let [few, many] = [0, 2].map(|steady| 1000.0 * (times[steady + 1].median() - times[steady].median()));
    Ok(format!("- A despawn and a spawn add {few:.0} µs to a frame among 10 lamps, and {many:.0} µs among 100,000."))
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
