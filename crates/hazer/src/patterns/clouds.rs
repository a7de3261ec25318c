//! The patterns that tile, for layers that scroll.

use glam::{UVec2, Vec2};

use super::field::{Field, Noise, squash};
use super::{SEEDS, SIZES, grey};
use crate::Image;
use crate::Random;
use crate::params::{FRACTION, params};

params! {
    /// Lit cauliflower puffs.
    pub struct Billows {
        /// Picks one of many such pictures.
        seed: u32 = 0, "", SEEDS;
        /// Width and height.
        size: u32 = 256, "px", SIZES;
        /// Large puffs across the tile.
        puffs: u32 = 3, "", 1.0..=32.0;
        /// How strongly small puffs stand out on large ones.
        roughness: f32 = 0.45, "", FRACTION;
        /// How dark the shaded sides are.
        contrast: f32 = 0.85, "", FRACTION;
        /// How much a light from above is painted in. Lit smoke wants none, and keeps only the dark hollows.
        highlight: f32 = 1.0, "", FRACTION;
    }
}

impl Billows {
    pub(super) fn draw(&self) -> Image {
        let rng = &mut Random::with_seed(self.seed.into());
        let mut height = Field::from_fn(self.size, |_| 0.0);
        for octave in 0..4 {
            // Not quite double, so that the octaves' cells do not line up.
            let cells = (self.puffs << octave) + (1 << octave) - 1;
            if octave == 0 || cells * 3 <= self.size {
                let domes = Field::domes(self.size, cells, [0.8, 1.15], rng, |inside, big| inside * (0.8 + 0.3 * big));
                height = height.plus(self.roughness.powi(octave), &domes);
            }
        }
        let puff = (self.puffs as f32).recip();
        let height = height.warped(UVec2::splat(self.puffs * 2), Vec2::splat(0.022 * puff), rng).standardized();

        let soft = height.blurred(0.2 * puff);
        // Hollows are dark, and each scale of puff has a lit side.
        let light = soft.lit().plus(0.55, &height.blurred(0.05 * puff).lit()).plus(0.3, &height.lit());
        let light = Field::from_fn(self.size, |_| 0.0)
            .plus(self.highlight, &light)
            .plus(1.7, &height)
            .plus(-1.1, &soft)
            .standardized();
        Image::from_fn(self.size, self.size, |x, y| {
            let shade = 1.0 - self.contrast * (1.0 - squash(1.5 * light.get(x, y)));
            grey(shade.powf(1.4), squash(1.2 * height.get(x, y) + 1.0))
        })
    }
}

params! {
    /// Soft curling veils.
    pub struct Wisps {
        /// Picks one of many such pictures.
        seed: u32 = 0, "", SEEDS;
        /// Width and height.
        size: u32 = 256, "px", SIZES;
        /// Veils across the tile.
        veils: u32 = 3, "", 1.0..=32.0;
        /// From smooth to ragged.
        roughness: f32 = 0.5, "", FRACTION;
        /// How much the veils curl.
        curl: f32 = 0.5, "", FRACTION;
        /// How much a light from above is painted in. Lit smoke wants none.
        highlight: f32 = 1.0, "", FRACTION;
    }
}

impl Wisps {
    pub(super) fn draw(&self) -> Image {
        let rng = &mut Random::with_seed(self.seed.into());
        let cells = UVec2::splat(self.veils);
        let density = Field::noise(self.size, Noise { cells, octaves: 5, roughness: self.roughness }, rng);
        let density = density.warped(cells, Vec2::splat(0.2 * self.curl / self.veils as f32), rng);
        let light = density.blurred(0.1 / self.veils as f32).lit();
        Image::from_fn(self.size, self.size, |x, y| {
            let density = density.get(x, y);
            grey(0.55 + 0.45 * squash(self.highlight * light.get(x, y) + 0.8 * density), squash(1.2 * density + 0.7))
        })
    }
}

params! {
    /// Upright tongues of heat.
    pub struct Flame {
        /// Picks one of many such pictures.
        seed: u32 = 0, "", SEEDS;
        /// Width and height.
        size: u32 = 256, "px", SIZES;
        /// Tongues across the tile.
        tongues: u32 = 4, "", 1.0..=32.0;
        /// From smooth to ragged.
        roughness: f32 = 0.5, "", FRACTION;
        /// How much the tongues twist.
        curl: f32 = 0.5, "", FRACTION;
    }
}

impl Flame {
    pub(super) fn draw(&self) -> Image {
        let rng = &mut Random::with_seed(self.seed.into());
        let cells = UVec2::new(self.tongues, self.tongues.div_ceil(2));
        let heat = Field::noise(self.size, Noise { cells, octaves: 5, roughness: self.roughness }, rng);
        let twist = Vec2::new(0.22, 0.2) * self.curl / self.tongues as f32;
        let heat = heat.warped(UVec2::splat(self.tongues), twist, rng);
        Image::from_fn(self.size, self.size, |x, y| grey(squash(1.1 * heat.get(x, y) + 0.9), 1.0))
    }
}

params! {
    /// Haze and bright motes, around the grey that leaves a shaft unchanged.
    pub struct Dust {
        /// Picks one of many such pictures.
        seed: u32 = 0, "", SEEDS;
        /// Width and height.
        size: u32 = 256, "px", SIZES;
        /// How much the haze varies.
        haze: f32 = 0.5, "", FRACTION;
        /// How bright the motes are.
        motes: f32 = 0.5, "", FRACTION;
    }
}

impl Dust {
    pub(super) fn draw(&self) -> Image {
        let rng = &mut Random::with_seed(self.seed.into());
        let cells = UVec2::splat(3);
        let haze = Field::noise(self.size, Noise { cells, octaves: 5, roughness: 0.5 }, rng);
        let haze = haze.warped(cells, Vec2::splat(0.03), rng);
        let motes = Field::domes(self.size, 12, [0.04, 0.065], rng, |inside, big| inside * big * big * big);
        Image::from_fn(self.size, self.size, |x, y| {
            let haze = 1.0 + self.haze * (2.0 * squash(1.3 * haze.get(x, y)) - 1.0);
            grey(0.25 * haze + 0.75 * self.motes * motes.get(x, y), 1.0)
        })
    }
}
