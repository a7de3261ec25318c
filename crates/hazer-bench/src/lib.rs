//! What the benchmarks share: interleaved runs, their statistics, and pictures side by side.
//!
//! `scripts/bench.sh` runs them all.

use std::path::Path;

use hazer::glam::vec3;
use hazer::{Camera, Image, Level, Scene};

/// The size of every picture.
pub const SIZE: [u32; 2] = [1280, 720];

/// Any failure. A benchmark has no use for more.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// One contestant's times in milliseconds, sorted.
pub struct Times(Vec<f64>);

impl Times {
    fn quantile(&self, share: f64) -> f64 {
        self.0[((self.0.len() - 1) as f64 * share).round() as usize]
    }

    /// The average, which counts rare slow frames too.
    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    /// The middle time.
    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }
}

/// The median, and the quartiles around it.
impl std::fmt::Display for Times {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let digits = if self.median() < 10.0 { 2 } else { 0 };
        write!(
            f,
            "{:.digits$} ms ({:.digits$} to {:.digits$})",
            self.median(),
            self.quantile(0.25),
            self.quantile(0.75)
        )
    }
}

/// Times `N` contestants in turn, `rounds` times over, after one round to warm up.
pub fn interleave<const N: usize>(rounds: usize, mut time: impl FnMut(usize) -> Result<f64>) -> Result<[Times; N]> {
    let mut all = [(); N].map(|()| Vec::new());
    for round in 0..=rounds {
        for (contestant, times) in all.iter_mut().enumerate() {
            let milliseconds = time(contestant)?;
            times.extend((round > 0).then_some(milliseconds));
        }
    }
    Ok(all.map(|mut times| {
        times.sort_by(f64::total_cmp);
        Times(times)
    }))
}

/// Prints a row of the results table.
pub fn report(work: &str, against: &str, ours: &Times, theirs: &Times) {
    println!("| {work} | {against} | {ours} | {theirs} | {:.1}× |", theirs.median() / ours.median());
}

/// Saves pictures side by side, at half their size, in the folder that the command line names.
pub fn save(name: &str, pictures: &[Image]) -> Result {
    save_rows(name, &[pictures.iter().filter_map(halved).collect()])
}

/// Saves strips of frames, one below the other, at a quarter of their size.
pub fn save_strips(name: &str, strips: &[Vec<Image>]) -> Result {
    let small = |strip: &Vec<Image>| strip.iter().filter_map(|frame| halved(&halved(frame)?)).collect();
    save_rows(name, &strips.iter().map(small).collect::<Vec<_>>())
}

fn halved(picture: &Image) -> Option<Image> {
    picture.halved(hazer::ColorSpace::Linear)
}

fn save_rows(name: &str, rows: &[Vec<Image>]) -> Result {
    let (width, height) = (rows[0][0].width(), rows[0][0].height());
    let mut rgba = Vec::new();
    for (row, y) in rows.iter().flat_map(|row| (0..height).map(move |y| (row, y))) {
        let line = row.iter().flat_map(|picture| (0..width).map(move |x| picture.pixel(x, y)));
        rgba.extend(line.flat_map(|[red, green, blue, _]| [red, green, blue, 255]));
    }
    let sheet = Image::new(width * rows[0].len() as u32, height * rows.len() as u32, rgba)?;
    let path = Path::new(&std::env::args().nth(1).ok_or("name a folder for the pictures")?).join(format!("{name}.png"));
    Ok(hazer_io::write_file(&path, &hazer_io::image::encode_png(&sheet))?)
}

/// The pixels that differ visibly from the sky in the picture's corner.
pub fn covered_pixels(picture: &Image) -> f32 {
    let is_covered = |pixel: &&[u8]| pixel.iter().zip(picture.pixel(0, 0)).any(|(a, b)| a.abs_diff(b) > 2);
    picture.rgba().chunks(4).filter(is_covered).count() as f32
}

/// Scales a peer until its measure is within 5% of `wanted`. The scale grows about as the measure to that `power`.
pub fn matched<T>(wanted: f32, power: f32, mut of_scale: impl FnMut(f32) -> Result<(f32, T)>) -> Result<T> {
    let mut scale = 1.0;
    for _ in 0..8 {
        let (measure, peer) = of_scale(scale)?;
        if (measure / wanted - 1.0).abs() < 0.05 {
            return Ok(peer);
        }
        scale *= (wanted / measure.max(0.2 * wanted)).powf(power);
    }
    Err("the peer does not come to match".into())
}

/// The plume that takes no light, and has a highlight painted in, as unlit billboards do.
pub fn unlit_plume() -> Result<hazer::Effect> {
    let mut plume = hazer::Preset::Plume.effect();
    plume.parts.retain(|part| matches!(&part.material, hazer::Material::Smoke(smoke) if smoke.trail.seconds.is_none()));
    let hazer::Material::Smoke(smoke) = &mut plume.parts[0].material else { return Err("a plume is smoke".into()) };
    smoke.lit = false;
    for (layer, seed) in [(&mut smoke.base, 1), (&mut smoke.detail, 2)] {
        layer.texture =
            Some(hazer::Texture::generate(hazer::patterns::Billows { seed, puffs: 4, ..Default::default() })?);
    }
    Ok(plume)
}

/// The hall that baking is measured on.
pub fn hall() -> Result<Level> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/bake/hall.glb");
    Ok(hazer_io::gltf::Gltf::load(&path, &mut hazer_io::Disk)?.level(&mut hazer_io::Disk, &mut Vec::new())?)
}

/// The first of the views that the hall's truth is known for.
pub const HALL_VIEW: Camera = Camera { position: vec3(2.5, 1.7, 6.6), look_at: vec3(-1.0, 2.6, -2.0), fov: 60.0 };

/// [`hazer_bake::bake`], or [`hazer_bake::bake_for_any_sun`].
pub type Bake = fn(
    &Level,
    &hazer_bake::Settings,
    &(dyn Fn(f32) + Sync),
) -> std::result::Result<hazer_bake::Baked, hazer_bake::BakeError>;

/// The hall with its shafts.
pub fn baked_hall(bake: Bake) -> Result<Scene> {
    let level = hall()?;
    let light = bake(&level, &Default::default(), &|_| ())?.lights.remove(0);
    Ok(Scene {
        effects: vec![hazer::Effect::new(light.material, light.mesh)],
        objects: vec![(0, Default::default())],
        camera: HALL_VIEW.into(),
        world: Some(level.world_mesh()?),
        lights: level.lights,
        ..Scene::default()
    })
}

/// A room that ends 10 m toward −Z, with a shelf in its right half after 3 m.
pub fn storeroom() -> Level {
    let mut level = Level::default();
    let mut mason = hazer_studio::starters::Mason::plain(&mut level, hazer::Color::WHITE);
    for [from, to] in [
        [[-5.0, -0.2, -10.0], [5.0, 0.0, 3.0]],
        [[-5.0, 4.0, -10.0], [5.0, 4.2, 3.0]],
        [[-5.0, 0.0, -10.2], [5.0, 4.0, -10.0]],
        [[-5.2, 0.0, -10.0], [-5.0, 4.0, 3.0]],
        [[5.0, 0.0, -10.0], [5.2, 4.0, 3.0]],
        [[0.1, 0.0, -3.5], [2.0, 2.2, -3.0]],
    ] {
        mason.block(from, to);
    }
    level
}
