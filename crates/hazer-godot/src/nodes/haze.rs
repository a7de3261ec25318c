//! One effect.

use godot::classes::notify::Node3DNotification;
use godot::classes::{Light3D, Mesh};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};
use hazer::Preset;
use hazer_runtime::Life;

use crate::files::HazeEffect;

/// Smoke, fire, weather or a glow. It takes the scene's lights and fog, and stops at its meshes.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct Haze3D {
    /// The built-in effect to show, unless there is an [member effect].
    #[export]
    #[init(val = "campfire".into())]
    #[var(set)]
    preset: StringName,
    /// A scene, effect or material file, in place of the preset.
    #[export]
    #[var(set)]
    effect: Option<Gd<HazeEffect>>,
    /// Multiplies its colour. A strong one recolours a preset's flames.
    #[export]
    #[init(val = Color::WHITE)]
    #[var(set)]
    color: Color,
    /// Multiplies its size, as the node's scale does.
    #[export(range = (0.05, 10.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    #[var(set)]
    size: f32,
    /// How strongly it burns or rains. It follows within half a second.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    #[var(set)]
    strength: f32,
    /// Multiplies its light, or the opacity of its smoke.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    #[var(set)]
    intensity: f32,
    /// Turning this off lets it die down, and turning it on lights it again.
    #[export]
    #[init(val = true)]
    #[var(set)]
    emitting: bool,

    /// It grows from its foot when it joins the tree. Otherwise it has always been burning.
    #[export_group(name = "Time")]
    #[export]
    #[var(set)]
    grows_in: bool,
    /// A burst frees its node when it has played. Otherwise [member emitting] turns off.
    #[export]
    #[init(val = true)]
    #[var(set)]
    frees_itself: bool,
    /// Hurries or slows it. A change takes some frames, so do not animate this.
    #[export(range = (0.05, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    #[var(set)]
    speed: f32,
    /// Its offset in every cycle, from 0 to 1. Below 0 it has one of its own, so that no two look alike.
    #[export(range = (-1.0, 1.0, 0.01))]
    #[init(val = -1.0)]
    #[var(set)]
    phase: f32,

    /// A light that flickers in step with it, and goes out with it. A white one takes the fire's colour.
    #[export_group(name = "Light")]
    #[export]
    #[var(set)]
    light: Option<Gd<Light3D>>,
    /// The energy of that light at its brightest.
    #[export(range = (0.0, 16.0, 0.01, or_greater))]
    #[init(val = 2.0)]
    #[var(set)]
    light_energy: f32,

    /// The mesh that the `burning` preset sets on fire, or that a material file is drawn on.
    #[export_group(name = "Placement")]
    #[export]
    #[var(set)]
    mesh: Option<Gd<Mesh>>,
    /// Cameras show it if their cull mask has one of these.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    #[var(set)]
    layers: u32,
    /// Sorts it as if it were this many metres nearer.
    #[export(range = (-10.0, 10.0, 0.01, or_greater, or_less, suffix = "m"))]
    #[var(set)]
    sorting_offset: f32,
    /// Lets it pass through the scene's meshes.
    #[export]
    #[var(set)]
    ignores_walls: bool,
    /// Up to three planes in the world that it ends at as well.
    #[export]
    #[var(set)]
    contacts: Array<Plane>,

    is_doomed: bool,
    restarts: u32,
    pub(crate) has_jumped: bool,
    base: Base<Node3D>,
}

/// All that a node says of its effect, but for where it is.
#[derive(Clone, Copy, PartialEq)]
pub struct Keys {
    pub color: Color,
    pub size: f32,
    pub strength: f32,
    pub intensity: f32,
    pub speed: f32,
    pub phase: Option<f32>,
    pub life: Option<Life>,
    pub mesh: Option<InstanceId>,
    pub layers: u32,
    pub order: f32,
    pub finds_walls: bool,
    pub contacts: [Option<Plane>; 3],
    pub restarts: u32,
}

pub fn unknown_preset(name: &StringName) -> String {
    format!("there is no preset `{name}`; use one of {}", preset_names(", "))
}

fn preset_names(separator: &str) -> String {
    Vec::from_iter(Preset::ALL.iter().map(|preset| preset.name())).join(separator)
}

/// Adds the setters to the class's other functions, since godot-rust finds them only there. A frame looks only at the nodes
/// that have said that they have changed.
macro_rules! with_setters {
    ([$($setter:ident($field:ident: $type:ty);)*] $($others:tt)*) => {
        #[godot_api]
        impl Haze3D {
            $(
                #[func]
                fn $setter(&mut self, $field: $type) {
                    self.$field = $field;
                    self.touch();
                }
            )*
            $($others)*
        }
    };
}

with_setters! {
    [
        set_preset(preset: StringName);
        set_effect(effect: Option<Gd<HazeEffect>>);
        set_color(color: Color);
        set_size(size: f32);
        set_strength(strength: f32);
        set_intensity(intensity: f32);
        set_emitting(emitting: bool);
        set_grows_in(grows_in: bool);
        set_frees_itself(frees_itself: bool);
        set_speed(speed: f32);
        set_phase(phase: f32);
        set_light(light: Option<Gd<Light3D>>);
        set_light_energy(light_energy: f32);
        set_mesh(mesh: Option<Gd<Mesh>>);
        set_layers(layers: u32);
        set_sorting_offset(sorting_offset: f32);
        set_ignores_walls(ignores_walls: bool);
        set_contacts(contacts: Array<Plane>);
    ]

    /// A burst has played, or the effect has died down.
    #[signal]
    fn finished();

    /// Starts it anew, as a gun's flash needs at each shot.
    #[func]
    fn restart(&mut self) {
        (self.emitting, self.restarts) = (true, self.restarts.wrapping_add(1));
        self.touch();
    }

    /// Lets it die down, and then frees its node.
    #[func]
    fn put_out_and_free(&mut self) {
        (self.emitting, self.is_doomed) = (false, true);
        self.touch();
    }

    /// Call this with a jump that no trail is to join. [method Node.reset_physics_interpolation] on a parent does so too.
    #[func]
    fn teleport(&mut self) {
        self.has_jumped = true;
        self.touch();
    }
}

#[godot_api]
impl INode3D for Haze3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE | Node3DNotification::EXTENSION_RELOADED => {
                self.base_mut().set_notify_transform(true)
            }
            Node3DNotification::TRANSFORM_CHANGED | Node3DNotification::VISIBILITY_CHANGED => self.touch(),
            Node3DNotification::RESET_PHYSICS_INTERPOLATION => self.teleport(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "preset" {
            (property.hint_info.hint, property.hint_info.hint_string) =
                (PropertyHint::ENUM, (&preset_names(",")).into());
        }
    }
}

impl Haze3D {
    fn touch(&self) {
        crate::inbox::news().effects.push(self.base().instance_id());
    }

    pub fn keys(&self) -> Keys {
        let life = match (self.emitting, self.is_doomed) {
            (true, _) => (self.grows_in || self.restarts > 0).then_some(Life::Lit),
            (false, false) => Some(Life::Out),
            (false, true) => Some(Life::OutThenRemove),
        };
        let mut contacts = [None; 3];
        contacts.iter_mut().zip(self.contacts.iter_shared()).for_each(|(slot, plane)| *slot = Some(plane));
        Keys {
            color: self.color,
            size: self.size,
            strength: self.strength,
            intensity: self.intensity,
            speed: self.speed,
            phase: Some(self.phase).filter(|&phase| phase >= 0.0),
            life,
            mesh: self.mesh.as_ref().map(Gd::instance_id_unchecked),
            layers: self.layers,
            order: self.sorting_offset,
            finds_walls: !self.ignores_walls,
            contacts,
            restarts: self.restarts,
        }
    }

    pub fn source(&self) -> (&StringName, Option<&Gd<HazeEffect>>) {
        (&self.preset, self.effect.as_ref())
    }

    /// With its full energy.
    pub fn driven_light(&self) -> Option<(Gd<Light3D>, f32)> {
        Some((self.light.clone().filter(Gd::is_instance_valid)?, self.light_energy))
    }

    /// Its signal is deferred, since a game's handler may call into Hazer.
    pub fn finish(&mut self, is_spent: bool) {
        self.emitting = false;
        self.base_mut().call_deferred("emit_signal", vslice!["finished"]);
        if is_spent && (self.frees_itself || self.is_doomed) {
            self.base_mut().call_deferred("queue_free", &[]);
        }
    }
}
