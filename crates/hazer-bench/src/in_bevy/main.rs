//! The benchmarks against peers, in Bevy. Only the GPU is timed, so the build need not be optimised.

mod arena;
mod shafts;
mod smoke;

fn main() -> hazer_bench::Result {
    let note = smoke::run()?;
    shafts::four_windows()?;
    shafts::baked_hall()?;
    println!("\n{note}");
    Ok(())
}
