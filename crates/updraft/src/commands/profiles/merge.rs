use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use updraft_io::{FileLock, replace_file};

use super::family::{Family, detect};
use super::flags::{Build, Flags, Heat};
use super::input::{BadContent, Input, is_same_file, shown};
use super::input_list::expand;
use super::table::counted;
use crate::terminal;

/// Merge profiles of one kind and one build
///
/// Inputs are merged in the order given, and a folder's files in the order of their names. An input
/// that is damaged or from another release than the first is named and skipped.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  updraft merge -o modules.ap runs/\n  updraft merge -o total.ap total.ap @new-runs.txt"
)]
pub(crate) struct Args {
    /// The result. It may be one of the inputs
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Files, folders, or @LIST for a text file with one of those on each line
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    /// Merge profiles even if they are of different builds, whose offsets do not match
    #[arg(long, alias = "force")]
    allow_different_builds: bool,
    /// Fail, and write nothing, if an input would be skipped
    #[arg(long)]
    strict: bool,
    /// ArkCompiler, dynamic: leave out methods that never turned hot and have a count below N in their input [default: 1]
    #[arg(long, value_name = "N", alias = "threshold")]
    hotness_threshold: Option<u32>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct MergePolicy {
    pub(crate) allow_different_builds: bool,
    /// Only warn where the checksums allow a merge and other evidence speaks against it.
    pub(crate) trust_checksums: bool,
    pub(crate) strict: bool,
    /// Write a result without methods, if its format can hold one.
    pub(crate) allow_empty: bool,
    pub(crate) hotness_threshold: Option<u32>,
    /// Skip inputs of any other family.
    pub(crate) only: Option<&'static dyn Family>,
}

/// Sums the inputs of one family, holding only the sum and the input at hand.
pub(crate) trait Merger {
    /// After a rejection the sum is as it was.
    fn add(&mut self, input: Input) -> Result<(), Rejection>;

    /// The encoded sum, and how much is in it.
    fn finish(self: Box<Self>) -> Result<(Vec<u8>, String)>;
}

pub(crate) enum Rejection {
    /// Why the input is unusable. The merge goes on without it.
    Skip(String),
    /// The evidence that it is of another build. The merge ends.
    OtherBuild(String),
}

impl From<anyhow::Error> for Rejection {
    fn from(error: anyhow::Error) -> Self {
        Self::Skip(match error.downcast_ref::<BadContent>() {
            Some(content) => format!("it {}", content.problem),
            None => format!("{error:#}"),
        })
    }
}

pub(super) fn run(args: &Args) -> Result<ExitCode> {
    if args.output == *"-" {
        bail!("a merged profile is binary, and is not printed. Give -o the name of a file");
    }
    let Args { allow_different_builds, strict, hotness_threshold, .. } = *args;
    let policy =
        MergePolicy { allow_different_builds, strict, hotness_threshold, ..MergePolicy::default() };
    let summary = merge_files(&expand(&args.inputs)?, &args.output, policy)?;
    terminal::note(summary);
    Ok(ExitCode::SUCCESS)
}

/// The merge so far. The first usable input decides its family.
struct Sum<'a> {
    first: &'a Path,
    family: &'static dyn Family,
    merger: Box<dyn Merger>,
}

/// Merges `inputs` into `output`, warns of each one skipped, and returns a summary.
pub(crate) fn merge_files(
    inputs: &[PathBuf],
    output: &Path,
    policy: MergePolicy,
) -> Result<String> {
    let is_output = |path: &Path| path == output || is_same_file(output, path);
    // Other processes may be adding to the same file.
    let _lock =
        inputs.iter().any(|path| is_output(path)).then(|| FileLock::acquire(output)).transpose()?;

    let (mut sum, mut merged) = (None, 0);
    for path in inputs {
        let name = shown(path);
        match add(&mut sum, path, policy)? {
            Ok(()) => merged += 1,
            Err(Rejection::OtherBuild(evidence)) => bail!(
                "{name} is of another build than the inputs before it: {evidence}. \
                 Merge each build's profiles apart, or pass --allow-different-builds"
            ),
            Err(Rejection::Skip(reason)) if is_output(path) && has_content(output) => bail!(
                "{name} would be skipped as an input and then overwritten: {reason}. Choose another output"
            ),
            Err(Rejection::Skip(reason)) if policy.strict => {
                bail!("cannot use {name}: {reason}. Leave it out, or merge without --strict")
            }
            Err(Rejection::Skip(reason)) => {
                terminal::warn(format_args!("skipped {name}: {reason}"))
            }
        }
    }
    let (found, output_name) = (counted(inputs.len(), "file"), shown(output));
    let Some(Sum { merger, .. }) = sum else {
        bail!(
            "found {found} and could use none, so {output_name} was not written. Name at least one intact profile"
        )
    };
    let (bytes, content) =
        merger.finish().with_context(|| format!("cannot write {output_name} from {found}"))?;
    replace_file(output, &bytes)?;
    let used = if merged == inputs.len() { found } else { format!("{merged} of {found}") };
    Ok(format!("Merged {used} into {output_name}: {content}"))
}

fn has_content(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() > 0)
}

fn add<'a>(
    sum: &mut Option<Sum<'a>>,
    path: &'a Path,
    policy: MergePolicy,
) -> Result<Result<(), Rejection>> {
    let open = || -> Result<_> {
        let input = Input::open(path)?;
        Ok((detect(&input)?, input))
    };
    let (family, input) = match open() {
        Ok(opened) => opened,
        Err(error) => return Ok(Err(error.into())),
    };
    if let Some(sum) = sum.as_mut().filter(|sum| sum.family.name() == family.name()) {
        return Ok(sum.merger.add(input));
    }
    let is_wanted = policy.only.is_none_or(|only| only.name() == family.name());
    let Some(mut merger) = family.merger(policy).filter(|_| is_wanted) else {
        return Ok(Err(Rejection::Skip(format!("it is {}", family.name()))));
    };
    if let Some(Sum { first, family: other, .. }) = sum {
        bail!(
            "{} is {}, but {} is {}. Merge each kind apart",
            shown(first),
            other.name(),
            shown(path),
            family.name()
        );
    }
    let heat = Heat { hotness_threshold: policy.hotness_threshold, ..Heat::default() };
    Flags::new(&Build::default(), heat).ensure_apply(family, &input)?;
    Ok(merger.add(input).map(|()| *sum = Some(Sum { first: path, family, merger })))
}
