//! What the paired times of two builds show, and when there are enough of them.
//!
//! Each look at the times is a chance to see a difference that is not there. The risks below add up
//! to less than 5%, so two equal builds are called different in at most 1 of 20 comparisons.

use std::fmt;

use updraft_process::Usage;

use super::figure::{Better, Scale};
use super::statistics::{Ratio, Verdict, median};

/// The numbers of pairs after which timing may stop early.
const LOOKS: [usize; 5] = [10, 15, 25, 50, 100];
/// Timing ends here, settled or not.
const MOST_PAIRS: usize = 200;
const RISK_OF_A_LOOK: f64 = 0.003;
/// This leaves room for the choice of measure, and for real times being less independent than dice.
const RISK_AT_THE_END: f64 = 0.015;
/// A fixed number of pairs gets one look. Six unanimous pairs have a risk of 3.1%.
const RISK_OF_FIXED_PAIRS: f64 = 0.04;
/// An interval this narrow settles that any difference is too small to matter.
const NEGLIGIBLE_WIDTH: f64 = 0.01;
/// An open question with a wider interval is the machine's fault.
const NOISY_WIDTH: f64 = 0.05;
/// A program that takes less of the wall time than this mostly waits.
const LEAST_CPU_SHARE: f64 = 0.1;

/// A way to measure a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// The time from the command's start to its end.
    Wall,
    /// The CPU time of the program's own processes.
    Cpu,
    /// The figure that the benchmark prints.
    Figure,
}

impl Measure {
    /// Its name at the head of a line or a column.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Wall => "Time",
            Self::Cpu => "CPU time",
            Self::Figure => "Figure",
        }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Wall => "wall time",
            Self::Cpu => "CPU time",
            Self::Figure => "figure",
        })
    }
}

/// The seconds and the figure of each run of one build.
#[derive(Debug, Clone, Default)]
pub(crate) struct Times {
    wall: Vec<f64>,
    cpu: Vec<f64>,
    kernel_shares: Vec<f64>,
    figures: Vec<f64>,
    scale: Option<Scale>,
}

impl Times {
    pub(crate) fn add(&mut self, usage: Usage) {
        // A ratio needs times above 0.
        self.wall.push(usage.wall.as_secs_f64().max(1e-6));
        self.cpu.push(usage.cpu.as_secs_f64().max(1e-6));
        self.kernel_shares.push(usage.kernel_share);
    }

    pub(crate) fn add_figure(&mut self, figure: f64, scale: &Scale) {
        self.figures.push(figure);
        self.scale.get_or_insert_with(|| scale.clone());
    }

    pub(crate) fn have_figures(&self) -> bool {
        self.scale.is_some()
    }

    pub(crate) fn runs(&self) -> usize {
        self.wall.len()
    }

    fn by(&self, measure: Measure) -> &[f64] {
        match measure {
            Measure::Wall => &self.wall,
            Measure::Cpu => &self.cpu,
            Measure::Figure => &self.figures,
        }
    }

    pub(crate) fn median(&self, measure: Measure) -> f64 {
        median(&mut self.by(measure).to_vec())
    }

    pub(crate) fn kernel_share(&self) -> f64 {
        self.kernel_shares.iter().sum::<f64>() / self.runs() as f64
    }

    /// The cost of these runs over that of `before`, so that below 1 is better for every measure.
    pub(crate) fn over(&self, before: &Self, measure: Measure, risk: f64) -> Ratio {
        let ratio = self.stated_over(before, measure, risk);
        let scale = self.scale.as_ref().filter(|_| measure == Measure::Figure);
        scale.map_or(ratio, |scale| as_cost(ratio, scale))
    }

    /// The ratio of these times or figures to `before`, over the rounds that both ran in.
    pub(crate) fn stated_over(&self, before: &Self, measure: Measure, risk: f64) -> Ratio {
        let pairs = self.by(measure).iter().zip(before.by(measure));
        Ratio::of_pairs(&pairs.map(|(new, old)| new / old).collect::<Vec<_>>(), risk)
    }

    /// Other work on the machine disturbs CPU time less, so it decides unless the program mostly
    /// waits, or wall time is far steadier. Which build is ahead plays no part in this choice.
    pub(crate) fn deciding_measure(&self, before: &Self) -> Measure {
        if self.have_figures() {
            return Measure::Figure;
        }
        let width = |measure| self.over(before, measure, 0.5).width();
        let waits = before.median(Measure::Cpu) < LEAST_CPU_SHARE * before.median(Measure::Wall);
        if waits || 3.0 * width(Measure::Wall) < width(Measure::Cpu) {
            Measure::Wall
        } else {
            Measure::Cpu
        }
    }

    /// Whether more pairs are not worth their time.
    pub(super) fn are_settled_against(&self, before: &Self) -> bool {
        let is_clear = || {
            let ratio = self.over(before, self.deciding_measure(before), RISK_OF_A_LOOK);
            ratio.verdict() != Verdict::Undecided || ratio.width() < NEGLIGIBLE_WIDTH
        };
        self.runs() >= MOST_PAIRS || LOOKS.contains(&self.runs()) && is_clear()
    }

    /// Whether timing may end for lack of time.
    pub(super) fn are_enough(&self) -> bool {
        self.runs() >= LOOKS[0]
    }
}

fn as_cost(ratio: Ratio, scale: &Scale) -> Ratio {
    match scale.better {
        Better::Lower => ratio,
        Better::Higher => Ratio {
            estimate: ratio.estimate.recip(),
            low: ratio.high.recip(),
            high: ratio.low.recip(),
        },
    }
}

/// The figures that the benchmark printed for two builds.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Figures {
    /// Their unit and direction.
    pub scale: Scale,
    /// The ordinary build's median.
    pub before: f64,
    /// The candidate's median.
    pub after: f64,
    /// The candidate's over the ordinary build's. Where higher is better, above 1 is a gain.
    pub ratio: Ratio,
}

/// How a candidate did against the ordinary build.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Comparison {
    /// The number of timed pairs of runs.
    pub pairs: usize,
    /// The ordinary build's median wall time.
    pub seconds_before: f64,
    /// The candidate's median wall time.
    pub seconds_after: f64,
    /// The candidate's wall time over the ordinary build's.
    pub ratio: Ratio,
    /// The ordinary build's median CPU time.
    pub cpu_seconds_before: f64,
    /// The candidate's median CPU time.
    pub cpu_seconds_after: f64,
    /// The candidate's CPU time over the ordinary build's.
    pub cpu_ratio: Ratio,
    /// The benchmark's own figures, if it prints one.
    pub figures: Option<Figures>,
    /// The measure whose interval gives the verdict.
    pub measure: Measure,
    /// The part of the candidate's CPU time that the kernel took, from 0 to 1.
    pub kernel_share: f64,
}

impl Comparison {
    pub(super) fn of(before: &Times, after: &Times, are_pairs_fixed: bool) -> Self {
        let risk = if are_pairs_fixed { RISK_OF_FIXED_PAIRS } else { RISK_AT_THE_END };
        let mut measure = after.deciding_measure(before);
        // Wall time is what the user waits for, so it overrules CPU time where it clearly disagrees.
        let by_wall = after.over(before, Measure::Wall, RISK_OF_A_LOOK).verdict();
        if measure == Measure::Cpu
            && by_wall != Verdict::Undecided
            && by_wall != after.over(before, measure, risk).verdict()
        {
            measure = Measure::Wall;
        }
        Self {
            pairs: after.runs(),
            seconds_before: before.median(Measure::Wall),
            seconds_after: after.median(Measure::Wall),
            ratio: after.over(before, Measure::Wall, risk),
            cpu_seconds_before: before.median(Measure::Cpu),
            cpu_seconds_after: after.median(Measure::Cpu),
            cpu_ratio: after.over(before, Measure::Cpu, risk),
            figures: after.scale.clone().map(|scale| Figures {
                scale,
                before: before.median(Measure::Figure),
                after: after.median(Measure::Figure),
                ratio: after.stated_over(before, Measure::Figure, risk),
            }),
            measure,
            kernel_share: after.kernel_share(),
        }
    }

    /// The ratio that the verdict rests on.
    pub fn deciding_ratio(&self) -> Ratio {
        self.by(self.measure).2
    }

    /// The medians before and after, and their ratio.
    pub(crate) fn by(&self, measure: Measure) -> (f64, f64, Ratio) {
        match (measure, &self.figures) {
            (Measure::Figure, Some(it)) => (it.before, it.after, it.ratio),
            (Measure::Cpu, _) => (self.cpu_seconds_before, self.cpu_seconds_after, self.cpu_ratio),
            _ => (self.seconds_before, self.seconds_after, self.ratio),
        }
    }

    /// Whether the candidate is faster.
    pub fn verdict(&self) -> Verdict {
        self.figures
            .as_ref()
            .map_or(self.deciding_ratio(), |it| as_cost(it.ratio, &it.scale))
            .verdict()
    }

    /// Whether the times varied so much that a worthwhile difference could hide in them.
    pub fn is_too_noisy(&self) -> bool {
        self.verdict() == Verdict::Undecided && self.deciding_ratio().width() > NOISY_WIDTH
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Times pairs as a run does, with time for `affordable` of them. `draw` gets whether the run
    /// is the candidate's, and gives its wall and CPU seconds.
    fn compare(affordable: usize, mut draw: impl FnMut(bool) -> (f64, f64)) -> Comparison {
        let [mut before, mut after] = [Times::default(), Times::default()];
        while after.runs() < affordable && !after.are_settled_against(&before) {
            for (is_candidate, times) in [(false, &mut before), (true, &mut after)] {
                let (wall, cpu) = draw(is_candidate);
                times.wall.push(wall);
                times.cpu.push(cpu);
                times.kernel_shares.push(0.0);
            }
        }
        Comparison::of(&before, &after, false)
    }

    fn noise(random: &mut fastrand::Rng, size: f64) -> f64 {
        1.0 + size * random.f64() + if random.u8(..10) == 0 { 10.0 * size } else { 0.0 }
    }

    #[test]
    fn equal_builds_are_called_different_in_at_most_1_of_20_comparisons() {
        let mut random = fastrand::Rng::with_seed(1);
        for (affordable, wall_noise) in [(12, 0.1), (18, 0.03), (18, 0.5), (28, 0.1)] {
            let mut draw = |_| (noise(&mut random, wall_noise), noise(&mut random, 0.1));
            let verdicts = (0..600).map(|_| compare(affordable, &mut draw).verdict());
            let wrong = verdicts.filter(|&it| it != Verdict::Undecided).count();
            assert!((1..=30).contains(&wrong), "{wrong} of 600, with {affordable} pairs");
        }
    }

    #[test]
    fn cpu_time_finds_a_small_gain_that_a_busy_machine_hides_in_wall_time() {
        let mut random = fastrand::Rng::with_seed(2);
        let comparison = compare(MOST_PAIRS, |is_candidate| {
            let cpu = noise(&mut random, 0.02) * if is_candidate { 0.97 } else { 1.0 };
            (cpu * noise(&mut random, 1.0), cpu)
        });
        assert_eq!((comparison.verdict(), comparison.measure), (Verdict::Faster, Measure::Cpu));
        assert!(comparison.ratio.verdict() == Verdict::Undecided && comparison.pairs <= 50);
    }

    #[test]
    fn a_candidate_that_computes_less_and_waits_more_is_slower() {
        let comparison =
            compare(50, |is_candidate| if is_candidate { (1.2, 0.8) } else { (1.0, 1.0) });
        assert_eq!((comparison.verdict(), comparison.pairs), (Verdict::Slower, 10));
    }

    #[test]
    fn a_figure_decides_in_its_own_direction_whatever_the_times_are() {
        for (better, verdict) in
            [(Better::Higher, Verdict::Faster), (Better::Lower, Verdict::Slower)]
        {
            let [before, after] = [1.0, 2.0].map(|size| Times {
                wall: vec![size; 10],
                cpu: vec![size; 10],
                kernel_shares: vec![0.0; 10],
                figures: vec![100.0 * size; 10],
                scale: Some(Scale { unit: "ops".into(), better }),
            });
            assert_eq!(after.over(&before, Measure::Figure, 0.05).verdict(), verdict);
            let comparison = Comparison::of(&before, &after, true);
            assert_eq!(
                (comparison.verdict(), comparison.deciding_ratio().estimate),
                (verdict, 2.0)
            );
        }
    }

    #[test]
    fn only_a_wide_interval_is_blamed_on_the_machine() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut with_noise =
            |size| compare(15, |_| (noise(&mut random, size), noise(&mut random, size)));
        assert!(with_noise(0.5).is_too_noisy() && !with_noise(0.002).is_too_noisy());
    }
}
