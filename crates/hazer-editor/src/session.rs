//! The open scene: its files as edited, their history, and the last version that loaded.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hazer_io::edit::Editable;
use hazer_io::{Diagnostic, Existing, FileSet, Files, Loader, SceneFile, limits};

/// Steps that can be undone.
const HISTORY: usize = 500;

/// The files that the editor has changed, or may: the scene, its material files, baked shafts.
type Texts = BTreeMap<PathBuf, Arc<[u8]>>;

/// An open scene.
pub struct Session {
    path: PathBuf,
    store: Box<dyn Files>,
    loader: Loader,
    current: Texts,
    /// The same files as they are in the store.
    saved: Texts,
    undone: Vec<Texts>,
    history: Vec<Texts>,
    /// While this stays the same, edits are one step: one drag of one slider.
    gesture: Option<String>,
    /// Files that changed outside while they had unsaved edits, with what they hold there.
    conflicts: Texts,
    /// Whether the current version fails to load.
    is_broken: bool,
    /// The version that `file` is of. In any other, its objects may stand elsewhere.
    loaded: Texts,
    /// The last version that loaded.
    pub file: SceneFile,
    /// Counts the versions that have loaded.
    pub revision: u64,
    /// Why the current text does not load, or why the last edit or save was refused.
    pub error: Option<Diagnostic>,
}

struct Overlay<'a>(&'a Texts, &'a mut dyn Files);

impl Files for Overlay<'_> {
    fn read(&mut self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.0.get(path).map_or_else(|| self.1.read(path, limit), |bytes| Ok(bytes.to_vec()))
    }
}

/// The files with their edits.
impl Files for Session {
    fn read(&mut self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        Overlay(&self.current, &mut *self.store).read(path, limit)
    }
}

fn is_text(path: &Path) -> bool {
    path.extension().is_none_or(|extension| extension != "glb")
}

impl Session {
    /// Opens the scene at `path` in `store`.
    pub fn open(path: &Path, mut store: Box<dyn Files>) -> Result<Self, Diagnostic> {
        let mut loader = Loader::default();
        let file = loader.load_scene(path, &mut *store)?;
        let (current, saved, undone, history, gesture, conflicts) = Default::default();
        let mut session = Self {
            path: path.into(),
            store,
            loader,
            current,
            saved,
            undone,
            history,
            gesture,
            conflicts,
            is_broken: false,
            loaded: Texts::new(),
            file,
            revision: 0,
            error: None,
        };
        session.track(path);
        Ok(session)
    }

    /// The scene's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Every file that the scene has read.
    pub fn inputs(&self) -> &[PathBuf] {
        self.loader.inputs()
    }

    /// A file's bytes, with any edits.
    pub fn bytes(&mut self, path: &Path) -> Option<Vec<u8>> {
        self.read(path, limits::ASSET_BYTES).ok()
    }

    /// Notes what a file holds before its first edit, in every version so far.
    fn track(&mut self, path: &Path) {
        if self.current.contains_key(path) {
            return;
        }
        let Some(bytes) = self.bytes(path).map(Arc::<[u8]>::from) else { return };
        for texts in [&mut self.current, &mut self.saved, &mut self.loaded]
            .into_iter()
            .chain(&mut self.history)
            .chain(&mut self.undone)
        {
            texts.insert(path.into(), bytes.clone());
        }
    }

    /// A text file, parsed for reading.
    pub fn document(&mut self, path: &Path) -> Option<Editable> {
        Editable::parse(path, &String::from_utf8_lossy(&self.bytes(path)?)).ok()
    }

    /// Changes a text file. Edits with the same `gesture` undo together, until
    /// [`end_gesture`](Self::end_gesture). Nothing changes unless the text is the one that
    /// last loaded, and loads with the change too.
    pub fn edit(&mut self, path: &Path, gesture: &str, change: impl FnOnce(&mut Editable)) {
        self.edit_along(None, path, gesture, change);
    }

    /// As [`edit`](Self::edit), and gives an `asset` other contents in the same step.
    /// Returns whether the files now hold the change.
    pub fn edit_along(
        &mut self,
        asset: Option<(PathBuf, Vec<u8>)>,
        path: &Path,
        gesture: &str,
        change: impl FnOnce(&mut Editable),
    ) -> bool {
        let Some(mut document) = self.document(path).filter(|_| self.current == self.loaded) else { return false };
        change(&mut document);
        let Some(before) = self.replace(asset.into_iter().chain([(path.into(), document.to_string().into())])) else {
            return true;
        };
        let is_refused = self.is_broken;
        if is_refused {
            let refusal = self.error.take();
            self.switch_to(before);
            self.error = refusal;
        } else {
            self.record(gesture, before);
        }
        !is_refused
    }

    /// Gives files other contents. Returns the version before, if they differ from it.
    fn replace(&mut self, files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Option<Texts> {
        let files: Texts = files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
        files.keys().for_each(|path| self.track(path));
        let (before, mut next) = (self.current.clone(), self.current.clone());
        next.extend(files);
        (next != before).then(|| {
            self.switch_to(next);
            before
        })
    }

    /// Makes the change from `before` a step that can be undone, or a part of the gesture's.
    fn record(&mut self, gesture: &str, before: Texts) {
        if self.gesture.as_deref() != Some(gesture) {
            self.history.push(before);
            self.history.drain(..self.history.len().saturating_sub(HISTORY));
            self.gesture = Some(gesture.into());
        }
        self.undone.clear();
    }

    /// The next edit is a step of its own.
    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// Whether there is a step to undo, and one to redo.
    pub fn can_step(&self) -> [bool; 2] {
        [!self.history.is_empty(), !self.undone.is_empty()]
    }

    /// Goes one step back.
    pub fn undo(&mut self) {
        if let Some(texts) = self.history.pop() {
            self.undone.push(self.current.clone());
            self.end_gesture();
            self.switch_to(texts);
        }
    }

    /// Takes back the last undo.
    pub fn redo(&mut self) {
        if let Some(texts) = self.undone.pop() {
            self.history.push(self.current.clone());
            self.end_gesture();
            self.switch_to(texts);
        }
    }

    fn switch_to(&mut self, texts: Texts) {
        for path in texts
            .keys()
            .chain(self.current.keys())
            .filter(|path| !is_text(path) && texts.get(*path) != self.current.get(*path))
        {
            self.loader.forget(path);
        }
        self.current = texts;
        self.reload();
    }

    fn reload(&mut self) {
        match self.loader.load_scene(&self.path, &mut Overlay(&self.current, &mut *self.store)) {
            Ok(file) => (self.file, self.revision, self.error) = (file, self.revision + 1, None),
            Err(error) => self.error = Some(error),
        }
        self.is_broken = self.error.is_some();
        if !self.is_broken {
            self.loaded = self.current.clone();
        }
    }

    fn unsaved(&self) -> impl Iterator<Item = (&PathBuf, &Arc<[u8]>)> {
        self.current.iter().filter(|(path, bytes)| self.saved.get(*path) != Some(bytes))
    }

    /// Whether anything would be lost on closing.
    pub fn is_unsaved(&self) -> bool {
        self.unsaved().next().is_some()
    }

    /// Writes every changed file to disk, unless one has changed there too. Returns whether it did.
    pub fn save(&mut self) -> bool {
        let paths: Vec<PathBuf> = self.unsaved().map(|(path, _)| path.clone()).collect();
        paths.iter().for_each(|path| self.changed_outside(path));
        if self.conflict().is_some() {
            return false;
        }
        if let Err(error) = self.write(&paths) {
            self.error = Some(error);
            return false;
        }
        self.saved.extend(paths.into_iter().map(|path| (path.clone(), self.current[&path].clone())));
        self.error.take_if(|_| !self.is_broken);
        true
    }

    fn write(&self, paths: &[PathBuf]) -> Result<(), Diagnostic> {
        let mut files = FileSet::default();
        for path in paths {
            files.add(path, &self.current[path], Existing::Replace)?;
        }
        files.commit()
    }

    /// Takes the current version as the saved one.
    pub fn mark_saved(&mut self) {
        self.saved = self.current.clone();
    }

    /// Takes in a file that may have changed in the store. If it has unsaved edits too, they stay
    /// until the user [`resolve`](Self::resolve)s the conflict.
    pub fn changed_outside(&mut self, path: &Path) {
        if !self.current.contains_key(path) {
            self.loader.forget(path);
            return self.reload();
        }
        let Ok(bytes) = self.store.read(path, limits::ASSET_BYTES).map(Arc::<[u8]>::from) else { return };
        self.conflicts.remove(path);
        if self.saved.get(path) != Some(&bytes) {
            let is_edited = self.current.get(path) != self.saved.get(path);
            self.conflicts.insert(path.into(), bytes);
            if !is_edited {
                self.resolve(path, false);
            }
        }
    }

    /// A file that has changed both here and outside.
    pub fn conflict(&self) -> Option<&Path> {
        self.conflicts.keys().next().map(PathBuf::as_path)
    }

    /// Keeps the editor's version of a file, or takes the outside one as a step that can be undone.
    pub fn resolve(&mut self, path: &Path, keep_mine: bool) {
        let Some(theirs) = self.conflicts.remove(path) else { return };
        if !keep_mine && let Some(before) = self.replace([(path.into(), theirs.to_vec())]) {
            self.end_gesture();
            self.record("outside", before);
            self.end_gesture();
        }
        self.saved.insert(path.into(), theirs);
    }
}
