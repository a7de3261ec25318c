//! What a stage's frames hold, without a GPU.

mod crowds;
mod host;

mod changes;
mod kinds;
mod order;
mod queries;
mod uploads;
