//! Finds out whether the program gains from holding on to its heap.
//!
//! A variable has about the effect of the start-up code, so the ordinary build can choose a setting
//! before anything is linked. Page faults decide, since they hardly vary from run to run.

use std::fmt;
use std::time::Duration;

use updraft_io::{grouped, readable_size};
use updraft_process::Usage;
use updraft_toolchain::KeptHeap;

use super::yardstick::Yardstick;
use crate::candidate::Candidate;
use crate::error::fail;
use crate::phase::Phase;
use crate::run::Run;
use crate::timing::BENCHMARK;
use crate::{Achievement, Error, PhaseKind, Workload, interrupt};

/// The MiB to keep and whether to ask for huge pages, from the mildest setting to the strongest.
const SETTINGS: [(u32, bool); 4] = [(4, false), (16, false), (64, false), (64, true)];
/// For each second of CPU time. A page costs 1 to 5 µs to map, clear and unmap.
const LEAST_SAVED_A_SECOND: f64 = 2000.0;
/// The start of a few processes can differ by nearly this many faults.
const LEAST_SAVED: f64 = 500.0;
/// A milder setting is good enough if it saves this share of what a stronger one saves.
const ENOUGH: f64 = 0.9;
/// The peak of resident memory may grow by a tenth, and by one huge page.
const SPARE_BYTES: u64 = 2 << 20;
/// With these a program limits or locks its address space, against which a reserve would count.
const COUNTING_ADDRESS_SPACE: [&str; 5] =
    ["setrlimit", "setrlimit64", "prlimit", "prlimit64", "mlockall"];

/// What a candidate that holds on to its heap takes on the timed command, beside the ordinary build.
#[derive(Debug, Clone, Copy, serde::Serialize)]
#[non_exhaustive]
pub struct HeapUse {
    /// Its setting.
    #[serde(flatten)]
    pub kept: KeptHeap,
    /// The ordinary build's page faults.
    pub page_faults_before: u64,
    /// The candidate's.
    pub page_faults_after: u64,
    /// The most resident memory of any process of the ordinary build.
    pub peak_bytes_before: u64,
    /// The candidate's.
    pub peak_bytes_after: u64,
}

impl fmt::Display for HeapUse {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pages = if self.kept.huge_pages { " in huge pages" } else { "" };
        write!(out, "keeps up to {} MiB{pages}: ", self.kept.mebibytes)?;
        let [before, after] = [self.page_faults_before, self.page_faults_after].map(grouped);
        write!(out, "{after} page faults in place of {before}, ")?;
        let [before, after] = [self.peak_bytes_before, self.peak_bytes_after].map(readable_size);
        write!(out, "and a peak of {after} in place of {before}")
    }
}

/// The ordinary build's run of the timed command, by which a setting is judged.
#[derive(Clone, Copy)]
struct Usual(Usage);

impl Usual {
    fn needed(self) -> f64 {
        LEAST_SAVED.max(LEAST_SAVED_A_SECOND * self.0.cpu.as_secs_f64())
    }

    fn saved_by(self, usage: &Usage) -> f64 {
        self.0.page_faults as f64 - usage.page_faults as f64
    }

    fn has_room_for(self, usage: &Usage) -> bool {
        usage.peak_bytes <= self.0.peak_bytes / 10 * 11 + SPARE_BYTES
    }
}

/// A setting that has helped the ordinary build.
#[derive(Clone, Copy)]
pub(super) struct HeapTrial<'a> {
    pub(super) kept: KeptHeap,
    usual: Usual,
    gauge: Gauge<'a>,
}

/// The command on which page faults and memory are measured.
#[derive(Clone, Copy)]
struct Gauge<'a> {
    workload: &'a Workload,
    patience: Option<Duration>,
}

impl Gauge<'_> {
    /// `candidate` must be the last build.
    fn measure(
        self,
        phase: &Phase,
        candidate: &Candidate,
        imitated: Option<KeptHeap>,
    ) -> Result<Usage, Error> {
        let (binaries, printed) = (candidate.built().paths(), candidate.folder().join("heap.out"));
        let job = self.workload.job(phase, BENCHMARK, &binaries[0]).within(self.patience);
        job.with(imitated.map(KeptHeap::variable)).printing_to(&printed).measure(&binaries)
    }
}

impl<'a> HeapTrial<'a> {
    /// Tries each setting on the `ordinary` build, which must be the last.
    pub(super) fn of(
        run: &Run<'a>,
        ordinary: &Candidate,
        allows_huge_pages: bool,
        yardstick: &Yardstick,
    ) -> Result<Option<Self>, Error> {
        let binaries = &yardstick.interfaces;
        let can_keep = binaries.iter().any(|it| it.takes_start_up_code);
        let Some(workload) = run.config.compared_workload().filter(|_| can_keep) else {
            return Ok(None);
        };
        let is_called = |name| binaries.iter().any(|it| it.may_call(name));
        let may_reserve = allows_huge_pages && !COUNTING_ADDRESS_SPACE.into_iter().any(is_called);
        let gauge = Gauge { workload, patience: yardstick.patience() };
        let phase = run.reporter.start(PhaseKind::Heap)?;
        let chosen = choose(may_reserve, |kept| gauge.measure(&phase, ordinary, kept).ok());
        interrupt::check()?;
        phase.finish(Achievement::ChoseHeap(chosen.map(|it| it.0)));
        Ok(chosen.map(|(kept, usual)| Self { kept, usual, gauge }))
    }

    /// Fails unless the start-up code helps `candidate` too, which must be the last build.
    pub(super) fn confirm(&self, run: &Run, candidate: &Candidate) -> Result<HeapUse, Error> {
        let phase = run.reporter.start(PhaseKind::Heap)?;
        let (usage, Usual(usual)) = (self.gauge.measure(&phase, candidate, None)?, self.usual);
        phase.finish(Achievement::Done);
        let heap = HeapUse {
            kept: self.kept,
            page_faults_before: usual.page_faults,
            page_faults_after: usage.page_faults,
            peak_bytes_before: usual.peak_bytes,
            peak_bytes_after: usage.peak_bytes,
        };
        if !self.usual.has_room_for(&usage) {
            fail!(Verification, "it takes too much memory. It {heap}");
        }
        // Half is enough here, so that a close call does not cost another build.
        if self.usual.saved_by(&usage) < self.usual.needed() / 2.0 {
            fail!(Verification, "it saves too few page faults. It {heap}");
        }
        Ok(heap)
    }
}

/// `measure` runs the program with a setting, or as it is. A run that fails gains nothing.
fn choose(
    allows_huge_pages: bool,
    mut measure: impl FnMut(Option<KeptHeap>) -> Option<Usage>,
) -> Option<(KeptHeap, Usual)> {
    let usual = Usual(measure(None)?);
    // If the program was never seen, the faults may be its driver's, and its memory is unknown.
    if usual.0.peak_bytes == 0 || (usual.0.page_faults as f64) < usual.needed() {
        return None;
    }
    let allowed = SETTINGS.into_iter().filter(|it| allows_huge_pages || !it.1);
    let mut settings = allowed.map(|(mebibytes, huge_pages)| KeptHeap::new(mebibytes, huge_pages));
    let strongest = settings.next_back()?;
    let most = measure(Some(strongest)).filter(|it| usual.saved_by(it) >= usual.needed())?;

    let milder = settings.filter_map(|kept| Some((kept, measure(Some(kept))?)));
    let (mut chosen, mut to_beat) = (None, usual.needed());
    for (kept, usage) in milder.chain([(strongest, most)]) {
        if usual.has_room_for(&usage) && usual.saved_by(&usage) >= to_beat {
            (chosen, to_beat) = (Some((kept, usual)), usual.saved_by(&usage) / ENOUGH);
            if to_beat > usual.saved_by(&most) {
                break;
            }
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The choice, and the number of runs. `behave` gives the page faults and the MiB of memory of
    /// a run of one second, from the MiB that are kept and whether they are in huge pages.
    fn outcome(
        allows_huge_pages: bool,
        behave: impl Fn(u32, bool) -> (u64, u64),
    ) -> (Option<(u32, bool)>, u32) {
        let mut runs = 0;
        let trial = choose(allows_huge_pages, |kept| {
            let (page_faults, peak) =
                kept.map_or_else(|| behave(0, false), |it| behave(it.mebibytes, it.huge_pages));
            let ([wall, cpu], status) = ([Duration::from_secs(1); 2], Default::default());
            runs += 1;
            Some(Usage {
                status,
                wall,
                cpu,
                kernel_share: 0.0,
                page_faults,
                peak_bytes: peak << 20,
            })
        });
        (trial.map(|it| (it.0.mebibytes, it.0.huge_pages)), runs)
    }

    #[test]
    fn the_mildest_setting_is_taken_that_saves_most_faults() {
        let churning = |span| move |size, _| (if size >= span { 300 } else { 20_000 }, 50);
        assert_eq!(outcome(true, churning(2)), (Some((4, false)), 3));
        assert_eq!(outcome(true, churning(9)), (Some((16, false)), 4));
        assert_eq!(outcome(false, churning(50)), (Some((64, false)), 4));
        let growing =
            |size: u32, huge| (9000 - 256 * u64::from(size.min(30)) * u64::from(huge), 50);
        assert_eq!(outcome(true, growing), (Some((64, true)), 5));
        assert_eq!(outcome(false, growing), (None, 2));
    }

    #[test]
    fn few_faults_or_an_unseen_program_end_the_runs() {
        assert_eq!(outcome(true, |_, _| (1900, 50)), (None, 1));
        assert_eq!(outcome(true, |_, _| (20_000, 0)), (None, 1));
    }

    #[test]
    fn a_higher_peak_of_memory_is_refused() {
        let sparse = |size, huge| match (size, huge) {
            (_, true) => (300, 58),
            (0..16, _) => (20_000, 50),
            _ => (9000 - u64::from(size), 57),
        };
        assert_eq!(outcome(true, sparse).0, Some((16, false)));
        assert_eq!(outcome(true, |size, _| if size > 0 { (300, 58) } else { (9000, 50) }).0, None);
    }
}
