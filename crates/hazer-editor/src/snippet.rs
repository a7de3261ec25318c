//! An object as text to paste elsewhere.

use hazer::params::{Params, Slot, Variants};
use hazer::{Color, Texture};
use hazer_io::edit::{Address, Editable};
use hazer_io::write;

use crate::Session;

/// An object and its material as TOML, for another scene in the same folder.
pub fn toml(session: &mut Session, object: usize) -> String {
    let path = session.path().to_owned();
    let Some(scene) = session.document(&path) else { return String::new() };
    let name = session.material_home(object).1.filter(|_| session.preset_of(object).is_none());
    let material =
        name.and_then(|name| Some(format!("[materials.{}]\n{}\n", write::quoted(&name), scene.material_text(&name)?)));
    format!("{}[[objects]]\n{}", material.unwrap_or_default(), scene.object_text(object).unwrap_or_default())
}

/// Rust that puts an object on a `stage`. It needs `hazer::*` and `hazer::glam::*`.
pub fn rust(session: &mut Session, object: usize) -> String {
    let placement = literal(
        "ObjectSettings",
        &mut hazer::ObjectSettings { fire_color: hazer::FIRE_COLOR, ..session.file.objects[object].settings.clone() },
        &mut hazer::ObjectSettings::default(),
        &|_| None,
    );
    let contacts = session.file.scene.objects[object].1.contacts;
    let placement = if contacts == [None; 3] {
        format!("let placement = {placement}.placement();\n")
    } else {
        let contacts = write::list(contacts.map(|plane| {
            plane.map_or("None".into(), |plane| {
                let [point, normal] = [plane.point(), plane.normal()].map(|vector| (vector + 0.0).to_array());
                format!("Plane::new({point:?}.into(), {normal:?}.into())")
            })
        }));
        format!("let placement = Placement {{ contacts: {contacts}, ..{placement}.placement() }};\n")
    };
    if let Some(preset) = session.preset_of(object) {
        let fire_color = session.file.objects[object].settings.fire_color;
        if fire_color != hazer::FIRE_COLOR {
            let effect = format!("Preset::{preset:?}.effect().with_fire_color({})", color(fire_color));
            return format!("{placement}let effect = stage.add_effect({effect})?;\nstage.spawn(effect, placement)?;\n");
        }
        return format!("{placement}stage.spawn_preset(Preset::{preset:?}, placement)?;\n");
    }
    let (effect, (home, name), scene_path) =
        (session.file.scene.objects[object].0, session.material_home(object), session.path().to_owned());
    let (document, scene) = (session.document(&home), session.document(&scene_path));
    let path = |holder: &std::path::Path, document: &Option<Editable>, address, key: &str| {
        Some(holder.with_file_name(document.as_ref()?.string(address, key)?.replace('\\', "/")).display().to_string())
    };
    let texture_path = |key: &str| path(&home, &document, name.as_deref().map_or(Address::Top, Address::Material), key);
    let material = session.file.scene.effects[effect].parts[0]
        .material
        .clone()
        .taken_from(session.file.scene.settings.color_space);
    let material = variant("", &material, &texture_path);
    let mesh = match &session.file.effects[effect].parts[0].shape {
        Some(shape) => format!("Shape::from({}).mesh()?", variant("shapes::", shape, &|_| None)),
        None => format!(
            "hazer_io::Model::load({:?}.as_ref(), &mut hazer_io::Disk)?.mesh({:?})?",
            path(&scene_path, &scene, Address::Object(object), "mesh").unwrap_or_default(),
            scene.as_ref().and_then(|scene| scene.string(Address::Object(object), "node")),
        ),
    };
    format!(
        "let material = {material};\nlet mesh = {mesh};\n{placement}let effect = stage.add_effect(Effect::new(material, mesh))?;\nstage.spawn(effect, placement)?;\n"
    )
}

/// The file that a dotted key names.
type TexturePath<'a> = &'a dyn Fn(&str) -> Option<String>;

fn camel_case(name: &str) -> String {
    name.split(['-', '_']).map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn variant<T: Variants + Clone>(module: &str, value: &T, paths: TexturePath<'_>) -> String {
    let mut default = T::named(value.name()).expect("a variant has its own name");
    literal(&format!("{module}{}", camel_case(value.name())), value.clone().params(), default.params(), paths)
}

fn literal(name: &str, params: &mut dyn Params, default: &mut dyn Params, paths: TexturePath<'_>) -> String {
    let defaults = fields(default, &|_| None);
    let changed: Vec<_> = fields(params, paths).into_iter().filter(|field| !defaults.contains(field)).collect();
    let rest = if changed.len() < defaults.len() { "    ..Default::default()\n" } else { "" };
    let lines: String = changed.iter().map(|field| format!("    {},\n", field.replace('\n', "\n    "))).collect();
    if lines.is_empty() { format!("{name}::default()") } else { format!("{name} {{\n{lines}{rest}}}") }
}

fn color(color: Color) -> String {
    format!("Color::rgba({:?}, {:?}, {:?}, {:?})", color.0.x, color.0.y, color.0.z, color.0.w)
}

fn texture(texture: &Texture, path: Option<String>) -> String {
    match texture.pattern() {
        Some(pattern) => format!("Some(Texture::generate({})?)", variant("patterns::", pattern, &|_| None)),
        None => format!(
            "Some(Texture::new(hazer_io::image::load({:?}.as_ref(), &mut hazer_io::Disk)?))",
            path.unwrap_or_default()
        ),
    }
}

fn fields(params: &mut dyn Params, paths: TexturePath<'_>) -> Vec<String> {
    let mut fields = Vec::new();
    params.visit(&mut |param, slot| {
        let value = match slot {
            Slot::Number(value) => format!("{value:?}"),
            Slot::Optional(value) => format!("{value:?}"),
            Slot::Precise(value) => format!("{value:?}"),
            Slot::Moment(value) => format!("{value:?}"),
            Slot::Curve(curve) => format!("Curve::new({:?})", curve.points),
            Slot::Count(value) => value.to_string(),
            Slot::Flag(value) => value.to_string(),
            Slot::PrecisePair(values) => format!("{values:?}.into()"),
            Slot::Vector(values) => format!("{values:?}.into()"),
            Slot::Color(value) => color(*value),
            // A choice's type is named as its key is.
            Slot::Choice(value) => value.chosen().map_or("None".into(), |name| {
                let path = format!("{}::{}", camel_case(param.name), camel_case(name));
                if value.is_optional() { format!("Some({path})") } else { path }
            }),
            Slot::Texture(value) => value.as_ref().map_or("None".into(), |value| texture(value, paths(param.name))),
            Slot::Ramp(ramp) => format!(
                "Ramp::new({})",
                write::list(ramp.stops.iter().map(|&(at, value)| format!("({at:?}, {})", color(value))))
            ),
            Slot::Group(layer) => {
                literal("Layer", layer, &mut hazer::Layer::default(), &|key| paths(&format!("{}.{key}", param.name)))
            }
            Slot::Flat(common) => literal("Common", common, &mut hazer::Common::default(), paths),
        };
        fields.push(format!("{}: {value}", param.name));
    });
    fields
}
