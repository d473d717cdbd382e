//! The ratio of two times, from paired runs.

use std::fmt;

/// The fewest pairs worth timing. With fewer, even unanimous pairs are not significant at 95%.
pub const FEWEST_PAIRS: u32 = 6;

/// An estimate with its 95% interval.
#[derive(Debug, Clone, Copy)]
pub struct Ratio {
    /// The likeliest value.
    pub estimate: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

/// What the interval of a ratio of times shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It is wholly below 1.
    Faster,
    /// It is wholly above 1.
    Slower,
    /// It includes 1.
    Undecided,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Faster => "faster",
            Self::Slower => "slower",
            Self::Undecided => "no measurable difference",
        })
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { estimate, low, high } = self;
        write!(out, "{estimate:.3} (95% interval {low:.3} to {high:.3})")
    }
}

impl Ratio {
    /// The Hodges-Lehmann estimate on a log scale, with Wilcoxon's interval. A run that something
    /// else on the machine delayed moves it little. `risk` is the chance that the interval misses,
    /// and with too few pairs for that, the interval has no bounds.
    pub(crate) fn of_pairs(ratios: &[f64], risk: f64) -> Self {
        let mut means: Vec<_> = (0..ratios.len())
            .flat_map(|first| ratios[first..].iter().map(move |it| (ratios[first] * it).sqrt()))
            .collect();
        let estimate = median(&mut means);
        match critical_rank(ratios.len(), risk) {
            Some(cut) => Self { estimate, low: means[cut], high: means[means.len() - 1 - cut] },
            None => Self { estimate, low: 0.0, high: f64::INFINITY },
        }
    }

    /// The length of the interval, as a part of the estimate.
    pub(crate) fn width(&self) -> f64 {
        (self.high - self.low) / self.estimate
    }

    /// Whether the interval shows a difference.
    pub fn verdict(&self) -> Verdict {
        match (self.high < 1.0, self.low > 1.0) {
            (true, _) => Verdict::Faster,
            (_, true) => Verdict::Slower,
            _ => Verdict::Undecided,
        }
    }
}

/// Sorts `values` on the way.
pub(crate) fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// The largest signed-rank sum that chance stays at or below with at most half of `risk`.
fn critical_rank(pairs: usize, risk: f64) -> Option<usize> {
    let mut chances = vec![0.0; pairs * (pairs + 1) / 2 + 1];
    chances[0] = 1.0;
    for rank in 1..=pairs {
        for sum in (0..chances.len()).rev() {
            let with_rank = sum.checked_sub(rank).map_or(0.0, |rest| chances[rest]);
            chances[sum] = f64::midpoint(chances[sum], with_rank);
        }
    }
    let totals = chances.iter().scan(0.0, |total, chance| {
        *total += chance;
        Some(*total)
    });
    totals.take_while(|&total| total <= risk / 2.0).count().checked_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_ranks_are_those_of_the_tables() {
        assert_eq!([6, 10, 20, 30].map(|it| critical_rank(it, 0.05)), [0, 8, 52, 137].map(Some));
        assert_eq!([7, 10, 20].map(|it| critical_rank(it, 0.01)), [None, Some(3), Some(37)]);
    }

    #[test]
    fn the_interval_holds_the_truth_19_times_in_20() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut time = || 1.0 + 0.1 * random.f64() + if random.u8(..10) == 0 { 2.0 } else { 0.0 };
        let mut experiment = || {
            let ratios: Vec<_> = (0..15).map(|_| 0.9 * time() / time()).collect();
            let ratio = Ratio::of_pairs(&ratios, 0.05);
            (ratio.low..=ratio.high).contains(&0.9)
        };
        let hits = (0..1000).filter(|_| experiment()).count();
        assert!((930..=975).contains(&hits), "{hits}");
    }

    #[test]
    fn only_a_clear_result_gets_a_verdict() {
        let verdict = |ratios: [f64; 6]| Ratio::of_pairs(&ratios, 0.05).verdict();
        assert_eq!(verdict([0.9, 0.8, 0.9, 0.7, 0.95, 0.9]), Verdict::Faster);
        assert_eq!(verdict([1.1, 1.2, 1.1, 1.3, 1.05, 1.1]), Verdict::Slower);
        assert_eq!(verdict([0.9, 0.8, 0.9, 0.7, 1.05, 0.9]), Verdict::Undecided);
    }
}
