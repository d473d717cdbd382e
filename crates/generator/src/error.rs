use std::path::PathBuf;

use updraft_io::printable_path as shown;

/// Why no profiles could be made. The message names the file, the cause and the next step.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Failure>);

/// What went wrong, for a caller to branch on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The binary cannot be read, or lacks a block map, hashes or debug information that is needed.
    Binary,
    /// The recordings cannot be read, or none is of this binary.
    Recording,
    /// The recorded branches do not fit the binary's code.
    Mismatch,
    /// No function has both samples and a name that a profile can use.
    Empty,
    /// The options are malformed, contradict each other, or ask too much of the chosen LLVM.
    Options,
    /// Another file cannot be read or written, or the progress cannot be shown.
    Io,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        match *self.0 {
            Failure::Binary(_)
            | Failure::Frames(_)
            | Failure::NoDebugInfo(..)
            | Failure::NoHashes(..) => ErrorKind::Binary,
            Failure::Samples(_) => ErrorKind::Recording,
            Failure::Mismatch { .. } => ErrorKind::Mismatch,
            Failure::Empty { .. } | Failure::NoCompilerCounts { .. } => ErrorKind::Empty,
            Failure::OldLlvm(_) | Failure::NeedsVersion1(_) | Failure::CloningPreset => {
                ErrorKind::Options
            }
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Binary(#[from] updraft_binary::Error),
    #[error(transparent)]
    Frames(#[from] updraft_frames::Error),
    #[error(transparent)]
    Samples(#[from] updraft_samples::Error),
    #[error("LLVM {0} cannot read a layout profile. Choose 14 or newer")]
    OldLlvm(u32),
    #[error("{}: no function to lay out. {stages}. {advice}", shown(binary))]
    Empty { binary: PathBuf, stages: String, advice: String },
    #[error(
        "{}: the compiler found none of its functions in the profile. Record a release that has the same compiler and flags",
        shown(binary)
    )]
    NoCompilerCounts { binary: PathBuf },
    #[error(
        "{}: the recorded branches do not fit its code: {detail}. Use the very file that ran, or record this one",
        shown(binary)
    )]
    Mismatch { binary: PathBuf, detail: String },
    #[error("{}: it has no debug information to take module names from. {}, and keep any .dwp file beside it", shown(.0), .1)]
    NoDebugInfo(PathBuf, &'static str),
    #[error("{}: its block map has no hashes. {}", shown(.0), .1)]
    NoHashes(PathBuf, &'static str),
    #[error(
        "a version 0 profile cannot carry {0}. Ask for version 1, which needs LLVM 18 or newer"
    )]
    NeedsVersion1(&'static str),
    #[error("path cloning is part of the propeller preset. Choose that one")]
    CloningPreset,
}

impl<T: Into<Failure>> From<T> for Error {
    fn from(failure: T) -> Self {
        Self(Box::new(failure.into()))
    }
}
