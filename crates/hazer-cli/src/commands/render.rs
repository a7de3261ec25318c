//! `hazer render`

use std::path::PathBuf;

use crate::animation::{Frames, Output};
use crate::failure::Failure;
use crate::view_args::{ViewArgs, number};

const MOST_FRAMES: u32 = 100_000;
/// Browsers play a faster GIF at ten frames a second.
const FASTEST_GIF: f64 = 50.0;

#[derive(clap::Args)]
pub struct Args {
    /// The scene file
    scene: PathBuf,
    /// A .png, .apng or .gif file, or numbered frames such as frames/%04d.png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Makes an animation of this length [default: the camera path's, unless --out is one .png]
    #[arg(long, value_name = "SECONDS", allow_hyphen_values = true, value_parser = |text: &str| number(text, 0.0..=86_400.0))]
    duration: Option<f64>,
    /// An animation's frames a second
    #[arg(long, default_value = "25", value_parser = |text: &str| number(text, 0.1..=1000.0))]
    fps: f64,
    #[command(flatten)]
    view: ViewArgs,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    args.view.check()?;
    let output = Output::of(&args.out)?;
    let file = super::load(&args.scene)?;

    let duration = args.duration.or(args.view.path_left(&file).filter(|_| !matches!(output, Output::Png)));
    let per_second = if matches!(output, Output::Gif) { args.fps.min(FASTEST_GIF) } else { args.fps };
    let count = ((duration.unwrap_or(0.0) * per_second).round() as u32).max(1);
    if count > MOST_FRAMES {
        return Err(Failure::WrongCall(format!(
            "{count} frames are past the limit of {MOST_FRAMES}; lower --duration or --fps"
        )));
    }
    let frames = Frames { count, per_second, size: args.view.size };
    super::protect_inputs(&output.paths(&args.out, frames), &file.inputs)?;

    let mut viewer = args.view.viewer(&file)?;
    let bar = super::progress(count.into(), "frames");
    let written = output.write(&args.out, frames, &mut |frame| {
        bar.set_position(frame.into());
        let seconds = args.view.time + f64::from(frame) / per_second;
        Ok(viewer.picture(&args.view.camera(&viewer, seconds), seconds)?)
    });
    bar.finish_and_clear();
    written?;
    let length = if count > 1 { format!(", {count} frames at {per_second} a second") } else { String::new() };
    eprintln!("Wrote {} ({}x{}{length})", args.out.display(), frames.size[0], frames.size[1]);
    Ok(())
}
