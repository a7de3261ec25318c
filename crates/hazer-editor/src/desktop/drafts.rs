//! Unsaved work, kept in a folder of the editor's own so that it survives a crash.

use std::io::Read;
use std::path::{Path, PathBuf};

use hazer_io::{Diagnostic, FileSet, has_extension};
use hazer_studio::session::{Contents, is_same};

use crate::files::paths::absolute;
use crate::{Editor, Session};

/// The folder that holds the unsaved work of each scene.
#[derive(Clone, Debug)]
pub struct Drafts(pub PathBuf);

/// Texts change with every edit, and assets may be large, so each kind has a file of its own.
const KINDS: [&str; 2] = ["texts", "assets"];

#[derive(serde::Serialize, serde::Deserialize)]
struct Draft {
    /// An absolute path. It comes first, so that it can be read alone.
    scene: PathBuf,
    files: Vec<Unsaved>,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Unsaved {
    /// From the scene's folder.
    path: PathBuf,
    /// The checksum of the saved file that it is an edit of.
    base: Option<u32>,
    bytes: Vec<u8>,
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut sum = flate2::Crc::new();
    sum.update(bytes);
    sum.sum()
}

fn of_kind(files: &Contents, kind: &str) -> Contents {
    let mut files = files.clone();
    files.retain(|path, _| has_extension(path, &["toml"]) == (kind == KINDS[0]));
    files
}

impl Drafts {
    /// In the user's own data folder.
    pub fn of_user() -> Self {
        Self(dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("hazer/drafts"))
    }

    fn file_of(&self, scene: &Path, kind: &str) -> PathBuf {
        self.0.join(format!("{:08x}.{kind}", checksum(absolute(scene).as_os_str().as_encoded_bytes())))
    }

    /// The scenes that have some.
    pub(super) fn scenes(&self) -> std::collections::BTreeSet<PathBuf> {
        let scene_of = |file: std::fs::DirEntry| {
            let mut head = Vec::new();
            std::fs::File::open(file.path()).ok()?.take(8192).read_to_end(&mut head).ok()?;
            let scene = postcard::take_from_bytes::<PathBuf>(&head).ok()?.0;
            KINDS.iter().any(|kind| self.file_of(&scene, kind) == file.path()).then_some(scene)
        };
        self.0.read_dir().into_iter().flatten().flatten().filter_map(scene_of).collect()
    }

    /// Replaces the session's draft, which holds `before`.
    pub(super) fn keep(&self, session: &Session, before: &Contents) -> Result<(), Diagnostic> {
        let (scene, unsaved, mut changes) = (session.path(), session.unsaved(), FileSet::default());
        for kind in KINDS.into_iter().filter(|kind| !is_same(&of_kind(&unsaved, kind), &of_kind(before, kind))) {
            let file = |(path, bytes): (PathBuf, std::sync::Arc<[u8]>)| Unsaved {
                base: session.saved_bytes(&path).map(checksum),
                path: path.strip_prefix(scene.with_file_name("")).map_or_else(|_| absolute(&path), Path::to_owned),
                bytes: bytes.to_vec(),
            };
            let draft =
                Draft { scene: absolute(scene), files: of_kind(&unsaved, kind).into_iter().map(file).collect() };
            let (path, bytes) = (
                self.file_of(scene, kind),
                postcard::to_stdvec(&draft).map_err(|error| Diagnostic::in_file(scene, error))?,
            );
            if !draft.files.is_empty() {
                changes.add(&path, &bytes, hazer_io::Existing::Replace)?;
            } else if path.exists() {
                changes.remove(&path)?;
            }
        }
        changes.commit()
    }

    pub(super) fn forget(&self, scene: &Path) {
        // Most scenes have none.
        KINDS.into_iter().for_each(|kind| _ = std::fs::remove_file(self.file_of(scene, kind)));
    }

    /// Opens a scene with its unsaved work. A file that has been saved elsewhere since is a conflict.
    pub fn open(&self, scene: &Path) -> Result<Session, Diagnostic> {
        let read = |kind| postcard::from_bytes::<Draft>(&std::fs::read(self.file_of(scene, kind)).ok()?).ok();
        let drafts = KINDS.into_iter().filter_map(read).filter(|draft| draft.scene == absolute(scene));
        let (mut unsaved, mut bases) = (Contents::new(), Vec::new());
        for file in drafts.flat_map(|draft| draft.files) {
            let path = scene.with_file_name("").join(file.path);
            unsaved.insert(path.clone(), file.bytes.into());
            bases.push((path, file.base));
        }
        let mut session = Session::open_with(scene, Editor::store(), unsaved)?;
        for (path, base) in bases {
            if session.saved_bytes(&path).map(checksum) != base && session.unsaved().contains_key(&path) {
                session.mark_conflict(&path);
            }
        }
        // What the files hold by now needs no draft.
        if !session.is_unsaved() {
            self.forget(scene);
        }
        Ok(session)
    }
}
