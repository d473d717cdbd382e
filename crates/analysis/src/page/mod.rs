//! The HTML page of any kind of profile.

mod hot_code;
mod jit_log;
mod maple;
mod native;
mod parts;

use std::path::{Path, PathBuf};

use updraft_binary::{Binary, Lack};
use updraft_generator::{Options, generate_with_outline};
use updraft_io::{StagedFile, counted, is_same_file};
use updraft_report::Page;

use crate::context::Context;
use crate::error::{Error, ErrorKind, Result, fail, shown};
use crate::family::{Family, Setting};
use crate::input::Input;
use crate::input_list::Weighted;
use crate::merge::merge;
use crate::merger::MergePolicy;
use crate::profile::{Profile, Summary};
use crate::warning::Warning;
use parts::Parts;

pub use native::SourceFolders;

/// A page, and what its maker should know before passing it on.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The page.
    pub page: Page,
    /// How many lines of source code it holds.
    pub source_lines: usize,
}

/// Writes the page of `files` to `output`, and returns it. It never replaces a profile.
pub fn write(
    files: &[PathBuf],
    output: &Path,
    sources: &SourceFolders,
    context: &Context<'_>,
) -> Result<Report> {
    check_output(output, files)?;
    // A page can take long to make, so an output that cannot be created is reported first.
    let mut staged = StagedFile::create(output)?;
    let report = of_files(files, sources, context)?;
    staged.append(report.page.to_html().as_bytes())?;
    staged.commit()?;
    Ok(report)
}

/// Fails if a page at `output` would replace one of the `inputs`, or any other profile.
///
/// In `-o *.ap` the shell makes the first profile the output, and that one is no input.
fn check_output(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    if !output.is_file() {
        return Ok(());
    }
    let Ok(existing) = Input::open(output) else { return Ok(()) };
    let what = match existing.profile_family() {
        _ if inputs.iter().any(|input| is_same_file(input, output)) => "an input".into(),
        Ok(family) => family.to_string(),
        Err(_) => return Ok(()),
    };
    fail!(
        WouldOverwrite,
        "the page would overwrite {}, which is {what}. Choose another output",
        shown(output)
    )
}

/// The page of the sum of `files`, which must be of one family.
///
/// For recordings and a binary with a block map, it shows a new layout.
pub fn of_files(
    files: &[PathBuf],
    sources: &SourceFolders,
    context: &Context<'_>,
) -> Result<Report> {
    let Some((first_path, others)) = files.split_first() else {
        fail!(Empty, "a page needs a file to show. Name a profile");
    };
    let first = Input::open(first_path)?;
    let known = first.profile_family().ok();
    if let Some(family) = known {
        context.require_apply(family, &first)?;
    }
    let no_layout = match (known, context.binary()?) {
        (Some(Family::Native), None) => Some(Warning::NoBinary),
        (Some(Family::Native), Some(binary)) if binary.require_block_map().is_err() => {
            Some(Warning::NoBlockMap(binary.remedy(Lack::BlockMap)))
        }
        // Some of the inputs of a layout have no magic number.
        (Some(Family::Native) | None, Some(binary)) => {
            let mut page = of_layout(binary, files, context)?;
            let source_lines = add_recordings(&mut page, files, sources, context)?;
            return Ok(Report { page, source_lines });
        }
        _ => None,
    };
    let family = first.family()?;
    context.require_apply(family, &first)?;
    let mut source_lines = 0;
    let mut page = Page::default();
    match family {
        Family::JitLog => page = jit_log::page(first, others, context)?,
        Family::Native => {
            let sum = sum_of(first, files, context)?;
            source_lines = native::add(&mut page, sum, files, sources, context)?;
        }
        _ => page = of_profile(sum_of(first, files, context)?, context)?,
    }
    if let Some(warning) = no_layout {
        page.warnings.push(warning.to_string());
        context.warn(warning);
    }
    // A page gets passed around, so it names no folder.
    page.title = and_others(first_path.file_name().unwrap_or_default().as_ref(), others.len());
    Ok(Report { page, source_lines })
}

fn and_others(first: &Path, others: usize) -> String {
    match others {
        0 => shown(first).to_string(),
        _ => format!("{} and {}", shown(first), counted(others, "other file")),
    }
}

/// Adds to the page of a layout what its `recordings` say about the whole execution: true shares,
/// the flame graph and annotated source. It returns how many lines of source it quoted.
///
/// It adds nothing if one of them has no samples of its own, as branch frequencies have not.
pub fn add_recordings(
    page: &mut Page,
    recordings: &[PathBuf],
    sources: &SourceFolders,
    context: &Context<'_>,
) -> Result<usize> {
    // The layout has read them once, which is all that a pipe allows.
    let is_native = |path: &PathBuf| {
        path.is_file()
            && Input::open(path).is_ok_and(|it| matches!(it.family(), Ok(Family::Native)))
    };
    let Some(first) = recordings.first().filter(|_| recordings.iter().all(is_native)) else {
        page.notes
            .push("Shares are of the code that is laid out, not of the whole execution.".into());
        return Ok(0);
    };
    let sum = sum_of(Input::open(first)?, recordings, context)?;
    native::add(page, sum, recordings, sources, context)
}

fn of_layout(binary: &Binary, recordings: &[PathBuf], context: &Context<'_>) -> Result<Page> {
    let mut options = Options::default();
    options.event.clone_from(&context.settings.event);
    let (profiles, outline) = generate_with_outline(binary, recordings, &options, &|_, _| {})
        .map_err(|cause| Error::of(ErrorKind::Layout, cause))?;
    for warning in &profiles.report.warnings {
        context.warn(Warning::Layout(warning.clone()));
    }
    Ok(Page::of_layout(binary, &outline, &profiles.report))
}

/// `first` is the first of the `files`. Messages call a sum by its inputs, not by its temporary file.
fn sum_of(first: Input, files: &[PathBuf], context: &Context<'_>) -> Result<Input> {
    if files.len() == 1 {
        return Ok(first);
    }
    let folder = tempfile::tempdir().map_err(|cause| {
        Error::of(ErrorKind::File, cause).within("cannot make a temporary folder")
    })?;
    let sum = folder.path().join("sum");
    let inputs: Vec<_> = files.iter().map(Weighted::once).collect();
    let hotness_threshold = context.settings.hotness_threshold;
    let policy = MergePolicy { strict: true, hotness_threshold, ..MergePolicy::default() };
    merge(&inputs, &sum, policy, context).result.map_err(|error| {
        error.within("a page shows its files' sum, and `updraft merge` cannot make that")
    })?;
    let name = format!("the sum of {}", and_others(first.path(), files.len() - 1));
    Ok(Input::open(&sum)?.called(name.into()))
}

fn of_profile(input: Input, context: &Context<'_>) -> Result<Page> {
    let family = input.family()?;
    let mut profile = Profile::read(input, context)?;
    let has_bytecode = !context.bytecode()?.is_empty();
    // The check needs the cold methods too.
    let is_stale = has_bytecode && !profile.check(context)?.is_positive();
    profile.drop_cold(context);
    let summary = profile.summary(context)?;
    let mut parts = Parts::of(summary.listing(usize::MAX), &profile.path);
    if let Summary::Maple(summary) = &summary {
        maple::complete(&mut parts, summary);
    }
    let mut page = Page::default();
    page.findings = hot_code::findings(&mut parts);
    parts.add_to(&mut page);
    if is_stale {
        let warning = "the profile does not fit this bytecode, so some methods lack names or lines";
        page.warnings.push(format!("{warning}. `updraft check` gives the details"));
    } else if !has_bytecode && family.accepts(Setting::Abc) {
        let advice = "With --abc, the page also has the bytecode's names and source lines.";
        page.notes.push(advice.into());
    }
    Ok(page)
}
