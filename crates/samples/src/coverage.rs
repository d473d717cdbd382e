//! The least that a layout needs of a binary's samples.

use rustc_hash::FxHashSet;

use crate::{Counts, Kind, MergedBinary, Row, Samples};

/// About one basic block, which counts cannot tell without the ELF file.
const PLACE_BYTES: u64 = 16;
/// With fewer, many warm blocks have none.
const WANTED_PER_PLACE: u64 = 20;
const WANTED_AT_LEAST: u64 = 1000;

/// How densely samples cover the code that they reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// Branches and hits.
    pub observations: u64,
    /// The stretches of code, each about a block long, that have one.
    pub places: u64,
}

impl Coverage {
    fn new(observations: u64, addresses: impl Iterator<Item = u64>) -> Self {
        let places = FxHashSet::from_iter(addresses.map(|address| address / PLACE_BYTES));
        Self { observations, places: places.len() as u64 }
    }

    /// At least how many times the observations a layout needs. It is 1 if they will do.
    ///
    /// Counts do not tell one long burst from many short ones, so a recorder may ask for more.
    pub fn shortfall(self) -> u64 {
        (self.places * WANTED_PER_PLACE).max(WANTED_AT_LEAST).div_ceil(self.observations.max(1))
    }
}

impl Counts {
    pub(crate) fn observations(&self) -> u64 {
        let singles = self.hits.values().chain(self.untaken_branches.values());
        singles.copied().fold(self.own_branches(), u64::saturating_add)
    }
}

impl Samples {
    /// How densely they cover the binary's hot code, before any weight.
    pub fn coverage(&self) -> Coverage {
        let Counts { branches, hits, untaken_branches, .. } = &self.counts;
        let ends = branches.keys().flat_map(|&(from, to)| [from, to]).flatten();
        let addresses = ends.chain(hits.keys().chain(untaken_branches.keys()).copied());
        let observations = self.counts.observations().saturating_sub(self.stats.added_by_weights);
        Coverage::new(observations, addresses.map(|it| it.0))
    }
}

impl MergedBinary<'_> {
    /// How densely its samples, before any weight, cover its hot code.
    pub fn coverage(&self) -> Coverage {
        let observed = self.unordered_rows().filter(|row| row.kind.is_observed());
        let ends = observed.flat_map(|Row { from, to, .. }| [from, to]).flatten();
        Coverage::new(self.total(Kind::Observations), ends.map(|end| end.0))
    }
}
