//! The benchmarks against peers, in Bevy.
//!
//! `in-bevy FOLDER` times them, and keeps their pictures there. `in-bevy --phone LAUNCHER` prints the phone model.

mod arena;
mod game;
mod lit_smoke;
mod phone;
mod shafts;
mod smoke;

fn main() -> hazer_bench::Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--phone", launcher] => return phone::model(launcher),
        [phone::COMPILE, subject] => return phone::compile(subject),
        _ => {}
    }
    let notes = [smoke::run()?, lit_smoke::run()?, game::mixed_presets()?, game::first_frame()?];
    shafts::four_windows()?;
    shafts::baked_hall()?;
    println!("\n{}", notes.join("\n"));
    Ok(())
}
