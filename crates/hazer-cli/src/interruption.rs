//! Leaves no half-written file behind when the command is told to stop.

/// Watches for the signals that end a program, and ends it as they would have.
#[cfg(unix)]
pub fn watch() -> std::io::Result<()> {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    // `nohup` takes the terminal away, and its command must outlive a hang-up.
    let hang_up = std::io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGQUIT, SIGTERM, SIGXFSZ].into_iter().chain(hang_up))?;
    std::thread::spawn(move || {
        // A write past the limit of a file's size fails by itself, once its signal is caught.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            hazer_io::abandon_writes(|| _ = signal_hook::low_level::emulate_default_handler(signal));
        }
    });
    Ok(())
}

/// Watches for Ctrl-C.
#[cfg(windows)]
pub fn watch() -> std::io::Result<()> {
    const INTERRUPTED: i32 = 130;
    ctrlc::set_handler(|| hazer_io::abandon_writes(|| std::process::exit(INTERRUPTED))).map_err(std::io::Error::other)
}
