use std::path::PathBuf;
use std::process::ExitStatus;

use updraft_io::{FileError, counted, printable_path};

/// Why there is no estimate. The message names the cause and the next step.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no room for the recording.
    #[error(transparent)]
    File(#[from] FileError),
    /// A binary that was named cannot be read.
    #[error(transparent)]
    Binary(#[from] updraft_binary::Error),
    /// A profile cannot be read.
    #[error(transparent)]
    Profile(#[from] updraft_samples::Error),
    /// The command could not be recorded.
    #[error(transparent)]
    Recording(#[from] updraft_record::Error),
    /// A program was given where a profile was expected.
    #[error(
        "{path} is a program, and not a profile. To run it, put `--` before it: updraft estimate -- {path}",
        path = printable_path(.0)
    )]
    ProgramAsProfile(PathBuf),
    /// A profile counts something that says nothing of time.
    #[error(
        "{} counts the event {event}, and not time. Record the program with `updraft record`",
        printable_path(path)
    )]
    NotTime {
        /// The profile.
        path: PathBuf,
        /// The event's name.
        event: String,
    },
    /// A binary that was named has no samples.
    #[error(
        "{} has no samples, or another build of it ran. The samples are in {present}. \
         Name the file that ran, or leave --binary out",
        printable_path(path)
    )]
    NeverRan {
        /// The binary.
        path: PathBuf,
        /// The busiest files that have samples.
        present: String,
    },
    /// The program did too little to judge.
    #[error(
        "too little to judge by: {}. Give the program typical work for half a second or more",
        counted(*.0, "sample")
    )]
    TooFewSamples(u64),
    /// The command failed before it had done enough to judge.
    #[error(
        "the command failed ({0}) before it had done enough to judge by. Check that it works alone"
    )]
    Failed(ExitStatus),
}
