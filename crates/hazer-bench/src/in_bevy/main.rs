//! The benchmarks against peers, in Bevy.
//!
//! `in-bevy FOLDER [CONTEST]` times them, and keeps their pictures there. `in-bevy --phone LAUNCHER` prints the phone model.

mod arena;
mod billboards;
mod explosion;
mod game;
mod lit_smoke;
mod phone;
mod shafts;
mod smoke;
mod trail;

fn main() -> hazer_bench::Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--phone", launcher] => return phone::model(launcher),
        [phone::COMPILE, subject] => return phone::compile(subject),
        _ => {}
    }
    // A contest that is named after the folder runs alone.
    type Contest = fn() -> hazer_bench::Result<String>;
    let contests: [(&str, Contest); 10] = [
        ("plume", smoke::run),
        ("lit-plume", lit_smoke::run),
        ("explosion", explosion::run),
        ("trail", trail::run),
        ("windows", || shafts::four_windows().map(|()| String::new())),
        ("hall", || shafts::baked_hall().map(|()| String::new())),
        ("moving-sun", || shafts::moving_sun().map(|()| String::new())),
        ("flashlight", || shafts::flashlight().map(|()| String::new())),
        ("mixed", game::mixed_presets),
        ("first-frame", game::first_frame),
    ];
    let wanted = contests.iter().filter(|(name, _)| arguments.get(1).is_none_or(|only| only == name));
    let mut notes = wanted.map(|(_, run)| run()).collect::<hazer_bench::Result<Vec<_>>>()?;
    notes.retain(|note| !note.is_empty());
    println!("\n{}", notes.join("\n"));
    Ok(())
}
