//! A headless game to spawn things in and take pictures of.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::asset::AssetIndex;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::error_handler::RenderErrorHandler;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{PollType, TextureFormat, TextureUsages};
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::{Backends, WgpuLimits, WgpuSettings, WgpuSettingsPriority};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy_hazer::prelude::*;

pub const SIDE: u32 = 192;

pub fn conformance_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance")
}

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    app: App,
    pub camera: Entity,
}

impl Game {
    /// A camera at (0, 0, 5) over black, with nothing between the shaders and the picture.
    pub fn new() -> Self {
        Self::with(&conformance_folder(), WgpuSettingsPriority::WebGL2)
    }

    pub fn with(assets: &Path, priority: WgpuSettingsPriority) -> Self {
        Self::forgo_storage_buffers();
        Self::build(assets, priority, true, |_| ())
    }

    /// With a game's own plugin.
    pub fn of(assets: &Path, plugin: fn(&mut App)) -> Self {
        Self::forgo_storage_buffers();
        Self::build(assets, WgpuSettingsPriority::WebGL2, true, plugin)
    }

    /// Has each frame from now on take that long.
    pub fn set_frame_time(&mut self, seconds: f64) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)));
    }

    /// Plays that many frames of that length, and pauses again.
    pub fn play(&mut self, frames: usize, seconds: f64, mut change: impl FnMut(&mut Self, usize)) {
        self.set_frame_time(seconds);
        for frame in 0..frames {
            change(self, frame);
            self.frame();
        }
        self.set_frame_time(0.0);
    }

    /// Bevy keeps its first answer about them for the whole process, and only this one suits every device.
    fn forgo_storage_buffers() {
        assert!(bevy::render::storage_buffers_are_unsupported(&WgpuLimits::downlevel_webgl2_defaults()));
    }

    /// It must be the only kind of game in its process.
    #[allow(dead_code, reason = "only a test program of its own can use it")]
    pub fn with_storage_buffers() -> Self {
        Self::build(&conformance_folder(), WgpuSettingsPriority::Functionality, true, |_| ())
    }

    /// As a shipped game, it does not wait for shaders.
    pub fn impatient() -> Self {
        Self::forgo_storage_buffers();
        Self::build(&conformance_folder(), WgpuSettingsPriority::WebGL2, false, |_| ())
    }

    fn build(
        assets: &Path,
        priority: WgpuSettingsPriority,
        synchronous_pipeline_compilation: bool,
        plugin: fn(&mut App),
    ) -> Self {
        let mut settings = WgpuSettings { backends: Some(Backends::VULKAN), priority, ..default() };
        if matches!(settings.priority, WgpuSettingsPriority::WebGL2) {
            settings.limits = WgpuLimits::downlevel_webgl2_defaults();
        }
        let plugins = DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { render_creation: settings.into(), synchronous_pipeline_compilation, ..default() })
            .set(AssetPlugin {
                file_path: assets.display().to_string(),
                watch_for_changes_override: Some(true),
                ..default()
            })
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<bevy::log::LogPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, HazerPlugin)).insert_resource(ClearColor(Color::BLACK)).add_plugins(plugin);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        app.insert_resource(RenderErrorHandler(|error, _, _| panic!("{}", error.description)));
        app.finish();
        app.cleanup();
        let mut game = Self { app, camera: Entity::PLACEHOLDER };
        game.camera = game.add_camera(TextureFormat::Rgba8UnormSrgb);
        game
    }

    pub fn add_camera(&mut self, format: TextureFormat) -> Entity {
        let mut image = Image::new_target_texture(SIDE, SIDE, format, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = RenderTarget::from(self.add(image));
        self.spawn((
            Camera3d::default(),
            target,
            Msaa::Off,
            Tonemapping::None,
            DebandDither::Disabled,
            Transform::from_xyz(0.0, 0.0, 5.0),
        ))
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        self.world_mut().resource_mut::<Assets<A>>().add(asset)
    }

    /// Loads an asset, and waits for it.
    pub fn load<A: Asset>(&mut self, path: &str) -> Handle<A> {
        let server = self.world().resource::<AssetServer>().clone();
        let handle = server.load(path.to_owned());
        self.run_until(path, |_| server.is_loaded_with_dependencies(&handle) || server.load_state(&handle).is_failed());
        assert!(server.is_loaded(&handle), "{:?}", server.load_state(&handle));
        handle
    }

    /// A card of 2 by 2 metres.
    pub fn card(&mut self, material: impl Into<hazer::Material>) -> Entity {
        let (mesh, material) =
            (self.add(Mesh::from(Rectangle::new(2.0, 2.0))), self.add(HazeMaterial(material.into())));
        self.spawn((Mesh3d(mesh), HazeMaterial3d(material)))
    }

    /// The same of one of Bevy's own materials: glass, or a wall if it is opaque.
    pub fn bevy_card(&mut self, color: LinearRgba, z: f32) -> Entity {
        let alpha_mode = if color.alpha < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
        let material = self.add(StandardMaterial { base_color: color.into(), unlit: true, alpha_mode, ..default() });
        let mesh = self.add(Mesh::from(Rectangle::new(2.0, 2.0)));
        self.spawn((Mesh3d(mesh), MeshMaterial3d(material), Transform::from_xyz(0.0, 0.0, z)))
    }

    /// Runs the virtual clock on to `seconds`.
    pub fn set_time(&mut self, seconds: f64) {
        self.world_mut().resource_mut::<Time<Virtual>>().advance_to(Duration::from_secs_f64(seconds));
    }

    pub fn run_until(&mut self, what: &str, mut done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
            self.frame();
        }
    }

    /// With no window to pace it, Bevy would queue frames faster than a software GPU draws them.
    fn frame(&mut self) {
        self.update();
        self.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
    }

    /// Bevy loads its own shaders on other threads, and draws nothing that needs a missing one.
    /// It has no list of pending loads, so each slot is asked in turn.
    fn is_loading_shaders(&self) -> bool {
        let server = self.world().resource::<AssetServer>();
        (0..1024).any(|slot| server.load_state(AssetId::<Shader>::from(AssetIndex::from_bits(slot))).is_loading())
    }

    /// The bytes that a camera draws, once changes and new pipelines have settled.
    pub fn bytes(&mut self, camera: Entity) -> Vec<u8> {
        // Bevy asks for the last of its shaders while it draws its first frame.
        (0..2).for_each(|_| self.frame());
        self.run_until("Bevy's shaders", |game| !game.is_loading_shaders());
        (0..4).for_each(|_| self.frame());
        let target = self.world().get::<RenderTarget>(camera).unwrap().as_image().unwrap().clone();
        let result = Arc::new(Mutex::new(None));
        let slot = result.clone();
        let keep = move |done: On<ReadbackComplete>| *slot.lock().unwrap() = Some(done.data.clone());
        let reader = self.world_mut().spawn(Readback::texture(target)).observe(keep).id();
        self.run_until("a picture", |_| result.lock().unwrap().is_some());
        self.world_mut().despawn(reader);
        result.lock().unwrap().take().unwrap()
    }

    /// The middle pixel's red in each of the next frames, and what `change` does before each.
    pub fn film(&mut self, frames: usize, mut change: impl FnMut(&mut Self, usize)) -> Vec<u8> {
        let target = self.world().get::<RenderTarget>(self.camera).unwrap().as_image().unwrap().clone();
        let film = Arc::new(Mutex::new(Vec::new()));
        let reel = film.clone();
        let keep = move |done: On<ReadbackComplete>| {
            reel.lock().unwrap().push(done.data[(4 * (SIDE * SIDE / 2 + SIDE / 2)) as usize])
        };
        let reader = self.world_mut().spawn(Readback::texture(target)).observe(keep).id();
        for frame in 0..frames {
            change(self, frame);
            self.frame();
        }
        self.run_until("the film", |_| film.lock().unwrap().len() >= frames);
        self.world_mut().despawn(reader);
        film.lock().unwrap()[..frames].to_vec()
    }

    pub fn picture_of(&mut self, camera: Entity) -> hazer::Image {
        hazer::Image::new(SIDE, SIDE, self.bytes(camera)).unwrap()
    }

    pub fn picture(&mut self) -> hazer::Image {
        self.picture_of(self.camera)
    }

    /// The colour of the picture's middle pixel.
    pub fn middle(&mut self) -> [u8; 3] {
        middle(&self.picture())
    }
}

pub fn middle(picture: &hazer::Image) -> [u8; 3] {
    let [red, green, blue, _] = picture.pixel(SIDE / 2, SIDE / 2);
    [red, green, blue]
}

/// The largest difference in any colour channel, for each pixel.
pub fn differences(a: &hazer::Image, b: &hazer::Image) -> Vec<u8> {
    a.rgba()
        .chunks(4)
        .zip(b.rgba().chunks(4))
        .map(|(a, b)| (0..3).map(|i| a[i].abs_diff(b[i])).max().unwrap())
        .collect()
}

pub fn assert_light(pixel: [u8; 3], expected: [f32; 3]) {
    let light = Vec3::from(pixel.map(|byte| hazer::srgb_decode(f32::from(byte) / 255.0)));
    assert!(light.abs_diff_eq(expected.into(), 0.012), "{light}, not {expected:?}");
}

pub fn lit(picture: &hazer::Image) -> usize {
    picture.rgba().chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count()
}

pub fn steady(color: [f32; 3]) -> hazer::Glow {
    hazer::Glow { on: 0.0, bias: 1.0, color: hazer::Color(Vec3::from(color).extend(1.0)), ..default() }
}

pub fn smoke(color: [f32; 4]) -> hazer::Smoke {
    hazer::Smoke { color: hazer::Color(color.into()), ..default() }
}
