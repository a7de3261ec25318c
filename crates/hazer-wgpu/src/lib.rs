//! Draws a [`hazer::Stage`] into your own wgpu render pass.
//!
//! ```no_run
//! use hazer::{Placement, Preset, Stage, View};
//! use hazer_wgpu::{Depth, Renderer, Target};
//! # fn game(device: &wgpu::Device, queue: &wgpu::Queue, pass: &mut wgpu::RenderPass, view: View, seconds: f64)
//! # -> Result<(), Box<dyn std::error::Error>> {
//!
//! // Once:
//! let depth = Depth { format: wgpu::TextureFormat::Depth32Float, reversed: true };
//! let target = Target { color_format: wgpu::TextureFormat::Rgba8UnormSrgb, depth: Some(depth), sample_count: 1 };
//! let mut renderer = Renderer::new(device, target);
//! let mut stage = Stage::default();
//! stage.spawn_preset(Preset::Campfire, Placement::at([0.0, 0.0, -4.0]))?;
//!
//! // Every frame, before the pass:
//! stage.set_time(seconds);
//! renderer.prepare(device, queue, &stage, &[view])?;
//! // In the pass, after the opaque world:
//! renderer.render(0, pass);
//! # Ok(()) }
//! ```
//!
//! It needs no more than WebGL2 offers. An engine that builds its own pipelines uses [`engine`].

pub mod engine;
mod error;
mod renderer;
mod target;

pub use engine::Stats;
pub use error::PrepareError;
pub use hazer;
pub use renderer::Renderer;
pub use target::{Depth, Target};
