//! Counts without waiting for the GPU, which a browser does not allow. Counts stop at 255 layers a pixel.

use std::sync::mpsc::Receiver;

use hazer::stage::Draw;
use hazer::{ObjectId, View};

use super::rounds::{self, Rect};
use super::{Cost, Counter, Profile, Profiler, draws_by_object};
use crate::gpu::{copy_region, unpad};
use crate::{Gpu, Viewer};

/// The counts of a rectangle's pixels, on their way from the GPU.
struct Download {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    done: Receiver<bool>,
    size: [u32; 2],
}

impl Download {
    fn start(gpu: &Gpu, profiler: &Profiler, draws: &[Draw], corner: [u32; 2], size: [u32; 2]) -> Self {
        profiler.draw(gpu, draws);
        let (length, copy) = copy_region(profiler.counters.texture(), corner, size);
        let (buffer, done) = gpu.start_download(length, copy);
        Self { gpu: gpu.clone(), buffer, done, size }
    }

    fn poll(&self) -> Option<Vec<[u32; 2]>> {
        self.gpu.device.poll(wgpu::PollType::Poll).ok()?;
        self.done.try_recv().ok().filter(|is_mapped| *is_mapped)?;
        let bytes = unpad(&self.buffer.get_mapped_range(..), self.size[1], 4 * self.size[0]);
        Some(bytes.as_chunks().0.iter().map(|&[all, useful, _, _]| [all.into(), useful.into()]).collect())
    }
}

/// The count of a whole view, which the GPU is still working on.
pub struct PendingProfile {
    download: Download,
    /// Without its pixels.
    total: Cost,
}

/// The counts of some objects, which the GPU is still working on.
pub struct PendingCosts {
    /// With the rectangle that it holds. `None` if none of the objects is on screen.
    download: Option<(Download, Rect)>,
    /// Without their pixels.
    objects: Vec<(ObjectId, Option<Rect>, Cost)>,
}

impl Viewer {
    /// Starts counting the total of `view`. It lists no objects.
    pub fn start_profile(&mut self, view: &View) -> PendingProfile {
        self.prepare_counting(view, Counter::Byte);
        let profiler = self.profiler.as_ref().expect("it was just prepared");
        let draws = profiler.buffers.list().draws();
        let download = Download::start(&self.gpu, profiler, draws, [0, 0], self.canvas.size());
        PendingProfile { download, total: Cost::of_draws(draws, &self.stage) }
    }

    /// Starts counting as many of the `wanted` objects as one pass can tell apart, and takes those off the list.
    pub fn start_costs(&mut self, view: &View, wanted: &mut Vec<ObjectId>) -> PendingCosts {
        self.prepare_counting(view, Counter::Byte);
        let profiler = self.profiler.as_ref().expect("it was just prepared");
        let by_object = draws_by_object(&profiler.buffers);
        let (mut objects, mut on_screen) = (Vec::new(), Vec::new());
        for id in wanted.drain(..) {
            let bounds = self.stage.bounds(id).filter(|_| by_object.contains_key(&id));
            match bounds.and_then(|bounds| Rect::on_screen(bounds, view)) {
                Some(rect) => on_screen.push((id, rect)),
                None => objects.push((id, None, Cost::default())),
            }
        }
        let mut rounds = rounds::apart(on_screen.into_iter(), self.canvas.size()).into_iter();
        let download = rounds.next().map(|round| {
            let draws: Vec<Draw> = round.objects.iter().flat_map(|(id, _)| by_object[id].iter().cloned()).collect();
            let uncounted = |&(id, rect)| (id, Some(rect), Cost::of_draws(&by_object[&id], &self.stage));
            objects.extend(round.objects.iter().map(uncounted));
            (Download::start(&self.gpu, profiler, &draws, round.rect.min.into(), round.rect.size().into()), round.rect)
        });
        wanted.extend(rounds.flat_map(|round| round.objects).map(|(id, _)| id));
        PendingCosts { download, objects }
    }
}

impl PendingProfile {
    /// The count, once it is there.
    pub fn poll(&self) -> Option<Profile> {
        let (pixels, mut total) = (self.download.poll()?, self.total);
        pixels.iter().for_each(|&pixel| total.add_pixel(pixel));
        Some(Profile { total, objects: Vec::new(), size: self.download.size, pixels })
    }
}

impl PendingCosts {
    /// Each object's cost, once it is there.
    pub fn poll(&self) -> Option<Vec<(ObjectId, Cost)>> {
        let counted = match &self.download {
            Some((download, whole)) => Some((download.poll()?, *whole)),
            None => None,
        };
        let with_pixels = |&(id, rect, mut cost): &(ObjectId, Option<Rect>, Cost)| {
            if let Some((rect, (pixels, whole))) = rect.zip(counted.as_ref()) {
                rect.rows_in(*whole, pixels).flatten().for_each(|&pixel| cost.add_pixel(pixel));
            }
            (id, cost)
        };
        Some(self.objects.iter().map(with_pixels).collect())
    }
}
