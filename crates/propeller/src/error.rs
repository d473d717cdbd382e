use std::path::PathBuf;

use updraft_io::text_proto::TextError;
use updraft_io::{FileError, printable_path as shown};

use crate::ParseError;

/// Why no profiles could be made. The message names the file, the cause and the next step.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Failure>);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Binary(#[from] updraft_binary::Error),
    #[error(transparent)]
    Samples(#[from] updraft_samples::Error),
    #[error("LLVM {0} cannot read a layout profile. Choose 14 or newer")]
    OldLlvm(u32),
    #[error("{}: no function to lay out. {stages}. {advice}", shown(binary))]
    Empty { binary: PathBuf, stages: String, advice: String },
    #[error(
        "{}: the recorded branches do not fit its code: {detail}. Use the very file that ran, or record this one",
        shown(binary)
    )]
    Mismatch { binary: PathBuf, detail: String },
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{}: {}. Correct that line", shown(.0), .1)]
    Line(PathBuf, ParseError),
    #[error("bad options message, {0}")]
    Message(TextError),
    #[error("{} is named twice, so writing it would lose data. Give each output a path of its own", shown(.0))]
    NamedTwice(PathBuf),
    #[error("{}: it has no debug information to take module names from. Build with -g, and keep any .dwp file beside it", shown(.0))]
    NoDebugInfo(PathBuf),
    #[error("{}: its block map has no hashes. Build with clang 22 and -mllvm -emit-bb-hash", shown(.0))]
    NoHashes(PathBuf),
    #[error(
        "a version 0 profile cannot carry {0}. Ask for version 1, which needs LLVM 18 or newer"
    )]
    NeedsVersion1(&'static str),
    #[error("path cloning is part of the propeller preset. Choose that one")]
    CloningPreset,
    #[error("cannot show the progress: {0}")]
    Consumer(std::io::Error),
}

impl<T: Into<Failure>> From<T> for Error {
    fn from(failure: T) -> Self {
        Self(Box::new(failure.into()))
    }
}
