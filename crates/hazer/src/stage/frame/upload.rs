//! Bytes that a host mirrors on the GPU, and which of them have changed.

use std::ops::Range;

/// Changes that are fewer bytes apart than this are uploaded as one, since each upload has a cost of its own.
const LEAST_GAP: usize = 32 * 1024;

/// The contents of a buffer or a texture. It grows with the stage, and not with the view.
#[derive(Debug, Default)]
pub struct Upload {
    bytes: Vec<u8>,
    changed: Vec<Range<usize>>,
}

impl Upload {
    /// All of it.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The bytes that the last frame changed, in order.
    pub fn changed(&self) -> &[Range<usize>] {
        &self.changed
    }

    /// Whether most of it is no longer `in_use`.
    pub(super) fn is_wasteful(&self, in_use: usize) -> bool {
        self.bytes.len() > 2 * in_use + LEAST_GAP
    }

    pub(super) fn resize(&mut self, length: usize) {
        self.bytes.resize(length, 0);
    }

    /// Starts a frame with at most that many writes.
    pub(super) fn begin(&mut self, most_writes: usize) {
        self.changed.clear();
        self.changed.reserve(most_writes);
    }

    /// Writes `bytes` at `start`. Unless that place `is_new`, and so may hold anything on the GPU,
    /// bytes that are there already count as no change.
    #[inline]
    pub(super) fn set(&mut self, start: usize, bytes: &[u8], is_new: bool) {
        let range = start..start + bytes.len();
        if !is_new && self.bytes[range.clone()] == *bytes {
            return;
        }
        self.bytes[range.clone()].copy_from_slice(bytes);
        match self.changed.last_mut() {
            Some(last) if (last.end..last.end + LEAST_GAP).contains(&start) => last.end = range.end,
            _ => self.changed.push(range),
        }
    }

    /// Ends a frame: joins the changes that lie close together.
    pub(super) fn finish(&mut self) {
        self.changed.sort_unstable_by_key(|bytes| bytes.start);
        self.changed.dedup_by(|next, kept| {
            let joins = next.start < kept.end + LEAST_GAP;
            if joins {
                kept.end = kept.end.max(next.end);
            }
            joins
        });
    }
}
