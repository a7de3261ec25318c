//! bevy_hanabi's textured billboards, which turn, grow and fade.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_hanabi::prelude::*;
use bevy_hanabi::{AlphaMode, Gradient};
use hazer::{Texture, patterns};
use hazer_bench::Result;

use crate::arena::{Arena, SKY};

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
pub enum Drawn {
    Smoke,
    /// Each fragment adds [`ONE_LAYER`] to black.
    Layers,
}

const ONE_LAYER: f32 = 1.0 / 128.0;

/// The fragments in a picture of [`Drawn::Layers`].
pub fn fragments(layers: &hazer::Image) -> f64 {
    let of_pixel = |pixel: &[u8]| f64::from((hazer::srgb_decode(f32::from(pixel[0]) / 255.0) / ONE_LAYER).round());
    layers.rgba().chunks(4).map(of_pixel).sum()
}

pub struct Billboards {
    pub spawner: SpawnerSettings,
    /// The most that live at once.
    pub count: u32,
    pub seconds: f32,
    /// Each starts at the first of these, or near it, within an ellipsoid whose diameters are the second.
    pub position: [Vec3; 2],
    pub velocity: [Vec3; 2],
    /// In 1/s.
    pub drag: f32,
    /// At birth and at death, in metres.
    pub sizes: [f32; 2],
    pub colors: Vec<(f32, Vec4)>,
}

impl Billboards {
    /// An arena for them, and the components that play them there.
    pub fn stage(self, camera: hazer::Camera, drawn: Drawn) -> Result<(Arena, (ParticleEffect, EffectMaterial))> {
        let writer = ExprWriter::new();
        let scattered = |[middle, spread]: [Vec3; 2]| {
            let direction = (writer.rand(VectorType::VEC3F) - writer.lit(Vec3::splat(0.5))).normalized();
            direction * writer.rand(ScalarType::Float).sqrt() * writer.lit(spread / 2.0) + writer.lit(middle)
        };
        let start = [
            (Attribute::POSITION, scattered(self.position)),
            (Attribute::VELOCITY, scattered(self.velocity)),
            (Attribute::AGE, writer.lit(0.0)),
            (Attribute::LIFETIME, writer.lit(self.seconds)),
            (Attribute::F32_0, writer.rand(ScalarType::Float) - writer.lit(0.5)),
        ]
        .map(|(attribute, value)| SetAttributeModifier::new(attribute, value.expr()));
        let (rotation, texture_slot) = (Some(writer.attr(Attribute::F32_0).expr()), writer.lit(0_u32).expr());
        let drag = LinearDragModifier::new(writer.lit(self.drag).expr());
        let mut module = writer.finish();
        module.add_texture_slot("puff");
        let (colors, blend, sky, texture) = match drawn {
            Drawn::Smoke => (Gradient::from_keys(self.colors), AlphaMode::Blend, SKY, puff()?),
            Drawn::Layers => {
                (Gradient::constant(Vec3::splat(ONE_LAYER).extend(1.0)), AlphaMode::Add, Color::BLACK, Image::default())
            }
        };
        let [first, last] = self.sizes.map(Vec3::splat);
        let asset = EffectAsset::new(self.count + 8, self.spawner, module).with_alpha_mode(blend);
        let asset = (start.into_iter().fold(asset, EffectAsset::init))
            .update(drag)
            .render(ParticleTextureModifier { texture_slot, sample_mapping: ImageSampleMapping::Modulate })
            .render(OrientModifier { mode: OrientMode::FaceCameraPosition, rotation })
            .render(ColorOverLifetimeModifier::new(colors))
            .render(SizeOverLifetimeModifier { gradient: Gradient::linear(first, last), screen_space_size: false });

        let mut arena = Arena::new(camera, sky);
        let camera = arena.camera;
        let world = arena.world_mut();
        if drawn == Drawn::Layers {
            world.entity_mut(camera).insert(bevy::camera::Hdr);
        }
        let effect =
            (ParticleEffect::new(world.add_asset(asset)), EffectMaterial { images: vec![world.add_asset(texture)] });
        Ok((arena, effect))
    }
}
