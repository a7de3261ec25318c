//! Hazer in Godot 4. `docs/godot.md` is its manual, and `hosts/godot` holds its demo and its tests.
//!
//! The singleton hears of every node that joins or leaves the tree, and keeps a `Session` for each `World3D` that has
//! effects. Just before Godot draws, each session reports its nodes to `hazer-runtime`, makes a frame, and turns the
//! draws into instances of the `RenderingServer`. So the nodes themselves only hold values.

// Each module uses only those before it.
mod convert;
mod inbox;
mod jobs;
mod output;

mod files;

mod editor;
mod nodes;

mod scene;

mod drawing;

mod session;

mod singleton;

mod extension;
