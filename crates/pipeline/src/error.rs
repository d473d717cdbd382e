//! The error of a run.

use std::fmt;

use crate::Outcome;

/// Why a run delivered nothing. The message names the cause and the next step.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    chain: anyhow::Error,
    rejected: Option<Box<Outcome>>,
}

/// What went wrong, for a caller to branch on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The configuration or the recipe cannot work.
    Config,
    /// A file could not be read or written, or is not what it should be.
    File,
    /// A compiler or another tool is missing or unfit, or the project cannot be driven.
    Toolchain,
    /// The build command failed, or did not make a program that can be optimized.
    Build,
    /// The training command failed, or gave nothing to learn from.
    Training,
    /// The recordings gave no layout, or the layout does not fit the build.
    Layout,
    /// The result is not what the compiler and the linker were asked for.
    Verification,
    /// The result crashes or fails on the training command, where an earlier build does not.
    Behaviour,
    /// The result did not pass the test command.
    Test,
    /// A [`Requirement`](crate::Requirement) does not hold.
    Requirement,
    /// The benchmark command failed.
    Benchmark,
    /// A signal asked this process to end.
    Interrupted,
}

impl ErrorKind {
    /// Whether the run did its work, and the result is not what the user demands.
    pub fn is_negative_answer(self) -> bool {
        matches!(self, Self::Test | Self::Requirement)
    }
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, chain: anyhow::Error::msg(message), rejected: None }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Puts `context` before the message.
    pub(crate) fn context(self, context: impl fmt::Display) -> Self {
        Self { chain: self.chain.context(context.to_string()), ..self }
    }

    /// What the run had found, if it made a result and rejected it. Its output is in the work folder.
    pub fn rejected(&self) -> Option<&Outcome> {
        self.rejected.as_deref()
    }

    pub(crate) fn rejecting(self, outcome: Outcome) -> Self {
        Self { rejected: Some(Box::new(outcome)), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:#}", self.chain)
    }
}

impl std::error::Error for Error {}

macro_rules! convert {
    ($($source:ty => $kind:ident,)*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self { kind: ErrorKind::$kind, chain: error.into(), rejected: None }
            }
        }
    )*};
}

convert! {
    updraft_io::FileError => File,
    updraft_binary::Error => File,
    updraft_samples::Error => File,
    updraft_estimate::Error => File,
    updraft_record::Error => Training,
    updraft_export::Error => Training,
    updraft_generator::Error => Layout,
}

impl From<updraft_toolchain::Error> for Error {
    fn from(error: updraft_toolchain::Error) -> Self {
        anyhow::Error::from(error).into()
    }
}

/// For what goes wrong while a caller sets a run up. An unknown cause counts as one of configuration.
impl From<anyhow::Error> for Error {
    fn from(chain: anyhow::Error) -> Self {
        use updraft_toolchain::ErrorKind as Cause;
        let kind = match chain.downcast_ref().map(updraft_toolchain::Error::kind) {
            Some(Cause::File) => ErrorKind::File,
            Some(Cause::Build) => ErrorKind::Build,
            Some(Cause::Verification) => ErrorKind::Verification,
            Some(_) => ErrorKind::Toolchain,
            None => chain.downcast_ref().map_or(ErrorKind::Config, Self::kind),
        };
        Self { kind, chain, rejected: None }
    }
}

/// Gives `map_err` a function that names the file that an operation failed on.
pub(crate) fn cannot(
    action: &'static str,
    path: &std::path::Path,
) -> impl FnOnce(std::io::Error) -> Error {
    move |cause| updraft_io::FileError::new(action, path, cause).into()
}

/// Returns an error of this kind, with a formatted message.
macro_rules! fail {
    ($kind:ident, $($message:tt)*) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format!($($message)*)))
    };
}
pub(crate) use fail;
