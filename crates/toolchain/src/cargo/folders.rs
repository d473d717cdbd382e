//! Keeps a target folder for each kind of build that a later run repeats.
//!
//! All builds use one path, since a program holds that path, and build scripts run only once. The
//! other folders wait under another name. Cargo checks whichever it is given, so a mix-up would
//! cost time and nothing else.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::cannot;
use crate::{Error, Pgo, Stage, files};

/// The file in a target folder that says which kind of build it holds, if that is repeated.
const LABEL: &str = "updraft-kind";
const WAITING: &str = "waiting-targets";

pub(super) fn target(work: &Path) -> PathBuf {
    work.join("target")
}

/// A build that reads a profile is not repeated, as each training gives other counts.
fn kind_of(stage: &Stage) -> Option<String> {
    let is_repeated =
        stage.layout().is_none() && matches!(stage.pgo, Pgo::Off | Pgo::Instrument(_));
    is_repeated.then(|| files::digest(format!("{stage:?}")))
}

/// Makes the target folder the one that is nearest to `stage`.
pub(super) fn switch_to(stage: &Stage, work: &Path) -> Result<(), Error> {
    let (live, waiting) = (target(work), work.join(WAITING));
    let (held, wanted) = (fs::read_to_string(live.join(LABEL)).ok(), kind_of(stage));
    if held == wanted {
        return Ok(());
    }
    fs::create_dir_all(&waiting).map_err(cannot("create", &waiting))?;
    let rename = |from: &Path, to: &Path| fs::rename(from, to).map_err(cannot("move", from));
    let held = held.filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()) && !it.is_empty());
    let rest = held.map(|kind| waiting.join(kind));
    rest.iter().try_for_each(|rest| files::remove_folder(rest))?;
    match wanted.as_ref().map(|kind| waiting.join(kind)).filter(|it| it.exists()) {
        Some(earlier) => {
            rest.map_or_else(|| files::remove_folder(&live), |rest| rename(&live, &rest))?;
            rename(&earlier, &live)
        }
        None => {
            rest.iter().try_for_each(|rest| copy_if_room(&live, rest))?;
            fs::create_dir_all(&live).map_err(cannot("create", &live))?;
            let label = live.join(LABEL);
            wanted.map_or_else(|| files::remove(&label), |it| files::write(&label, it.as_bytes()))
        }
    }
}

/// Cargo needs the files' times kept. Without the copy, a later run only compiles more.
fn copy_if_room(from: &Path, to: &Path) -> Result<(), Error> {
    let partial = to.with_file_name("partial");
    files::remove_folder(&partial)?;
    if Command::new("cp")
        .arg("-a")
        .args([from, &partial])
        .output()
        .is_ok_and(|it| it.status.success())
    {
        fs::rename(&partial, to).map_err(cannot("move", &partial))
    } else {
        files::remove_folder(&partial)
    }
}
