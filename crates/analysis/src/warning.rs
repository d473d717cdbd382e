//! What an analysis went on in spite of.

use std::fmt::{self, Display};
use std::path::PathBuf;

use updraft_ark::dynamic_ap::Conflict;
use updraft_io::counted;

use crate::error::shown;

pub(crate) const TRUNCATED: &str =
    "recordings that end early, of which the whole records were used";

/// A reason to doubt a result. It displays as a sentence for the user.
#[derive(Debug)]
#[non_exhaustive]
pub enum Warning {
    /// The ArkCompiler profile is of an earlier build of the bytecode.
    StaleForBytecode(PathBuf),
    /// The ArkCompiler profile has nothing in common with the bytecode.
    UnrelatedToBytecode(PathBuf),
    /// The bytecode that an ArkCompiler profile ran is not at hand, so its sites cannot migrate.
    NoEarlierBuild(PathBuf),
    /// The cc profile does not fit the binary.
    NotOfBinary(PathBuf),
    /// The dex name leaves none of a Maple profile's modules.
    UnmatchedDex {
        /// The profile.
        path: PathBuf,
        /// The name and the modules, in words.
        problem: String,
    },
    /// Lines of a JIT log were left out.
    DamagedLines {
        /// The log.
        path: PathBuf,
        /// The number of lines.
        count: usize,
    },
    /// A file is, or was merged from, recordings that end early.
    Truncated {
        /// The file.
        path: PathBuf,
        /// How many such recordings it holds.
        count: u64,
    },
    /// A merge includes recordings that end early.
    TruncatedInputs {
        /// The number of such recordings.
        count: u64,
        /// The first of them that was itself an input.
        example: Option<PathBuf>,
    },
    /// Some of a recording is not in its counts, or they are not of time.
    Remarks {
        /// The recording.
        path: PathBuf,
        /// What is left out, and why.
        remarks: Vec<String>,
        /// How many other inputs have remarks too.
        others: usize,
    },
    /// An input was merged on its checksums, although other evidence speaks against it.
    SuspectedOtherBuild {
        /// The input.
        path: PathBuf,
        /// The evidence.
        conflict: Conflict,
    },
    /// A merge went on without an input.
    Skipped {
        /// The input.
        path: PathBuf,
        /// Why, in words.
        reason: String,
    },
    /// A binary or its source lines could not be read, so names or lines are missing.
    UnreadableBinary(updraft_binary::Error),
    /// A page has no layout, as no binary was given.
    NoBinary,
    /// A page has no layout, as the binary has no block map.
    NoBlockMap(&'static str),
    /// A warning of the layout that a page shows.
    Layout(String),
}

impl Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DETAILS: &str = "`updraft check` gives the details";
        match self {
            Self::StaleForBytecode(path) => {
                let path = shown(path);
                write!(out, "{path} is stale, so some methods lack names or lines. {DETAILS}")
            }
            Self::UnrelatedToBytecode(path) => {
                let path = shown(path);
                write!(out, "{path} does not belong to that build, which adds nothing. {DETAILS}")
            }
            Self::NoEarlierBuild(path) => write!(
                out,
                "{} ran bytecode that was not given, so it keeps only counts there, and no types. \
                 Name that build with --from",
                shown(path)
            ),
            Self::NotOfBinary(path) => {
                write!(out, "{} is not of that build. {DETAILS}", shown(path))
            }
            Self::UnmatchedDex { path, problem } => write!(out, "{}: {problem}", shown(path)),
            Self::DamagedLines { path, count } => {
                write!(out, "{}: left out {}", shown(path), counted(*count, "damaged JIT line"))
            }
            Self::Truncated { path, count } => write!(out, "{}: {TRUNCATED}: {count}", shown(path)),
            Self::TruncatedInputs { count, example: None } => write!(out, "{TRUNCATED}: {count}"),
            Self::TruncatedInputs { count, example: Some(path) } => {
                write!(out, "{TRUNCATED}: {count}, such as {}", shown(path))
            }
            Self::Remarks { path, remarks, others } => {
                write!(out, "{}: {}", shown(path), remarks.join("; "))?;
                match *others {
                    0 => Ok(()),
                    _ => write!(
                        out,
                        ". `updraft check` has such remarks on {}",
                        counted(*others, "more input")
                    ),
                }
            }
            Self::SuspectedOtherBuild { path, conflict } => write!(
                out,
                "{} seems to be of another build than the inputs before it: {conflict}",
                shown(path)
            ),
            Self::Skipped { path, reason } => write!(out, "skipped {}: {reason}", shown(path)),
            Self::UnreadableBinary(cause) => cause.fmt(out),
            Self::NoBinary => {
                out.write_str("give --binary to see the heat maps and the new layout")
            }
            Self::NoBlockMap(remedy) => write!(
                out,
                "a layout needs a build with a block map, so the page has none. {remedy}"
            ),
            Self::Layout(text) => out.write_str(text),
        }
    }
}
