//! Textures and samplers.

use std::borrow::Cow;

use hazer::stage::Channels;
use hazer::{ColorSpace, Image, Wrap};
use wgpu::TextureFormat;
use wgpu::util::DeviceExt;

pub(super) fn texture_descriptor(
    [width, height]: [u32; 2],
    mip_level_count: u32,
    format: TextureFormat,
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
    channels: Channels,
) -> wgpu::TextureView {
    let largest = device.limits().max_texture_dimension_2d;
    let levels = std::iter::successors(Some(Cow::Borrowed(image)), |level| level.halved(space).map(Cow::Owned));
    let levels: Vec<_> = levels.filter(|level| level.width().max(level.height()) <= largest).collect();
    let texels = levels.iter().flat_map(|level| level.rgba().as_chunks::<4>().0).copied();
    let as_stored = || levels.iter().map(|level| level.rgba()).collect::<Vec<_>>().concat();
    // No format of fewer than four channels decodes sRGB, and 8 bits of linear light would band.
    let halves = |decode: fn(f32) -> f32| -> [[u8; 2]; 256] {
        std::array::from_fn(|byte| half::f16::from_f32(decode(byte as f32 / 255.0)).to_le_bytes())
    };
    let (lights, alphas) = (halves(hazer::srgb_decode), halves(std::convert::identity));
    let (format, bytes): (_, Vec<u8>) = match (space, channels) {
        (ColorSpace::Linear, Channels::Color) => (TextureFormat::Rgba8UnormSrgb, as_stored()),
        (ColorSpace::Linear, Channels::Grey) => {
            (TextureFormat::R16Float, texels.flat_map(|[grey, ..]| lights[usize::from(grey)]).collect())
        }
        (ColorSpace::Linear, Channels::GreyAndAlpha) => {
            let pairs = texels.flat_map(|[grey, .., alpha]| [lights[usize::from(grey)], alphas[usize::from(alpha)]]);
            (TextureFormat::Rg16Float, pairs.flatten().collect())
        }
        (ColorSpace::Gamma, Channels::Color) => (TextureFormat::Rgba8Unorm, as_stored()),
        (ColorSpace::Gamma, Channels::Grey) => (TextureFormat::R8Unorm, texels.map(|[grey, ..]| grey).collect()),
        (ColorSpace::Gamma, Channels::GreyAndAlpha) => {
            (TextureFormat::Rg8Unorm, texels.flat_map(|[grey, .., alpha]| [grey, alpha]).collect())
        }
    };
    let descriptor = texture_descriptor([levels[0].width(), levels[0].height()], levels.len() as u32, format);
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
