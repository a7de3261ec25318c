//! Reads scene, effect and material files for `three-hazer`. It runs in a worker, and hands its effects to the
//! stage's module as bytes.

use std::path::Path;

use hazer::stage::PreparedEffect;
use hazer::{Air, ColorSpace, Effect, PathKey, Placement, Plane};
use hazer_io::{Diagnostic, FetchedFiles, GameFile, Loader, SceneFile};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// One attempt to read a file, with the files that have been fetched so far.
#[wasm_bindgen]
#[derive(Default)]
pub struct Reader {
    files: FetchedFiles,
    effects: Vec<Effect>,
}

#[wasm_bindgen]
impl Reader {
    /// It has no files yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives it a file.
    pub fn supply(&mut self, path: String, bytes: Vec<u8>) {
        self.files.supply(path.into(), Ok(bytes));
    }

    /// Says why a file could not be fetched.
    pub fn refuse(&mut self, path: String, reason: String) {
        self.files.supply(path.into(), Err(reason));
    }

    /// Returns the JSON of an `Outcome`, as `files.ts` declares it.
    pub fn read(&mut self, path: &str) -> String {
        let result = self.load(path.as_ref());
        let wanted = self.files.wanted();
        let outcome = match result.and_then(|loaded| self.prepare(path.as_ref()).map(|()| loaded)) {
            _ if !wanted.is_empty() => json!({ "wanted": wanted }),
            Ok(loaded) => loaded,
            Err(problem) => json!({ "error": problem.to_string(), "line": problem.place.map(|place| place.line()) }),
        };
        outcome.to_string()
    }

    /// The effects that it has read, for a `Bundle`.
    pub fn effects(self) -> Vec<u8> {
        hazer_runtime::transfer::encode_effects(self.effects)
    }
}

impl Reader {
    fn load(&mut self, path: &Path) -> Result<Value, Diagnostic> {
        match Loader::default().load_for_game(path, ColorSpace::Linear, &mut self.files)? {
            GameFile::Effect(effect) => {
                self.effects = vec![effect];
                Ok(json!({}))
            }
            GameFile::Scene(file) => {
                self.effects.clone_from(&file.scene.effects);
                let objects = Vec::from_iter((0..file.objects.len()).map(|index| object(&file, index)));
                let warnings = Vec::from_iter(file.warnings.iter().map(Diagnostic::to_string));
                Ok(json!({ "objects": objects, "warnings": warnings }))
            }
        }
    }

    /// Makes the textures, which keep what they have been packed in.
    fn prepare(&self, path: &Path) -> Result<(), Diagnostic> {
        let prepare = |effect: &Effect| PreparedEffect::new(effect.clone(), ColorSpace::Linear).map(drop);
        self.effects.iter().try_for_each(prepare).map_err(|invalid| Diagnostic::in_file(path, invalid))
    }
}

/// An object's effect, and its keys as `Haze` takes them.
fn object(file: &SceneFile, index: usize) -> Value {
    let ((effect, placement), settings) = (file.scene.objects[index], &file.objects[index].settings);
    let Placement { tint, intensity, phase, order, contacts, finds_walls, start, stop, strength, .. } = placement;
    let contact = |plane: &Plane| json!({ "point": plane.point(), "normal": plane.normal() });
    let key = |key: PathKey| json!({ "time": key.time, "position": key.position, "rotation": key.rotation });
    let air = file.scene.effects[effect].parts.first().and_then(|part| part.mesh.data().air);
    json!({
        "effect": effect,
        "lampDirection": if let Some(Air::Spot { direction, .. }) = air { Some(direction) } else { None },
        "keys": {
            "name": file.object_name(index),
            "position": settings.position,
            "rotation": settings.rotation,
            "scale": settings.scale,
            "tint": tint,
            "intensity": intensity,
            "phase": phase,
            "order": order,
            "start": start,
            "stop": stop,
            "strength": strength,
            "contacts": Vec::from_iter(contacts.iter().flatten().map(contact)),
            "ignoresWalls": !finds_walls,
            "path": file.scene.paths.get(&index).map(|path| Vec::from_iter(path.keys().map(key))),
        },
    })
}
