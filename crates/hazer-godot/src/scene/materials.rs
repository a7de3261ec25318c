//! Whether a material stops effects, is sorted among them, or neither.

use godot::classes::base_material_3d::{BlendMode, Flags, Transparency};
use godot::classes::{BaseMaterial3D, Material, ShaderMaterial};
use godot::prelude::*;
use hashbrown::HashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opacity {
    Opaque,
    /// Leaves and fences: they write depth, but smoke passes them.
    CutOut,
    Transparent,
}

#[derive(Default)]
pub struct Materials {
    shaders: HashMap<InstanceId, Opacity>,
}

impl Materials {
    pub fn opacity(&mut self, material: Option<Gd<Material>>) -> Opacity {
        match material.map(Gd::try_cast::<BaseMaterial3D>) {
            None => Opacity::Opaque,
            Some(Ok(standard)) => of_standard(&standard),
            Some(Err(other)) => {
                let shader = other.try_cast::<ShaderMaterial>().ok().and_then(|material| material.get_shader());
                shader.map_or(Opacity::Opaque, |shader| {
                    *self.shaders.entry(shader.instance_id()).or_insert_with(|| of_code(&shader.get_code().to_string()))
                })
            }
        }
    }

    /// Shaders may have been edited or freed.
    pub fn forget(&mut self) {
        self.shaders.clear();
    }
}

fn of_standard(material: &BaseMaterial3D) -> Opacity {
    match material.get_transparency() {
        _ if material.get_blend_mode() != BlendMode::MIX || material.get_flag(Flags::DISABLE_DEPTH_TEST) => {
            Opacity::Transparent
        }
        Transparency::DISABLED => Opacity::Opaque,
        Transparency::ALPHA_SCISSOR | Transparency::ALPHA_HASH => Opacity::CutOut,
        _ => Opacity::Transparent,
    }
}

/// Godot goes by the same words, but does not tell what it has found.
fn of_code(code: &str) -> Opacity {
    let lines = code.lines().flat_map(|line| line.split("//").next());
    let words =
        Vec::from_iter(lines.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_')));
    let has_any = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    if has_any(&["ALPHA_SCISSOR_THRESHOLD", "ALPHA_HASH_SCALE"]) {
        Opacity::CutOut
    } else if has_any(&["ALPHA", "blend_add", "blend_sub", "blend_mul", "hint_screen_texture", "hint_depth_texture"]) {
        Opacity::Transparent
    } else {
        Opacity::Opaque
    }
}
