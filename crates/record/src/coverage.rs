//! Judges whether a recording has enough samples for the size of its program.

use rustc_hash::FxHashMap;

/// Fewer samples say too little about the program's phases, however small its code is.
const MIN_SAMPLES: u64 = 100;
/// Generated code has no bound, so the table needs one.
const MAX_PLACES: usize = 1 << 21;

/// Counts the places in the code that only one sample reached.
///
/// Had that sample been the last, they would have been new. Their share of all hits therefore
/// estimates how much of the next sample would be new (the Good-Turing estimate).
#[derive(Default)]
pub(crate) struct Coverage {
    places: FxHashMap<u64, Place>,
    samples: u64,
    hits: u64,
}

struct Place {
    first_sample: u32,
    /// Zero once a second sample has reached the place.
    lone_hits: u32,
}

impl Coverage {
    pub(crate) fn add_sample(&mut self, places: impl Iterator<Item = u64>) {
        self.samples += 1;
        let sample = self.samples as u32;
        for key in places {
            self.hits += 1;
            if let Some(place) = self.places.get_mut(&key) {
                place.lone_hits =
                    if place.first_sample == sample { place.lone_hits + 1 } else { 0 };
            } else if self.places.len() < MAX_PLACES {
                self.places.insert(key, Place { first_sample: sample, lone_hits: 1 });
            }
        }
    }

    pub(crate) fn unseen_share(&self) -> f64 {
        let lone: u64 = self.places.values().map(|place| u64::from(place.lone_hits)).sum();
        if self.hits == 0 { 1.0 } else { lone as f64 / self.hits as f64 }
    }

    /// How many times the samples would bring the unseen share down to `goal`, if it is above.
    pub(crate) fn shortfall(&self, goal: f64) -> Option<u64> {
        // In programs with a long tail of rare code, the share falls about as 1 / samples.
        let factor =
            (self.unseen_share() / goal).max(MIN_SAMPLES as f64 / self.samples.max(1) as f64);
        (factor > 1.0).then(|| factor.ceil() as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sampled(samples: u64, places: u64) -> Coverage {
        let mut random = fastrand::Rng::with_seed(1);
        let mut coverage = Coverage::default();
        for _ in 0..samples {
            // Repeats within a sample, as from a loop, are no second sighting.
            coverage.add_sample(std::iter::repeat_n(random.u64(..places), 5));
        }
        coverage
    }

    #[test]
    fn the_estimate_is_near_the_true_unseen_share() {
        for samples in [2_000, 10_000, 30_000] {
            let coverage = sampled(samples, 10_000);
            let truth = 1.0 - coverage.places.len() as f64 / 10_000.0;
            assert!((coverage.unseen_share() - truth).abs() < 0.03, "{samples} samples");
        }
    }

    #[test]
    fn a_larger_program_needs_more_samples() {
        assert_eq!(sampled(1000, 20).shortfall(0.01), None);
        assert!(sampled(1000, 5000).shortfall(0.01).unwrap() > 10);
        assert_eq!(sampled(10, 1).shortfall(0.01), Some(10));
    }
}
