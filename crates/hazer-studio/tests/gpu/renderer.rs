//! `hazer-wgpu` as a host uses it.

use hazer::glam::{Mat4, Vec3};
use hazer::{Effect, Glow, Placement, Preset, Shape, Stage, Texture, shapes};
use hazer_studio::Canvas;
use hazer_wgpu::engine::Resources;
use hazer_wgpu::{Depth, Renderer, Target};
use wgpu::TextureFormat;
use wgpu::util::DeviceExt;

use crate::*;

const STANDARD: Target = Target {
    color_format: TextureFormat::Rgba8UnormSrgb,
    depth: Some(Depth { format: TextureFormat::Depth24Plus, reversed: false }),
    sample_count: 1,
};

fn draw(renderer: &Renderer, view: usize, target: Target) -> Image {
    let canvas = Canvas::new(&GPU, [SIDE; 2], target).unwrap();
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    renderer.render(view, &mut canvas.begin(&mut encoder, Some(Color::BLACK)));
    GPU.queue.submit([encoder.finish()]);
    canvas.read().unwrap()
}

fn standard_view(camera: &Camera) -> View {
    View { clip_from_view: Mat4::perspective_rh(camera.fov.to_radians(), 1.0, 0.1, 100.0), ..camera.view([SIDE; 2]) }
}

/// The middle pixel's red, for a host with standard depth whose world is at `depth` everywhere.
pub fn draw_with_standard_depth(scene: &str, clip_from_view: Mat4, depth: f32) -> u8 {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: TextureFormat::R32Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let depths = GPU.device.create_texture_with_data(
        &GPU.queue,
        &descriptor,
        Default::default(),
        &depth.to_le_bytes().repeat((SIDE * SIDE) as usize),
    );
    let mut renderer = Renderer::new(&GPU.device, STANDARD);
    renderer.set_scene_depth(0, Some(&depths.create_view(&Default::default())));
    let view = View { clip_from_view, ..Camera::default().view([SIDE; 2]) };
    renderer.prepare(&GPU.device, &GPU.queue, &load(scene, &[]).scene.stage().unwrap(), &[view]);
    middle(&draw(&renderer, 0, STANDARD))[0]
}

#[test]
fn several_views_with_their_own_targets_draw_in_one_frame() {
    let scene = preset("campfire") + &preset("beacon") + "position = [1, 1, 1]";
    let cameras = [camera([0.0, 1.0, 4.0], Vec3::Y), camera([3.0, 2.0, -1.0], Vec3::Y)];
    let targets = [STANDARD, Target { depth: None, sample_count: 4, ..STANDARD }];
    let mut renderer = Renderer::new(&GPU.device, STANDARD);
    renderer.set_target(1, targets[1]);
    renderer.prepare(
        &GPU.device,
        &GPU.queue,
        &load(&scene, &[]).scene.stage().unwrap(),
        &cameras.each_ref().map(standard_view),
    );
    for index in 0..2 {
        let alone = viewer(&scene).picture(&cameras[index], 0.0).unwrap();
        assert!(mean(&alone) > 3.0 && mean_difference(&draw(&renderer, index, targets[index]), &alone) < 0.2);
    }
    assert_eq!(lit(&draw(&renderer, 2, STANDARD)), 0);
}

#[test]
fn objects_are_added_moved_retuned_and_removed_between_frames() {
    let mut viewer = viewer("");
    let glow = |color| Glow { on: 0.0, bias: 1.0, color, ..Glow::default() };
    let mesh = Shape::from(shapes::Lamp::default()).mesh().unwrap();
    let effect = viewer.stage.add_effect(Effect::new(glow(Color::WHITE), mesh)).unwrap();
    let lamp = viewer.stage.spawn(effect, Placement::at([1.5, 0.0, 0.0])).unwrap();
    assert_eq!(middle(&front(&mut viewer)), [0, 0, 0, 255]);
    viewer.stage.set_placement(lamp, Placement::default()).unwrap();
    assert_eq!(middle(&front(&mut viewer)), [255; 4]);
    let green = Texture::new(Image::new(5, 3, [0, 255, 0, 0].repeat(15)).unwrap());
    viewer.stage.set_material(effect, 0, Glow { texture: Some(green), ..glow(Color::WHITE) }).unwrap();
    assert_eq!(middle(&front(&mut viewer)), [0, 255, 0, 255]);
    viewer.stage.despawn(lamp);
    assert_eq!((lit(&front(&mut viewer)), viewer.stats().draws), (0, 0));
}

#[test]
fn a_texture_past_the_devices_limit_starts_at_a_mipmap_that_fits() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let limits =
        wgpu::DeviceDescriptor { required_limits: wgpu::Limits::downlevel_webgl2_defaults(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&limits)).unwrap();
    assert_eq!(device.limits().max_texture_dimension_2d, 2048);

    let mut file = load(&object("effect = 'glow'; on = 0; bias = 1", CARD), &[]);
    let hazer::Material::Glow(glow) = &mut file.scene.effects[0].parts[0].material else { panic!() };
    let halves = [[255, 0, 0, 255].repeat(2500), [0, 255, 0, 255].repeat(2501)].concat();
    glow.texture = Some(Texture::new(Image::new(5001, 3, halves.repeat(3)).unwrap()));
    let gpu = Gpu::new(device, queue, adapter.get_info());
    let picture = front(&mut Viewer::new(&gpu, &file.scene, None, ViewerOptions::sized(SIDE, SIDE)).unwrap());
    assert_eq!([50, 78].map(|x| picture.pixel(x, 64)), [[255, 0, 0, 255], [0, 255, 0, 255]]);
}

#[test]
fn equal_textures_are_shared_and_unused_ones_freed() {
    let (mut stage, mut resources) = (Stage::default(), Resources::new(&GPU.device));
    let effects = [(); 3].map(|()| {
        let glow =
            Glow { texture: Some(Texture::generate(hazer::patterns::Wisps::default()).unwrap()), ..Glow::default() };
        stage.add_effect(Effect::new(glow, Shape::from(shapes::Lamp::default()).mesh().unwrap())).unwrap()
    });
    for (effect, counts) in effects.into_iter().zip([(3, 1), (2, 1), (1, 1)]) {
        resources.sync(&GPU.device, &GPU.queue, &stage);
        assert_eq!(resources.counts(), counts);
        stage.remove_effect(effect);
    }
    resources.sync(&GPU.device, &GPU.queue, &stage);
    assert_eq!(resources.counts(), (0, 0));
}

#[test]
fn a_steady_frame_allocates_only_what_wgpu_needs_for_two_writes() {
    // A device of its own, so that no other test's work shows in the counts.
    let gpu = Gpu::open(wgpu::Backends::VULKAN).unwrap();
    let mut stage = Stage::default();
    for (index, &preset) in Preset::ALL.iter().cycle().take(200).enumerate() {
        stage.spawn_preset(preset, Placement::at([0.0, 0.0, -(index as f32) / 4.0])).unwrap();
    }
    let mut renderer = Renderer::new(&gpu.device, STANDARD);
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::VERTEX;
    let buffers = [(); 2].map(|()| {
        gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 64, usage, mapped_at_creation: false })
    });
    let count = |work: &mut dyn FnMut()| {
        let allocations = allocation_counter::measure(work).count_total;
        gpu.queue.submit([]);
        gpu.wait().unwrap();
        allocations
    };
    let mut frame = |index: u32| {
        let view = standard_view(&camera([0.0, 1.0, 5.0 - index as f32], [0.0, 0.0, -60.0]));
        stage.set_time(f64::from(index) / 60.0);
        let ours = count(&mut || renderer.prepare(&gpu.device, &gpu.queue, &stage, std::slice::from_ref(&view)));
        (ours, count(&mut || buffers.iter().for_each(|buffer| gpu.queue.write_buffer(buffer, 0, &[0; 64]))))
    };
    let counts: Vec<_> = (0..12).map(&mut frame).collect();
    assert!(counts[4..].iter().all(|(ours, bare)| ours <= bare), "{counts:?}");
}
