//! A headless Bevy app that times its transparent pass and all that follows it up to post-processing.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{TextureFormat, TextureUsages};
use bevy::render::renderer::{RenderAdapterInfo, RenderContext, RenderDevice, RenderQueue};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;
use hazer_bench::{Result, SIZE};
use hazer_studio::{Gpu, wgpu};

pub const SKY: Color = Color::linear_rgb(0.12, 0.2, 0.33);

/// Before the transparent pass, after it, and before post-processing.
#[derive(Resource)]
struct Stamps(wgpu::QuerySet);

fn stamp<const INDEX: u32>(stamps: Res<Stamps>, mut context: RenderContext) {
    context.command_encoder().write_timestamp(&stamps.0, INDEX);
}

#[derive(Deref, DerefMut)]
pub struct Arena {
    #[deref]
    app: App,
    pub camera: Entity,
    pub gpu: Gpu,
    stamps: wgpu::QuerySet,
    /// What it shows moves only in frames that are drawn, as hanabi's particles do.
    pub must_draw_to_move: bool,
}

impl Arena {
    /// One sample a pixel and no tonemapping, for every contestant.
    pub fn new(view: hazer::Camera, background: Color) -> Self {
        let plugins = DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: bevy::window::ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<bevy::log::LogPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins((
            plugins,
            bevy_hazer::HazerPlugin,
            bevy_hanabi::HanabiPlugin,
            bevy_firework::plugin::ParticleSystemPlugin::default(),
        ));
        app.insert_resource(ClearColor(background))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)));
        app.finish();
        app.cleanup();

        let world = app.world();
        let device = world.resource::<RenderDevice>().wgpu_device().clone();
        let gpu = Gpu::new(
            device,
            wgpu::Queue::clone(world.resource::<RenderQueue>()),
            wgpu::AdapterInfo::clone(world.resource::<RenderAdapterInfo>()),
        );
        let stamps = gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 3,
        });
        app.sub_app_mut(RenderApp).insert_resource(Stamps(stamps.clone())).add_systems(
            Core3d,
            (
                stamp::<0>.after(main_opaque_pass_3d).before(main_transparent_pass_3d),
                stamp::<1>.after(main_transparent_pass_3d).in_set(Core3dSystems::MainPass),
                stamp::<2>.after(Core3dSystems::EarlyPostProcess).before(Core3dSystems::PostProcess),
            ),
        );

        let mut image = Image::new_target_texture(SIZE[0], SIZE[1], TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = RenderTarget::from(app.world_mut().add_asset(image));
        let projection = Projection::from(PerspectiveProjection { fov: view.fov.to_radians(), ..default() });
        let place = Transform::from_translation(view.position).looking_at(view.look_at, Vec3::Y);
        let camera = app
            .world_mut()
            .spawn((
                Camera3d::default(),
                target,
                projection,
                place,
                Msaa::Off,
                Tonemapping::None,
                DebandDither::Disabled,
            ))
            .id();
        Self { app, camera, gpu, stamps, must_draw_to_move: true }
    }

    /// Lets frames pass that nobody looks at.
    pub fn skip(&mut self, frames: usize) -> Result {
        let (camera, draws) = (self.camera, self.must_draw_to_move);
        for (is_active, frames) in [(draws, frames), (true, 1)] {
            self.world_mut().get_mut::<Camera>(camera).ok_or("no camera")?.is_active = is_active;
            for _ in 0..frames {
                self.update();
                self.gpu.wait()?;
            }
        }
        Ok(())
    }

    /// Draws a frame, and returns the GPU's milliseconds in the transparent pass and after it.
    pub fn frame(&mut self) -> Result<[f64; 2]> {
        self.update();
        self.gpu.wait()?;
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let resolved = self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 24,
            usage,
            mapped_at_creation: false,
        });
        let bytes = self.gpu.download(24, |encoder, buffer| {
            encoder.resolve_query_set(&self.stamps, 0..3, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, buffer, 0, 24);
        })?;
        let ticks: Vec<u64> = bytes.as_chunks().0.iter().map(|&tick| u64::from_le_bytes(tick)).collect();
        Ok([0, 1].map(|span| {
            ticks[span + 1].saturating_sub(ticks[span]) as f64 * f64::from(self.gpu.queue.get_timestamp_period()) / 1e6
        }))
    }

    /// Has each frame from now on move time on by that much.
    pub fn set_frame_time(&mut self, seconds: f64) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)));
    }

    /// The picture of the moment of the last frame, though reading it takes several more.
    pub fn still_picture(&mut self) -> Result<hazer::Image> {
        self.world_mut().resource_mut::<Time<Virtual>>().pause();
        let picture = self.picture();
        self.world_mut().resource_mut::<Time<Virtual>>().unpause();
        picture
    }

    pub fn picture(&mut self) -> Result<hazer::Image> {
        let target =
            self.world().get::<RenderTarget>(self.camera).and_then(RenderTarget::as_image).ok_or("no target")?.clone();
        let result = Arc::new(Mutex::new(None));
        let slot = result.clone();
        let keep =
            move |done: On<ReadbackComplete>| *slot.lock().expect("nothing panics with it") = Some(done.data.clone());
        let reader = self.world_mut().spawn(Readback::texture(target)).observe(keep).id();
        for _ in 0..100 {
            self.frame()?;
            if let Some(bytes) = result.lock().expect("nothing panics with it").take() {
                self.world_mut().despawn(reader);
                return Ok(hazer::Image::new(SIZE[0], SIZE[1], bytes)?);
            }
        }
        Err("the picture never came".into())
    }
}
