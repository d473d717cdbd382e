//! Samples the result once, to see where its time goes.

use std::path::PathBuf;

use updraft_estimate::{Place, PlaceKind, where_time_goes};
use updraft_record::{Options, Source};

use crate::copies::open_all;
use crate::phase::Phase;
use crate::timing::{BENCHMARK, Bench};
use crate::{Achievement, Error};

/// A part of the result's CPU time.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TimeShare {
    /// The file's name, or else words such as `its own code` and `the kernel`.
    pub place: String,
    /// Its share, from 0 to 1.
    pub share: f64,
}

/// The largest part comes first. Timer samples show only user mode, so the kernel's share is given.
pub(super) fn survey(
    bench: &Bench,
    phase: Phase,
    programs: &[PathBuf],
    kernel_share: f64,
) -> Result<Vec<TimeShare>, Error> {
    let mut options = Options::new(bench.folder().join("perf.data"));
    options.preferred = Some(Source::Timer);
    (options.only, options.also) = (Some(bench.place[0].clone()), bench.place[1..].to_vec());
    options.call_stacks = false;
    let binaries = open_all(programs)?;
    bench.with_place(|place| {
        place.give_to(programs)?;
        bench.stopwatch.workload.job(&phase, BENCHMARK, place.path()).record(&options)
    })?;
    let places = where_time_goes(&options.output, &binaries, kernel_share)?;
    phase.finish(Achievement::Done);
    // Several binaries are told apart by their names.
    let share = |Place { kind, name, share, .. }| {
        let is_the_one = kind == PlaceKind::Own && binaries.len() == 1;
        TimeShare { place: if is_the_one { "its own code".into() } else { name }, share }
    };
    Ok(places.into_iter().map(share).collect())
}
