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

    /// These bytes, to write to.
    #[inline]
    pub(super) fn change(&mut self, bytes: Range<usize>) -> &mut [u8] {
        match self.changed.last_mut() {
            Some(last) if (last.end..last.end + LEAST_GAP).contains(&bytes.start) => last.end = bytes.end,
            _ => self.changed.push(bytes.clone()),
        }
        &mut self.bytes[bytes]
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
