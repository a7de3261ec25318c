//! The benchmarks that run in Bevy.

mod app;
mod arena;
mod contests;
mod cpu;
mod film;
mod gpu;
mod mixed;
mod peers;
mod phone;
mod probes;
mod shot;
mod workloads;

use std::path::Path;
use std::process::ExitCode;

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;

const USAGE: &str = "usage: in-bevy COMMAND [NAME], where NAME picks the rows whose names contain it
  gpu               Times the contests
  pictures FOLDER   Saves their pictures, and compares their cover
  mixed FOLDER      Counts the draws of 300 presets, and saves their picture
  cpu               Times whole frames on the CPU
  presets           The same for each preset, at its first use and in a crowd
  phone LAUNCHER    Prints the phone model";

fn main() -> ExitCode {
    // The logger is global, so it is set once and not by each app.
    App::new().add_plugins(LogPlugin { level: Level::ERROR, ..default() });
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let name = |index: usize| arguments.get(index).map_or("", String::as_str);
    let result = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["gpu", ..] => gpu::time(name(1)),
        ["pictures", folder, ..] => film::save_pictures(Path::new(folder), name(2)),
        ["mixed", folder] => mixed::count_draws(Path::new(folder)),
        ["cpu", ..] => cpu::time(name(1)),
        ["presets", ..] => cpu::time_presets(name(1)),
        ["phone", launcher, ..] => phone::model(launcher, name(2)),
        [phone::COMPILE, ..] => phone::compile(name(1)),
        _ => Err(USAGE.into()),
    };
    result.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
