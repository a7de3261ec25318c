//! The benchmarks without a peer engine: the showcase, many lamps, contraction and baking.

mod growth;
mod walks;

use std::time::Instant;

use hazer_bench::Result;
use hazer_studio::{Gpu, wgpu};

fn main() -> Result {
    let start = Instant::now();
    let gpu = Gpu::open(wgpu::Backends::from_env().unwrap_or(wgpu::Backends::all()))?;
    let notes = [
        growth::first_frame(&gpu, start)?,
        walks::showcase(&gpu)?,
        growth::lamps(&gpu)?,
        growth::spawns(&gpu)?,
        walks::contraction(&gpu)?,
        growth::bake()?,
    ];
    println!("\nOn {}:\n\n{}", gpu.description(), notes.join("\n"));
    Ok(())
}
