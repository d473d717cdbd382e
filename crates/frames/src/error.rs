use std::path::{Path, PathBuf};

use updraft_io::{InputError, printable_path};

/// Why debug information cannot be used. The message names the file, the cause and the next step.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Cause);

/// The causes that a caller may treat differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Neither the file nor a debug file describes any of its code.
    NoDebugInfo,
    /// The debug information refers to another file, which was not found.
    MissingFile,
    /// The file is an object file or a kernel module.
    NotLinked,
    /// A file is damaged or unreadable.
    Damaged,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Elf(updraft_binary::Error),
    #[error(transparent)]
    Dwarf(InputError<Problem>),
}

#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Problem {
    #[error(
        "it has no debug information. {0}, and use the file before it is stripped, or \
         put its debug file where gdb finds it"
    )]
    NoDebugInfo(&'static str),
    #[error(
        "its debug file {} is missing or from another build. Put it beside the program, or name \
         the program as it was before it was stripped",
        printable_path(.0)
    )]
    MissingDebugFile(PathBuf),
    #[error(
        "its debug information is in {}, which is missing or from another build. Restore that \
         file, or put a .dwp file beside the program",
        printable_path(.0)
    )]
    MissingSplitFile(PathBuf),
    #[error(
        "it is not linked, so its debug information has no addresses. Name an executable or a \
         shared library"
    )]
    NotLinked,
    #[error("damaged debug information ({0}). Copy or build the file again")]
    Dwarf(#[from] gimli::Error),
    #[error(
        "its debug information exceeds what a file of its size may expand to. Copy or build the \
         file again"
    )]
    Inflated,
    #[error("it has inlined calls nested more than {0} deep. Copy or build the file again")]
    TooDeep(usize),
}

impl Error {
    pub(crate) fn new(path: &Path, problem: Problem) -> Self {
        Self(Cause::Dwarf(InputError::Content(path.to_owned(), problem)))
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        let Cause::Dwarf(error) = &self.0 else { return ErrorKind::Damaged };
        match error.problem() {
            Some(Problem::NoDebugInfo(_)) => ErrorKind::NoDebugInfo,
            Some(Problem::MissingDebugFile(_) | Problem::MissingSplitFile(_)) => {
                ErrorKind::MissingFile
            }
            Some(Problem::NotLinked) => ErrorKind::NotLinked,
            _ => ErrorKind::Damaged,
        }
    }
}

impl From<updraft_binary::Error> for Error {
    fn from(error: updraft_binary::Error) -> Self {
        Self(Cause::Elf(error))
    }
}
