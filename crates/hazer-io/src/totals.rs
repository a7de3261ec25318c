//! Limits on all of a file's meshes and textures together. A few lines can ask for gigabytes.

use crate::limits;

/// A sum that must stay within a limit.
#[derive(Clone, Copy)]
pub(crate) struct Total {
    used: u64,
    limit: u64,
    what: &'static str,
}

impl Total {
    pub const GENERATED_VERTICES: Self = Self::new(limits::GENERATED_VERTICES, "vertices in generated meshes");
    pub const GENERATED_TEXELS: Self = Self::new(limits::GENERATED_TEXELS, "pixels in generated textures");
    pub const VERTICES_FROM_FILES: Self = Self::new(limits::VERTICES_FROM_FILES, "vertices in effect meshes");
    pub const TEXELS_FROM_FILES: Self = Self::new(limits::TEXELS_FROM_FILES, "pixels in textures");

    const fn new(limit: u64, what: &'static str) -> Self {
        Self { used: 0, limit, what }
    }

    pub fn add(&mut self, count: u64) -> Result<(), String> {
        self.used += count;
        if self.used > self.limit {
            let fix = "use smaller ones, or the same one many times, since copies count once";
            return Err(format!("this is past the limit of {} {} in all; {fix}", self.limit, self.what));
        }
        Ok(())
    }
}
