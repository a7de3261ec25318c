//! Sends the core's warnings and errors to Godot's output.

use godot::global::{push_error, push_warning};
use godot::prelude::*;

struct Output;

impl log::Log for Output {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        let text = [format!("Hazer: {}", record.args()).to_variant()];
        if record.level() == log::Level::Error { push_error(&text) } else { push_warning(&text) }
    }

    fn flush(&self) {}
}

pub fn install() {
    if log::set_logger(&Output).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}
