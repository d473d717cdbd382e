use std::fmt;
use std::path::PathBuf;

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
}

impl Options {
    /// The defaults, for a recording that goes to `output`.
    pub fn new(output: impl Into<PathBuf>) -> Self {
        let output = output.into();
        Self { output, source: None, overhead_percent: None, burst: None, only: None }
    }
}

/// Checked options, with the defaults filled in.
pub(crate) struct Settings {
    /// A fraction of 1.
    pub(crate) overhead: f64,
    pub(crate) burst: usize,
    pub(crate) only: Option<Wanted>,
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
        let only = options.only.as_deref().map(Wanted::new).transpose()?;
        Ok(Self { overhead: percent / 100.0, burst, only })
    }
}
