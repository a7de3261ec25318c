//! Counts a whole view without waiting for the GPU, which a browser does not allow.

use std::sync::mpsc::Receiver;

use hazer::View;

use super::{Cost, Counter, Profile};
use crate::gpu::{copy_region, unpad};
use crate::{Gpu, Viewer};

/// A count that the GPU is still working on.
pub struct PendingProfile {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    done: Receiver<bool>,
    size: [u32; 2],
    /// Without its pixels.
    total: Cost,
}

impl Viewer {
    /// Starts counting the total of `view`. It stops at 255 layers a pixel, and lists no objects.
    pub fn start_profile(&mut self, view: &View) -> PendingProfile {
        self.prepare_counting(view, Counter::Byte);
        let (profiler, size) = (self.profiler.as_ref().expect("it was just prepared"), self.canvas.size());
        let draws = profiler.buffers.list().draws();
        profiler.draw(&self.gpu, draws);
        let (length, copy) = copy_region(profiler.counters.texture(), [0, 0], size);
        let (buffer, done) = self.gpu.start_download(length, copy);
        PendingProfile { gpu: self.gpu.clone(), buffer, done, size, total: Cost::of_draws(draws, &self.stage) }
    }
}

impl PendingProfile {
    /// The count, once it is there.
    pub fn poll(&self) -> Option<Profile> {
        self.gpu.device.poll(wgpu::PollType::Poll).ok()?;
        self.done.try_recv().ok().filter(|is_mapped| *is_mapped)?;
        let bytes = unpad(&self.buffer.get_mapped_range(..), self.size[1], 4 * self.size[0]);
        let pixels: Vec<[u32; 2]> =
            bytes.as_chunks().0.iter().map(|&[all, useful, _, _]| [all.into(), useful.into()]).collect();
        let mut total = self.total;
        pixels.iter().for_each(|&pixel| total.add_pixel(pixel));
        Some(Profile { total, objects: Vec::new(), size: self.size, pixels })
    }
}
