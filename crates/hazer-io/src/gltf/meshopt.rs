//! Unpacks the buffer views that meshopt has compressed.

use gltf::json::{Index, buffer};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde_json::Value;

use super::{Gltf, Problem, damaged};
use crate::limits;

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Whether a buffer only stands in for readers without meshopt. It need not exist.
pub(super) fn is_fallback(buffer: &buffer::Buffer) -> bool {
    let says_so = |name: &&str| buffer.extensions.as_ref()?.others.get(*name)?["fallback"].as_bool();
    EXTENSIONS.iter().find_map(says_so).unwrap_or(false)
}

fn packing(view: &buffer::View) -> Option<&Value> {
    EXTENSIONS.iter().find_map(|name| view.extensions.as_ref()?.others.get(*name))
}

impl Gltf {
    /// Gives each compressed view a buffer of its own, with its plain bytes.
    pub(super) fn unpack_views(&mut self) -> Result<(), Problem> {
        let packed = self.root.buffer_views.iter().filter(|view| packing(view).is_some());
        if packed.fold(0, |sum: u64, view| sum.saturating_add(view.byte_length.0)) > limits::ASSET_BYTES {
            return Err(format!("unpacked, it is larger than the limit of {} MiB", limits::ASSET_BYTES >> 20));
        }
        for (index, view) in self.root.buffer_views.iter_mut().enumerate() {
            let Some(packing) = packing(view) else { continue };
            let bytes = unpack(packing, view.byte_length.0, &self.buffers)
                .ok_or_else(|| damaged(format!("buffer view {index} does not unpack")))?;
            view.buffer = Index::new(self.buffers.len() as u32);
            view.byte_offset = None;
            self.buffers.push(bytes);
        }
        Ok(())
    }
}

fn unpack(packing: &Value, length: u64, buffers: &[Vec<u8>]) -> Option<Vec<u8>> {
    let number = |key: &str| usize::try_from(packing[key].as_u64()?).ok();
    let source = buffers.get(number("buffer")?)?.get(number("byteOffset").unwrap_or(0)..)?;
    let source = source.get(..number("byteLength")?)?;
    let (count, stride) = (number("count")?, number("byteStride")?);
    let size = count.checked_mul(stride).filter(|&size| size as u64 <= length)?;
    // Words, so that the filters can view them as any smaller number.
    let mut words = vec![0_u32; size.div_ceil(4)];
    let bytes: &mut [u8] = &mut bytemuck::cast_slice_mut(&mut words)[..size];
    match (packing["mode"].as_str()?, stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            vertexcodec::decode_vertex_buffer(bytes, count, stride, source).ok()?;
            undo_filter(packing["filter"].as_str().unwrap_or("NONE"), stride, bytes)?;
        }
        ("TRIANGLES", 2) if count % 3 == 0 => indexcodec::decode_index_buffer::<u16>(cast(bytes), source).ok()?,
        ("TRIANGLES", 4) if count % 3 == 0 => indexcodec::decode_index_buffer::<u32>(cast(bytes), source).ok()?,
        ("INDICES", 2) => indexcodec::decode_index_sequence::<u16>(cast(bytes), source).ok()?,
        ("INDICES", 4) => indexcodec::decode_index_sequence::<u32>(cast(bytes), source).ok()?,
        _ => return None,
    }
    Some(bytemuck::cast_slice(&words).to_vec())
}

fn undo_filter(filter: &str, stride: usize, bytes: &mut [u8]) -> Option<()> {
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast(bytes)),
        ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast(bytes)),
        ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast(bytes)),
        ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(cast(bytes)),
        ("COLOR", 4) => vertexfilter::decode_filter_color8(bytes),
        ("COLOR", 8) => vertexfilter::decode_filter_color16(cast(bytes)),
        _ => return None,
    }
    Some(())
}

fn cast<T: bytemuck::Pod>(bytes: &mut [u8]) -> &mut [T] {
    bytemuck::cast_slice_mut(bytes)
}
