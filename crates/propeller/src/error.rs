use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use updraft_io::printable;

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
    #[error("{}: no function to lay out. {stages}. {advice}", printable(binary.as_os_str().as_bytes()))]
    Empty { binary: PathBuf, stages: String, advice: String },
    #[error(
        "{}: the recorded branches do not fit its code: {detail}. Use the very file that ran, or record this one",
        printable(binary.as_os_str().as_bytes())
    )]
    Mismatch { binary: PathBuf, detail: String },
}

impl<T: Into<Failure>> From<T> for Error {
    fn from(failure: T) -> Self {
        Self(Box::new(failure.into()))
    }
}
