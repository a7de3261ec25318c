//! Offscreen attachments.

use hazer::glam::Vec4;
use hazer::{Color, Image};
use hazer_wgpu::Target;
use wgpu::{LoadOp, TextureFormat, TextureUsages};

use crate::{Gpu, GpuError};

/// Pixels along one side of a picture, at most.
pub const LARGEST_SIDE: u32 = 8192;

/// A colour and a depth attachment, and the means to read the picture back.
pub struct Canvas {
    gpu: Gpu,
    target: Target,
    picture: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: Option<wgpu::TextureView>,
}

/// A texture to draw into.
pub(crate) fn attachment(
    gpu: &Gpu,
    [width, height]: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
    also: TextureUsages,
) -> wgpu::TextureView {
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("attachment"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | also,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

/// A depth attachment that is kept after its pass.
pub(crate) fn depth_attachment(
    view: &wgpu::TextureView,
    load: LoadOp<f32>,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}

impl Canvas {
    /// Attachments of that width and height.
    pub fn new(gpu: &Gpu, size: [u32; 2], target: Target) -> Result<Self, GpuError> {
        let largest = gpu.device.limits().max_texture_dimension_2d.min(LARGEST_SIDE);
        if size.iter().any(|side| !(1..=largest).contains(side)) {
            return Err(GpuError::Size(largest));
        }
        let (format, samples) = (target.color_format, target.sample_count);
        Ok(Self {
            picture: attachment(gpu, size, format, 1, TextureUsages::COPY_SRC | TextureUsages::TEXTURE_BINDING),
            multisampled: (samples > 1).then(|| attachment(gpu, size, format, samples, TextureUsages::empty())),
            depth: target.depth.map(|depth| attachment(gpu, size, depth.format, samples, TextureUsages::empty())),
            gpu: gpu.clone(),
            target,
        })
    }

    /// What the attachments are.
    pub fn target(&self) -> Target {
        self.target
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.picture.texture().width(), self.picture.texture().height()]
    }

    /// The finished picture.
    pub fn picture(&self) -> &wgpu::TextureView {
        &self.picture
    }

    /// Starts a pass that clears to `background`, or without one carries on from the last pass.
    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, background: Option<Color>) -> wgpu::RenderPass<'a> {
        self.begin_with(encoder, background, Default::default())
    }

    /// As [`begin`](Self::begin), with the queries of `queries`.
    pub fn begin_with<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        background: Option<Color>,
        queries: wgpu::RenderPassDescriptor<'_>,
    ) -> wgpu::RenderPass<'a> {
        let load = background.map_or(LoadOp::Load, |color| {
            let [r, g, b, a] = color.to_array().map(|channel| f64::from(channel.max(0.0)));
            LoadOp::Clear(wgpu::Color { r, g, b, a })
        });
        let farthest = f32::from(self.target.depth.is_some_and(|depth| !depth.reversed));
        let depth_load = if background.is_some() { LoadOp::Clear(farthest) } else { LoadOp::Load };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&self.picture),
                resolve_target: self.multisampled.as_ref().and(Some(&self.picture)),
                depth_slice: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: self.depth.as_ref().map(|view| depth_attachment(view, depth_load)),
            ..queries
        })
    }

    /// The picture of an 8-bit RGBA canvas.
    pub fn read(&self) -> Result<Image, GpuError> {
        let [width, height] = self.size();
        Image::new(width, height, self.gpu.read_texture(self.picture.texture())?)
            .map_err(|invalid| GpuError::Driver(invalid.to_string()))
    }

    /// The pixels of an `Rgba16Float` canvas.
    pub fn read_hdr(&self) -> Result<Vec<Vec4>, GpuError> {
        let bytes = self.gpu.read_texture(self.picture.texture())?;
        let channels: Vec<f32> =
            bytes.as_chunks().0.iter().map(|&half| half::f16::from_le_bytes(half).to_f32()).collect();
        Ok(channels.chunks_exact(4).map(Vec4::from_slice).collect())
    }
}
