//! The benchmarks without a peer engine: the showcase, many lamps, the world, contraction and baking.
//!
//! `--cpu` runs only those that need no device.

mod beams;
mod growth;
mod lives;
mod walks;
mod world;

use std::time::Instant;

use hazer_bench::Result;
use hazer_studio::{Gpu, wgpu};

fn on_the_cpu() -> Result<String> {
    Ok([world::run()?, beams::flashlight()?, beams::moving_sun()?, lives::run()?].join("\n"))
}

fn main() -> Result {
    let start = Instant::now();
    if std::env::args().any(|argument| argument == "--cpu") {
        println!("{}", on_the_cpu()?);
        return Ok(());
    }
    let gpu = Gpu::open(wgpu::Backends::from_env().unwrap_or(wgpu::Backends::all()))?;
    let notes = [
        growth::first_frame(&gpu, start)?,
        walks::showcase(&gpu)?,
        walks::edits(&gpu)?,
        growth::lamps(&gpu)?,
        growth::spawns(&gpu)?,
        on_the_cpu()?,
        walks::contraction(&gpu)?,
        growth::bake()?,
    ];
    println!("\nOn {}:\n\n{}", gpu.description(), notes.join("\n"));
    Ok(())
}
