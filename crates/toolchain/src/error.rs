use std::fmt::Display;
use std::path::Path;

use updraft_io::{FileError, printable_path};

/// Why a build cannot go on. The message names the cause and the next step.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Failure);

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    File(FileError),
    #[error(transparent)]
    Binary(updraft_binary::Error),
    #[error("{0}")]
    Explained(String),
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Failure::Explained(message.into()))
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self(Failure::File(error))
    }
}

impl From<updraft_binary::Error> for Error {
    fn from(error: updraft_binary::Error) -> Self {
        Self(Failure::Binary(error))
    }
}

/// For `map_err`: names the file that an operation failed on.
pub(crate) fn cannot(action: &'static str, path: &Path) -> impl FnOnce(std::io::Error) -> Error {
    move |cause| FileError::new(action, path, cause).into()
}

/// A path as the user would type it in the current folder, safe to print.
pub fn shown(path: &Path) -> impl Display {
    let here = std::env::current_dir().ok();
    let relative = here.and_then(|here| path.strip_prefix(here).ok());
    printable_path(relative.filter(|it| it.file_name().is_some()).unwrap_or(path))
}

macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::Error::new(format!($($message)*)))
    };
}
pub(crate) use fail;
