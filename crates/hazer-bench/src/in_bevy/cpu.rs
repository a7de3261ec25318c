//! Times whole Bevy frames on the CPU, with Hazer and without it.
//!
//! A frame is all of `App::update` on one thread: the game's changes, mirroring, extraction, planning, uploads and
//! the recording of draws. Its command buffers are then dropped, so that no rasteriser competes for the cores.

use std::time::Instant;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::render::renderer::{PendingCommandBuffers, RenderGraph, RenderGraphSystems};
use bevy::render::{RenderApp, RenderPlugin};
use bevy_hazer::{Haze, HazeStats, HazerPlugin};
use hazer::Preset;
use hazer_bench::times::{Samples, milliseconds_since};
use hazer_bench::{Result, print_head};

use crate::app::Headless;
use crate::workloads::{self, Workload};

const FRAME_SECONDS: f32 = 1.0 / 60.0;
/// Long enough for trails and explosions to reach their full number.
const LEAD_FRAMES: usize = 240;
const FRAMES: usize = 300;
/// Each figure is the median of this many runs of [`FRAMES`], so that one hiccup of the machine is no worst frame.
const RUNS: usize = 3;
/// A preset is timed over this many frames from its spawn.
const SPAWN_FRAMES: usize = 120;

fn drop_commands(mut pending: ResMut<PendingCommandBuffers>) {
    drop(pending.take());
}

fn run_on_one_thread(world: &mut World) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

fn start(workload: &Workload, with_hazer: bool) -> Result<Headless> {
    // Pipelines compile in the background as in any game, since waiting for them lifts Hazer's budgets.
    let mut app = Headless::new(&workload.camera, RenderPlugin::default(), |app| {
        let dropping = drop_commands.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
        app.sub_app_mut(RenderApp).add_systems(RenderGraph, dropping);
        app.add_plugins(workloads::plugin);
        if with_hazer {
            app.add_plugins(HazerPlugin);
        }
    });
    app.spawn_level(&workload.level);
    let camera = app.camera;
    (workload.spawn_game)(app.world_mut(), camera);
    if with_hazer {
        (workload.spawn_effects)(app.world_mut());
    }
    run_on_one_thread(app.world_mut());
    run_on_one_thread(app.render_world());
    app.warm_up(workload.level.opaque_triangles().count())?;
    Ok(app)
}

fn time_frame(app: &mut Headless) -> Result<f64> {
    let start = Instant::now();
    app.step(FRAME_SECONDS);
    let milliseconds = milliseconds_since(start);
    app.gpu.wait()?;
    Ok(milliseconds)
}

/// Each app's frame times. They take turns frame by frame.
fn run(apps: &mut [Headless; 2], frames: usize) -> Result<[Samples; 2]> {
    hazer_bench::times::interleave(frames, |index| time_frame(&mut apps[index]))
}

pub fn time(name: &str) -> Result {
    print_head(&[
        "Work",
        "Hazer's share, mean ms",
        "Worst",
        "The frame without Hazer, mean ms",
        "Worst",
        "Parts",
        "Draws",
    ]);
    for workload in workloads::all()?.iter().filter(|workload| workload.name.contains(name)) {
        let mut apps = [start(workload, true)?, start(workload, false)?];
        run(&mut apps, LEAD_FRAMES)?;
        let runs = (0..RUNS).map(|_| run(&mut apps, FRAMES)).collect::<Result<Vec<_>>>()?;
        let median = |of: fn(&[Samples; 2]) -> f64| runs.iter().map(of).collect::<Samples>().median();
        let stats = apps[0].world().resource::<HazeStats>().get();
        println!(
            "| {} | {:.2} | {:.2} | {:.2} | {:.2} | {} | {} |",
            workload.name,
            median(|[with, without]| with.mean() - without.mean()),
            median(|[with, without]| with.max() - without.mean()),
            median(|[_, without]| without.mean()),
            median(|[_, without]| without.max()),
            stats.instances,
            stats.draws
        );
    }
    Ok(())
}

pub fn time_presets(name: &str) -> Result {
    print_head(&["Preset", "The first: mean ms", "Worst", "Draws", "100 at once: mean ms", "Worst", "Draws"]);
    let street = workloads::street();
    let mut apps = [start(&street, true)?, start(&street, false)?];
    for &preset in Preset::ALL.iter().filter(|preset| preset.name().contains(name)) {
        print!("| `{}` |", preset.name());
        for count in [1, 100] {
            let place = |position| (Haze::from(preset), Transform::from_translation(position));
            let spawned = Vec::from_iter(apps[0].world_mut().spawn_batch(workloads::grid(count, 60.0).map(place)));
            let (mut times, mut draws) = ([Vec::new(), Vec::new()], 0);
            for _ in 0..SPAWN_FRAMES {
                for (app, times) in apps.iter_mut().zip(&mut times) {
                    times.push(time_frame(app)?);
                }
                draws = draws.max(apps[0].world().resource::<HazeStats>().get().draws);
            }
            let [with, without] = times.map(Samples::from_iter);
            print!(" {:.2} | {:.2} | {draws} |", with.mean() - without.mean(), with.max() - without.mean());
            for entity in spawned {
                // A burst has despawned itself.
                apps[0].world_mut().try_despawn(entity).ok();
            }
            apps[0].warm_up(0)?;
        }
        println!();
    }
    Ok(())
}
