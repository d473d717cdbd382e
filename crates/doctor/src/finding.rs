//! The result of one check.

use std::fmt;

use updraft_record::Source;

/// What one check has found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// Whether it stands in the way.
    pub verdict: Verdict,
    /// What was checked.
    pub topic: Topic,
    /// What was found, safe to print.
    pub detail: String,
    /// What the user can do about it.
    pub fix: Option<String>,
}

/// Whether something works.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// It works.
    Works,
    /// It is absent or restricted, but work can go on.
    Limited,
    /// It is absent, and some command needs it.
    Missing,
}

/// What a finding is about. It displays as a short label.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// A source of samples.
    Source(Source),
    /// Recording a process that is already running.
    Attaching,
    /// The way in which look-ahead stops threads.
    Stops,
    /// Whether look-ahead can follow this machine's C library.
    Bursts,
    /// The C and C++ compiler that follows a layout of blocks.
    Clang,
    /// The other C and C++ compiler.
    Gcc,
    /// The `go` command.
    Go,
    /// The Rust compiler.
    Rustc,
    /// The linker.
    Lld,
    /// The tool that merges the compiler's counts.
    Profdata,
    /// A binary's block map.
    BlockMap,
    /// A binary's build id.
    BuildId,
    /// The names of a binary's functions.
    Names,
    /// The compiler that built a binary.
    Compiler,
}

impl Finding {
    pub(crate) fn new(verdict: Verdict, topic: Topic, detail: impl Into<String>) -> Self {
        Self { verdict, topic, detail: detail.into(), fix: None }
    }

    pub(crate) fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }
}

impl fmt::Display for Topic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Source(source) => return out.pad(&source.to_string()),
            Self::Attaching => "record -p",
            Self::Stops => "stops",
            Self::Bursts => "bursts",
            Self::Clang => "clang",
            Self::Gcc => "gcc",
            Self::Go => "go",
            Self::Rustc => "rustc",
            Self::Lld => "lld",
            Self::Profdata => "llvm-profdata",
            Self::BlockMap => "block map",
            Self::BuildId => "build id",
            Self::Names => "names",
            Self::Compiler => "compiler",
        })
    }
}
