//! The phone model: a Mali-G57's cycles for a vertex and a pixel, times their counts in a view.
//!
//! The cycles are what Mesa's compiler for that chip reports. This program runs itself under a
//! launcher that puts that driver in place, once for each shader, and reads the reports.

use std::path::Path;
use std::process::Command;

use hazer::{Effect, Placement, Preset, Scene};
use hazer_bench::{Result, SIZE};
use hazer_studio::{Gpu, Viewer, ViewerOptions, wgpu};

use crate::smoke;

/// The flag with which it compiles one subject.
pub const COMPILE: &str = "--compile";
const BILLBOARD: &str = "billboard";
const UNLIT_PLUME: &str = "unlit-plume";
const BAKED_HALL: &str = "baked-hall";
const MOVING_SUN: &str = "moving-sun";
/// Conformance scenes that are ShadowGun's three effects as they were.
const ORIGINALS: [&str; 3] = ["smoke-moving", "shaft-near", "glow-rising"];

/// The time that is drawn, in seconds.
const MOMENT: f64 = 0.3;

struct Cycles {
    vertex: f64,
    pixel: f64,
    spills: bool,
}

/// A scene with one part: `PRESET/PART`, an original, the unlit plume, or the baked hall.
fn scene(subject: &str) -> Result<Scene> {
    let alone = |effect| Scene { effects: vec![effect], objects: vec![(0, Placement::default())], ..Scene::default() };
    if let Some((preset, name)) = subject.split_once('/') {
        let preset = Preset::named(preset).ok_or("no such preset")?;
        let parts = preset.effect().parts.into_iter().filter(|part| part.name == name).collect();
        let effect = Effect { parts };
        let is_burst = effect.parts.iter().any(|part| part.material.common().life.duration.is_some());
        let is_trail = |part: &hazer::Part| matches!(&part.material, hazer::Material::Smoke(smoke) if smoke.trail.seconds.is_some());
        let keys = if effect.parts.iter().any(is_trail) { Preset::RocketTrail.path() } else { preset.path() };
        let mut scene = Scene { camera: preset.camera().into(), ..alone(effect) };
        scene.objects[0].1.start =
            is_burst.then(|| MOMENT - preset.moment().min(if name == "flash" { 0.05 } else { 4.0 }));
        scene.paths.extend(hazer::Path::new(&keys, hazer::glam::Vec3::ONE).map(|path| (0, path)));
        return Ok(scene);
    }
    if subject == UNLIT_PLUME {
        return Ok(Scene { camera: Preset::Plume.camera().into(), ..alone(hazer_bench::unlit_plume()?) });
    }
    if subject == BAKED_HALL || subject == MOVING_SUN {
        return hazer_bench::baked_hall(if subject == BAKED_HALL {
            hazer_bake::bake
        } else {
            hazer_bake::bake_for_any_sun
        });
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/conformance/{subject}.toml"));
    Ok(hazer_io::load_scene(&path, &mut hazer_io::Disk)?.scene)
}

pub fn compile(subject: &str) -> Result {
    let gpu = Gpu::open(wgpu::Backends::GL)?;
    if subject == BILLBOARD {
        compile_billboard(&gpu.device);
        return Ok(());
    }
    let mut viewer = Viewer::new(&gpu, &scene(subject)?, None, ViewerOptions::sized(64, 64))?;
    // Drawing has the driver compile a vertex shader a second time, which may come out dearer.
    viewer.picture(&viewer.camera(0.0, None), MOMENT)?;
    Ok(())
}

fn compile_billboard(device: &wgpu::Device) {
    let module = &device.create_shader_module(wgpu::include_wgsl!("billboard.wgsl"));
    let attributes = &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4];
    let buffers = &[wgpu::VertexBufferLayout { array_stride: 48, step_mode: Default::default(), attributes }];
    let targets = &[Some(wgpu::TextureFormat::Rgba8UnormSrgb.into())];
    _ = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
}

fn cycles(launcher: &str, subject: &str) -> Result<Cycles> {
    let output = Command::new(launcher).arg(std::env::current_exe()?).args([COMPILE, subject]).output()?;
    let text = String::from_utf8_lossy(&output.stderr);
    // As in `SHADER-DB: MESA_SHADER_POSITION shader: 69 inst, 13.000000 cycles, ... 0:0 spills:fills`.
    let reports: Vec<&str> =
        text.lines().filter(|line| line.contains("SHADER-DB") && !line.contains("COMPUTE")).collect();
    let of = |report: &str| {
        report.split(", ").find_map(|item| item.strip_suffix(" cycles")?.parse::<f64>().ok()).unwrap_or(f64::NAN)
    };
    let [position, varying, fragment, ..] = reports[..] else {
        return Err(format!("the driver reported no shaders:\n{text}").into());
    };
    let compiled_again = reports.windows(2).filter(|pair| pair[0] == position).map(|pair| of(pair[1]));
    Ok(Cycles {
        vertex: of(position) + compiled_again.fold(0.0, f64::max),
        pixel: of(fragment),
        spills: [position, varying, fragment].iter().any(|report| !report.contains(" 0:0 spills")),
    })
}

/// Prints a row, and returns its total of cycles.
fn row(name: &str, Cycles { vertex, pixel, spills }: &Cycles, vertices: f64, fragments: f64) -> f64 {
    let total = vertex * vertices + pixel * fragments;
    println!(
        "| {name} | {vertex} | {pixel} | {} | {vertices:.0} | {fragments:.0} | {:.0} |",
        if *spills { "Yes" } else { "No" },
        total / 1000.0
    );
    total
}

pub fn model(launcher: &str) -> Result {
    println!(
        "| Mali-G57 | Cycles a vertex | Cycles a pixel | Spills | Vertices | Fragments | Thousand cycles |\n|---|---|---|---|---|---|---|"
    );
    let gpu = Gpu::open(wgpu::Backends::all())?;
    let parts = Preset::ALL
        .iter()
        .flat_map(|preset| preset.recipe().into_iter().map(|part| format!("{}/{}", preset.name(), part.name)));
    let mut plume = f64::NAN;
    for subject in ORIGINALS
        .map(String::from)
        .into_iter()
        .chain(parts)
        .chain([BAKED_HALL, MOVING_SUN, UNLIT_PLUME].map(String::from))
    {
        let mut viewer = Viewer::new(&gpu, &scene(&subject)?, None, ViewerOptions::sized(SIZE[0], SIZE[1]))?;
        viewer.stage.seek(MOMENT);
        let cost = viewer.profile(&viewer.view(&viewer.camera(0.0, None)))?.total;
        let total =
            row(&format!("`{subject}`"), &cycles(launcher, &subject)?, cost.vertices as f64, cost.fragments as f64);
        if subject == UNLIT_PLUME {
            plume = total;
        }
    }
    let (billboard, mut ratios) = (cycles(launcher, BILLBOARD)?, Vec::new());
    for (count, fragments) in smoke::billboard_fragments()? {
        let total = row(&format!("{count} billboards"), &billboard, 4.0 * f64::from(count), fragments);
        ratios.push(format!("{:.1}× cheaper than {count} billboards", total / plume));
    }
    println!("\nThe unlit plume is {}.", ratios.join(", and "));
    Ok(())
}
