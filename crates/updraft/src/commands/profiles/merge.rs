use std::fs;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use serde::Serialize;
use updraft_io::{FileLock, replace_file};

use super::ark_dynamic::ArkDynamic;
use super::ark_static::ArkStatic;
use super::family::{Family, detect};
use super::flags::{Build, Flag, Flags, Heat};
use super::input::{BadContent, Input, is_same_file, shown};
use super::input_list::{Weighted, expand_weighted};
use super::maple::Maple;
use super::native::{Native, is_recording};
use super::table::counted;
use crate::terminal;

/// Merge profiles of one kind
///
/// Recordings and earlier merges become a Parquet table of counts, by build id and file offset. That
/// needs no ELF file, and neither the order nor the grouping of the inputs matters.
///
/// ArkCompiler and Maple profiles must be of one build. They are merged in the order given, and a
/// folder's files in the order of their names.
///
/// An input that is damaged or from another release than the first is named and skipped.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  updraft merge -o fleet.parquet recordings/ --weighted-input 10,canary.data\n  updraft merge -o modules.ap runs/\n  updraft merge -o total.ap total.ap @new-runs.txt"
)]
pub(crate) struct Args {
    /// The result. It may be one of the inputs
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Files, folders, or @LIST for a text file with one of those, or WEIGHT,FILE, on each line
    #[arg(value_name = "FILE", required_unless_present = "weighted_input")]
    inputs: Vec<PathBuf>,
    /// Recordings and merged counts: an input that counts WEIGHT times. Repeatable
    #[arg(long, value_name = "WEIGHT,FILE", value_parser = Weighted::parse)]
    weighted_input: Vec<Weighted>,
    /// Merge profiles even if they are of different builds, whose offsets do not match
    #[arg(long, alias = "force")]
    allow_different_builds: bool,
    /// Skip profiles of another build than the first, and go on
    #[arg(long, conflicts_with = "allow_different_builds")]
    skip_different_builds: bool,
    /// Skip inputs of any other kind
    #[arg(long, value_enum, value_name = "KIND")]
    only: Option<Kind>,
    /// Fail, and write nothing, if an input would be skipped
    #[arg(long)]
    strict: bool,
    /// Where to list the skipped inputs, as one JSON object a line
    #[arg(long, value_name = "FILE")]
    list_skipped: Option<PathBuf>,
    /// ArkCompiler, dynamic: leave out methods that never turned hot and have a count below N in their input [default: 1]
    #[arg(long, value_name = "N", alias = "threshold")]
    hotness_threshold: Option<u32>,
}

/// The families that can be merged.
#[derive(Clone, Copy, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    /// Recordings and merged counts
    Native,
    ArkDynamic,
    ArkStatic,
    Maple,
}

impl Kind {
    fn family(self) -> &'static dyn Family {
        match self {
            Self::Native => &Native,
            Self::ArkDynamic => &ArkDynamic,
            Self::ArkStatic => &ArkStatic,
            Self::Maple => &Maple,
        }
    }

    fn of(family: &dyn Family) -> Option<Self> {
        Self::value_variants().iter().copied().find(|kind| kind.family().name() == family.name())
    }
}

#[derive(Serialize)]
struct Skipped {
    file: String,
    kind: Option<Kind>,
    reason: String,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct MergePolicy {
    pub(crate) allow_different_builds: bool,
    pub(crate) skip_different_builds: bool,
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

    /// How many inputs [`add_all`](Self::add_all) can work on side by side.
    fn batch_size(&self) -> usize {
        1
    }

    /// Weights other than 1 come only to a family that has [`Flag::Weight`].
    fn add_all(&mut self, inputs: Vec<(Input, NonZeroU64)>) -> Vec<Result<(), Rejection>> {
        inputs.into_iter().map(|(input, _)| self.add(input)).collect()
    }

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
    let Args { allow_different_builds, skip_different_builds, strict, hotness_threshold, .. } =
        *args;
    let policy = MergePolicy {
        allow_different_builds,
        skip_different_builds,
        strict,
        hotness_threshold,
        only: args.only.map(Kind::family),
        ..MergePolicy::default()
    };
    let arguments = args.inputs.iter().map(Weighted::once).chain(args.weighted_input.clone());
    let inputs = expand_weighted(arguments)?;
    if let Some(list) = &args.list_skipped {
        let mut others = inputs.iter().map(|input| &input.path).chain([&args.output]);
        ensure!(
            !others.any(|path| path == list || is_same_file(path, list)),
            "the list of skipped inputs would overwrite {}. Give it a path of its own",
            shown(list)
        );
    }
    let mut skipped = Vec::new();
    let summary = merge(&inputs, &args.output, policy, &mut skipped);
    if let Some(list) = &args.list_skipped {
        let lines = skipped.iter().map(|it| serde_json::to_string(it).map(|line| line + "\n"));
        replace_file(list, lines.collect::<Result<String, _>>()?.as_bytes())?;
    }
    terminal::note(summary?);
    Ok(ExitCode::SUCCESS)
}

/// The merge so far. The first usable input decides its family.
struct Sum<'a> {
    first: &'a Path,
    family: &'static dyn Family,
    merger: Box<dyn Merger>,
}

/// What became of an input, and its family if it has one.
type Outcome = (Option<&'static dyn Family>, Result<(), Rejection>);

/// Merges `inputs` into `output`, warns of each one skipped, and returns a summary.
pub(crate) fn merge_files(
    inputs: &[PathBuf],
    output: &Path,
    policy: MergePolicy,
) -> Result<String> {
    merge(&Vec::from_iter(inputs.iter().map(Weighted::once)), output, policy, &mut Vec::new())
}

fn merge(
    inputs: &[Weighted],
    output: &Path,
    policy: MergePolicy,
    skipped: &mut Vec<Skipped>,
) -> Result<String> {
    let (found, output_name) = (counted(inputs.len(), "file"), shown(output));
    // As after `-o *.data`. Counts cannot give a recording's paths back.
    ensure!(
        !(output.is_file() && Input::open(output).is_ok_and(|it| is_recording(it.head()))),
        "the result would overwrite the recording {output_name}. Choose another output"
    );
    let is_output = |path: &Path| path == output || is_same_file(output, path);
    // Other processes may be adding to the same file.
    let _lock = inputs
        .iter()
        .any(|it| is_output(&it.path))
        .then(|| FileLock::acquire(output))
        .transpose()?;

    let (mut sum, mut rest) = (None::<Sum<'_>>, inputs);
    while !rest.is_empty() {
        let batch;
        (batch, rest) =
            rest.split_at(sum.as_ref().map_or(1, |it| it.merger.batch_size()).min(rest.len()));
        for (Weighted { path, .. }, (family, result)) in
            batch.iter().zip(add(&mut sum, batch, policy)?)
        {
            let Err(rejection) = result else { continue };
            let reason = reason_to_skip(rejection, path, is_output(path), policy)?;
            terminal::warn(format_args!("skipped {}: {reason}", shown(path)));
            let (file, kind) = (path.to_string_lossy().into(), family.and_then(Kind::of));
            skipped.push(Skipped { file, kind, reason });
        }
    }
    let Some(Sum { merger, .. }) = sum else {
        bail!(
            "found {found} and could use none, so {output_name} was not written. Name at least one intact profile"
        )
    };
    let (bytes, content) =
        merger.finish().with_context(|| format!("cannot write {output_name} from {found}"))?;
    replace_file(output, &bytes)?;
    let merged = inputs.len() - skipped.len();
    let used = if skipped.is_empty() { found } else { format!("{merged} of {found}") };
    Ok(format!("Merged {used} into {output_name}: {content}"))
}

/// Fails if the merge must not go on without the input.
fn reason_to_skip(
    rejection: Rejection,
    path: &Path,
    is_output: bool,
    policy: MergePolicy,
) -> Result<String> {
    let name = shown(path);
    let reason = match rejection {
        Rejection::Skip(reason) => reason,
        Rejection::OtherBuild(evidence) if policy.skip_different_builds => {
            format!("it is of another build than the inputs before it: {evidence}")
        }
        Rejection::OtherBuild(evidence) => bail!(
            "{name} is of another build than the inputs before it: {evidence}. \
             Merge each build's profiles apart, or pass --allow-different-builds"
        ),
    };
    ensure!(
        !(is_output && fs::metadata(path).is_ok_and(|file| file.len() > 0)),
        "{name} would be skipped as an input and then overwritten: {reason}. Choose another output"
    );
    ensure!(!policy.strict, "cannot use {name}: {reason}. Leave it out, or merge without --strict");
    Ok(reason)
}

/// Gives one outcome for each input of the batch.
fn add<'a>(
    sum: &mut Option<Sum<'a>>,
    batch: &'a [Weighted],
    policy: MergePolicy,
) -> Result<Vec<Outcome>> {
    let (mut outcomes, mut ready, mut positions) = (Vec::new(), Vec::new(), Vec::new());
    for Weighted { path, weight } in batch {
        let open = || -> Result<_> {
            let input = Input::open(path)?;
            Ok((detect(&input)?, input))
        };
        outcomes.push(match open() {
            Ok((family, input))
                if sum.as_ref().is_some_and(|it| it.family.name() == family.name()) =>
            {
                ensure_weight_applies(family, path, *weight)?;
                ready.push((input, *weight));
                positions.push(outcomes.len());
                (Some(family), Ok(()))
            }
            Ok((family, input)) => {
                (Some(family), start(sum, path, family, (input, *weight), policy)?)
            }
            Err(error) => (None, Err(error.into())),
        });
    }
    let results = sum.as_mut().map(|sum| sum.merger.add_all(ready)).unwrap_or_default();
    for (position, result) in positions.into_iter().zip(results) {
        outcomes[position].1 = result;
    }
    Ok(outcomes)
}

/// Takes an input of a family that the sum does not have.
fn start<'a>(
    sum: &mut Option<Sum<'a>>,
    path: &'a Path,
    family: &'static dyn Family,
    (input, weight): (Input, NonZeroU64),
    policy: MergePolicy,
) -> Result<Result<(), Rejection>> {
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
    ensure_weight_applies(family, path, weight)?;
    let added: Result<(), _> = merger.add_all(vec![(input, weight)]).into_iter().collect();
    Ok(added.map(|()| *sum = Some(Sum { first: path, family, merger })))
}

fn ensure_weight_applies(family: &dyn Family, path: &Path, weight: NonZeroU64) -> Result<()> {
    ensure!(
        weight.get() == 1 || family.flags().contains(&Flag::Weight),
        "{} is {}, to which a weight does not apply. Leave the weight out",
        shown(path),
        family.name()
    );
    Ok(())
}
