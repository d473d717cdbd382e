//! Where a program's time goes: its own code, libraries or the kernel.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;
use updraft_binary::Binary;
use updraft_samples::Outside;

use crate::tally::{Process, Site, Tally};
use crate::{Error, Warning};

/// A smaller share is not listed, and does not make a file the program.
const SMALLEST_SHARE: f64 = 0.01;
/// Shells and other helpers take less than this, and need no mention.
const NOTABLE_OTHERS: f64 = 0.1;

/// A part of a program's CPU time.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// What it is to the program.
    pub kind: PlaceKind,
    /// The file's name, or else words such as `the kernel`.
    pub name: String,
    /// Its share, from 0 to 1.
    pub share: f64,
}

/// What a [`Place`] is to the program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PlaceKind {
    /// The program itself, or a library that was named with it.
    Own,
    /// A shared library.
    Library,
    /// A library of the system or the compiler, such as libc.
    SystemLibrary,
    /// The kernel and its modules.
    Kernel,
    /// Code that no file holds, as a JIT compiler's.
    Generated,
    /// Anything else, such as the program that loads a library.
    Other,
}

/// The places of 1% or more in a recording of user mode, the largest first.
///
/// With no `own` files, the busiest program is taken.
pub fn where_time_goes(
    recording: &Path,
    own: &[Binary],
    kernel_share: f64,
) -> Result<Vec<Place>, Error> {
    let tally = Tally::read(&[recording])?;
    let mut division = Division::of(&tally, own);
    division.set_kernel_share(kernel_share);
    Ok(division.places())
}

/// The time of the program's processes.
pub(crate) struct Division<'a> {
    pub(crate) tally: &'a Tally,
    /// Indices of files, the busiest first.
    pub(crate) own: Vec<usize>,
    /// The largest comes first.
    pub(crate) shares: Vec<(Site, f64)>,
    pub(crate) samples: u64,
    /// The processes that ran another program, and none of the own files.
    pub(crate) left_out: BTreeSet<Process>,
}

impl<'a> Division<'a> {
    pub(crate) fn of(tally: &'a Tally, named: &[Binary]) -> Self {
        let (all, _) = shares_of(tally, |_| true);
        let files = all.iter().filter_map(|&(site, share)| match site {
            Site::File(index) => Some((index, &tally.files[index], share)),
            Site::Outside(_) => None,
        });
        let own: Vec<_> = if named.is_empty() {
            let programs = files.filter(|it| it.1.is_program() && it.2 >= SMALLEST_SHARE);
            programs.take(1).map(|it| it.0).collect()
        } else {
            files.filter(|it| named.iter().any(|binary| it.1.is(binary))).map(|it| it.0).collect()
        };
        let is_other = |times: &BTreeMap<Site, f64>| {
            !own.is_empty()
                && times.keys().any(|&site| tally.program_at(site).is_some())
                && !own.iter().any(|&index| times.contains_key(&Site::File(index)))
        };
        let others = tally.times.iter().filter(|it| is_other(it.1));
        let left_out: BTreeSet<_> = others.map(|it| *it.0).collect();
        let (shares, samples) = shares_of(tally, |process| !left_out.contains(process));
        Self { tally, own, shares, samples: samples.round() as u64, left_out }
    }

    pub(crate) fn has_run_own_code(&self, process: &Process) -> bool {
        let times = self.tally.times.get(process);
        times.is_some_and(|times| self.own.iter().any(|&it| times.contains_key(&Site::File(it))))
    }

    /// Makes room for a share that was measured apart, since the samples are of user mode.
    pub(crate) fn set_kernel_share(&mut self, kernel: f64) {
        self.shares.retain(|it| it.0 != Site::KERNEL);
        self.shares.iter_mut().for_each(|it| it.1 *= 1.0 - kernel);
        self.shares.push((Site::KERNEL, kernel));
        self.shares.sort_by(|one, other| other.1.total_cmp(&one.1));
    }

    pub(crate) fn share_of(&self, site: Site) -> Option<f64> {
        self.shares.iter().find(|it| it.0 == site).map(|it| it.1)
    }

    pub(crate) fn kind_of(&self, site: Site) -> PlaceKind {
        match site {
            Site::File(index) if self.own.contains(&index) => PlaceKind::Own,
            Site::File(index) => match &self.tally.files[index] {
                file if file.is_program() => PlaceKind::Other,
                file if file.is_system_library() => PlaceKind::SystemLibrary,
                _ => PlaceKind::Library,
            },
            Site::KERNEL => PlaceKind::Kernel,
            Site::Outside(Outside::Generated) => PlaceKind::Generated,
            Site::Outside(_) => PlaceKind::Other,
        }
    }

    pub(crate) fn places(&self) -> Vec<Place> {
        let place = |&(site, share): &(Site, f64)| {
            let name = match site {
                Site::File(index) => self.tally.files[index].name(),
                Site::KERNEL => "the kernel".into(),
                Site::Outside(place) => place.name().into(),
            };
            Place { kind: self.kind_of(site), name, share }
        };
        self.shares.iter().filter(|it| it.1 >= SMALLEST_SHARE).map(place).collect()
    }

    pub(crate) fn other_programs(&self) -> Option<Warning> {
        let (shares, samples) = shares_of(self.tally, |process| self.left_out.contains(process));
        let busiest = shares.iter().find_map(|it| self.tally.program_at(it.0))?;
        let share = samples / (samples + self.samples as f64);
        let busiest = self.tally.files[busiest].name();
        (share >= NOTABLE_OTHERS).then_some(Warning::OtherPrograms { busiest, share })
    }
}

/// The shares within some processes, the largest first, and the weight of their samples.
fn shares_of(tally: &Tally, counts: impl Fn(&Process) -> bool) -> (Vec<(Site, f64)>, f64) {
    let mut sums = BTreeMap::<Site, f64>::new();
    for (&site, time) in tally.times.iter().filter(|it| counts(it.0)).flat_map(|it| it.1) {
        *sums.entry(site).or_default() += time;
    }
    let whole: f64 = sums.values().sum();
    let sampled = sums.into_iter().filter(|it| it.1 > 0.0);
    let mut shares = Vec::from_iter(sampled.map(|(site, time)| (site, time / whole)));
    shares.sort_by(|one, other| other.1.total_cmp(&one.1));
    (shares, whole)
}
