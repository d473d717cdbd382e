//! What the code of a file is like: how much of it is hot, and how often it jumps and calls.

use rustc_hash::FxHashMap;
use serde::Serialize;

const LINE_BYTES: u64 = 64;
/// The share of the execution that counts as hot.
const HOT_SHARE: f64 = 0.99;

/// What the code that ran is like.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Code {
    /// The size of the fewest cache lines that hold 99% of its execution.
    pub hot_bytes: u64,
    /// It is `None` if the samples do not tell the kinds of branch.
    pub density: Option<Density>,
}

/// How often code leaves its straight path, for each KiB that it executes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Density {
    /// Taken jumps to a later address. Unlike a loop's, another order of blocks can save them.
    pub forward_jumps: f64,
    /// Calls of functions in the same file, which inlining can save.
    pub calls: f64,
}

/// The samples of one file's code. Weights are in proportion to time.
#[derive(Debug, Default)]
pub(crate) struct CodeTally {
    /// By the first and the last cache line of straight code.
    spans: FxHashMap<(u64, u64), f64>,
    weighted_density: Density,
    density_weight: f64,
}

impl CodeTally {
    /// Notes code that ran from one offset to another, which is not before it.
    pub(crate) fn add_span(&mut self, from: u64, to: u64, weight: f64) {
        *self.spans.entry((from / LINE_BYTES, to / LINE_BYTES)).or_default() += weight;
    }

    pub(crate) fn add_density(&mut self, density: Density, weight: f64) {
        self.weighted_density.forward_jumps += density.forward_jumps * weight;
        self.weighted_density.calls += density.calls * weight;
        self.density_weight += weight;
    }

    /// Groups of cache lines, each as the weight of one line and their number. Only the ends of a
    /// span are visited, so a long one costs no more than a short one.
    fn lines(&self) -> Vec<(f64, u64)> {
        let ends = self.spans.iter().flat_map(|(&(first, last), &weight)| {
            let of_line = weight / (last - first + 1) as f64;
            [(first, 1, of_line), (last + 1, -1, -of_line)]
        });
        let mut ends: Vec<(u64, i64, f64)> = ends.collect();
        ends.sort_by(|one, other| one.0.cmp(&other.0).then(one.2.total_cmp(&other.2)));
        let (mut open, mut weight, mut groups) = (0, 0.0, Vec::new());
        for &[(line, opened, change), (next, ..)] in ends.array_windows() {
            open += opened;
            // Rounding would leave a little weight in the gaps between spans, which can be vast.
            weight = if open == 0 { 0.0 } else { weight + change };
            if next > line && weight > 0.0 {
                groups.push((weight, next - line));
            }
        }
        groups
    }
}

impl Code {
    /// The code of several files as one.
    pub(crate) fn of(files: &[&CodeTally]) -> Self {
        let mut groups = Vec::from_iter(files.iter().flat_map(|file| file.lines()));
        groups.sort_by(|one, other| other.0.total_cmp(&one.0));
        let whole: f64 = groups.iter().map(|&(weight, lines)| weight * lines as f64).sum();
        let (mut missing, mut hot_lines) = (HOT_SHARE * whole, 0u64);
        for (weight, lines) in groups {
            let taken = lines.min((missing / weight).ceil() as u64);
            missing -= weight * taken as f64;
            hot_lines = hot_lines.saturating_add(taken);
        }

        let weight: f64 = files.iter().map(|file| file.density_weight).sum();
        let mean = |part: fn(&Density) -> f64| {
            files.iter().map(|file| part(&file.weighted_density)).sum::<f64>() / weight
        };
        let density = (weight > 0.0).then(|| Density {
            forward_jumps: mean(|it| it.forward_jumps),
            calls: mean(|it| it.calls),
        });
        Self { hot_bytes: hot_lines.saturating_mul(LINE_BYTES), density }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hot_size_is_that_of_counting_each_line() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let (mut tally, mut lines) = (CodeTally::default(), [0.0; 600]);
            for _ in 0..random.usize(1..60) {
                let (from, weight) = (random.u64(..30_000), 1000f64.powf(random.f64()));
                let to = from + random.u64(..3000);
                tally.add_span(from, to, weight);
                let touched = &mut lines[from as usize / 64..=to as usize / 64];
                let of_line = weight / touched.len() as f64;
                touched.iter_mut().for_each(|line| *line += of_line);
            }
            lines.sort_by(|one, other| other.total_cmp(one));
            let wanted = HOT_SHARE * lines.iter().sum::<f64>();
            let enough = |&count: &usize| lines[..count].iter().sum::<f64>() >= wanted;
            let expected = (0..=lines.len()).find(enough).unwrap() as u64;
            assert_eq!(Code::of(&[&tally]).hot_bytes, 64 * expected);
        }
    }

    #[test]
    fn a_vast_gap_between_spans_is_not_hot() {
        let mut tally = CodeTally::default();
        tally.add_span(0, 150, 0.1);
        tally.add_span(70, 150, 0.7);
        tally.add_span(u64::MAX, u64::MAX, 0.3);
        assert_eq!(Code::of(&[&tally]).hot_bytes, 4 * 64);
    }
}
