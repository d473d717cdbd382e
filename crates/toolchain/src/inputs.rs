//! What a project's builds depend on, so that a run can tell that nothing has changed.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::ledger::{append_path, is_code, read_paths};

/// The options that can have a folder or a file joined to them.
const PREFIXES: [&str; 7] =
    ["-I", "-isystem", "-iquote", "-idirafter", "-include", "--sysroot=", "@"];
/// Installing or updating any library changes the loader's cache.
const OF_THE_SYSTEM: [&str; 3] = ["/etc/ld.so.cache", "/usr/include", "/usr/local/include"];

/// All that decides what a project's builds make, besides the environment.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Inputs {
    /// Commands, options and versions. A word in them may name a file.
    pub settings: Vec<OsString>,
    /// Files, and folders with all that they hold.
    pub paths: BTreeSet<PathBuf>,
    /// More of those, which belong to the system. Their sizes and times show any change.
    pub installed: BTreeSet<PathBuf>,
}

impl Inputs {
    /// These settings, with the paths that the wrappers of this and earlier runs have noted in `work`.
    pub(crate) fn noted_in(work: &Path, settings: Vec<OsString>) -> Self {
        let mut noted = read_paths(&list(work));
        noted.retain(|path| path.exists() && !path.starts_with(work));
        // The list would otherwise grow with each build.
        let short = noted.iter().flat_map(|it| [it.as_os_str().as_bytes(), b"\0"]).flatten();
        let _ = updraft_io::replace_file(&list(work), &short.copied().collect::<Vec<_>>());
        let installed = OF_THE_SYSTEM.iter().map(PathBuf::from).collect::<BTreeSet<_>>();
        noted.retain(|path| !installed.iter().any(|it| path.starts_with(it)));
        Self { settings, paths: noted, installed }
    }
}

fn list(work: &Path) -> PathBuf {
    work.join("inputs.list")
}

pub(crate) fn note(work: &Path, path: &Path) -> Result<(), Error> {
    append_path(&list(work), path)
}

/// Notes what a C compiler's command may read. A source may include any file near it.
pub(crate) fn note_command(
    work: &Path,
    compiler: &Path,
    arguments: &[OsString],
) -> Result<(), Error> {
    let mut paths = BTreeSet::from_iter(compiler.canonicalize());
    for (index, argument) in arguments.iter().enumerate() {
        let word = argument.as_bytes();
        let joined = PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix.as_bytes()));
        let named = word.strip_prefix(b"-L").or(joined).unwrap_or(word);
        let Ok(path) = Path::new(OsStr::from_bytes(named)).canonicalize() else { continue };
        if word.starts_with(b"-L") || index > 0 && arguments[index - 1] == "-L" {
            let files = fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path());
            paths.extend(files.filter(|file| file.extension().is_some_and(|it| it == "a")));
        } else if path.is_file() && !is_code(&path) {
            paths.extend(path.parent().map(Path::to_owned).into_iter().chain([path]));
        } else {
            paths.insert(path);
        }
    }
    paths.iter().try_for_each(|path| note(work, path))
}
