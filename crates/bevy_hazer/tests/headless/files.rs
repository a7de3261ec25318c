//! Material, scene and glTF files.

use bevy::asset::AssetLoadFailedEvent;
use bevy::prelude::*;
use bevy::render::settings::WgpuSettingsPriority;
use bevy_hazer::prelude::*;

use crate::*;

#[test]
fn saved_files_reload_and_a_broken_one_keeps_the_last_look() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, bytes: &[u8]| {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
    };
    let png =
        |rgb: [u8; 3]| hazer_io::image::encode_png(&hazer::Image::new(1, 1, [&rgb[..], &[255]].concat()).unwrap());
    let material = |more: &str| format!("effect = 'shaft'\ntexture = '../white.png'\n{more}").into_bytes();
    save("white.png", &png([255; 3]));
    save("looks/light.toml", &material("color = [1, 0, 1]"));
    save("scene.toml", b"[[objects]]\nmaterial = 'looks/light.toml'\nmesh = 'lamp'");

    let mut game = Game::with(folder.path(), WgpuSettingsPriority::WebGL2);
    let (scene, light) = (game.load("scene.toml"), game.load("looks/light.toml"));
    let mesh = game.add(Mesh::from(Rectangle::new(1.0, 1.0)));
    game.spawn(HazeSceneRoot(scene));
    game.spawn((Mesh3d(mesh), HazeMaterial3d(light), Transform::from_xyz(1.5, 0.0, 0.0)));
    let both_are = |game: &mut Game, [red, green, blue]: [u8; 3]| {
        let picture = game.picture();
        [96, 165].iter().all(|&x| picture.pixel(x, 96) == [red, green, blue, 255])
    };
    assert!(both_are(&mut game, [255, 0, 255]));
    save("looks/light.toml", &material("color = [1, 1, 0]"));
    game.run_until("the material", |game| both_are(game, [255, 255, 0]));
    save("white.png", &png([0, 255, 255]));
    game.run_until("the texture", |game| both_are(game, [0, 255, 0]));

    save("looks/light.toml", &material("colour = [0, 0, 1]"));
    let mut errors = game.world().resource::<Messages<AssetLoadFailedEvent<HazeMaterial>>>().get_cursor();
    game.run_until("the error", |game| {
        errors
            .read(game.world().resource())
            .any(|failure| failure.error.to_string().contains("looks/light.toml:3: unknown key `colour`"))
    });
    assert!(both_are(&mut game, [0, 255, 0]));
    save("looks/light.toml", &material("color = [0, 0, 1]"));
    game.run_until("the mended material", |game| both_are(game, [0, 0, 255]));
}

#[test]
fn a_material_goes_on_a_named_node_of_a_gltf() {
    let mut game = Game::new();
    let (model, scene) =
        (game.load("meshes/beam-in-node.glb#Scene0"), game.load::<HazeScene>("shaft-in-scaled-node.toml"));
    let effect = &game.world().resource::<Assets<HazeScene>>().get(&scene).unwrap().objects[0].effect;
    let material = game.world().resource::<Assets<HazeEffect>>().get(effect).unwrap().parts[0].material.clone();
    let material = game.add(HazeMaterial(material));
    let camera = game.camera;
    game.insert(camera, Transform::from_xyz(0.3, 0.2, 3.8));
    let root = game.spawn(HazeSceneRoot(scene));
    let from_scene_file = game.picture();
    game.world_mut().despawn(root);
    game.spawn((WorldAssetRoot(model), HazeNodeMaterials::new("beam-in-node", material)));
    assert!(
        lit(&from_scene_file) > 1000 && differences(&game.picture(), &from_scene_file).iter().all(|&step| step <= 1)
    );
}
