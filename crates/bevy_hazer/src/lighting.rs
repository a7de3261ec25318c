//! Bevy's lights, as the light that smoke takes.

use std::f32::consts::PI;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::light::EnvironmentMapLight;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use hazer::{Light, LightShape};

use crate::looks::HazeStage;
use crate::objects::Objects;

/// The share of an ambient light's brightness that Bevy's white wall shows.
const AMBIENT_SHOWN: f32 = 0.45;

/// What cameras need to know of the light, beside the stage's.
#[derive(Resource, Clone, Default)]
pub(crate) struct CameraLight {
    /// The game has had a light, a level or an ambient light of its own. Until then effects have
    /// Hazer's default light, which no exposure changes.
    pub is_the_games: bool,
    /// For each camera that has its own ambient light or an environment map.
    pub ambient: EntityHashMap<Vec3>,
}

#[derive(QueryData)]
pub(crate) struct Source {
    kind: AnyOf<(&'static DirectionalLight, &'static PointLight, &'static SpotLight)>,
    transform: &'static GlobalTransform,
    visibility: &'static InheritedVisibility,
    layers: Option<&'static RenderLayers>,
}

type OwnAmbient = (Entity, AnyOf<(&'static AmbientLight, &'static EnvironmentMapLight)>);

#[derive(SystemParam)]
pub(crate) struct Ambience<'w, 's> {
    global: Option<Res<'w, GlobalAmbientLight>>,
    cameras: Query<'w, 's, OwnAmbient, With<Camera>>,
    images: Option<Res<'w, Assets<Image>>>,
}

fn linear(color: Color) -> Vec3 {
    color.to_linear().to_vec3()
}

pub(crate) fn follow_lights(
    mut stage: ResMut<HazeStage>,
    mut objects: ResMut<Objects>,
    mut shared: ResMut<CameraLight>,
    sources: Query<Source>,
    ambience: Ambience,
) {
    let ambient_of = |light: &GlobalAmbientLight| linear(light.color) * light.brightness * AMBIENT_SHOWN;
    let global = ambience.global.as_deref().map_or(Vec3::ZERO, ambient_of);
    shared.is_the_games |= !sources.is_empty()
        || !ambience.cameras.is_empty()
        || global != ambient_of(&default())
        || stage.world().obstacle_count() > 0;
    if !shared.is_the_games {
        return;
    }
    shared.ambient.clear();
    for (camera, (own, map)) in &ambience.cameras {
        let of_map = |map: &EnvironmentMapLight| {
            map.intensity * mean_light(ambience.images.as_ref().and_then(|images| images.get(&map.diffuse_map)))
        };
        shared.ambient.insert(
            camera,
            own.map_or(global, |own| linear(own.color) * own.brightness * AMBIENT_SHOWN)
                + map.map_or(Vec3::ZERO, of_map),
        );
    }
    let lights = sources.iter().flat_map(|source| {
        // A hidden light keeps its place in the list.
        let layers = if source.visibility.get() { objects.layers.claim(source.layers) } else { 0 };
        source.lights().map(move |light| Light { layers, ..light })
    });
    stage.0.set_lighting(global, lights);
}

impl SourceItem<'_, '_> {
    /// A white surface shows its illuminance over π, and Bevy spreads a lamp's lumens over the whole sphere.
    fn lights(&self) -> impl Iterator<Item = Light> + use<> {
        let (position, direction) = (self.transform.translation(), -Vec3::from(self.transform.affine().matrix3.z_axis));
        let lamp = |shape, color, lumens: f32| Light::new(shape, linear(color) * lumens / (4.0 * PI * PI));
        let (sun, point, spot) = self.kind;
        let sun = sun.map(|sun| Light::new(LightShape::Sun { direction }, linear(sun.color) * sun.illuminance / PI));
        let point =
            point.map(|point| lamp(LightShape::Point { position, range: point.range }, point.color, point.intensity));
        let spot = spot.map(|spot| {
            let angles = [spot.inner_angle, spot.outer_angle];
            lamp(LightShape::Spot { position, range: spot.range, direction, angles }, spot.color, spot.intensity)
        });
        [sun, point, spot].into_iter().flatten()
    }
}

/// The mean of the middles of a cube map's six faces. One that cannot be read counts as mid-grey.
fn mean_light(image: Option<&Image>) -> Vec3 {
    let Some(image) = image else { return Vec3::ZERO };
    let middle = |face: u32| {
        let at = UVec3::new(image.width() / 2, image.height() / 2, face);
        if image.texture_descriptor.format != TextureFormat::Rgb9e5Ufloat {
            return image.get_color_at_3d(at.x, at.y, at.z).ok().map(linear);
        }
        // Three mantissas of 9 bits share an exponent of 5.
        let bits = u32::from_le_bytes(image.pixel_bytes(at).ok()?.try_into().ok()?);
        Some((UVec3::new(bits, bits >> 9, bits >> 18) & 511).as_vec3() * ((bits >> 27) as f32 - 24.0).exp2())
    };
    (0..6).map(|face| middle(face).unwrap_or(Vec3::splat(0.5))).sum::<Vec3>() / 6.0
}
