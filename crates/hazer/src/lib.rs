//! Smoke, fire, light shafts and glows for games, at a sliver of the cost of particles and
//! volumetric fog. This crate touches no GPU and no files: a host such as `hazer-wgpu` draws it.
//!
//! A [`Material`] on a [`Mesh`] is an [`Effect`]; a [`Preset`] is a finished one. A [`Stage`]
//! holds effects, their placed copies and the time.
//!
//! ```
//! use hazer::{Color, Effect, Glow, Placement, Preset, Shape, Stage, Texture, patterns, shapes};
//!
//! let mut stage = Stage::default();
//! stage.spawn_preset(Preset::Plume, Placement::at([2.0, 0.0, -8.0]))?;
//!
//! let glow = Glow {
//!     texture: Some(Texture::generate(patterns::Halo::default())?),
//!     color: Color::rgb(0.1, 1.0, 0.2),
//!     ..Glow::default()
//! };
//! let lamp = stage.add_effect(Effect::new(glow, Shape::from(shapes::Lamp::default()).mesh()?))?;
//! stage.spawn(lamp, Placement::at([0.0, 2.0, -5.0]))?;
//! # Ok::<(), hazer::StageError>(())
//! ```
//!
//! Units are glTF's: metres, right-handed, Y up, UV origin at the top left.

mod bounds;
mod camera;
pub mod check;
mod clock;
mod color;
mod contact;
mod curve;
mod effect;
pub mod geometry;
mod image;
pub mod level;
pub mod limits;
mod material;
mod mesh;
mod mesh_edit;
pub mod params;
pub mod patterns;
mod pieces;
mod placement;
pub mod presets;
mod ramp;
mod random;
mod scene;
pub mod shader;
pub mod shapes;
pub mod stage;
mod texture;
mod view;

pub use bounds::Bounds;
pub use camera::{Camera, CameraPath};
pub use color::{Color, ColorSpace, srgb_decode, srgb_encode};
pub use contact::Surfaces;
pub use effect::{Effect, Part};
pub use glam;
pub use image::Image;
pub use level::Level;
pub use material::{Blend, Common, Facing, Glow, Layer, Material, Shaft, Smoke};
pub use mesh::{Mesh, MeshData, Role, Volume};
pub use params::Invalid;
pub use patterns::Pattern;
pub use placement::{Placement, Plane};
pub use presets::Preset;
pub use ramp::Ramp;
pub use random::Random;
pub use scene::{Budget, ContactSettings, ObjectSettings, Preview, Scene, SceneSettings};
pub use shapes::Shape;
pub use stage::{EffectId, ObjectId, Stage, StageError};
pub use texture::{Texture, Wrap};
pub use view::{Fog, Savings, View};

/// A number that no other call returns, so that hosts can cache by it across stages.
fn unique_id() -> u64 {
    static NEXT: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(1);
    NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
}
