use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use crate::Error;
use crate::files::Wanted;

/// Where samples come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The processor's branch records, such as Intel's LBR.
    Hardware,
    /// Branches predicted by interpreting a stopped thread. It needs x86-64 and `ptrace`.
    LookAhead,
    /// Addresses alone, from a timer.
    Timer,
}

impl Source {
    /// Every source, best first.
    pub const ALL: &[Self] = &[Self::Hardware, Self::LookAhead, Self::Timer];
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Hardware => "hardware",
            Self::LookAhead => "lookahead",
            Self::Timer => "timer",
        })
    }
}

/// How to record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The file to write.
    pub output: PathBuf,
    /// The source to use. By default it is the best one that works here.
    pub source: Option<Source>,
    /// The share of the threads' time that recording may take, above 0 and at most 99.
    /// By default it is 20 for a command and 2 for a running process.
    pub overhead_percent: Option<f64>,
    /// The most branches in one look-ahead burst, from 1 to 1,000,000.
    /// By default it is 4,000 for a command and 2,000 for a running process.
    pub burst: Option<usize>,
    /// Sample only the processes that have this program or library loaded, or a copy of it.
    pub only: Option<PathBuf>,
    /// More programs or libraries, each of which counts as `only` does. Without that they do nothing.
    pub also: Vec<PathBuf>,
    /// The source to try first, if `source` leaves the choice open.
    pub preferred: Option<Source>,
    /// How long one look-ahead burst may pause its thread, from 0.1 ms up.
    /// By default there is no limit for a command, and it is 0.5 ms for a running process.
    pub max_pause: Option<Duration>,
    /// Whether look-ahead samples get call stacks. By default they do.
    pub call_stacks: bool,
    /// Keep about this many look-ahead branches at most, spread evenly over the run.
    /// Recording slows down once it has them.
    pub wanted_branches: Option<u64>,
}

impl Options {
    /// The defaults, for a recording that goes to `output`.
    pub fn new(output: impl Into<PathBuf>) -> Self {
        Self {
            output: output.into(),
            source: None,
            overhead_percent: None,
            burst: None,
            only: None,
            also: Vec::new(),
            preferred: None,
            max_pause: None,
            call_stacks: true,
            wanted_branches: None,
        }
    }

    /// The sources to try, in order.
    pub(crate) fn sources(&self) -> Vec<Source> {
        let mut sources = self.source.map_or_else(|| Source::ALL.to_vec(), |source| vec![source]);
        sources.sort_by_key(|&source| Some(source) != self.preferred);
        sources
    }
}

/// A stop with no burst at all takes about this long.
const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
const PAUSE_WHEN_ATTACHED: Duration = Duration::from_micros(500);

/// Checked options, with the defaults filled in.
pub(crate) struct Settings {
    /// A fraction of 1.
    pub(crate) overhead: f64,
    pub(crate) burst: usize,
    pub(crate) only: Option<Wanted>,
    pub(crate) max_pause: Option<Duration>,
    pub(crate) call_stacks: bool,
    pub(crate) wanted_branches: Option<u64>,
}

impl Settings {
    pub(crate) fn resolve(options: &Options, attaching: bool) -> Result<Self, Error> {
        let (default_percent, default_burst) = if attaching { (2.0, 2000) } else { (20.0, 4000) };
        let percent = options.overhead_percent.unwrap_or(default_percent);
        if !(percent > 0.0 && percent <= 99.0) {
            return Err(Error::Overhead(percent));
        }
        let burst = options.burst.unwrap_or(default_burst);
        if !(1..=1_000_000).contains(&burst) {
            return Err(Error::Burst(burst));
        }
        let max_pause = options.max_pause.or(attaching.then_some(PAUSE_WHEN_ATTACHED));
        if let Some(pause) = max_pause.filter(|&pause| pause < SHORTEST_PAUSE) {
            return Err(Error::Pause(pause));
        }
        Ok(Self {
            overhead: percent / 100.0,
            burst,
            only: options.only.as_ref().map(|it| Wanted::new(it, &options.also)).transpose()?,
            max_pause,
            call_stacks: options.call_stacks,
            wanted_branches: options.wanted_branches,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_preferred_source_comes_first_and_the_others_keep_their_order() {
        let mut options = Options::new("perf.data");
        assert_eq!(options.sources(), Source::ALL);
        options.preferred = Some(Source::LookAhead);
        assert_eq!(options.sources(), [Source::LookAhead, Source::Hardware, Source::Timer]);
        options.source = Some(Source::Timer);
        assert_eq!(options.sources(), [Source::Timer]);
    }
}
