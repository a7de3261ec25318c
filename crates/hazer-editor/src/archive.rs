//! A scene and the files that it names, as one file to take away.

use std::io::{Cursor, Write};
use std::path::{Component, Path, PathBuf};

use zip::write::SimpleFileOptions;

use crate::Session;

/// One file to download.
#[derive(Clone)]
pub struct Package {
    /// Its file name.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// `path` without `.` and `..`, if it stays below the folder that it starts in.
pub fn confined(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |mut plain, component| match component {
        Component::Normal(name) => Some(plain.join(name)),
        Component::CurDir => Some(plain),
        Component::ParentDir => plain.pop().then_some(plain),
        Component::RootDir | Component::Prefix(_) => None,
    })
}

/// The scene with its edits: by itself if it names no file, and else in a ZIP archive that keeps
/// the folders between them. The session's paths must be [`confined`].
pub fn package(session: &mut Session) -> zip::result::ZipResult<Package> {
    let scene = session.path().to_owned();
    let mut files = std::collections::BTreeMap::new();
    for path in session.inputs().to_vec() {
        files.extend(confined(&path).zip(session.bytes(&path)));
    }
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if files.len() == 1 {
        return Ok(Package { name: name(&scene), bytes: files.into_values().flatten().collect() });
    }
    let mut folders = files.keys().take(1).flat_map(|path| path.ancestors().skip(1));
    let shared = folders.find(|folder| files.keys().all(|path| path.starts_with(folder))).unwrap_or(Path::new(""));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in &files {
        archive.start_file_from_path(path.strip_prefix(shared).unwrap_or(path), SimpleFileOptions::DEFAULT)?;
        archive.write_all(bytes)?;
    }
    Ok(Package { name: name(&scene.with_extension("zip")), bytes: archive.finish()?.into_inner() })
}
