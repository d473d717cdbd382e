use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use updraft_io::counted;
use updraft_samples::{Kind, Merged};

use super::{TRUNCATED, is_recording, load};
use crate::commands::profiles::input::{Input, shown};
use crate::commands::profiles::merge::{Merger, Rejection};
use crate::terminal;

#[derive(Default)]
pub(super) struct Sum {
    counts: Merged,
    first_cut: Option<PathBuf>,
}

/// Also gives the path of a recording that ends early.
fn reduce(input: Input) -> Result<(Merged, Option<PathBuf>), Rejection> {
    let (path, is_recording) = (input.path().to_owned(), is_recording(input.head()));
    let merged = load(input)?;
    if is_recording && merged.binaries().is_empty() {
        let samples = counted(merged.total(Kind::Samples), "sample");
        return Err(Rejection::Skip(format!("it has {samples}, and none in a binary")));
    }
    if merged == Merged::default() {
        return Err(Rejection::Skip("it has no rows".into()));
    }
    let is_cut = is_recording && merged.total(Kind::TruncatedRecordings) > 0;
    Ok((merged, is_cut.then_some(path)))
}

impl Merger for Sum {
    fn add(&mut self, input: Input) -> Result<(), Rejection> {
        self.add_all(vec![(input, NonZeroU64::MIN)]).into_iter().collect()
    }

    fn batch_size(&self) -> usize {
        // Each input holds a file descriptor.
        (4 * rayon::current_num_threads()).min(128)
    }

    fn add_all(&mut self, inputs: Vec<(Input, NonZeroU64)>) -> Vec<Result<(), Rejection>> {
        let reduced = inputs.into_par_iter().map(|(input, weight)| Ok((reduce(input)?, weight)));
        let mut add = |((merged, cut), weight)| {
            self.counts.add(merged, weight);
            self.first_cut = self.first_cut.take().or(cut);
        };
        reduced.collect::<Vec<Result<_, _>>>().into_iter().map(|it| it.map(&mut add)).collect()
    }

    fn finish(self: Box<Self>) -> Result<(Vec<u8>, String)> {
        let Self { counts, first_cut } = *self;
        if let cut @ 1.. = counts.total(Kind::TruncatedRecordings) {
            let example = first_cut.map(|path| format!(", such as {}", shown(&path)));
            terminal::warn(format_args!("{TRUNCATED}: {cut}{}", example.unwrap_or_default()));
        }
        let binaries = counted(counts.binaries().len(), "binary");
        Ok((counts.to_parquet(), format!("the counts of {binaries}")))
    }
}
