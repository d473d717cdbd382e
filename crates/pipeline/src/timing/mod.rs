//! Runs builds against each other, and decides what their times show.

mod bench;
mod comparison;
mod figure;
mod statistics;
mod stopwatch;

pub(crate) use bench::{Bench, Pair};
pub(crate) use comparison::Times;
pub use comparison::{Comparison, Figures, Measure};
pub use figure::{Better, Figure, Scale};
pub use statistics::{FEWEST_PAIRS, Ratio, Verdict};
pub(crate) use stopwatch::{
    BENCHMARK, Length, Runs, Stopwatch, hash_of, read_figure, time_for_verdict, time_pairs,
};
pub use stopwatch::{Benchmark, Outputs, Timed};
