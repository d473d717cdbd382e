//! Runs builds in turn from the place where the last build put its program.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{BENCHMARK, Length, Outputs, Runs, Stopwatch, Timed, time_pairs};
use crate::copies::{copy_all, copy_with_time, numbered};
use crate::error::cannot;
use crate::phase::Phase;
use crate::stand_in::{Place, borrow_place};
use crate::workload::TRAINING;
use crate::{Achievement, Error};

/// Two builds with their names. The second is compared with the first.
pub(crate) type Pair<'a> = [(&'a str, &'a [PathBuf]); 2];

/// Builds that take turns in one place. The stopwatch's folder gets a copy of each.
pub(crate) struct Bench<'a> {
    pub(crate) stopwatch: Stopwatch<'a>,
    pub(crate) place: &'a [PathBuf],
}

impl Bench<'_> {
    pub(crate) fn folder(&self) -> &Path {
        &self.stopwatch.folder
    }

    pub(crate) fn time(&self, phase: Phase, pair: Pair, length: Length) -> Result<Timed, Error> {
        let runs = self.enter_pair(pair)?;
        let timed = self.with_place(|place| {
            time_pairs(&phase, runs, length, |side, runs| {
                // A file keeps its physical pages, whose luck in the caches would bias every pair alike.
                self.renew(pair[side].0, pair[side].1.len())?;
                self.run(&phase, BENCHMARK, place, runs)
            })
        })?;
        phase.finish(timed.achievement());
        Ok(timed)
    }

    /// The first build runs twice, to see whether its own output varies.
    pub(crate) fn compare_outputs(
        &self,
        phase: Phase,
        pair: Pair,
    ) -> Result<Option<Outputs>, Error> {
        let mut runs = self.enter_pair(pair)?;
        self.with_place(|place| {
            let run = |side: usize| self.run(&phase, TRAINING, place, &mut runs[side]);
            [0, 1, 0].into_iter().try_for_each(run)
        })?;
        phase.finish(Achievement::Done);
        Ok(runs[1].outputs_against(&runs[0]))
    }

    fn enter_pair(&self, [first, second]: Pair) -> Result<[Runs; 2], Error> {
        Ok([self.enter(first.0, first.1)?, self.enter(second.0, second.1)?])
    }

    /// Every build is copied, as the way a file was written decides how the kernel maps it.
    pub(crate) fn enter(&self, name: &str, binaries: &[PathBuf]) -> Result<Runs, Error> {
        copy_all(binaries, &self.folder().join(name))?;
        Ok(Runs::new(name))
    }

    /// Replaces the `count` copies of a build by new files.
    fn renew(&self, name: &str, count: usize) -> Result<(), Error> {
        let fresh = self.folder().join("fresh");
        numbered(&self.folder().join(name), count).iter().try_for_each(|copy| {
            copy_with_time(copy, &fresh)?;
            // A file system that shares extents has cached nothing of the new file yet.
            let cached = File::open(&fresh).and_then(|mut it| io::copy(&mut it, &mut io::sink()));
            cached.and_then(|_| fs::rename(&fresh, copy)).map_err(cannot("write", copy))
        })
    }

    pub(crate) fn with_place<T>(
        &self,
        action: impl FnOnce(&Place) -> Result<T, Error>,
    ) -> Result<T, Error> {
        borrow_place(self.place, self.folder(), action)
    }

    /// `what` names the command in an error.
    pub(crate) fn run(
        &self,
        phase: &Phase,
        what: &str,
        place: &Place,
        runs: &mut Runs,
    ) -> Result<(), Error> {
        place.give_to(&numbered(&self.folder().join(&runs.name), self.place.len()))?;
        self.stopwatch.run(phase, what, place.paths(), runs)
    }
}
