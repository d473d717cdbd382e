//! Turns files, folders and `@list` into files.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use updraft_io::{FileError, read_text};

const MAX_LIST_SIZE: u64 = 1 << 30;

/// Keeps the order given, which a merge can depend on.
pub(super) fn expand(arguments: &[PathBuf]) -> Result<Vec<PathBuf>, FileError> {
    let mut files = Vec::new();
    for argument in arguments {
        let Some(list) = argument.as_os_str().as_bytes().strip_prefix(b"@") else {
            add(argument, &mut files)?;
            continue;
        };
        let list = read_text(Path::new(OsStr::from_bytes(list)), MAX_LIST_SIZE)?;
        for line in list.split(['\n', '\r']).map(str::trim) {
            if !line.is_empty() && !line.starts_with('#') {
                add(Path::new(line), &mut files)?;
            }
        }
    }
    Ok(files)
}

fn add(path: &Path, files: &mut Vec<PathBuf>) -> Result<(), FileError> {
    if path.is_dir() {
        return add_folder(path, files);
    }
    files.push(path.to_owned());
    Ok(())
}

/// Adds the files below `folder`, sorted by name.
///
/// It leaves out hidden files, locks, pipes (which would block) and links to folders (which can loop).
pub(super) fn add_folder(folder: &Path, files: &mut Vec<PathBuf>) -> Result<(), FileError> {
    let list = || {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()
    };
    let mut paths = list().map_err(|cause| FileError::new("list", folder, cause))?;
    paths.sort();
    for path in paths {
        let name = path.file_name().unwrap_or_default().as_bytes();
        match fs::metadata(&path) {
            _ if name.starts_with(b".") || name.ends_with(b".lock") => {}
            Ok(metadata) if metadata.is_dir() && !path.is_symlink() => add_folder(&path, files)?,
            Ok(metadata) if !metadata.is_file() => {}
            _ => files.push(path),
        }
    }
    Ok(())
}
