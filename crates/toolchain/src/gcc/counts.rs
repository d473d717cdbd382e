//! gcc's counts, which are a folder with a `.gcda` file for each object.

use std::fs;
use std::path::{Path, PathBuf};

use updraft_io::{counted, read_file};

use crate::cc::Call;
use crate::error::{cannot, fail, shown};
use crate::wrapper::Plan;
use crate::{Error, Pgo, files};

/// The list has one of these for each source file that was compiled with the counts.
const FITS: u8 = b'+';
const STALE: u8 = b'~';
const MISSING: u8 = b'-';

/// The `.gcda` files under `folder`, by their paths from there.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut names = files::all_under(folder)?;
    names.retain(|name| name.extension().is_some_and(|it| it == "gcda"));
    Ok(names)
}

/// Gives the folder `to` the `.gcda` files of `from`, in place of its own.
pub fn copy_counts(from: &Path, to: &Path) -> Result<(), Error> {
    let names = files_in(from)?;
    if names.is_empty() {
        fail!(
            File,
            "{} has no .gcda file. Name the gcc-counts folder of an earlier run",
            shown(from)
        );
    }
    if from.canonicalize().ok() == to.canonicalize().ok() {
        return Ok(());
    }
    remove_counts(to)?;
    for name in names {
        let copy = to.join(&name);
        let made = fs::create_dir_all(copy.parent().unwrap_or(to));
        made.and_then(|()| fs::copy(from.join(&name), &copy)).map_err(cannot("write", &copy))?;
    }
    Ok(())
}

/// Removes the `.gcda` files under `folder`, and each folder that is then empty.
pub fn remove_counts(folder: &Path) -> Result<(), Error> {
    for name in if folder.is_dir() { files_in(folder)? } else { Vec::new() } {
        files::remove(&folder.join(&name))?;
        let _ = name.ancestors().skip(1).try_for_each(|inner| fs::remove_dir(folder.join(inner)));
    }
    Ok(())
}

/// It lasts as long as the objects do, since a later build may compile only a few of them again.
fn list(plan: &Plan) -> PathBuf {
    plan.kept_objects().join("counts.txt")
}

/// Reads the `diagnostics` of a compilation. Their tags are the same in every language.
pub(super) fn note(call: &Call, diagnostics: &[u8]) -> Result<(), Error> {
    if !matches!(call.plan.stage.pgo, Pgo::Use(_)) || !call.invocation.generates_code {
        return Ok(());
    }
    let text = String::from_utf8_lossy(diagnostics);
    let lacks_file = |line: &&str| line.contains(".gcda") && line.contains("-Wmissing-profile");
    let missing = text.lines().filter(lacks_file).count();
    let mut marks = vec![MISSING; missing];
    // A function that is new, or static and in a file that has moved, has no counts of its own.
    if text.contains("-Wcoverage-mismatch") || text.matches("-Wmissing-profile").count() > missing {
        marks.push(STALE);
    }
    marks.resize(marks.len().max(call.invocation.source_count()), FITS);
    files::append(&list(call.plan), &marks)
}

/// gcc itself mentions only in passing that the counts do not fit.
pub(super) fn warning(plan: &Plan) -> Option<String> {
    let Pgo::Use(folder) = &plan.stage.pgo else { return None };
    let marks = read_file(&list(plan), 1 << 30).ok()?;
    let count = |mark| marks.iter().filter(|&&it| it == mark).count();
    // The sources of the build's other programs have no counts, and rightly so.
    let unused = files_in(folder).ok()?.len().saturating_sub(count(FITS) + count(STALE));
    let unfit = count(STALE) + unused.min(count(MISSING));
    (unfit * 5 > unfit + count(FITS)).then(|| {
        format!(
            "gcc's counts no longer fit {}, which it optimized partly without them. Train again, or \
             build with the same flags and in the same folder as then",
            counted(unfit, "source file")
        )
    })
}
