//! A view's table of objects on the GPU.

use hazer::shader::OBJECT_TABLE_WIDTH;
use hazer::stage::Upload;

use super::texture::texture_descriptor;

const ROW_BYTES: usize = size_of::<[f32; 4]>();
const LINE_BYTES: usize = OBJECT_TABLE_WIDTH * ROW_BYTES;

pub(super) struct ObjectTable {
    pub view: wgpu::TextureView,
    is_filled: bool,
}

/// How many lines `table` needs. A stage's limit on objects keeps that near to what any device allows.
fn lines(device: &wgpu::Device, table: &Upload) -> u32 {
    ((table.bytes().len() / LINE_BYTES).max(1).next_power_of_two() as u32).min(device.limits().max_texture_dimension_2d)
}

impl ObjectTable {
    pub fn new(device: &wgpu::Device, table: &Upload) -> Self {
        let descriptor =
            texture_descriptor([OBJECT_TABLE_WIDTH as u32, lines(device, table)], 1, wgpu::TextureFormat::Rgba32Float);
        Self { view: device.create_texture(&descriptor).create_view(&Default::default()), is_filled: false }
    }

    pub fn holds(&self, device: &wgpu::Device, table: &Upload) -> bool {
        self.view.texture().height() >= lines(device, table)
    }

    /// Returns how many bytes it sent.
    pub fn upload(&mut self, queue: &wgpu::Queue, table: &Upload) -> usize {
        let (texture, everything) = (self.view.texture(), 0..table.bytes().len());
        let changed = if self.is_filled { table.changed() } else { std::slice::from_ref(&everything) };
        self.is_filled = true;
        let mut sent = 0;
        for bytes in changed {
            let lines = bytes.start / LINE_BYTES..bytes.end.div_ceil(LINE_BYTES).min(texture.height() as usize);
            if lines.is_empty() {
                continue;
            }
            // A change within one line is sent alone, and a longer one as whole lines.
            let (start, width) = if bytes.end <= (lines.start + 1) * LINE_BYTES {
                (bytes.start, bytes.len())
            } else {
                (lines.start * LINE_BYTES, LINE_BYTES)
            };
            let origin = wgpu::Origin3d { x: (start % LINE_BYTES / ROW_BYTES) as u32, y: lines.start as u32, z: 0 };
            queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                &table.bytes()[start..start + width * lines.len()],
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width as u32), ..Default::default() },
                wgpu::Extent3d {
                    width: (width / ROW_BYTES) as u32,
                    height: lines.len() as u32,
                    depth_or_array_layers: 1,
                },
            );
            sent += width * lines.len();
        }
        sent
    }
}
