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
    renderer.prepare(&GPU.device, &GPU.queue, &load(scene, &[]).scene.stage().unwrap(), &[view]).unwrap();
    middle(&draw(&renderer, 0, STANDARD))[0]
}

#[test]
fn depth_fade_measures_the_same_gap_under_an_oblique_near_plane() {
    let scene = object("effect = 'shaft'; depth_fade = 2", CARD);
    let upright = Mat4::perspective_rh(0.9, 1.0, 0.1, 100.0);
    // A mirror's camera replaces the row that gives depth.
    let mut oblique = upright.transpose();
    oblique.z_axis = hazer::glam::vec4(0.2, 0.1, -0.6, -0.8);
    for projection in [upright, oblique.transpose()] {
        // The middle pixel's own ray, a metre behind the card.
        let ray = upright.inverse().project_point3(Vec3::new(1.0, -1.0, 0.0) / SIDE as f32);
        let depth = projection.project_point3(ray * -6.0 / ray.z).z;
        let shown = light(draw_with_standard_depth(&scene, projection, depth));
        assert!((shown - 0.5).abs() < 0.01, "{shown}");
    }
}

#[test]
fn a_target_that_would_give_a_wrong_picture_is_refused() {
    use hazer::ColorSpace::{Gamma, Linear};
    use hazer_wgpu::PrepareError::*;
    for (space, color_format, error) in [
        (Linear, TextureFormat::Bgra8Unorm, LinearOnPlainTarget as fn(_) -> _),
        (Gamma, TextureFormat::Bgra8UnormSrgb, GammaOnSrgbTarget),
        (Linear, TextureFormat::Rgba32Float, CannotBlend),
    ] {
        let (mut stage, mut renderer) =
            (Stage::new(space), Renderer::new(&GPU.device, Target { color_format, ..STANDARD }));
        stage.spawn_preset(Preset::Torch, Placement::default()).unwrap();
        let view = Camera::default().view([SIDE; 2]);
        assert_eq!(renderer.prepare(&GPU.device, &GPU.queue, &stage, &[view]), Err(error(color_format)));
        assert_eq!(renderer.stats(0).draws, 0);
    }
}

#[test]
fn one_multiview_pass_draws_what_two_views_with_one_head_do() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let features = wgpu::DeviceDescriptor {
        required_features: wgpu::Features::MULTIVIEW,
        required_limits: adapter.limits(),
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&features)).unwrap();
    let gpu = Gpu::new(device, queue, adapter.get_info());

    // All is within both pictures. Mesa 22's software rasteriser puts some triangles of a clipped draw into the wrong layer,
    // and sparks are always clipped.
    let scene = preset("plume")
        + "scale = 0.25\nposition = [0, 0.5, 0]\n"
        + &preset("torch")
        + "position = [0.6, 0.5, 0]\n"
        + &preset("window-shaft")
        + "position = [-0.2, 2, -1]\nscale = 0.2";
    let mut stage = load(&scene, &[]).scene.stage().unwrap();
    let alone = [-0.4, 0.4]
        .map(|x| View { head: Some(Vec3::new(0.0, 1.0, 4.0)), ..standard_view(&camera([x, 1.0, 4.0], [x, 1.0, 0.0])) });
    let eyes = alone
        .each_ref()
        .map(|view| hazer::Eye { view_from_world: view.view_from_world, clip_from_view: view.clip_from_view });
    let target = Target { depth: None, ..STANDARD };
    let mut renderer = Renderer::new(&gpu.device, target);
    let [left, right] = alone;
    let views = [left, right, View::stereo(eyes, [SIDE; 2])];
    renderer.prepare(&gpu.device, &gpu.queue, &stage, &views).unwrap();

    let layers_of = |view: usize, layers: u32| {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: target.color_format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let bytes = gpu.download((4 * SIDE * SIDE * layers).into(), |encoder, buffer| {
            let color = wgpu::RenderPassColorAttachment {
                view: &texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            };
            let multiview_mask = std::num::NonZeroU32::new(0b11).filter(|_| layers == 2);
            let pass =
                wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], multiview_mask, ..Default::default() };
            renderer.render(view, &mut encoder.begin_render_pass(&pass));
            let layout =
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * SIDE), rows_per_image: Some(SIDE) };
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        });
        bytes.unwrap()
    };
    let apart = Image::new(SIDE, 2 * SIDE, [layers_of(0, 1), layers_of(1, 1)].concat()).unwrap();
    let together = Image::new(SIDE, 2 * SIDE, layers_of(2, 2)).unwrap();
    assert!(mean(&apart) > 0.5 && largest_difference(&apart, &together) <= 2);

    // What only the right eye sees is not culled.
    stage.spawn_preset(Preset::Torch, Placement::at([1.2, 1.0, 2.5])).unwrap();
    renderer.prepare(&gpu.device, &gpu.queue, &stage, &views).unwrap();
    assert!(renderer.stats(0).instances < renderer.stats(2).instances);
}

#[test]
fn several_views_with_their_own_targets_draw_in_one_frame() {
    let scene = preset("campfire") + &preset("beacon") + "position = [1, 1, 1]";
    let cameras = [camera([0.0, 1.0, 4.0], Vec3::Y), camera([3.0, 2.0, -1.0], Vec3::Y)];
    let targets = [STANDARD, Target { depth: None, sample_count: 4, ..STANDARD }];
    let mut renderer = Renderer::new(&GPU.device, STANDARD);
    renderer.set_target(1, targets[1]);
    renderer
        .prepare(
            &GPU.device,
            &GPU.queue,
            &load(&scene, &[]).scene.stage().unwrap(),
            &cameras.each_ref().map(standard_view),
        )
        .unwrap();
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
        resources.sync(&GPU.device, &GPU.queue, hazer::host::FrameBuilder::default().update(&stage, []));
        assert_eq!(resources.counts(), counts);
        stage.remove_effect(effect);
    }
    resources.sync(&GPU.device, &GPU.queue, hazer::host::FrameBuilder::default().update(&stage, []));
    assert_eq!(resources.counts(), (0, 0));
}

#[test]
fn a_steady_frame_allocates_only_what_wgpu_needs_for_its_writes() {
    // A device of its own, so that no other test's work shows in the counts.
    let gpu = Gpu::open(wgpu::Backends::VULKAN).unwrap();
    let mut stage = Stage::default();
    for (index, preset) in crate::placed_presets().cycle().take(200).enumerate() {
        // A blast among them would blow holes, which is no steady state.
        let x = if preset == Preset::Explosion { 15.0 } else { 0.0 };
        stage.spawn_preset(preset, Placement::at([x, 0.0, -(index as f32) / 4.0])).unwrap();
    }
    let mut renderer = Renderer::new(&gpu.device, STANDARD);
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::UNIFORM;
    let uniforms =
        gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 64, usage, mapped_at_creation: false });
    let texels = hazer::host::Texels { format: hazer::host::TexelFormat::R8Unorm, levels: vec![([1, 1], vec![0])] };
    let tables = [(); 2].map(|()| hazer_wgpu::engine::upload_texture(&gpu.device, &gpu.queue, &texels));
    // The uniforms, and three rectangles for each range that spans rows. The smoke that fires flicker on lies in a few.
    let write = || {
        gpu.queue.write_buffer(&uniforms, 0, &[0; 64]);
        tables.iter().cycle().take(15).for_each(|table| {
            gpu.queue.write_texture(table.texture().as_image_copy(), &[0], Default::default(), Default::default())
        });
    };
    let count = |work: &mut dyn FnMut()| {
        let allocations = allocation_counter::measure(work).count_total;
        gpu.queue.submit([]);
        gpu.wait().unwrap();
        allocations
    };
    let mut frame = |index: u32| {
        let view = standard_view(&camera([0.0, 1.0, 5.0 - index as f32], [0.0, 0.0, -60.0]));
        stage.set_time(f64::from(index) / 60.0);
        let ours =
            count(&mut || renderer.prepare(&gpu.device, &gpu.queue, &stage, std::slice::from_ref(&view)).unwrap());
        (ours, count(&mut { write }), renderer.stats(0).buffer_bytes)
    };
    let counts: Vec<_> = (0..12).map(&mut frame).collect();
    // Effects that come near may make the table grow by a row, once.
    let steady: Vec<_> = counts[3..].windows(2).filter(|pair| pair[1].2 <= pair[0].2).map(|pair| pair[1]).collect();
    assert!(steady.len() >= 7 && steady.iter().all(|(ours, bare, _)| ours <= bare), "{counts:?}");
}

#[test]
fn a_fresh_depth_view_in_each_frame_uploads_no_table_again() {
    let (mut stage, mut renderer) = (Stage::default(), Renderer::new(&GPU.device, STANDARD));
    stage.spawn_preset(Preset::Plume, Placement::default()).unwrap();
    let texels = hazer::host::Texels { format: hazer::host::TexelFormat::R8Unorm, levels: vec![([1, 1], vec![0])] };
    let [first, second] = [(); 2].map(|()| {
        renderer.set_scene_depth(0, Some(&hazer_wgpu::engine::upload_texture(&GPU.device, &GPU.queue, &texels)));
        renderer.prepare(&GPU.device, &GPU.queue, &stage, &[standard_view(&Camera::default())]).unwrap();
        renderer.stats(0).uploaded_bytes
    });
    assert!(first > 30_000 && second <= 1024, "{first} and {second}");
}
