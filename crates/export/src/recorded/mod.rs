//! What the recordings say about one binary.

mod read;

use std::path::PathBuf;

use tempfile::NamedTempFile;
use updraft_binary::{Binary, LinkAddress};
use updraft_samples::{Counts, Samples};

use crate::profile::sum;

pub(crate) struct Recorded {
    pub(crate) samples: Samples,
    /// The inputs, each of which can be read again.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
    /// The event that was asked for.
    pub(crate) event: Option<String>,
    _copies: Vec<NamedTempFile>,
}

impl Recorded {
    pub(crate) fn is_timed(&self) -> bool {
        !self.samples.counts.hits.is_empty()
    }

    /// Only a dense recording of branches shows that a function did not run.
    pub(crate) fn is_dense(&self) -> bool {
        !self.is_timed() && self.samples.coverage().shortfall() == 1
    }

    /// What [`observations`](Self::observations) counts.
    pub(crate) fn unit(&self) -> &'static str {
        if self.is_timed() { "timer samples" } else { "branches" }
    }

    /// The places where the binary was seen to run, and how often.
    pub(crate) fn observations(&self) -> impl Iterator<Item = (u64, u64)> {
        let Counts { branches, hits, untaken_branches, .. } = &self.samples.counts;
        let taken = branches.iter().filter_map(|(&(from, _), &count)| Some((from?.0, count)));
        taken.chain(hits.iter().chain(untaken_branches).map(|(at, &count)| (at.0, count)))
    }

    /// Every address of the binary that the counts name, in order.
    pub(crate) fn addresses(&self) -> Vec<u64> {
        let targets = self.samples.counts.branches.keys().filter_map(|&(_, to)| Some(to?.0));
        let mut addresses: Vec<_> = self.observations().map(|it| it.0).chain(targets).collect();
        addresses.sort_unstable();
        addresses.dedup();
        addresses
    }

    /// How many observations are in compiled code, which the linker's stubs are not, and how many
    /// of them `has_place`.
    pub(crate) fn placed(&self, binary: &Binary, has_place: impl Fn(u64) -> bool) -> (u64, u64) {
        let is_stub = |address| {
            let name = binary.section_at(LinkAddress(address)).map(|section| &section.name);
            name.is_some_and(|name| name.starts_with(b".plt") || name.starts_with(b".iplt"))
        };
        let compiled = || self.observations().filter(|&(address, _)| !is_stub(address));
        let placed = compiled().filter(|&(address, _)| has_place(address));
        (sum(compiled().map(|it| it.1)), sum(placed.map(|it| it.1)))
    }
}
