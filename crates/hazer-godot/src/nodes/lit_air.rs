//! The nodes that go under a light, and show the air that it lights.

use godot::classes::{DirectionalLight3D, OmniLight3D, SpotLight3D};
use godot::obj::Inherits;
use godot::prelude::*;

fn unless_under<Light: Inherits<Node>>(node: &Node3D) -> PackedStringArray {
    let is_right = node.get_parent().is_some_and(|parent| parent.try_cast::<Light>().is_ok());
    let warning = format!("This shows only as the child of a {}.", Light::class_id());
    (!is_right).then(|| GString::from(&warning)).into_iter().collect()
}

/// Under a [DirectionalLight3D]: shafts wherever it shines into a building.
/// It finds the openings over some seconds, from the camera outward.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct SunShafts3D {
    /// Multiplies how dusty the air is.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    pub intensity: f32,
    /// Multiplies the light's colour.
    #[export(color_no_alpha)]
    #[init(val = Color::WHITE)]
    pub color: Color,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for SunShafts3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        unless_under::<DirectionalLight3D>(&self.base())
    }
}

/// Under a [SpotLight3D]: its beam, with the scene's shadows in it. The light's projector colours it.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct SpotLightBeam3D {
    /// Multiplies the beam's light. It goes out with the lamp, but does not follow its energy.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    pub intensity: f32,
    /// Multiplies the light's colour.
    #[export(color_no_alpha)]
    #[init(val = Color::WHITE)]
    pub color: Color,
    /// Gives it the rings of a flashlight's reflector, unless the light has a projector.
    #[export]
    pub rings: bool,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for SpotLightBeam3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        unless_under::<SpotLight3D>(&self.base())
    }
}

/// Under an [OmniLight3D]: the air around it, which stays inside its room.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct OmniLightHaze3D {
    /// Multiplies the air's light. It goes out with the lamp, but does not follow its energy.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    pub intensity: f32,
    /// Multiplies the light's colour.
    #[export(color_no_alpha)]
    #[init(val = Color::WHITE)]
    pub color: Color,
    /// How far it reaches, if the light's range is no less. All of that is shaded.
    #[export(range = (0.1, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = hazer::shapes::Bulb::default().radius)]
    pub radius: f32,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for OmniLightHaze3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        unless_under::<OmniLight3D>(&self.base())
    }
}
