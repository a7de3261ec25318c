//! Textures and samplers.

use std::borrow::Cow;

use hazer::{ColorSpace, Image, Wrap};
use wgpu::util::DeviceExt;

pub(super) fn texture_descriptor(
    [width, height]: [u32; 2],
    mip_level_count: u32,
    format: wgpu::TextureFormat,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some("hazer"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    }
}

/// Uploads an image with all its mipmaps. One larger than the device allows starts at the first
/// mipmap that fits.
pub fn upload_texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    image: &Image,
    space: ColorSpace,
) -> wgpu::TextureView {
    let largest = device.limits().max_texture_dimension_2d;
    let levels = std::iter::successors(Some(Cow::Borrowed(image)), |level| level.halved(space).map(Cow::Owned));
    let levels: Vec<_> = levels.filter(|level| level.width().max(level.height()) <= largest).collect();
    let format = match space {
        ColorSpace::Linear => wgpu::TextureFormat::Rgba8UnormSrgb,
        ColorSpace::Gamma => wgpu::TextureFormat::Rgba8Unorm,
    };
    let descriptor = texture_descriptor([levels[0].width(), levels[0].height()], levels.len() as u32, format);
    let bytes = levels.iter().map(|level| level.rgba()).collect::<Vec<_>>().concat();
    device.create_texture_with_data(queue, &descriptor, Default::default(), &bytes).create_view(&Default::default())
}

/// A trilinear sampler that wraps so in U and V.
pub fn create_sampler(device: &wgpu::Device, wrap: [Wrap; 2]) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("hazer sampler"),
        address_mode_u,
        address_mode_v,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
