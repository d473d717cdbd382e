//! Limits the size of a recording whose length is not known beforehand, and keeps it even.
//!
//! Once the wanted branches are there, the interval between bursts is stretched in proportion to
//! the run so far. At the end, the earlier bursts are thinned to the rate of the last ones.

use std::ops::RangeInclusive;

/// Decides how much to stretch the interval.
pub(super) struct Slowdown {
    wanted: Option<u64>,
    /// The branches that the recording would have by now if it had never slowed down.
    unslowed: f64,
    stretch: f64,
}

impl Slowdown {
    pub(super) fn new(wanted: Option<u64>) -> Self {
        Self { wanted, unslowed: 0.0, stretch: 1.0 }
    }

    /// Counts a burst, and returns the stretch from now on.
    ///
    /// It goes by branches and not by time, since a busy machine affords fewer bursts a second.
    pub(super) fn count(&mut self, branches: usize) -> f64 {
        self.unslowed += branches as f64 * self.stretch;
        if let Some(wanted) = self.wanted {
            // No stretch can make a recording smaller than one burst.
            let least = (wanted as f64).max(branches as f64).max(1.0);
            self.stretch = (self.unslowed / least).max(self.stretch);
        }
        self.stretch
    }
}

/// A burst in the file.
pub(super) struct Written {
    pub(super) times: RangeInclusive<u64>,
    pub(super) branches: u64,
    pub(super) stretch: f64,
}

/// Keeps each burst with the probability that evens out the rates, at regular steps.
pub(super) fn thin(bursts: &mut Vec<Written>) {
    let last_stretch = bursts.last().map_or(1.0, |burst| burst.stretch);
    let mut claim = 0.5;
    bursts.retain(|burst| {
        claim += burst.stretch / last_stretch;
        let is_kept = claim >= 1.0;
        claim -= f64::from(is_kept);
        is_kept
    });
}

/// Whether one of `bursts`, which are in order, has a sample at `time`.
pub(super) fn contains(bursts: &[Written], time: u64) -> bool {
    let index = bursts.partition_point(|burst| *burst.times.end() < time);
    bursts.get(index).is_some_and(|burst| burst.times.contains(&time))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bursts of 20 seconds, with `interval` microseconds between them at the full rate.
    fn run(interval: impl Fn(u64) -> f64) -> Vec<Written> {
        let (mut slowdown, mut bursts) = (Slowdown::new(Some(100_000)), Vec::new());
        let (mut time, mut stretch) = (0, 1.0);
        while time < 20_000_000 {
            time += (interval(time) * stretch) as u64;
            bursts.push(Written { times: time..=time, branches: 100, stretch });
            stretch = slowdown.count(100);
        }
        bursts
    }

    #[test]
    fn a_long_run_costs_little_more_and_keeps_the_wanted_branches_evenly() {
        // At the full rate, this run would give twenty times the wanted branches.
        let mut bursts = run(|_| 1000.0);
        assert!((3800..4200).contains(&bursts.len()), "{}", bursts.len());
        thin(&mut bursts);
        for tenth in 0..10 {
            let within = bursts.iter().filter(|burst| burst.times.start() / 2_000_000 == tenth);
            assert!((97..=103).contains(&within.count()));
        }
        assert!(contains(&bursts, *bursts[5].times.start()) && !contains(&bursts, 1));
    }

    #[test]
    fn a_change_of_pace_leaves_the_wanted_branches() {
        for (early, late) in [(200.0, 8000.0), (8000.0, 200.0)] {
            let mut bursts = run(|time| if time < 1_000_000 { early } else { late });
            thin(&mut bursts);
            assert!((995..=1005).contains(&bursts.len()), "{}", bursts.len());
        }
    }
}
