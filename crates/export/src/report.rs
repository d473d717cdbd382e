//! What an export has to tell its user.

use std::fmt;

use updraft_binary::Binary;
use updraft_io::{counted, grouped};

use crate::error::Problem;
use crate::recorded::Recorded;
use crate::{Error, Kind, Peaks, Unsampled};

/// With a smaller share placed, the profile misses enough for a warning.
const ENOUGH_PLACED: f64 = 0.9;
/// With a smaller share of the recordings, the binary is probably not the one that was meant.
const ENOUGH_OWN: f64 = 0.1;

/// The figures of an export. It displays as a short summary.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The branches or timer samples in the binary.
    pub samples: u64,
    /// Those of them that found a place in the profile.
    pub placed: u64,
    /// What the two above count.
    pub unit: &'static str,
    /// The functions or contexts in the profile.
    pub functions: u64,
    /// The kind of an LLVM profile.
    pub kind: Option<Kind>,
    /// What the compiler will make of the other functions.
    pub unsampled: Option<Unsampled>,
    /// How to build with the profile, with `FILE` for its path.
    pub flags: Option<String>,
    /// The largest counts of an LLVM profile.
    pub peaks: Peaks,
    /// What the user should know, one line for each kind.
    pub warnings: Vec<String>,
}

impl Report {
    /// Adds the figures and warnings of another binary in the same profile.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.samples = self.samples.saturating_add(other.samples);
        self.placed = self.placed.saturating_add(other.placed);
        self.warnings.extend(other.warnings);
    }

    /// Fails if no sample `has_place`. `advice` says how to build the binary so that all do.
    pub(crate) fn new(
        binary: &Binary,
        recorded: &Recorded,
        has_place: impl Fn(u64) -> bool,
        advice: &str,
    ) -> Result<Self, Error> {
        let ((samples, placed), unit) = (recorded.placed(binary, has_place), recorded.unit());
        let (stats, present) = (&recorded.samples.stats, recorded.samples.binaries_present());
        let stages = format!(
            "The recordings have {}, and {} {unit} in this binary",
            counted(stats.samples, "sample"),
            grouped(samples)
        );
        if samples == 0 {
            let next =
                format!("{stages}. Record a longer run that exercises it. They have {present}");
            return Err(Error::new(binary.path(), Problem::Empty(next)));
        }
        if placed == 0 {
            let next = format!("{stages}, but none in code with source positions. {advice}");
            return Err(Error::new(binary.path(), Problem::Empty(next)));
        }
        let mut report =
            Self { samples, placed, unit, warnings: recorded.warnings.clone(), ..Self::default() };
        if report.placed_share() < ENOUGH_PLACED {
            let lost = 100.0 * (1.0 - report.placed_share());
            report.warnings.push(format!(
                "{lost:.0}% of the {unit} are in code without source positions, and are left out. {advice}"
            ));
        }
        let all = if recorded.is_timed() { stats.samples } else { stats.entries };
        if (samples as f64) < ENOUGH_OWN * all as f64 {
            let share = 100.0 * samples as f64 / all as f64;
            report.warnings.push(format!(
                "only {share:.1}% of the recorded {unit} are in this binary. The recordings have {present}"
            ));
        }
        if let shortfall @ 2.. = recorded.samples.coverage().shortfall() {
            report.warnings.push(format!(
                "there are too few samples to show all the hot code. Record at least {shortfall} times as long"
            ));
        }
        Ok(report)
    }

    /// The share of the binary's samples that found a place, from 0 to 1.
    pub fn placed_share(&self) -> f64 {
        self.placed as f64 / self.samples.max(1) as f64
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounding down keeps 100% for a profile that lost nothing.
        let percent = (1000.0 * self.placed_share()).floor() / 10.0;
        writeln!(out, "Placed     {percent:.1}% of {} {}", grouped(self.samples), self.unit)?;
        write!(out, "Profile    {}", counted(self.functions, "function"))?;
        if let Some(kind) = self.kind {
            write!(out, ", by {kind}")?;
        }
        match self.unsampled {
            Some(Unsampled::Cold) => write!(out, ". The others are marked cold")?,
            Some(Unsampled::Unknown) => write!(out, ". The others are compiled as usual")?,
            None => {}
        }
        self.flags.iter().try_for_each(|flags| write!(out, "\nUse with   {flags}"))
    }
}
