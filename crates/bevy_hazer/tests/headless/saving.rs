//! Bevy's reflection, and its saved worlds.

use bevy::prelude::*;
use bevy::reflect::serde::{TypedReflectDeserializer, TypedReflectSerializer};
use bevy::world_serialization::DynamicWorldBuilder;
use bevy_hazer::HazeStage;
use bevy_hazer::prelude::*;
use serde::de::DeserializeSeed;

use crate::*;

#[test]
fn a_saved_scene_root_and_beam_load_as_they_were() {
    let mut game = Game::new();
    let scene = game.load("layered.toml");
    let root = game.spawn(HazeSceneRoot(scene));
    let light = SpotLight { range: 4.0, outer_angle: 0.2, ..default() };
    let style = HazeStyle { phase: Some(0.0), ..default() };
    let lamp = game.spawn((
        light,
        SpotLightBeam::default(),
        style,
        Transform::from_xyz(-2.0, 1.0, 1.3).looking_to(Vec3::X, Vec3::Y),
    ));
    game.picture();
    // What the game has done to the scene's objects is saved too.
    let children = game.world().get::<Children>(root).unwrap().to_vec();
    game.world_mut().despawn(children[0]);
    game.insert(children[1], Transform::from_xyz(1.0, 0.0, 0.0));
    let objects = |game: &Game| game.world().resource::<HazeStage>().objects().len();
    let (before, count) = (game.picture(), objects(&game));

    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let entities = [root, lamp].into_iter().chain(children[1..].iter().copied());
    let saved = DynamicWorldBuilder::from_world(game.world(), &registry.read()).extract_entities(entities).build();
    for entity in [root, lamp] {
        game.world_mut().despawn(entity);
    }
    assert_eq!(lit(&game.picture()), 0);
    saved.write_to_world(game.world_mut(), &mut default()).unwrap();
    let largest_change = differences(&game.picture(), &before).into_iter().max();
    // Added light may be drawn in another order, and round otherwise.
    assert!(lit(&before) > 1000 && largest_change <= Some(2), "{largest_change:?}");
    assert_eq!(objects(&game), count);
}

#[test]
fn every_preset_goes_through_reflection_and_serde_and_comes_back_the_same() {
    let game = Game::new();
    let registry = game.world().resource::<AppTypeRegistry>().read();
    for &preset in hazer::Preset::ALL {
        let effect = Haze::from(preset).effect();
        let text = ron::to_string(&TypedReflectSerializer::new(&effect, &registry)).unwrap();
        let read = TypedReflectDeserializer::of::<HazeEffect>(&registry)
            .deserialize(&mut ron::Deserializer::from_str(&text).unwrap());
        let by_reflection = HazeEffect::from_reflect(&*read.unwrap()).unwrap().0;
        let by_serde: hazer::Effect = ron::from_str(&ron::to_string(&effect.0).unwrap()).unwrap();
        for copy in [by_reflection, by_serde] {
            assert_eq!(copy.parts.len(), effect.parts.len());
            for (copy, part) in copy.parts.iter().zip(&effect.parts) {
                assert_eq!(
                    (&copy.name, &copy.material, copy.mesh.data()),
                    (&part.name, &part.material, part.mesh.data())
                );
            }
        }
    }
    let mut plume = Haze::Plume.effect();
    *plume.path_mut::<f32>(".0.parts[0].material.0.erosion").unwrap() = 0.25;
    assert!(matches!(&plume.parts[0].material, hazer::Material::Smoke(smoke) if smoke.erosion == 0.25));
}
