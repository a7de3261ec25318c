//! Turns frames into instances of the `RenderingServer`, which works on every renderer.
//!
//! Each camera has its own instances, on a render layer that only it sees. Godot sorts them among its own transparent
//! objects, by distances that are chosen to give the core's order.

mod owned;

mod redraw;
mod textures;

mod camera;
mod order;
mod resources;

mod slots;

mod view;

mod views;

pub use camera::Shot;
pub use redraw::Redraw;
pub use resources::Shaders;
pub use views::Drawing;
