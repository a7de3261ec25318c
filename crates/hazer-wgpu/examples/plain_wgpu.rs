//! Adds smoke, a shaft and a glow to a plain wgpu program, and saves the frame as `effects.png`.
//!
//! `cargo run -p hazer-wgpu --example plain_wgpu`
//!
//! It draws offscreen to stay short. The lines marked "Hazer" are all that a game adds.

use std::error::Error;

use hazer::glam::{Mat4, Vec3};
use hazer::{Color, Effect, Glow, Placement, Preset, Shape, Stage, Texture, View, patterns, shapes};
use hazer_wgpu::{Depth, Renderer, Target};
use wgpu::{LoadOp, Operations, StoreOp, TextureFormat, TextureUsages};

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 1024, height: 576, depth_or_array_layers: 1 };
const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

fn main() -> Result<(), Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let limits =
        wgpu::DeviceDescriptor { required_limits: wgpu::Limits::downlevel_webgl2_defaults(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&limits))?;
    let (color, depth) =
        (attachment(&device, COLOR, TextureUsages::COPY_SRC), attachment(&device, DEPTH, TextureUsages::empty()));

    // Hazer, once: describe the pass, and fill a stage.
    let target = Target { color_format: COLOR, depth: Some(Depth { format: DEPTH, reversed: false }), sample_count: 1 };
    let mut renderer = Renderer::new(&device, target);
    let mut stage = Stage::default();
    stage.spawn_preset(Preset::Plume, Placement::at([-3.5, 0.0, 0.0]))?;
    stage.spawn_preset(Preset::Spotlight, Placement::at([3.0, 5.5, 0.0]))?;
    let green = Glow {
        texture: Some(Texture::generate(patterns::Halo::default())?),
        color: Color::rgb(0.2, 1.0, 0.3),
        intensity: 2.0,
        ..Glow::default()
    };
    let lamp = stage.add_effect(Effect::new(green, Shape::from(shapes::Lamp::default()).mesh()?))?;
    let lamp = stage.spawn(lamp, Placement::at([-0.3, 3.0, 0.0]))?;

    // Hazer, every frame: set the time, and prepare the view.
    stage.set_time(2.25);
    let view = View::new(
        Mat4::look_at_rh(Vec3::new(0.0, 2.5, 8.0), Vec3::new(0.0, 2.8, 0.0), Vec3::Y),
        Mat4::perspective_rh(0.85, SIZE.width as f32 / SIZE.height as f32, 0.1, 100.0),
        [SIZE.width, SIZE.height],
    );
    renderer.prepare(&device, &queue, &stage, &[view])?;
    println!("A real light that follows the lamp has brightness {:?}", stage.brightness(lamp));

    let mut encoder = device.create_command_encoder(&Default::default());
    let night = wgpu::Color { r: 0.01, g: 0.015, b: 0.03, a: 1.0 };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &color,
            depth_slice: None,
            resolve_target: None,
            ops: Operations { load: LoadOp::Clear(night), store: StoreOp::Store },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth,
            depth_ops: Some(Operations { load: LoadOp::Clear(1.0), store: StoreOp::Discard }),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    // The game draws its opaque world here. Hazer comes after it:
    renderer.render(0, &mut pass);
    drop(pass);

    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * SIZE.width * SIZE.height),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.width), ..Default::default() };
    encoder.copy_texture_to_buffer(
        color.texture().as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        SIZE,
    );
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("the frame can be read"));
    device.poll(wgpu::PollType::wait_indefinitely())?;
    image::save_buffer("effects.png", &buffer.get_mapped_range(..), SIZE.width, SIZE.height, image::ColorType::Rgba8)?;
    println!("Wrote effects.png in {} draws", renderer.stats(0).draws);
    Ok(())
}

fn attachment(device: &wgpu::Device, format: TextureFormat, also: TextureUsages) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | also,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}
