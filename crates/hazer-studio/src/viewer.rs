//! Draws a whole scene: its level, then its effects.

use hazer::{Bounds, Camera, Color, ColorSpace, Image, Stage, View};
use hazer_scene::{Level, Scene};
use hazer_wgpu::{Depth, Renderer, Stats, Target};
use wgpu::TextureFormat;

use crate::canvas::attachment;
use crate::preview::{DEPTH_FORMAT, LevelPreview};
use crate::profiler::Profiler;
use crate::{Canvas, Gpu, GpuError};

/// How a [`Viewer`] draws.
#[derive(Clone, Copy, Debug)]
pub struct ViewerOptions {
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// Draws the level and the background black. The level still hides what is behind it.
    pub effects_only: bool,
    /// Draws to `Rgba16Float` instead of 8 bits.
    pub hdr: bool,
}

impl ViewerOptions {
    /// An ordinary picture of that size.
    pub fn sized(width: u32, height: u32) -> Self {
        Self { size: [width, height], effects_only: false, hdr: false }
    }
}

/// A scene on the GPU.
pub struct Viewer {
    /// The scene's objects, to change or to set the time of.
    pub stage: Stage,
    pub(crate) gpu: Gpu,
    pub(crate) canvas: Canvas,
    pub(crate) renderer: Renderer,
    pub(crate) preview: Option<LevelPreview>,
    /// The level's depth once more, since WebGL2 cannot read the attachment in use.
    pub(crate) scene_depth: Option<wgpu::TextureView>,
    pub(crate) profiler: Option<Profiler>,
    scene: Scene,
    options: ViewerOptions,
}

fn without_objects(scene: &Scene) -> Scene {
    let mut bare = Scene { effects: Vec::new(), objects: Vec::new(), paths: Default::default(), ..scene.clone() };
    // The exposure depends on where the objects are.
    if !scene.lights.is_empty() {
        bare.settings.exposure = Some(scene.exposure(&scene.lights));
    }
    bare
}

impl Viewer {
    /// Uploads a scene and its level.
    pub fn new(gpu: &Gpu, scene: &Scene, level: Option<&Level>, options: ViewerOptions) -> Result<Self, GpuError> {
        let color_format = match scene.settings.color_space {
            _ if options.hdr => TextureFormat::Rgba16Float,
            ColorSpace::Linear => TextureFormat::Rgba8UnormSrgb,
            ColorSpace::Gamma => TextureFormat::Rgba8Unorm,
        };
        let depth = Some(Depth { format: DEPTH_FORMAT, reversed: true });
        let target = Target { color_format, depth, sample_count: scene.preview.samples };
        Ok(Self {
            stage: scene.stage()?,
            gpu: gpu.clone(),
            canvas: Canvas::new(gpu, options.size, target)?,
            renderer: Renderer::new(&gpu.device, target),
            preview: level.and_then(|level| LevelPreview::new(gpu, level, target, options.effects_only)),
            scene_depth: None,
            profiler: None,
            scene: without_objects(scene),
            options,
        })
    }

    /// Whether [`show`](Self::show) can take `scene`, or it needs a new viewer.
    pub fn can_show(&self, scene: &Scene) -> bool {
        let fixed = |scene: &Scene| (scene.settings.color_space, scene.preview.samples);
        fixed(scene) == fixed(&self.scene)
    }

    /// Shows an edited version of the scene. Where it can, motion carries on.
    pub fn show(&mut self, scene: &Scene) -> Result<(), GpuError> {
        scene.update(&mut self.stage)?;
        self.scene = without_objects(scene);
        Ok(())
    }

    /// Changes the picture's size.
    pub fn resize(&mut self, size: [u32; 2]) -> Result<(), GpuError> {
        if size != self.canvas.size() {
            self.canvas = Canvas::new(&self.gpu, size, self.canvas.target())?;
            self.scene_depth = None;
            if let Some(profiler) = &mut self.profiler {
                profiler.resize(&self.gpu, size);
            }
        }
        Ok(())
    }

    /// The scene's own camera at `seconds`, or one that frames the effects, or else the level.
    /// `fov` overrides the scene's.
    pub fn camera(&self, seconds: f64, fov: Option<f32>) -> Camera {
        if let Some(camera) = self.scene.camera.at(seconds) {
            return Camera { fov: fov.unwrap_or(camera.fov), ..camera };
        }
        let fov = fov.or(self.scene.framing_fov).unwrap_or(Camera::default().fov);
        let effects = self.stage.objects().filter_map(|object| self.stage.rest_bounds(object)).reduce(Bounds::union);
        match effects.or(self.preview.as_ref().map(LevelPreview::bounds)) {
            Some(bounds) => Camera::framing(bounds, fov, self.aspect()),
            None => Camera { fov, ..Camera::default() },
        }
    }

    /// The view of `camera` in this picture, with the scene's fog.
    pub fn view(&self, camera: &Camera) -> View {
        View { fog: self.scene.fog.clone(), ..camera.view(self.canvas.size()) }
    }

    /// The picture at `seconds`.
    pub fn picture(&mut self, camera: &Camera, seconds: f64) -> Result<Image, GpuError> {
        self.stage.set_time(seconds);
        self.draw(&self.view(camera));
        self.canvas.read()
    }

    /// Draws the stage as it is onto the [`canvas`](Self::canvas). The view's depth is reversed.
    pub fn draw(&mut self, view: &View) {
        let commands = self.record(view);
        self.gpu.queue.submit([commands]);
    }

    /// All the CPU's work of [`draw`](Self::draw), with nothing submitted.
    pub fn record(&mut self, view: &View) -> wgpu::CommandBuffer {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.prepare(&mut encoder, view);
        let background = if self.options.effects_only { Color::BLACK } else { self.scene.settings.background };
        let mut pass = self.canvas.begin(&mut encoder, Some(Color(background.0.with_w(1.0))));
        if let Some(preview) = &self.preview {
            preview.draw(&mut pass);
        }
        self.renderer.render(0, &mut pass);
        drop(pass);
        encoder.finish()
    }

    /// Uploads the frame, and records the passes that come before the main one.
    pub(crate) fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, view: &View) {
        if let Some(preview) = &mut self.preview {
            preview.prepare(encoder, view, &self.scene);
            if self.stage.reads_scene_depth() {
                let readable =
                    || attachment(&self.gpu, self.canvas.size(), DEPTH_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING);
                preview.draw_depth(encoder, self.scene_depth.get_or_insert_with(readable));
            }
        }
        self.renderer.set_scene_depth(0, self.scene_depth.as_ref());
        let prepared =
            self.renderer.prepare(&self.gpu.device, &self.gpu.queue, &self.stage, std::slice::from_ref(view));
        prepared.expect("the canvas was made for the stage's colour space, and a view of it has one eye");
    }

    /// The device that it draws with.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The attachments.
    pub fn canvas(&self) -> &Canvas {
        &self.canvas
    }

    /// What the last frame drew.
    pub fn stats(&self) -> Stats {
        self.renderer.stats(0)
    }

    /// If the scene has `max_layers`: the last frame's layers as estimated, before and after its thinning.
    pub fn estimated_layers(&self) -> Option<[f32; 2]> {
        self.renderer.frame().views().first()?.estimated_layers()
    }

    fn aspect(&self) -> f32 {
        let [width, height] = self.canvas.size();
        width as f32 / height as f32
    }
}
