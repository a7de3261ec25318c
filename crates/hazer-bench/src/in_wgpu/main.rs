//! The benchmarks that need no engine: starting, the showcase, loading, baking, memory, smoke among walls, weather and lit air.
//!
//! `in-wgpu FOLDER` prints them, and keeps their pictures there. `in-wgpu FOLDER smoke`, `weather`, `shafts [LEVEL]` and
//! `presets [LEVEL]` print only one of those. For the last, `PRESET` in the environment picks rows.

mod game;
mod loading;
mod memory;
mod presets;
mod shafts;
mod showcase;
mod smoke;
mod weather;

use std::path::PathBuf;
use std::time::Instant;

use hazer_bench::{Result, levels};
use hazer_studio::{Gpu, wgpu};

fn main() -> Result {
    let start = Instant::now();
    let folder = PathBuf::from(std::env::args().nth(1).ok_or("name a folder for the pictures")?);
    let gpu = Gpu::open(wgpu::Backends::from_env().unwrap_or(wgpu::Backends::all()))?;
    println!("\nOn {}:\n", gpu.description());
    let only = std::env::args().nth(2);
    let level = std::env::args().nth(3).map(|path| levels::load(path.as_ref())).transpose()?;
    let level = level.map(|level| level.world_mesh()).transpose()?;
    if only.is_none() {
        println!("- {}", loading::first_frame(&gpu, start)?);
        println!("- {}", loading::bake()?);
        println!("- {}", loading::town()?);
        println!("- {}", showcase::edits(&gpu)?);
        println!("- {}", showcase::walk(&gpu, &folder)?);
        println!("- {}", memory::lamps()?);
        println!("- {}", memory::bursts()?);
    }
    let is_wanted = |name: &str| only.as_ref().is_none_or(|only| only == name);
    if is_wanted("smoke") {
        smoke::all(&gpu)?.iter().for_each(|line| println!("- {line}"));
    }
    if is_wanted("weather") {
        weather::all(&gpu)?.iter().for_each(|line| println!("- {line}"));
    }
    if is_wanted("shafts") {
        shafts::all(&gpu, level.as_ref())?.iter().for_each(|line| println!("- {line}"));
    }
    if is_wanted("presets") {
        presets::print(&gpu, &level.map_or_else(|| levels::town().world_mesh(), Ok)?)?;
    }
    Ok(())
}
