//! What the shaders draw. A machine without an adapter fails these tests.

mod art;
mod bake;
mod beams;
mod budget;
mod cost;
mod features;
mod filling;
mod fires;
mod kinds;
mod life;
mod light;
mod motion;
mod openings;
mod pitfalls_color;
mod pitfalls_geometry;
mod pitfalls_time;
mod renderer;
mod rooms;
mod scale;
mod sealed;
mod sight;
mod weather;
mod world;

use std::path::Path;
use std::sync::LazyLock;

use hazer::glam::Vec3;
use hazer::{Camera, Color, Image, View};
use hazer_io::{Disk, Files, SceneFile};
use hazer_scene::Level;
use hazer_studio::starters::Mason;
use hazer_studio::{Gpu, Viewer, ViewerOptions, wgpu};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(wgpu::Backends::VULKAN).unwrap());
const SIDE: u32 = 128;

/// Serves one scene as if it lay among the conformance files, and a level beside it.
struct Inline<'a>(&'a str, &'a Level);

impl Files for Inline<'_> {
    fn read(&mut self, path: &Path, limit: u64) -> std::io::Result<Vec<u8>> {
        match path.to_str().unwrap() {
            "scene.toml" => Ok(self.0.into()),
            "level.glb" => Ok(hazer_io::gltf::encode_level(self.1)),
            _ => Disk.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance").join(path), limit),
        }
    }
}

/// A level of blocks, each given by two corners.
fn level_of(blocks: &[[[f32; 3]; 2]], color: Color) -> Level {
    let mut level = Level::default();
    let mut mason = Mason::plain(&mut level, color);
    for &[from, to] in blocks {
        mason.block(from, to);
    }
    level
}

/// A scene in a level of black blocks.
fn load(text: &str, blocks: &[[[f32; 3]; 2]]) -> SceneFile {
    load_in(text, Some(&level_of(blocks, Color::BLACK)).filter(|_| !blocks.is_empty()))
}

fn load_in(text: &str, level: Option<&Level>) -> SceneFile {
    let text = if level.is_some() { format!("level = 'level.glb'\n{text}") } else { text.into() };
    hazer_io::load_scene("scene.toml".as_ref(), &mut Inline(&text, level.unwrap_or(&Level::default())))
        .unwrap_or_else(|error| panic!("{}", error.report()))
}

fn viewer_of(file: &SceneFile) -> Viewer {
    Viewer::new(&GPU, &file.scene, file.level.as_deref(), ViewerOptions::sized(SIDE, SIDE)).unwrap()
}

fn viewer(text: &str) -> Viewer {
    viewer_of(&load(text, &[]))
}

/// One object with this material and mesh. Keys of the object may follow.
fn object(material: &str, mesh: &str) -> String {
    format!("[materials.m]\n{}\n[[objects]]\nmaterial = 'm'\nmesh = {mesh}\n", material.replace("; ", "\n"))
}

/// A white card of 2.4 by 3 metres.
const CARD: &str = "'meshes/plain.glb'";

fn preset(name: &str) -> String {
    format!("[[objects]]\npreset = '{name}'\n")
}

/// The presets that stand where their object does, which weather does not.
fn placed_presets() -> impl Iterator<Item = hazer::Preset> + Clone {
    hazer::Preset::ALL
        .iter()
        .copied()
        .filter(|preset| !matches!(preset.recipe()[0].material, hazer::Material::Weather(_)))
}

/// The last object's keys for a way through these moments and places.
fn path(keys: &[(f64, [f32; 3])]) -> String {
    keys.iter().map(|(time, position)| format!("[[objects.path]]\ntime = {time}\nposition = {position:?}\n")).collect()
}

fn camera(position: impl Into<Vec3>, look_at: impl Into<Vec3>) -> Camera {
    Camera { position: position.into(), look_at: look_at.into(), ..Camera::default() }
}

fn shoot(viewer: &mut Viewer, position: impl Into<Vec3>, look_at: impl Into<Vec3>) -> Image {
    viewer.picture(&camera(position, look_at), viewer.stage.time()).unwrap()
}

fn shoot_view(viewer: &mut Viewer, view: &View) -> Image {
    viewer.draw(view);
    viewer.canvas().read().unwrap()
}

/// From (0, 0, 5), toward the origin.
fn front(viewer: &mut Viewer) -> Image {
    shoot(viewer, [0.0, 0.0, 5.0], Vec3::ZERO)
}

fn middle(image: &Image) -> [u8; 4] {
    image.pixel(image.width() / 2, image.height() / 2)
}

fn channels(image: &Image) -> impl Iterator<Item = u8> {
    image.rgba().chunks(4).flat_map(|pixel| &pixel[..3]).copied()
}

/// The mean of all colour channels, in 8-bit steps.
fn mean(image: &Image) -> f32 {
    channels(image).map(f32::from).sum::<f32>() / (3 * image.width() * image.height()) as f32
}

fn mean_difference(a: &Image, b: &Image) -> f32 {
    channels(a).zip(channels(b)).map(|(a, b)| f32::from(a.abs_diff(b))).sum::<f32>()
        / (3 * a.width() * a.height()) as f32
}

fn largest_difference(a: &Image, b: &Image) -> u8 {
    channels(a).zip(channels(b)).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

fn peak(image: &Image) -> u8 {
    channels(image).max().unwrap()
}

/// Pixels that are not black.
fn lit(image: &Image) -> usize {
    image.rgba().chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count()
}

fn light(byte: u8) -> f32 {
    hazer::srgb_decode(f32::from(byte) / 255.0)
}
