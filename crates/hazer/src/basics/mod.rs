//! Small types that need nothing else of Hazer.

mod bounds;
mod choice;
pub(crate) mod clock;
pub(crate) mod color;
pub(crate) mod curve;
mod image;
mod invalid;
pub mod limits;
mod plane;
mod ramp;
mod random;

use std::sync::atomic::{AtomicU64, Ordering};

pub use bounds::Bounds;
pub use choice::Choice;
pub(crate) use choice::choice;
pub use color::{Color, ColorSpace, srgb_decode, srgb_encode};
pub use curve::Curve;
pub use image::Image;
pub use invalid::Invalid;
pub use plane::Plane;
pub use ramp::Ramp;
pub use random::Random;

/// A number that no other call returns, so that hosts can cache by it across stages. It is never 0.
pub(crate) fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
