//! Where bytes come from, and how they are written without losing any.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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

/// The file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Files for Disk {
    fn read(&mut self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let metadata = std::fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if metadata.len() > limit {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)));
        }
        std::fs::read(path)
    }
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

/// The path that `written` means inside the file `holder`, with either kind of slash.
pub(crate) fn resolve(holder: &Path, written: &str) -> PathBuf {
    holder.with_file_name("").join(written.replace('\\', "/")).components().collect()
}

/// How the file `holder` names the file `target`. The holder and its folder need not exist yet.
pub fn path_from(holder: &Path, target: &Path) -> io::Result<String> {
    let folder = std::path::absolute(holder)?.with_file_name("");
    let real =
        folder.ancestors().find_map(|known| Some(known.canonicalize().ok()?.join(folder.strip_prefix(known).ok()?)));
    let target = std::path::absolute(target)?;
    let target = target.with_file_name("").canonicalize()?.join(target.file_name().unwrap_or_default());
    let relative = pathdiff::diff_paths(&target, real.unwrap_or(folder)).unwrap_or(target);
    Ok(relative.to_string_lossy().replace('\\', "/"))
}

/// A file that replaces its destination only when it is [`finish`](Self::finish)ed.
pub struct PendingFile {
    path: PathBuf,
    file: io::BufWriter<tempfile::NamedTempFile>,
}

impl PendingFile {
    /// Starts a file beside `path`, and makes the folders that lead there.
    pub fn create(path: &Path) -> Result<Self, Diagnostic> {
        let create = || {
            // Through a link, the file that it names is replaced, and the link stays.
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let old = path.metadata().ok();
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                return Err(io::Error::other("it is not a file"));
            }
            let folder = path.with_file_name("");
            std::fs::create_dir_all(&folder)?;
            // Unlike tempfile's own, this file gets the user's usual permissions.
            let file =
                tempfile::Builder::new().prefix(".hazer").make_in(folder, |path| std::fs::File::create_new(path))?;
            if let Some(old) = old {
                file.as_file().set_permissions(old.permissions())?;
            }
            Ok(Self { path, file: io::BufWriter::new(file) })
        };
        create().map_err(|error| Self::failure(path, error))
    }

    /// Puts the file in its place.
    pub fn finish(self) -> Result<(), Diagnostic> {
        let file = self.file.into_inner().map_err(|error| Self::failure(&self.path, error.error()))?;
        file.persist(&self.path).map(drop).map_err(|error| Self::failure(&self.path, error.error))
    }

    /// The message for a write to `path` that failed.
    pub fn failure(path: &Path, error: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::in_file(path, format!("cannot write it: {error}"))
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Whether writing `bytes` to `path` would replace something else.
pub fn would_replace(path: &Path, bytes: &[u8]) -> bool {
    path.symlink_metadata().is_ok() && !Disk.read(path, bytes.len() as u64).is_ok_and(|old| old == bytes)
}

/// Writes a whole file, or leaves the old one as it was.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut file = PendingFile::create(path)?;
    file.write_all(bytes).map_err(|error| PendingFile::failure(path, error))?;
    file.finish()
}
