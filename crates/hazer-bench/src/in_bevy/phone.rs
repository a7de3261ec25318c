//! The phone model: a Mali-G57's cycles for a vertex and a fragment, times their counts in a shot.
//!
//! This program runs itself under a launcher that puts Mesa's driver for that chip in place, and reads the
//! compiler's reports. That driver draws nothing, so the counts come from llvmpipe. Both play the same Bevy apps
//! as the timed contests, one pipeline at a time, and without MSAA, which shades no more fragments but at edges.

use std::process::Command;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use hazer::Preset;
use hazer_bench::{Result, SIZE, mali, print_head};
use hazer_studio::wgpu;

use crate::arena::{Arena, Contestant};
use crate::contests::{self, Contest};
use crate::probes::{Counters, CountsPhase};
use crate::shot::Shot;

/// The command with which it runs under the launcher.
pub const COMPILE: &str = "compile";
/// These lines on standard error enclose one pipeline's reports.
const BEGIN: &str = "BEGIN PIPELINE\n";
const END: &str = "END PIPELINE\n";

/// The contests, and every other preset without a peer.
fn subjects(name: &str) -> Result<Vec<Contest>> {
    let mut all = contests::named(name)?;
    for &preset in Preset::ALL {
        if preset.name().contains(name) && all.iter().all(|contest| contest.name != preset.name()) {
            all.push(Contest::of(preset, &[], SIZE));
        }
    }
    Ok(all)
}

/// Bevy's own material needs cube map arrays, which this driver lacks. Without it, a level still stops effects.
fn remove_materials(world: &mut World) {
    for mesh in Vec::from_iter(world.query_filtered::<Entity, With<Mesh3d>>().iter(world)) {
        world.entity_mut(mesh).remove::<MeshMaterial3d<StandardMaterial>>();
    }
}

/// Has the driver compile each pipeline twice: with the default camera's tone mapping, and with none.
pub fn compile(name: &str) -> Result {
    for contest in subjects(name)?.into_iter().filter(|contest| contest.name == name) {
        for (_, part) in contest.contestants().iter().flat_map(Contestant::split) {
            for tonemapping in [Tonemapping::default(), Tonemapping::None] {
                let mut arena = Arena::new(&contest.shot, (Msaa::Off, tonemapping));
                remove_materials(arena.world_mut());
                arena.warm_up(0)?;
                eprint!("{BEGIN}");
                arena.enter(&part)?;
                // A draw may have the driver compile another variant.
                arena.frame()?;
                eprint!("{END}");
            }
        }
    }
    Ok(())
}

fn compiled_pipelines(launcher: &str, name: &str) -> Result<Vec<mali::Pipeline>> {
    let output = Command::new(launcher)
        .arg(std::env::current_exe()?)
        .args([COMPILE, name])
        .envs([("WGPU_BACKEND", "gl"), ("WGPU_SETTINGS_PRIO", "webgl2")])
        .env_remove("WGPU_ADAPTER_NAME")
        .output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        return Err(format!("the launcher failed:\n{log}").into());
    }
    log.split(BEGIN).skip(1).map(|rest| mali::Pipeline::parse(rest.split(END).next().unwrap_or(rest))).collect()
}

/// The mean vertices and fragments of a frame.
fn count(shot: &Shot, part: &Contestant) -> Result<[f64; 2]> {
    let mut arena = Arena::new(shot, Msaa::Off);
    let gpu = arena.gpu.clone();
    if (gpu.info.device_type, gpu.info.backend) != (wgpu::DeviceType::Cpu, wgpu::Backend::Vulkan) {
        return Err("exact counts need llvmpipe through Vulkan: set WGPU_ADAPTER_NAME=llvmpipe".into());
    }
    arena.enter(part)?;
    arena.start_round();
    arena.render_world().insert_resource(Counters::new(&gpu));
    if matches!(part, Contestant::Hazer(_)) {
        arena.render_world().insert_resource(CountsPhase);
    }
    let mut sum = DVec2::ZERO;
    for _ in 0..shot.frames {
        arena.frame()?;
        sum += DVec2::from(arena.render_world().resource::<Counters>().read(&gpu)?);
    }
    Ok((sum / shot.frames as f64).into())
}

pub fn model(launcher: &str, name: &str) -> Result {
    // The launcher's driver runs out of address space if one process compiles them all.
    let mut pipelines = Vec::new();
    for contest in subjects(name)? {
        pipelines.extend(compiled_pipelines(launcher, contest.name)?);
    }
    let mut pipelines = pipelines.as_chunks().0.iter();
    print_head(&[
        "Effect",
        "Drawn by",
        "Pipeline",
        "Cycles a vertex",
        "Cycles a fragment",
        "With uniforms in registers",
        "Without tone mapping",
        "Spills",
        "Loops",
        "Vertices",
        "Fragments",
        "Thousand cycles",
    ]);
    let mut ratios = Vec::new();
    for contest in subjects(name)? {
        let authors = ["Hazer".into()].into_iter().chain(contest.peers.iter().map(ToString::to_string));
        let mut totals = Vec::new();
        for (contestant, author) in contest.contestants().iter().zip(authors) {
            let mut total = DVec3::ZERO;
            for (pipeline_name, part) in contestant.split() {
                let [mapped, unmapped] = pipelines.next().ok_or("the launcher compiled too few pipelines")?;
                let [vertices, fragments] = count(&contest.shot, &part)?;
                let variants = [*mapped, mapped.with_uniforms_in_registers(), *unmapped];
                let cycles = DVec3::from(variants.map(|pipeline| pipeline.cycles(vertices, fragments)));
                let [with, in_registers, without] =
                    variants.map(|it| it.fragment.busiest()).map(|(unit, cycles)| format!("{cycles:.2} {unit}"));
                println!(
                    "| `{}` | {author} | {pipeline_name} | {:.0} | {with} | {in_registers} | {without} | {} | {} | {vertices:.0} | {fragments:.0} | {:.0} |",
                    contest.name,
                    mapped.vertex_cycles(),
                    mapped.stages(|shader| shader.spills),
                    mapped.stages(|shader| shader.loops),
                    cycles.x / 1000.0
                );
                total += cycles / 1000.0;
            }
            totals.push(total);
        }
        for (peer, theirs) in contest.peers.iter().zip(&totals[1..]) {
            let (ours, ratio) = (totals[0], theirs / totals[0]);
            ratios.push(format!(
                "| `{}` | {peer} | {:.0} | {:.0} | {:.2}× | {:.2}× | {:.2}× |",
                contest.name, ours.x, theirs.x, ratio.x, ratio.y, ratio.z
            ));
        }
    }
    print_head(&[
        "Effect",
        "Against",
        "Hazer, thousand cycles",
        "The peer",
        "Cheaper by",
        "With uniforms in registers",
        "Without tone mapping",
    ]);
    println!("{}", ratios.join("\n"));
    Ok(())
}
