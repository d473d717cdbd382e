use std::num::NonZeroU64;

use anyhow::Result;
use rayon::prelude::*;
use updraft_samples::{Kind, Merged};

use super::{TRUNCATED, is_recording, load};
use crate::commands::profiles::input::Input;
use crate::commands::profiles::merge::{Merger, Rejection};
use crate::commands::profiles::table::counted;
use crate::terminal;

#[derive(Default)]
pub(super) struct Sum(Merged);

fn reduce(input: Input) -> Result<Merged, Rejection> {
    let is_recording = is_recording(input.head());
    let merged = load(input)?;
    if is_recording && merged.binaries().is_empty() {
        let samples = counted(merged.total(Kind::Samples) as usize, "sample");
        return Err(Rejection::Skip(format!("it has {samples}, and none in a binary")));
    }
    if merged == Merged::default() {
        return Err(Rejection::Skip("it has no rows".into()));
    }
    Ok(merged)
}

impl Merger for Sum {
    fn add(&mut self, input: Input) -> Result<(), Rejection> {
        reduce(input).map(|merged| self.0.add(merged, NonZeroU64::MIN))
    }

    fn batch_size(&self) -> usize {
        // Each input holds a file descriptor.
        (4 * rayon::current_num_threads()).min(128)
    }

    fn add_all(&mut self, inputs: Vec<(Input, NonZeroU64)>) -> Vec<Result<(), Rejection>> {
        let reduced = inputs.into_par_iter().map(|(input, weight)| Ok((reduce(input)?, weight)));
        let add =
            |reduced: Result<_, _>| reduced.map(|(merged, weight)| self.0.add(merged, weight));
        reduced.collect::<Vec<_>>().into_iter().map(add).collect()
    }

    fn finish(self: Box<Self>) -> Result<(Vec<u8>, String)> {
        let binaries = self.0.binaries().len();
        if let cut @ 1.. = self.0.total(Kind::TruncatedRecordings) {
            terminal::warn(format_args!("{TRUNCATED}: {cut}"));
        }
        let noun = if binaries == 1 { "binary" } else { "binaries" };
        Ok((self.0.to_parquet(), format!("the counts of {binaries} {noun}")))
    }
}
