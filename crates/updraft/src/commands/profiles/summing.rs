//! Feeds inputs to their family's merger, and decides what to do with those that it rejects.

use std::fs;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use updraft_io::{Content, FileLock, counted, is_same_file, replace_file};

use super::family::{Family, detect};
use super::flags::{Build, Flag, Flags, Heat};
use super::input::{BadContent, Input, shown};
use super::input_list::Weighted;
use super::merge::Skipped;
use crate::terminal;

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

pub(super) fn merge(
    inputs: &[Weighted],
    output: &Path,
    policy: MergePolicy,
    skipped: &mut Vec<Skipped>,
) -> Result<String> {
    let (found, output_name) = (counted(inputs.len(), "file"), shown(output));
    // The write would refuse too, but only after all the work.
    Content::Other.check_replacing(output)?;
    let is_output = |path: &Path| is_same_file(output, path);
    // Other processes may be adding to the same file.
    let _lock = inputs
        .iter()
        .any(|it| is_output(&it.path))
        .then(|| FileLock::acquire(output))
        .transpose()?;

    let (mut sum, mut rest, mut used) = (None::<Sum<'_>>, inputs, Vec::new());
    while !rest.is_empty() {
        let batch;
        (batch, rest) =
            rest.split_at(sum.as_ref().map_or(1, |it| it.merger.batch_size()).min(rest.len()));
        for (Weighted { path, .. }, (family, result)) in
            batch.iter().zip(add(&mut sum, batch, policy)?)
        {
            let Err(rejection) = result else {
                used.push(path);
                continue;
            };
            let reason = reason_to_skip(rejection, path, is_output(path), policy)?;
            terminal::warn(format_args!("skipped {}: {reason}", shown(path)));
            skipped.push(Skipped::new(path, family, reason));
        }
    }
    let Some(Sum { merger, family, .. }) = sum else {
        bail!(
            "found {found} and could use none, so {output_name} was not written. Name at least one intact profile"
        )
    };
    // Inputs can be sound one by one, and yet add up to nothing.
    let skip_all = |error: &anyhow::Error| {
        let reason = format!("the merge gave no result: {error:#}");
        skipped.extend(used.iter().map(|path| Skipped::new(path, Some(family), reason.clone())));
    };
    let (bytes, content) = (merger.finish().inspect_err(skip_all))
        .with_context(|| format!("cannot write {output_name} from {found}"))?;
    replace_file(output, &bytes)?;
    let used = if skipped.is_empty() { found } else { format!("{} of {found}", used.len()) };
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
