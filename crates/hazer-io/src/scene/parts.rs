//! Pairs materials with meshes: an object's own, its `parts`, or those of an effect file.

use std::collections::HashMap;
use std::path::Path;

use hazer::{ColorSpace, Effect, Part, limits};

use super::assets::{Assets, PlacedMaterial, Scrutiny, recipe};
use super::{PartSource, check_version};
use crate::text::{Document, Node};
use crate::{Diagnostic, Files, nearest};

/// An error that waits for the end of a list while files have yet to arrive, so that one pass asks
/// for the files of all its items.
#[derive(Default)]
pub(super) struct Postponed(Option<Diagnostic>);

impl Postponed {
    pub fn pass<T>(&mut self, result: Result<T, Diagnostic>, files: &dyn Files) -> Result<Option<T>, Diagnostic> {
        match result {
            Err(error) if files.is_waiting() => {
                self.0.get_or_insert(error);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    pub fn finish(self) -> Result<(), Diagnostic> {
        self.0.map_or(Ok(()), Err)
    }
}

/// An effect, and where each of its parts is written.
pub(super) type Parts = (Effect, Vec<PartSource>);

/// One file's `[materials]`.
pub(super) struct Materials<'a> {
    named: HashMap<&'a str, PlacedMaterial>,
    space: ColorSpace,
}

impl<'a> Materials<'a> {
    /// Reads all of them, used or not.
    pub fn read(assets: &mut Assets<'_>, tables: Option<Node<'a>>, space: ColorSpace) -> Result<Self, Diagnostic> {
        let (mut named, mut postponed) = (HashMap::new(), Postponed::default());
        for table in tables.map(|tables| tables.entries()).transpose()?.into_iter().flatten() {
            let material = assets.material(table, space, &[]);
            named.extend(postponed.pass(material, assets)?.map(|material| (table.key, material)));
        }
        postponed.finish().map(|()| Self { named, space })
    }

    /// Reads a list of `parts`.
    pub fn parts(
        &self,
        assets: &mut Assets<'_>,
        list: Node<'_>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Parts, Diagnostic> {
        let form =
            format!("a list of 1 to {} parts, such as [{{ material = \"smoke\", mesh = \"puffs\" }}]", limits::PARTS);
        let tables = list
            .items()
            .filter(|tables| (1..=limits::PARTS).contains(&tables.len()))
            .ok_or_else(|| list.expected(&form))?;
        let (mut parts, mut sources, mut postponed) = (Vec::new(), Vec::new(), Postponed::default());
        for table in tables {
            table.only(&["material", "mesh", "node", "delay"])?;
            let paired = self.pair(assets, table, warnings);
            let Some((mut part, mut source)) = postponed.pass(paired, assets)? else { continue };
            if let Some(node) = table.get("delay") {
                source.delay = node.number()? as f32;
                let life = &mut part.material.common_mut().life;
                life.delay += source.delay;
                hazer::params::validate(life).map_err(|invalid| node.error(invalid.to_string()))?;
            }
            parts.push(part);
            sources.push(source);
        }
        postponed.finish()?;
        let effect = Effect { parts };
        effect.check_trails().map_err(|invalid| list.error(invalid.to_string()))?;
        Ok((effect, sources))
    }

    /// Reads the `material`, the `mesh` and the `node` of a table.
    pub fn pair(
        &self,
        assets: &mut Assets<'_>,
        table: Node<'_>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(Part, PartSource), Diagnostic> {
        let (material, mesh_node) = (table.require("material", "\"smoke\"")?, table.require("mesh", "\"card.glb\"")?);
        let name = material.string()?;
        let PlacedMaterial { material, place } = match self.named.get(name) {
            Some(found) => found.clone(),
            None if name.contains(['.', '/', '\\']) => {
                assets.material_file(&material.path()?, self.space).map_err(|error| error.at(material.place()))?
            }
            None => {
                let mut known: Vec<&str> = self.named.keys().copied().collect();
                known.sort_unstable();
                return Err(material.error(format!("no material is named `{name}`; {}", nearest(name, known))));
            }
        };
        let (mesh, mesh_name) = assets.mesh(mesh_node, table.get("node"), self.space)?;
        let about = |problem: String| format!("material `{name}` on {mesh_name}: {problem}");
        let scrutiny = assets.scrutiny();
        if scrutiny == Scrutiny::Whole || (scrutiny == Scrutiny::Lenient && mesh.has_normals()) {
            material.check_mesh(&mesh).map_err(|invalid| mesh_node.error(about(invalid.to_string())))?;
        }
        let problems = material.mesh_warnings(&mesh).into_iter().filter(|_| scrutiny == Scrutiny::Whole);
        warnings.extend(problems.map(|problem| Diagnostic::warning(about(problem)).at(mesh_node.place())));
        let source = PartSource {
            material: name.into(),
            written: material.clone(),
            place,
            is_whole_file: !self.named.contains_key(name),
            mesh: Some((mesh_name, mesh_node.place())),
            shape: recipe(mesh_node, self.space)?,
            delay: 0.0,
        };
        Ok((Part { name: name.into(), material, mesh }, source))
    }
}

/// Reads an effect file, for a scene of that colour space.
pub(super) fn effect_file(
    assets: &mut Assets<'_>,
    path: &Path,
    space: ColorSpace,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Parts, Diagnostic> {
    let document = Document::load(path, assets)?;
    assets.stray_backslashes.extend(document.stray_backslash());
    document.read(|top| {
        check_version(top)?;
        if let Some(key) = top.get("objects").or(top.get("effect")) {
            return Err(key.error(
                "this is a scene or a material, and an effect file is needed: `[materials]` and a list of `parts`",
            ));
        }
        top.only(&["version", "materials", "parts"])?;
        let list = top.require("parts", "[{ material = \"smoke\", mesh = \"puffs\" }]")?;
        Materials::read(assets, top.get("materials"), space)?.parts(assets, list, warnings)
    })
}
