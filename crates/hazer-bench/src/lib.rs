//! What the benchmarks share: interleaved runs, their statistics, and pictures side by side.
//!
//! `scripts/bench.sh` runs them all.

use std::path::Path;

use hazer::Image;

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
    let halves: Vec<Image> = pictures.iter().filter_map(|picture| picture.halved(hazer::ColorSpace::Linear)).collect();
    let (width, height) = (halves[0].width(), halves[0].height());
    let line = |y: usize| {
        halves.iter().flat_map(move |half| half.rgba()[y * 4 * width as usize..][..4 * width as usize].chunks(4))
    };
    let rgba = (0..height as usize).flat_map(line).flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 255]).collect();
    let path = Path::new(&std::env::args().nth(1).ok_or("name a folder for the pictures")?).join(format!("{name}.png"));
    Ok(hazer_io::write_file(
        &path,
        &hazer_io::image::encode_png(&Image::new(width * halves.len() as u32, height, rgba)?),
    )?)
}

/// The plume that takes no light, and has a highlight painted in, as unlit billboards do.
pub fn unlit_plume() -> Result<hazer::Effect> {
    let mut plume = hazer::Preset::Plume.effect();
    let hazer::Material::Smoke(smoke) = &mut plume.parts[0].material else { return Err("a plume is smoke".into()) };
    smoke.lit = false;
    for (layer, seed) in [(&mut smoke.base, 1), (&mut smoke.detail, 2)] {
        layer.texture =
            Some(hazer::Texture::generate(hazer::patterns::Billows { seed, puffs: 4, ..Default::default() })?);
    }
    Ok(plume)
}

/// The hall that baking is measured on.
pub fn hall() -> Result<hazer::Level> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/bake/hall.glb");
    Ok(hazer_io::gltf::Gltf::load(&path, &mut hazer_io::Disk)?.level(&mut hazer_io::Disk, &mut Vec::new())?)
}
