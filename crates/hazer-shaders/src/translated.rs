//! The build script's translations, with a variant's flags in front.

use hazer::host::ShaderVariant;

/// A host links only the table that it uses.
struct Programs {
    /// Pieces of text, with a NUL between them.
    items: &'static str,
    /// Each program's name, and the indices of its pieces.
    programs: &'static [(&'static str, &'static [u16])],
}

const GLSL: Programs = include!(concat!(env!("OUT_DIR"), "/glsl.rs"));
const GODOT: Programs = include!(concat!(env!("OUT_DIR"), "/godot.rs"));

pub(crate) fn glsl(variant: &ShaderVariant) -> String {
    flags(variant) + &text(&GLSL, variant)
}

/// Without its flags.
pub(crate) fn godot(variant: &ShaderVariant) -> String {
    text(&GODOT, variant)
}

pub(crate) fn flags(variant: &ShaderVariant) -> String {
    variant.flags().iter().map(|(name, value)| format!("const bool hz_{name} = {value};\n")).collect()
}

fn text(table: &Programs, variant: &ShaderVariant) -> String {
    let found = table.programs.iter().find(|(name, _)| *name == variant.program.name());
    let (_, indices) = found.expect("the build script translates every program");
    let items = Vec::from_iter(table.items.split('\0'));
    indices.iter().map(|&index| items[usize::from(index)]).collect()
}
