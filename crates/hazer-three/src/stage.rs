//! The one object that JavaScript holds for a scene.

use glam::Vec3;
use hazer::{Color, FIRE_COLOR, Hole, Image, Stage, Texture, patterns};
use wasm_bindgen::prelude::*;

use crate::console;
use crate::drawing::{DrawSink, Drawing, ResourceSink};
use crate::effects::{Asset, Effects};
use crate::numbers::Numbers;
use crate::source::Source;
use crate::world::{SceneReader, World, read_light};

/// A longer step of time than this many seconds, or any step back, is a jump.
const MAX_STEP: f64 = 0.5;

#[wasm_bindgen(typescript_custom_section)]
const LISTENER: &str = "export interface EndListener { ended(key: number, isNews: boolean, isSpent: boolean): void; }";

#[wasm_bindgen]
extern "C" {
    /// Hears of the effects that have played or died down.
    #[wasm_bindgen(typescript_type = "EndListener")]
    pub type EndListener;
    #[wasm_bindgen(method)]
    fn ended(this: &EndListener, key: u32, is_news: bool, is_spent: bool);
}

/// A stage, with all that mirrors a scene onto it. Keys and ids are JavaScript's to choose.
#[wasm_bindgen]
#[derive(Default)]
pub struct Core {
    pub(crate) stage: Stage,
    pub(crate) effects: Effects,
    pub(crate) drawing: Drawing,
    world: World,
    /// Counts the changes of level.
    pub(crate) level: u32,
}

fn warn_of<E: std::fmt::Display>(result: Result<(), E>) {
    result.unwrap_or_else(|error| log::warn!("{error}"));
}

#[wasm_bindgen]
impl Core {
    /// An empty stage.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        console::install();
        Self::default()
    }

    /// The twin of `Session.beginFrame` in TypeScript. Returns whether the whole scene has moved.
    #[wasm_bindgen(js_name = beginFrame)]
    pub fn begin_frame(&mut self, numbers: &[f64], scene: &SceneReader, objects: i32) -> bool {
        let (numbers, stage) = (&mut Numbers::new(numbers), &mut self.stage);
        let (time, is_first) = (numbers.precise(), numbers.flag());
        stage.set_real_time(numbers.precise());
        warn_of(stage.set_wind(numbers.vector()));
        stage.set_reduced_flashing(numbers.flag());
        stage.set_ray_budget(numbers.optional().map_or(Stage::DEFAULT_RAY_BUDGET, |rays| rays as u32));
        warn_of(stage.set_max_layers(numbers.optional().map(|layers| layers as f32)));
        let step = time - stage.time();
        if is_first || !(0.0..=MAX_STEP).contains(&step) {
            stage.seek(time)
        } else {
            stage.set_time(time)
        }
        let announced = Some(numbers.vector()).filter(|&offset| offset != Vec3::ZERO);
        let shift = self.world.watch_origin(scene, announced, step.clamp(0.0, MAX_STEP) as f32, objects);
        shift.map(|offset| warn_of(stage.shift(offset))).is_some()
    }

    /// Stages a source, with the fire's colour and the speed of `numbers`.
    #[wasm_bindgen(js_name = addLook)]
    pub fn add_look(&mut self, id: u32, source: &Source, numbers: &[f64]) {
        let (numbers, mut effect) = (&mut Numbers::new(numbers), source.0.clone());
        let fire = Color(numbers.vector().extend(1.0));
        if fire.0.is_finite() && fire != FIRE_COLOR {
            effect = effect.with_fire_color(fire);
        }
        self.effects.add(id, Asset::Effect(effect.with_speed(numbers.float())), &mut self.stage);
    }

    /// A beam's cookie from square pixels, or without any the rings of a flashlight.
    #[wasm_bindgen(js_name = addCookie)]
    pub fn add_cookie(&mut self, id: u32, side: u32, rgba: Vec<u8>) {
        let texture = match side {
            0 => Texture::generate(patterns::Rings::default()),
            _ => Image::new(side, side, rgba).map(Texture::new),
        };
        warn_of(texture.map(|texture| self.effects.add(id, Asset::Cookie(texture), &mut self.stage)));
    }

    /// Frees a look or a cookie, once what it has left behind has faded.
    #[wasm_bindgen(js_name = removeLook)]
    pub fn remove_look(&mut self, id: u32) {
        self.effects.remove(id);
    }

    /// Reports an effect that has appeared or changed.
    #[wasm_bindgen(js_name = placeEffect)]
    pub fn place_effect(&mut self, key: u32, numbers: &[f64]) {
        warn_of(self.effects.place(key, &mut Numbers::new(numbers), &mut self.stage));
    }

    /// Reports one that has gone.
    #[wasm_bindgen(js_name = removeEffect)]
    pub fn remove_effect(&mut self, key: u32) {
        self.effects.remove_object(key, &mut self.stage);
    }

    /// Call it after each round of reports.
    #[wasm_bindgen(js_name = updateEffects)]
    pub fn update_effects(&mut self, listener: &EndListener) {
        self.effects.update(&mut self.stage);
        self.effects.objects.take_ended(&self.stage, |it| listener.ended(it.key, it.is_news, it.is_spent));
    }

    /// Stores four floats for a light that an effect drives: a colour or NaN, and the fraction of its intensity.
    #[wasm_bindgen(js_name = drivenLight)]
    pub fn driven_light(&self, key: u32, light: &mut [f32]) {
        let object = self.effects.objects.object(key).unwrap_or_default();
        let color = self.stage.light_color(object).unwrap_or(Vec3::NAN);
        light.copy_from_slice(&color.extend(hazer_runtime::driven_fraction(&self.stage, object)).to_array());
    }

    /// Reports an opaque mesh instance, or with the mesh -1 a figure that fills a unit cube. Returns whether it has changed.
    #[wasm_bindgen(js_name = setSolid)]
    pub fn set_solid(&mut self, key: u32, mesh: i32, casts_shadows: bool, matrix: &[f64]) -> bool {
        self.world.set_solid(key, mesh.try_into().ok(), casts_shadows, Numbers::new(matrix).transform())
    }

    /// Reports one that has gone.
    #[wasm_bindgen(js_name = removeSolid)]
    pub fn remove_solid(&mut self, key: u32) {
        self.world.remove_solid(key, &mut self.stage);
    }

    /// Says that a mesh has been edited.
    #[wasm_bindgen(js_name = changeMesh)]
    pub fn change_mesh(&mut self, mesh: u32) {
        self.world.obstacles.mesh_changed(mesh);
    }

    /// Says that nothing uses it any more.
    #[wasm_bindgen(js_name = removeMesh)]
    pub fn remove_mesh(&mut self, mesh: u32) {
        self.world.obstacles.mesh_removed(mesh);
    }

    /// Builds the world for about a millisecond. Returns whether it is done.
    #[wasm_bindgen(js_name = updateWorld)]
    pub fn update_world(&mut self, scene: &SceneReader) -> bool {
        if self.world.update(scene, &mut self.stage) {
            self.clear();
        }
        self.world.obstacles.is_idle()
    }

    /// The ambient light, and then a list of lights.
    #[wasm_bindgen(js_name = setLighting)]
    pub fn set_lighting(&mut self, numbers: &[f64]) {
        let numbers = &mut Numbers::new(numbers);
        self.stage.set_lighting(numbers.vector(), numbers.list(read_light));
    }

    /// Forgets the trails, holes and openings of a level that has gone.
    pub fn clear(&mut self) {
        self.stage.clear_remains();
        self.level += 1;
    }

    /// As the stage's.
    pub fn transmittance(&mut self, ends: &[f64]) -> f32 {
        let ends = &mut Numbers::new(ends);
        self.stage.transmittance(ends.vector(), ends.vector())
    }

    /// Two ends, a radius and a time. Those two are a bullet's if they are absent.
    #[wasm_bindgen(js_name = blowHole)]
    pub fn blow_hole(&mut self, numbers: &[f64]) {
        let numbers = &mut Numbers::new(numbers);
        let mut hole = Hole::bullet(numbers.vector(), numbers.vector());
        for value in [&mut hole.radius, &mut hole.seconds] {
            *value = numbers.optional().map_or(*value, |given| given as f32);
        }
        warn_of(self.stage.blow_hole(hole));
    }

    /// Reports a view that is about to be drawn.
    #[wasm_bindgen(js_name = setView)]
    pub fn set_view(&mut self, id: u32, numbers: &[f64]) {
        self.drawing.set_view(id, &mut Numbers::new(numbers));
    }

    /// Reports one that is no longer drawn.
    #[wasm_bindgen(js_name = dropView)]
    pub fn drop_view(&mut self, id: u32) {
        self.drawing.drop_view(id);
    }

    /// Makes a frame for the views that have just been reported. Returns whether its rays ran out.
    #[wasm_bindgen(js_name = makeFrame)]
    pub fn make_frame(&mut self, sink: &ResourceSink) -> bool {
        self.drawing.make_frame(&self.stage, sink);
        self.drawing.builder.is_behind()
    }

    /// Hands over one of those views. `depths` lists those of its transparent objects.
    #[wasm_bindgen(js_name = listDraws)]
    pub fn list_draws(&mut self, id: u32, depths: &[f64], sink: &DrawSink) {
        self.drawing.list_draws(id, &mut Numbers::new(depths), sink);
    }

    /// Hands over any view's uniform again, after the atlas has grown.
    #[wasm_bindgen(js_name = sendUniform)]
    pub fn send_uniform(&self, id: u32, sink: &DrawSink) {
        self.drawing.send_uniform(id, sink);
    }
}
