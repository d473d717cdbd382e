use std::fmt;
use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::{BlockUi, Stats};

/// A JIT compiler.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tier {
    /// Compiles quickly and does not speculate.
    Baseline,
    /// Speculates on a profile. ArkCompiler calls it the fast JIT.
    #[default]
    Optimizing,
    /// The optimizing compiler that OpenHarmony 7.0 adds.
    ArkSteed,
}

impl fmt::Display for Tier {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Baseline => "baseline",
            Self::Optimizing => "optimizing",
            Self::ArkSteed => "ArkSteed",
        })
    }
}

/// The severity of a log line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    /// Reports, and details of single methods.
    Debug,
    /// Compilations, deopts and the trace.
    Info,
    /// A report that could not be sent.
    Error,
}

/// One thing that a JIT logged.
///
/// A `method` is `ABC:RECORD.NAME`. A `function` is a bare name, or `RECORD.NAME` in traces and dumps.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Event {
    /// The JIT of `bundle` was switched on with these `settings`, as logged.
    Enabled { bundle: String, settings: String },
    /// The VM's execution modes, as logged.
    Modes { bundle: String, modes: String },
    /// The main thread spent `time` on queuing a compilation.
    Queued {
        tier: Tier,
        method: String,
        bytecode_size: u64,
        #[serde(rename = "ms", serialize_with = "as_ms")]
        time: Duration,
    },
    /// A compilation began.
    Started { tier: Tier, method: String },
    /// A compilation ended after `time`, with `code_size` bytes. Release 5.0 logs no size.
    Compiled {
        tier: Tier,
        method: String,
        code_size: Option<u64>,
        #[serde(rename = "ms", serialize_with = "as_ms")]
        time: Duration,
    },
    /// A compilation gave up after `time`.
    Failed {
        tier: Tier,
        method: String,
        #[serde(rename = "ms", serialize_with = "as_ms")]
        time: Duration,
    },
    /// Machine code was put to use, if `on_stack` in the middle of a running loop.
    Installed { tier: Tier, method: String, on_stack: bool },
    /// A method was not compiled.
    Skipped { tier: Tier, method: String, reason: String, bytecode_size: Option<u64> },
    /// A check in compiled code failed. Trailing digits of `reason` tell sites apart.
    Deopt {
        reason: String,
        function: Option<String>,
        location: Option<String>,
        instruction: Option<String>,
    },
    /// Compiled code was thrown away because something that it relied on changed.
    Invalidated { function: String, reason: Option<String> },
    /// A function will be compiled again once its hotness reaches `threshold`.
    HotnessReset { function: String, threshold: u64 },
    /// Compiled code was entered, below `depth` other frames of it.
    Entered { function: String, depth: usize },
    /// Compiled code was left.
    Exited { function: String, depth: usize },
    /// A method of a dump file.
    Bytecode { function: String, instructions: Vec<String> },
    /// The counters of one window.
    Stats(Stats),
    /// A compilation held up the main thread.
    BlockUi(BlockUi),
    /// A stats report, or else a block-UI one, could not be sent.
    SendFailed { stats: bool, code: i64 },
}

pub(crate) fn as_ms<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(millis(*time))
}

pub(crate) fn millis(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}
