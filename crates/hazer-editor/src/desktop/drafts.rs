//! Unsaved work, kept in a folder of the editor's own so that it survives a crash.

use std::io::Read;
use std::path::{Path, PathBuf};

use hazer_io::{Diagnostic, Disk};
use hazer_studio::session::Contents;

use crate::Session;

/// The folder that holds one file for each scene with unsaved work.
#[derive(Clone, Debug)]
pub struct Drafts(pub PathBuf);

/// A scene's absolute path, and its unsaved files by their paths from its folder.
type Draft = (PathBuf, Vec<(PathBuf, Vec<u8>)>);

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

fn modified(path: &Path) -> Option<std::time::SystemTime> {
    path.metadata().ok()?.modified().ok()
}

impl Drafts {
    /// In the user's own data folder.
    pub fn of_user() -> Self {
        Self(dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("hazer/drafts"))
    }

    fn file_of(&self, scene: &Path) -> PathBuf {
        let mut sum = flate2::Crc::new();
        sum.update(absolute(scene).as_os_str().as_encoded_bytes());
        self.0.join(format!("{:08x}.draft", sum.sum()))
    }

    /// The scenes that have one.
    pub(super) fn scenes(&self) -> Vec<PathBuf> {
        let scene_of = |file: std::fs::DirEntry| {
            let mut head = Vec::new();
            std::fs::File::open(file.path()).ok()?.take(8192).read_to_end(&mut head).ok()?;
            Some(postcard::take_from_bytes::<PathBuf>(&head).ok()?.0).filter(|scene| self.file_of(scene) == file.path())
        };
        let mut scenes: Vec<PathBuf> = self.0.read_dir().into_iter().flatten().flatten().filter_map(scene_of).collect();
        scenes.sort();
        scenes
    }

    pub(super) fn keep(&self, scene: &Path, unsaved: &Contents) -> Result<(), Diagnostic> {
        if unsaved.is_empty() {
            self.forget(scene);
            return Ok(());
        }
        let from_scene =
            |path: &Path| path.strip_prefix(scene.with_file_name("")).map_or_else(|_| absolute(path), Path::to_owned);
        let draft: Draft =
            (absolute(scene), unsaved.iter().map(|(path, bytes)| (from_scene(path), bytes.to_vec())).collect());
        let bytes = postcard::to_stdvec(&draft).map_err(|error| Diagnostic::in_file(scene, error))?;
        hazer_io::write_file(&self.file_of(scene), &bytes)
    }

    pub(super) fn forget(&self, scene: &Path) {
        // Most scenes have none.
        _ = std::fs::remove_file(self.file_of(scene));
    }

    fn read(&self, scene: &Path) -> Option<Contents> {
        let (its_scene, files): Draft = postcard::from_bytes(&std::fs::read(self.file_of(scene)).ok()?).ok()?;
        let in_place = |(path, bytes): (PathBuf, Vec<u8>)| (scene.with_file_name("").join(path), bytes.into());
        (its_scene == absolute(scene)).then(|| files.into_iter().map(in_place).collect())
    }

    /// Opens a scene with its unsaved work. If that no longer loads, the scene opens without it, and says why.
    pub fn open(&self, scene: &Path) -> Result<Session, Diagnostic> {
        let Some(unsaved) = self.read(scene) else { return Session::open(scene, Box::new(Disk)) };
        let is_newer = |path: &&PathBuf| modified(path) > modified(&self.file_of(scene));
        let saved_since: Vec<PathBuf> = unsaved.keys().filter(is_newer).cloned().collect();
        match Session::open_with(scene, Box::new(Disk), unsaved) {
            Ok(mut session) => {
                saved_since.iter().for_each(|path| session.mark_conflict(path));
                Ok(session)
            }
            Err(mut error) => {
                let mut session = Session::open(scene, Box::new(Disk)).map_err(|_| error.clone())?;
                error.message = format!("the unsaved work from last time does not load: {}", error.message);
                session.error = Some(error);
                Ok(session)
            }
        }
    }
}
