//! Plays the example game from scripted keys and touches. Its pictures are kept under `target/tmp/foundry`.

#[path = "../../examples/foundry/game/mod.rs"]
mod example;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bevy::camera::RenderTarget;
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{TextureFormat, TextureUsages};
use bevy_hazer::prelude::*;
use bevy_hazer::{HazeStage, HazeStats};

use crate::*;

const SIZE: [u32; 2] = [512, 288];
const FRAME: f64 = 1.0 / 15.0;

struct Playing {
    game: Game,
    /// Every frame that has been drawn.
    film: Arc<Mutex<Vec<hazer::Image>>>,
    _assets: tempfile::TempDir,
}

impl Playing {
    fn new() -> Self {
        let assets = tempfile::tempdir().unwrap();
        std::fs::write(assets.path().join(example::LEVEL), hazer_studio::starters::foundry_level()).unwrap();
        let mut game = Game::of(assets.path(), example::plugin);
        let unused = game.camera;
        game.world_mut().despawn(unused);
        game.insert_resource(bevy::light::DirectionalLightShadowMap { size: 1024 });
        game.play(1, 0.0, |_, _| ());

        let mut image = Image::new_target_texture(SIZE[0], SIZE[1], TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let (image, film) = (game.add(image), Arc::new(Mutex::new(Vec::new())));
        let camera = game.world_mut().query_filtered::<Entity, With<Camera3d>>().single(game.world()).unwrap();
        game.insert(camera, (RenderTarget::from(image.clone()), IsDefaultUiCamera));
        game.camera = camera;
        game.run_until("the level", |game| game.world().resource::<HazeStage>().world().obstacle_count() >= 4);
        game.play(8, 0.25, |_, _| ());
        game.bytes(camera);
        let reel = film.clone();
        let keep = move |done: On<ReadbackComplete>| {
            reel.lock().unwrap().push(hazer::Image::new(SIZE[0], SIZE[1], done.data.clone()).unwrap())
        };
        game.world_mut().spawn(Readback::texture(image)).observe(keep);
        Self { game, film, _assets: assets }
    }

    /// Holds these keys for that many frames.
    fn hold(&mut self, keys: &[KeyCode], frames: usize) {
        let send = |game: &mut Game, state| {
            for &key_code in keys {
                game.world_mut().write_message(KeyboardInput {
                    key_code,
                    logical_key: Key::Dead(None),
                    state,
                    text: None,
                    repeat: false,
                    window: Entity::PLACEHOLDER,
                });
            }
        };
        send(&mut self.game, ButtonState::Pressed);
        self.game.play(frames, FRAME, |_, _| ());
        send(&mut self.game, ButtonState::Released);
    }

    fn drag(&mut self, from: Vec2, by: Vec2, frames: usize) {
        self.game.play(frames, FRAME, |game, frame| {
            let phase = [TouchPhase::Started, TouchPhase::Moved, TouchPhase::Ended]
                [usize::from(frame > 0) + usize::from(frame + 1 == frames)];
            let position = from + by * frame as f32 / frames as f32;
            game.world_mut().write_message(TouchInput {
                phase,
                position,
                window: Entity::PLACEHOLDER,
                force: None,
                id: 0,
            });
        });
    }

    /// The picture of a frame or two ago.
    fn picture(&self) -> hazer::Image {
        self.film.lock().unwrap().last().unwrap().clone()
    }

    fn place(&self) -> Transform {
        *self.game.world().get(self.game.camera).unwrap()
    }

    fn count(&mut self, wanted: Haze) -> usize {
        self.game.world_mut().query::<&Haze>().iter(self.game.world()).filter(|haze| **haze == wanted).count()
    }
}

impl Drop for Playing {
    fn drop(&mut self) {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("foundry");
        for (index, picture) in self.film.lock().unwrap().iter().enumerate() {
            hazer_io::write_file(&folder.join(format!("{index:03}.png")), &hazer_io::image::encode_png(picture))
                .unwrap();
        }
    }
}

/// Pixels in these columns of the picture that pass a test.
fn pixels(picture: &hazer::Image, columns: std::ops::Range<u32>, test: impl Fn([u8; 4]) -> bool) -> usize {
    columns.flat_map(|x| (45..SIZE[1] - 52).map(move |y| (x, y))).filter(|&(x, y)| test(picture.pixel(x, y))).count()
}

fn is_fire([red, green, blue, _]: [u8; 4]) -> bool {
    red > 175 && green > 70 && u16::from(blue) + 70 < red.into()
}

fn is_bright(pixel: [u8; 4]) -> bool {
    pixel[1] > 85
}

#[test]
fn a_player_walks_lights_a_fire_shoots_and_waits_for_the_night() {
    use KeyCode::*;
    let mut playing = Playing::new();
    playing.drag(vec2(100.0, 200.0), Vec2::NEG_Y * 160.0, 8);
    playing.hold(&[KeyW], 4);
    assert!(playing.place().translation.z < 3.5, "a finger and a key walk");
    playing.drag(vec2(400.0, 150.0), vec2(-60.0, 14.0), 7);
    playing.hold(&[], 2);
    let cold = playing.picture();
    assert!(pixels(&cold, 0..256, is_bright) > 4000, "the sun has shafts");

    playing.hold(&[KeyE], 20);
    assert!(pixels(&playing.picture(), 0..256, is_fire) > 150 + pixels(&cold, 0..256, is_fire), "the brazier burns");

    playing.hold(&[ArrowLeft], 3);
    playing.hold(&[Space], 1);
    playing.hold(&[], 3);
    assert_eq!((playing.count(Haze::RocketTrail), playing.count(Haze::MuzzleFlash)), (1, 1));
    let before = pixels(&playing.picture(), 150..400, is_fire);
    let most = (0..26).map(|_| {
        playing.hold(&[], 1);
        pixels(&playing.picture(), 150..400, is_fire)
    });
    assert!(most.max().unwrap() > before + 500, "it explodes");
    assert_eq!((playing.count(Haze::RocketTrail), playing.count(Haze::Explosion)), (0, 1));

    playing.hold(&[ArrowRight], 2);
    playing.hold(&[KeyT, KeyE], 1);
    playing.hold(&[], 1);
    playing.hold(&[KeyT], 42);
    assert_eq!(playing.count(Haze::Explosion), 0, "it has despawned itself");
    let night = playing.picture();
    assert!(pixels(&night, 0..200, is_bright) < 300, "the shafts and the brazier are out");

    playing.hold(&[KeyF, KeyD], 11);
    playing.hold(&[KeyW], 10);
    assert!(pixels(&playing.picture(), 330..512, is_fire) > 200, "a torch is in the hand");
    playing.hold(&[KeyF, ArrowLeft], 5);
    playing.hold(&[KeyW], 12);
    assert!(pixels(&playing.picture(), 200..320, is_bright) > 1000, "and then a flashlight");
    playing.hold(&[Space, ArrowRight], 3);
    playing.hold(&[], 26);
    assert!((1..40).contains(&playing.game.world().resource::<HazeStats>().get().draws));
}
