//! A float texture that the CPU writes and vertex shaders read, with a record of what has changed when.

use std::ops::Range;

use crate::basics::unique_id;

/// Texels in one row of a table. Every WebGL2 device allows that many.
pub const TABLE_WIDTH: usize = 2048;
/// Changes are tracked in pages of this many texels.
const PAGE: usize = 32;
/// Changes fewer pages apart than this are uploaded as one, since each upload has a cost of its own.
const MIN_GAP: usize = 64;

/// One RGBA texel.
pub type Texel = [f32; 4];

/// A state of a [`Table`] that a host has mirrored. The default is that of no table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TableVersion {
    table: u64,
    frame: u64,
}

/// The contents of an RGBA float texture, [`TABLE_WIDTH`] wide. It grows with the stage, and not with the view.
#[derive(Debug)]
pub struct Table {
    texels: Vec<Texel>,
    /// For each page: the frame that last changed it.
    pages: Vec<u64>,
    version: TableVersion,
    last_change: u64,
}

impl Default for Table {
    fn default() -> Self {
        let version = TableVersion { table: unique_id(), frame: 1 };
        Self { texels: Vec::new(), pages: Vec::new(), version, last_change: 0 }
    }
}

impl Table {
    /// All its texels, in whole rows. There may be none.
    pub fn texels(&self) -> &[Texel] {
        &self.texels
    }

    /// Its state now. Keep that after an upload, and pass it to [`changed_since`](Self::changed_since) for the next.
    pub fn version(&self) -> TableVersion {
        self.version
    }

    /// The ranges of texels that differ from those of any earlier `version`, however many frames ago that was.
    pub fn changed_since(&self, version: TableVersion) -> impl Iterator<Item = Range<usize>> {
        let since = if version.table == self.version.table { version.frame } else { 0 };
        let pages = if self.last_change > since { &self.pages[..] } else { &[] };
        let mut changed = (0..pages.len()).filter(move |&page| pages[page] > since).peekable();
        std::iter::from_fn(move || {
            let first = changed.next()?;
            let mut last = first;
            while let Some(page) = changed.next_if(|&page| page - last <= MIN_GAP) {
                last = page;
            }
            Some(first * PAGE..(last + 1) * PAGE)
        })
    }

    pub(crate) fn begin_frame(&mut self) {
        self.version.frame += 1;
    }

    /// Makes sure that growing to that many texels allocates nothing.
    pub(crate) fn reserve(&mut self, texels: usize) {
        let length = texels.next_multiple_of(TABLE_WIDTH);
        self.texels.reserve(length.saturating_sub(self.texels.len()));
        self.pages.reserve((length / PAGE).saturating_sub(self.pages.len()));
    }

    #[inline]
    pub(crate) fn grow_to(&mut self, texels: usize) {
        if texels > self.texels.len() {
            let length = texels.next_multiple_of(TABLE_WIDTH);
            if length > self.texels.capacity() {
                // Doubling would waste tens of megabytes of a large one.
                self.texels.reserve_exact(length + length / 8 - self.texels.len());
            }
            self.texels.resize(length, [0.0; 4]);
            self.pages.resize(self.texels.len() / PAGE, self.version.frame);
            self.last_change = self.version.frame;
        }
    }

    /// Stores `values` from the texel `address` on. What is there already counts as no change.
    #[inline]
    pub(crate) fn write<T: bytemuck::Pod>(&mut self, address: usize, values: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let range = address..address + bytes.len() / size_of::<Texel>();
        let stored: &mut [u8] = bytemuck::cast_slice_mut(&mut self.texels[range.clone()]);
        if stored != bytes {
            stored.copy_from_slice(bytes);
            self.pages[range.start / PAGE..range.end.div_ceil(PAGE)].fill(self.version.frame);
            self.last_change = self.version.frame;
        }
    }

    pub(crate) fn clear(&mut self, texels: Range<usize>) {
        self.grow_to(texels.end);
        self.pages[texels.start / PAGE..texels.end.div_ceil(PAGE)].fill(self.version.frame);
        self.texels[texels].fill([0.0; 4]);
        self.last_change = self.version.frame;
    }

    /// Becomes equal to `source`, by copying what has changed since the last time.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.texels.resize(source.texels.len(), [0.0; 4]);
        self.pages.resize(source.pages.len(), 0);
        for range in source.changed_since(self.version) {
            let pages = range.start / PAGE..range.end / PAGE;
            self.pages[pages.clone()].copy_from_slice(&source.pages[pages]);
            self.texels[range.clone()].copy_from_slice(&source.texels[range]);
        }
        (self.version, self.last_change) = (source.version, source.last_change);
    }
}
