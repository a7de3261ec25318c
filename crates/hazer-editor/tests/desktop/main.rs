//! The editor under pointer, key and touch events. A test that hangs fails.

mod archive;
mod editing;
mod fields;
mod picture;
mod window;
