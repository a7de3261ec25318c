//! Where bytes come from.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::Diagnostic;

/// A source of files.
pub trait Files {
    /// The bytes of a file. One of more than `limit` bytes should be refused unread.
    fn read(&mut self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// Whether a read has failed only because its file has yet to arrive.
    fn is_waiting(&self) -> bool {
        false
    }
}

/// The error for a file of more than `limit` bytes.
pub fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20))
}

/// The file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Files for Disk {
    fn read(&mut self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let metadata = std::fs::metadata(path).map_err(|error| match in_another_case(path) {
            Some(other) if error.kind() == io::ErrorKind::NotFound => io::Error::new(error.kind(), OtherCase(other)),
            _ => error,
        })?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if metadata.len() > limit {
            return Err(too_large(limit));
        }
        std::fs::read(path)
    }
}

/// A file that Windows and macOS would have opened, and that other systems take for another.
#[derive(Debug, thiserror::Error)]
#[error("no such file, but {} differs only by case; spell the path as it is there", .0.display())]
struct OtherCase(PathBuf);

/// A path that exists, and is `path` but for upper and lower case.
fn in_another_case(path: &Path) -> Option<PathBuf> {
    let lower = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase();
    let mut candidates = vec![PathBuf::new()];
    for component in path.components() {
        let step = |folder: &PathBuf| match component {
            Component::Normal(wanted) => {
                let names = folder.join(".").read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
                names.filter(|name| lower(name) == lower(wanted)).map(|name| folder.join(name)).collect()
            }
            other => vec![folder.join(other)],
        };
        candidates = candidates.iter().flat_map(step).collect();
    }
    candidates.into_iter().filter(|other| other.is_file()).min()
}

/// Files held in memory, by the paths that scenes resolve to.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(pub HashMap<PathBuf, Vec<u8>>);

impl Files for MemoryFiles {
    fn read(&mut self, path: &Path, _limit: u64) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// Files that arrive asynchronously. Load; if files are then [`wanted`](Self::wanted), fetch and
/// [`supply`](Self::supply) them, and load again with the same [`Loader`](crate::Loader).
#[derive(Debug, Default)]
pub struct FetchedFiles {
    files: HashMap<PathBuf, Result<Vec<u8>, String>>,
    wanted: BTreeSet<PathBuf>,
}

impl FetchedFiles {
    /// The files that the last load asked for in vain.
    pub fn wanted(&mut self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.wanted)
    }

    /// Gives a file's bytes, or the reason why there are none.
    pub fn supply(&mut self, path: PathBuf, bytes: Result<Vec<u8>, String>) {
        self.files.insert(path, bytes);
    }
}

impl Files for FetchedFiles {
    fn read(&mut self, path: &Path, _limit: u64) -> io::Result<Vec<u8>> {
        let Some(file) = self.files.get(path) else {
            self.wanted.insert(path.into());
            return Err(io::ErrorKind::WouldBlock.into());
        };
        file.clone().map_err(io::Error::other)
    }

    fn is_waiting(&self) -> bool {
        !self.wanted.is_empty()
    }
}

pub(crate) fn read(files: &mut dyn Files, path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let bytes = files.read(path, limit).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound if error.get_ref().is_some() => Diagnostic::in_file(path, error),
        io::ErrorKind::NotFound => Diagnostic::in_file(path, "no such file; a path starts at the file that holds it"),
        _ => Diagnostic::in_file(path, format!("cannot read it: {error}")),
    })?;
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Diagnostic::in_file(path, "this is a Git LFS pointer, not the file itself; run `git lfs pull`"));
    }
    Ok(bytes)
}

/// Whether the file's name ends in one of these, in either case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// `path` without `.`, and with each `..` taken off the folder before it, where there is one.
pub fn without_detours(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

/// `path` [`without_detours`], if it stays below the folder that it starts in.
pub fn confined(path: &Path) -> Option<PathBuf> {
    Some(without_detours(path)).filter(|plain| plain.components().all(|part| matches!(part, Component::Normal(_))))
}

/// The path that `written` means inside the file `holder`, with either kind of slash.
pub(crate) fn resolve(holder: &Path, written: &str) -> PathBuf {
    holder.with_file_name("").join(written.replace('\\', "/")).components().collect()
}
