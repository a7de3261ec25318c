//! `plume` against bevy_hanabi's billboards.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_hanabi::prelude::*;
use bevy_hanabi::{AlphaMode, Gradient};
use bevy_hazer::{HazeEffect, HazeEffect3d};
use hazer::{Preset, Texture, patterns};
use hazer_bench::{Result, interleave, report, save};

use crate::arena::Arena;

pub const SKY: Color = Color::linear_rgb(0.12, 0.2, 0.33);
pub const LIFETIME: f32 = 4.0;

/// One lit puff, from the plume's own pattern, that reaches the edge of its quad.
pub fn puff() -> Result<Image> {
    const SIDE: u32 = 64;
    let billows = Texture::generate(patterns::Billows { size: SIDE, puffs: 2, ..default() })?;
    let texel = |index: u32| {
        let at = UVec2::new(index % SIDE, index / SIDE);
        let [light, _, _, density] = billows.image().pixel(at.x, at.y);
        let inside = 1.0 - ((at.as_vec2() + 0.5) / SIDE as f32 * 2.0 - 1.0).length();
        [light, light, light, ((2.5 * inside).min(1.0) * f32::from(density)) as u8]
    };
    let size = Extent3d { width: SIDE, height: SIDE, ..default() };
    Ok(Image::new(
        size,
        TextureDimension::D2,
        (0..SIDE * SIDE).flat_map(texel).collect(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    ))
}

/// What billboards draw.
#[derive(Clone, Copy, PartialEq)]
enum Drawn {
    Smoke,
    /// Each fragment adds [`ONE_LAYER`] to black.
    Layers,
}

const ONE_LAYER: f32 = 1.0 / 128.0;

/// A plume of `count` billboards that rise, spread, grow and fade. `width` scales it across.
fn particles(count: u32, width: f32, drawn: Drawn) -> Result<Arena> {
    let writer = ExprWriter::new();
    let spread = (writer.rand(VectorType::VEC3F) - writer.lit(Vec3::splat(0.5)))
        * writer.lit(Vec3::new(0.3 * width, 0.2, 0.3 * width));
    let start = [
        (Attribute::POSITION, writer.lit(Vec3::Y * 0.3)),
        (Attribute::VELOCITY, spread + writer.lit(Vec3::Y * 1.25)),
        (Attribute::AGE, writer.lit(0.0)),
        (Attribute::LIFETIME, writer.lit(LIFETIME)),
        (Attribute::F32_0, writer.rand(ScalarType::Float) - writer.lit(0.5)),
    ]
    .map(|(attribute, value)| SetAttributeModifier::new(attribute, value.expr()));
    let (rotation, texture_slot) = (Some(writer.attr(Attribute::F32_0).expr()), writer.lit(0_u32).expr());
    let mut module = writer.finish();
    module.add_texture_slot("puff");
    let colors = [
        (0.0, vec4(3.0, 0.5, 0.05, 1.0)),
        (0.25, vec4(0.4, 0.3, 0.25, 0.9)),
        (0.7, vec4(0.3, 0.3, 0.32, 0.7)),
        (1.0, vec4(0.3, 0.3, 0.32, 0.0)),
    ];
    let (colors, blend, sky, texture) = match drawn {
        Drawn::Smoke => (Gradient::from_keys(colors), AlphaMode::Blend, SKY, puff()?),
        Drawn::Layers => {
            (Gradient::constant(Vec3::splat(ONE_LAYER).extend(1.0)), AlphaMode::Add, Color::BLACK, Image::default())
        }
    };
    let asset = EffectAsset::new(count + 8, SpawnerSettings::rate((count as f32 / LIFETIME).into()), module)
        .with_alpha_mode(blend);
    let asset = (start.into_iter().fold(asset, EffectAsset::init))
        .render(ParticleTextureModifier { texture_slot, sample_mapping: ImageSampleMapping::Modulate })
        .render(OrientModifier { mode: OrientMode::FaceCameraPosition, rotation })
        .render(ColorOverLifetimeModifier::new(colors))
        .render(SizeOverLifetimeModifier {
            gradient: Gradient::linear(Vec3::splat(0.8 * width), Vec3::splat(1.8 * width)),
            screen_space_size: false,
        });

    let mut arena = Arena::new(Preset::Plume.camera(), sky);
    let camera = arena.camera;
    let world = arena.world_mut();
    if drawn == Drawn::Layers {
        world.entity_mut(camera).insert(bevy::camera::Hdr);
    }
    let effect =
        (ParticleEffect::new(world.add_asset(asset)), EffectMaterial { images: vec![world.add_asset(texture)] });
    world.spawn(effect);
    Ok(arena)
}

/// Fills the plume, and counts the pixels that differ visibly from the sky, over a few moments.
fn coverage(arena: &mut Arena) -> Result<(f32, hazer::Image)> {
    arena.skip(100)?;
    let mut covered = 0;
    for _ in 0..8 {
        arena.skip(7)?;
        let picture = arena.picture()?;
        covered += picture
            .rgba()
            .chunks(4)
            .filter(|pixel| pixel.iter().zip(picture.pixel(0, 0)).any(|(a, b)| a.abs_diff(b) > 2))
            .count();
    }
    Ok((covered as f32 / 8.0, arena.picture()?))
}

const BILLBOARD_COUNTS: [u32; 2] = [200, 50];

/// A filled plume.
pub struct Contestant {
    pub arena: Arena,
    pub covered_pixels: f32,
    pub picture: hazer::Image,
    /// What it was scaled by across.
    width: f32,
}

impl Contestant {
    pub fn hazer(mut arena: Arena, effect: hazer::Effect) -> Result<Self> {
        let effect = arena.world_mut().add_asset(HazeEffect(effect));
        arena.world_mut().spawn(HazeEffect3d(effect));
        let (covered_pixels, picture) = coverage(&mut arena)?;
        Ok(Self { arena, covered_pixels, picture, width: 1.0 })
    }

    /// Particles that are narrowed or widened until they cover as much of the screen as this.
    pub fn matched_by(&self, of_width: impl Fn(f32) -> Result<Arena>) -> Result<Self> {
        let mut width = 1.0;
        for _ in 0..8 {
            let mut arena = of_width(width)?;
            let (covered_pixels, picture) = coverage(&mut arena)?;
            if (covered_pixels / self.covered_pixels - 1.0).abs() < 0.05 {
                return Ok(Self { arena, covered_pixels, picture, width });
            }
            width *= self.covered_pixels / covered_pixels.max(0.2 * self.covered_pixels);
        }
        Err("the coverage does not settle".into())
    }
}

fn plume() -> Result<Contestant> {
    Contestant::hazer(Arena::new(Preset::Plume.camera(), SKY), hazer_bench::unlit_plume()?)
}

fn peer(count: u32, plume: &Contestant) -> Result<Contestant> {
    plume.matched_by(|width| particles(count, width, Drawn::Smoke))
}

/// Each count of billboards, and the fragments that they shade.
pub fn billboard_fragments() -> Result<Vec<(u32, f64)>> {
    let plume = plume()?;
    let fragments = |count| {
        let (_, layers) = coverage(&mut particles(count, peer(count, &plume)?.width, Drawn::Layers)?)?;
        let of_pixel = |pixel: &[u8]| f64::from((hazer::srgb_decode(f32::from(pixel[0]) / 255.0) / ONE_LAYER).round());
        Ok((count, layers.rgba().chunks(4).map(of_pixel).sum()))
    };
    BILLBOARD_COUNTS.into_iter().map(fragments).collect()
}

pub fn run() -> Result<String> {
    let plume = plume()?;
    let [many, few] = BILLBOARD_COUNTS.map(|count| peer(count, &plume));
    let contestants = [plume, many?, few?];
    let [wanted, shares @ ..] = contestants.each_ref().map(|contestant| contestant.covered_pixels);
    let shares = shares.map(|covered| 100.0 * covered / wanted);
    save("plume", &contestants.each_ref().map(|contestant| contestant.picture.clone()))?;
    let mut arenas = contestants.map(|contestant| contestant.arena);
    let [ours, many, few] = interleave(61, |contestant| Ok(arenas[contestant].frame()?[0]))?;
    report("`plume`, unlit", "bevy_hanabi, 200 billboards", &ours, &many);
    report("`plume`, unlit", "bevy_hanabi, 50 billboards", &ours, &few);
    Ok(format!(
        "On {}:\n\n- The plume covers {wanted:.0} pixels; the billboards cover {:.0}% and {:.0}% of that.",
        arenas[0].gpu.description(),
        shares[0],
        shares[1]
    ))
}
