//! Keeps the code that LTO has generated, so that a link with another order takes only seconds.
//!
//! The linker's plugin hands the objects to a program called `lto-wrapper`, which prints the names
//! of new objects with machine code. `-B` makes gcc find ours first.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use crate::cc::expand;
use crate::discovery::answer;
use crate::error::cannot;
use crate::key::Key;
use crate::wrapper::{Dialect, Plan};
use crate::{Error, files};

const PROGRAM: &str = "lto-wrapper";
/// The driver passes its own path and options in these.
const VARIABLES: [&str; 3] = ["COLLECT_GCC", "COLLECT_GCC_OPTIONS", "COLLECT_AS_OPTIONS"];

fn folder(work: &Path) -> PathBuf {
    work.join("lto-bin")
}

/// Writes the stand-in for the program of `compiler`, if that has LTO.
pub(crate) fn install(work: &Path, compiler: &Path) -> Result<(), Error> {
    files::empty_folder(&folder(work))?;
    let real = answer(compiler, &[&format!("-print-prog-name={PROGRAM}")]).map(PathBuf::from);
    match real.filter(|path| path.is_absolute() && !path.starts_with(work)) {
        Some(real) => Dialect::GccLto.install(&folder(work).join(PROGRAM), Some(&real)),
        None => Ok(()),
    }
}

pub(super) fn flag(plan: &Plan) -> String {
    format!("-B{}/", folder(&plan.work).display())
}

/// Stands in for the `real` program.
pub(crate) fn run(plan: &Plan, real: &Path, given: &[OsString]) -> Result<ExitStatus, Error> {
    let kept = key(given).map(|key| plan.lto_cache().join(key.to_string()));
    let (status, list) = match &kept {
        Some(kept) if kept.exists() => (ExitStatus::default(), lend(kept, plan)?),
        _ => {
            let output = Command::new(real).args(given).stderr(Stdio::inherit()).output();
            let output = output.map_err(cannot("run", real))?;
            if let Some(kept) = kept.filter(|_| output.status.success()) {
                keep(&output.stdout, &kept)?;
            }
            (output.status, output.stdout)
        }
    };
    std::io::stdout().write_all(&list).map_err(cannot("run", real))?;
    Ok(status)
}

/// `None` if an input cannot be read, which the real program will report.
fn key(given: &[OsString]) -> Option<Key> {
    let mut key = Key::default().and(env::current_dir().ok()?.as_os_str().as_bytes());
    for name in VARIABLES {
        key = key.and(env::var_os(name).unwrap_or_default().as_bytes());
    }
    for word in expand(given).0 {
        let word = word.as_bytes();
        // That file has a new name each time, and says which symbols the rest of the link uses.
        key = match word.strip_prefix(b"-fresolution=") {
            Some(file) => key.and_file(OsStr::from_bytes(file).as_ref()).ok()?,
            None if word.starts_with(b"-") => key.and(word),
            None => key.and(&read_object(str::from_utf8(word).ok()?)?),
        };
    }
    Some(key)
}

/// `name` is a file, or a member of an archive as in `libparts.a@0x1ae8`.
fn read_object(name: &str) -> Option<Vec<u8>> {
    let Some((archive, offset)) = name.rsplit_once("@0x") else { return fs::read(name).ok() };
    let (file, offset) = (File::open(archive).ok()?, u64::from_str_radix(offset, 16).ok()?);
    // A member's header ends with its size in ten decimal places, and two more bytes.
    let mut size = [0; 10];
    file.read_exact_at(&mut size, offset.checked_sub(12)?).ok()?;
    let size: u64 = str::from_utf8(&size).ok()?.trim_end().parse().ok()?;
    let mut content = vec![0; size.min(file.metadata().ok()?.len()) as usize];
    file.read_exact_at(&mut content, offset).ok()?;
    Some(content)
}

/// Copies the objects that `list` names into the folder `kept`, which appears all at once.
fn keep(list: &[u8], kept: &Path) -> Result<(), Error> {
    let partial = kept.with_extension(std::process::id().to_string());
    files::empty_folder(&partial)?;
    let names = list.split(|&byte| byte == b'\n').filter(|name| !name.is_empty());
    for (index, name) in names.enumerate() {
        let copy = partial.join(format!("{index:06}.o"));
        fs::copy(OsStr::from_bytes(name), &copy).map_err(cannot("write", &copy))?;
    }
    fs::rename(&partial, kept).map_err(cannot("write", kept))
}

/// Lists the kept objects under names of their own, since the plugin removes them after the link.
fn lend(kept: &Path, plan: &Plan) -> Result<Vec<u8>, Error> {
    let mut list = Vec::new();
    for (index, object) in files::all_under(kept)?.iter().enumerate() {
        let lent = plan.links().join(format!("{}.{index}.o", std::process::id()));
        files::link_or_copy(&kept.join(object), &lent)?;
        list.extend([lent.as_os_str().as_bytes(), b"\n"].concat());
    }
    Ok(list)
}
