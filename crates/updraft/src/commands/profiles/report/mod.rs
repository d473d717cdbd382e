//! `updraft report`: one HTML page for any kind of profile.

mod hot_code;
mod log;
mod summary;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use updraft_binary::Binary;
use updraft_io::{StagedFile, counted, is_same_file};
use updraft_propeller::{Options, generate_with_outline};
use updraft_report::Page;

use super::check::Verdict;
use super::family::{Family, detect, detect_or_log};
use super::flags::{Build, Flag, Flags, Heat};
use super::input::{Input, shown};
use super::input_list::expand;
use super::jit_log::JitLog;
use super::merge::{MergePolicy, merge_files};
use super::native::Native;
use super::show::{Format, View};
use super::table::Top;
use crate::terminal;

/// Write one HTML page that shows a profile, and loads nothing from the network
///
/// For recordings and merged counts, --binary adds the new layout: heat maps, the working set and
/// each function's graph. ArkCompiler and Maple profiles give their hot methods and modules, and
/// JIT logs a timeline. Several files of one kind are added up.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  updraft report -o app.html perf.data --binary app
  updraft report -o app.html modules.ap --abc entry.hap
  updraft report -o jit.html hilog.txt")]
pub(crate) struct Args {
    /// Where to write the page, or - for standard output
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// Files, folders, or @LIST for a text file with one of those on each line
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    build: Build,
    #[command(flatten)]
    heat: Heat,
}

pub(super) fn run(args: &Args) -> Result<ExitCode> {
    let (files, output) = (expand(&args.inputs)?, &args.output);
    ensure!(!files.is_empty(), "{} holds no file. Name a profile", shown(&args.inputs[0]));
    let flags = Flags::new(&args.build, args.heat);
    if *output == *"-" {
        io::stdout().write_all(page(&files, &flags)?.to_html().as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    protect(output, &files)?;
    let mut staged = StagedFile::create(output)?;
    let page = page(&files, &flags)?;
    staged.append(page.to_html().as_bytes())?;
    staged.commit()?;
    writeln!(io::stdout(), "{}\nWrote {}", page.findings.join("\n"), shown(output))?;
    Ok(ExitCode::SUCCESS)
}

/// `-o *.ap` makes the first profile the output, so any profile is kept, and not only the inputs.
fn protect(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Some(existing) = output.is_file().then(|| Input::open(output).ok()).flatten() else {
        return Ok(());
    };
    let what = match detect(&existing) {
        _ if inputs.iter().any(|input| is_same_file(input, output)) => "an input",
        Ok(family) => family.name(),
        Err(_) => return Ok(()),
    };
    bail!("the page would overwrite {}, which is {what}. Choose another output", shown(output))
}

fn page(files: &[PathBuf], flags: &Flags) -> Result<Page> {
    let first = Input::open(&files[0])?;
    let known = detect(&first).ok();
    known.iter().try_for_each(|family| flags.ensure_apply(*family, &first))?;
    let is_native = known.map(Family::name) == Some(Native.name());
    let no_layout = match flags.binary()? {
        Some(binary) if is_native && binary.require_block_map().is_err() => {
            Some("a layout needs a build with -fbasic-block-address-map, so the page has none")
        }
        // Some of what `layout` reads has no magic number.
        Some(binary) if is_native || known.is_none() => return layout_page(binary, files),
        _ => is_native.then_some("give --binary to see the heat maps and the new layout"),
    };
    let family = detect_or_log(&first)?;
    flags.ensure_apply(family, &first)?;
    let mut page = match files {
        _ if family.name() == JitLog.name() => log::page(first, &files[1..])?,
        [_] => profile_page(family, first, flags)?,
        _ => {
            let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
            let (sum, hotness_threshold) =
                (folder.path().join("sum"), flags.heat.hotness_threshold);
            let policy = MergePolicy { strict: true, hotness_threshold, ..MergePolicy::default() };
            merge_files(files, &sum, policy)
                .context("a page shows its files' sum, and `updraft merge` cannot make that")?;
            profile_page(family, Input::open(&sum)?, flags)?
        }
    };
    no_layout.iter().for_each(terminal::warn);
    page.warnings.extend(no_layout.map(Into::into));
    // A page gets passed around, so it names no folder.
    page.title = shown(files[0].file_name().unwrap_or_default().as_ref()).to_string();
    if files.len() > 1 {
        page.title += &format!(" and {}", counted(files.len() - 1, "other file"));
    }
    Ok(page)
}

fn layout_page(binary: &Binary, recordings: &[PathBuf]) -> Result<Page> {
    let (profiles, outline) =
        generate_with_outline(binary, recordings, &Options::default(), &|_, _| {})?;
    profiles.report.warnings.iter().for_each(terminal::warn);
    Ok(Page::of_layout(binary, &outline, &profiles.report))
}

fn profile_page(family: &dyn Family, input: Input, flags: &Flags) -> Result<Page> {
    let path = input.path().to_owned();
    let (prefix, mut printed) = (format!("{}: ", shown(&path)), Vec::new());
    family.show(input, flags, View { format: Format::Text, top: Top::DATA }, &mut printed)?;
    let mut page = summary::page(printed.strip_prefix(prefix.as_bytes()).unwrap_or(&printed))?;
    hot_code::describe(&mut page);
    if flags.bytecode()?.is_empty() {
        let advice = "With --abc, the page also has the bytecode's names and source lines.";
        page.notes.extend(family.flags().contains(&Flag::Abc).then(|| advice.into()));
    } else if path.is_file() && family.check(Input::open(&path)?, flags)?.verdict > Verdict::Current
    {
        let warning = "the profile does not fit this bytecode, so some methods lack names or lines";
        page.warnings.push(format!("{warning}. `updraft check` gives the details"));
    }
    Ok(page)
}
