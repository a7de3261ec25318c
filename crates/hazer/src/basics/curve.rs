//! Small curves that several modules share.

/// WGSL's `smoothstep`. It falls when `from` is above `to`.
pub(crate) fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// One over a width, finite for a width of zero.
pub(crate) fn per(width: f32) -> f32 {
    width.max(1e-6).recip()
}
