use std::fmt;
use std::path::PathBuf;
use std::process::ExitStatus;

use updraft_io::{counted, printable_path};

use crate::text::percent;

/// Something that makes an estimate less sure, or that limits what it is about.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// There are only this many samples.
    FewSamples(u64),
    /// The samples have no branches of known kinds.
    NoBranches,
    /// Nothing tells the kernel's share.
    UserModeOnly,
    /// The processes of other programs were left out.
    OtherPrograms {
        /// The file name of the busiest.
        busiest: String,
        /// Their share of all samples, from 0 to 1.
        share: f64,
    },
    /// The program used a CPU for only this share of the elapsed time.
    MostlyWaits(f64),
    /// The command ended in this way.
    Failed(ExitStatus),
    /// This recording ends early.
    Truncated(PathBuf),
    /// The recorder has a warning of its own.
    Recording(updraft_record::Warning),
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FewSamples(count) => write!(
                out,
                "only {}, so the shares are rough, and the hot code may be larger. Give the program more work",
                counted(*count, "sample")
            ),
            Self::NoBranches => out.write_str(
                "the samples do not tell jumps from calls, so ordinary code is assumed. \
                 Those of look-ahead do, and `updraft doctor` says whether it works here",
            ),
            Self::UserModeOnly => out.write_str(
                "no sample is of the kernel, whose time lowers any gain. \
                 `updraft estimate -- CMD` measures that too",
            ),
            Self::OtherPrograms { busiest, share } => write!(
                out,
                "other programs, such as {busiest}, have {} of the samples and are left out. \
                 --binary chooses the program",
                percent(*share)
            ),
            Self::MostlyWaits(share) => write!(
                out,
                "the program was on a CPU for only {} of the time. No build shortens its waiting",
                percent(*share)
            ),
            Self::Failed(status) => {
                write!(out, "the command failed ({status}), so its work may not be typical")
            }
            Self::Truncated(path) => {
                write!(out, "{} ends early, so only its first part counts", printable_path(path))
            }
            Self::Recording(warning) => warning.fmt(out),
        }
    }
}

impl serde::Serialize for Warning {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}
