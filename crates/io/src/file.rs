use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{FileError, decode_text, printable};

/// A pipe may never end, and only reading it tells.
const LONGEST_STREAM: u64 = 1 << 30;

/// Reads a whole file or pipe, and refuses one of more than `limit` bytes.
pub fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| read_rest(&file, &mut bytes, limit));
    read.map(|()| bytes).map_err(|cause| FileError::new("read", path, cause))
}

/// Adds the rest of `file` to `bytes`, which has what was read of it so far.
///
/// It fails if the whole exceeds `limit`, or 1 GiB for a pipe, or if the file shrinks meanwhile.
pub fn read_rest(file: &File, bytes: &mut Vec<u8>, limit: u64) -> io::Result<()> {
    let before = file.metadata()?;
    let limit = if before.is_file() { limit } else { limit.min(LONGEST_STREAM) };
    // Files under /proc hold more than their size, and those under /sys less.
    let mut wanted = before.len();
    while wanted.max(bytes.len() as u64) <= limit {
        // One byte more shows the end. Growing by hand keeps the buffer within the limit.
        let room = wanted.saturating_sub(bytes.len() as u64) + 1;
        bytes.try_reserve_exact(room as usize)?;
        if (file.take(room).read_to_end(bytes)? as u64) < room {
            let has_shrunk = before.is_file() && file.metadata()?.len() < before.len();
            return if has_shrunk { Err(ErrorKind::UnexpectedEof.into()) } else { Ok(()) };
        }
        wanted = (2 * bytes.len() as u64).max(8192).min(limit);
    }
    let limit = match limit.trailing_zeros() {
        30.. => format!("{} GiB", limit >> 30),
        20.. => format!("{} MiB", limit >> 20),
        _ => format!("{limit} bytes"),
    };
    Err(io::Error::new(ErrorKind::FileTooLarge, format!("it exceeds the limit of {limit}")))
}

/// Like [`read_file`], then [`decode_text`].
pub fn read_text(path: &Path, limit: u64) -> Result<String, FileError> {
    Ok(decode_text(&read_file(path, limit)?).into_owned())
}

/// Replaces a file, so that a reader or a crash sees the old content or the new, never a mixture.
pub fn replace_file(path: &Path, content: &[u8]) -> Result<(), FileError> {
    let mut staged = StagedFile::create(path)?;
    staged.append(content)?;
    staged.commit()
}

/// New content for a path. Until [`commit`](Self::commit), the path stays as it was.
#[derive(Debug)]
pub struct StagedFile {
    path: PathBuf,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    Temporary {
        file: NamedTempFile,
        target: PathBuf,
    },
    /// A device or pipe, such as `/dev/null`, which a rename would destroy.
    Stream(File),
}

impl StagedFile {
    /// Starts a replacement. Symbolic links are followed, and an existing file's mode is kept.
    pub fn create(path: &Path) -> Result<Self, FileError> {
        let sink = Sink::open(path).map_err(|cause| FileError::new("write", path, cause))?;
        Ok(Self { path: path.to_owned(), sink })
    }

    /// The file that receives the content.
    pub fn file(&self) -> &File {
        match &self.sink {
            Sink::Temporary { file, .. } => file.as_file(),
            Sink::Stream(file) => file,
        }
    }

    /// Adds `content`. A terminal gets it with control characters escaped.
    pub fn append(&mut self, content: &[u8]) -> Result<(), FileError> {
        let written = match &self.sink {
            Sink::Stream(file) if file.is_terminal() => {
                let lines = content.split(|&byte| byte == b'\n');
                let lines: Vec<_> = lines.map(|line| printable(line).to_string()).collect();
                self.file().write_all(lines.join("\n").as_bytes())
            }
            _ => self.file().write_all(content),
        };
        match written {
            // Its reader has seen enough, and the run's other outputs are still wanted.
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
            _ => written.map_err(|cause| FileError::new("write", &self.path, cause)),
        }
    }

    /// Syncs the content and gives it the final name.
    pub fn commit(self) -> Result<(), FileError> {
        let Sink::Temporary { file, target } = self.sink else { return Ok(()) };
        let rename = || {
            file.as_file().sync_all()?;
            file.persist(&target).map_err(|failure| failure.error)
        };
        rename().map_err(|cause| FileError::new("write", &self.path, cause))?;
        // The new content is in place, so reporting a failure now would make callers write it twice.
        let _ = File::open(folder_of(&target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return File::options().write(true).open(path).map(Self::Stream);
        }
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let create =
            |name: &Path| File::options().read(true).write(true).create_new(true).open(name);
        let file =
            tempfile::Builder::new().prefix(".updraft-").make_in(folder_of(&target), create)?;
        if let Some(metadata) = existing {
            file.as_file()
                .set_permissions(Permissions::from_mode(metadata.permissions().mode() & 0o777))?;
        }
        Ok(Self::Temporary { file, target })
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// An exclusive lock for a read-modify-replace cycle, held until dropped.
#[derive(Debug)]
pub struct FileLock {
    side_file: File,
}

impl FileLock {
    /// Waits for the lock of `path`. It lives on `PATH.lock`, because a rename replaces the inode.
    pub fn acquire(path: &Path) -> Result<Self, FileError> {
        let mut name = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()).into_os_string();
        name.push(".lock");
        let lock = || {
            let file = File::options().append(true).create(true).open(&name)?;
            loop {
                match file.lock() {
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    result => return result.map(|()| Self { side_file: file }),
                }
            }
        };
        lock().map_err(|cause| FileError::new("lock", path, cause))
    }
}

impl Drop for FileLock {
    /// Closing is not enough, as a child that was forked meanwhile shares the open file.
    fn drop(&mut self) {
        let _ = self.side_file.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abandoned_replacement_leaves_no_trace() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        replace_file(&path, b"old").unwrap();
        StagedFile::create(&path).unwrap().append(b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn links_and_modes_survive() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, Permissions::from_mode(0o750)).unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        replace_file(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&real).unwrap(), b"new");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o750);
    }

    #[test]
    fn endless_input_is_refused() {
        assert_eq!(
            read_file(Path::new("/dev/zero"), 100).unwrap_err().kind(),
            ErrorKind::FileTooLarge
        );
    }

    #[test]
    fn a_copy_of_the_descriptor_does_not_keep_the_lock() {
        let folder = tempfile::tempdir().unwrap();
        let lock = FileLock::acquire(&folder.path().join("out")).unwrap();
        let _inherited = lock.side_file.try_clone().unwrap();
        drop(lock);
        File::open(folder.path().join("out.lock")).unwrap().try_lock().unwrap();
    }

    #[test]
    fn the_lock_serializes_updates() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("count");
        replace_file(&path, &[0]).unwrap();
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let _lock = FileLock::acquire(&path).unwrap();
                    replace_file(&path, &[read_file(&path, 1).unwrap()[0] + 1]).unwrap();
                });
            }
        });
        assert_eq!(fs::read(&path).unwrap(), [8]);
    }
}
