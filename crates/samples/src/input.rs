//! Tells the kinds of input apart by their content.

use std::fmt;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use crate::error::Problem;
use crate::perf::Index;
use crate::{Counts, frequencies};

/// What a file holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// `perf.data` with samples, which have branch stacks or only an address.
    Samples,
    /// `perf.data` with Arm SPE packets.
    Spe,
    /// Propeller's `BranchFrequenciesProto`.
    Frequencies,
}

/// Which kinds of file may be read together.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Accept {
    /// Any mixture. The counts are added as they are.
    #[default]
    Any,
    /// Any one kind.
    Alike,
    /// This kind.
    Only(InputKind),
}

impl fmt::Display for InputKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Samples => "perf samples (PERF_LBR)",
            Self::Spe => "Arm SPE packets (PERF_SPE)",
            Self::Frequencies => "branch frequencies (FREQUENCIES_PROTO)",
        })
    }
}

impl Accept {
    /// Checks the next file, and narrows what later ones may be.
    pub(crate) fn admit(&mut self, found: InputKind) -> Result<(), Problem> {
        match *self {
            Self::Alike => *self = Self::Only(found),
            Self::Only(wanted) if wanted != found => {
                return Err(Problem::OtherKind { found, wanted });
            }
            _ => {}
        }
        Ok(())
    }
}

pub(crate) enum Input {
    Perf(Box<Index>),
    Counts(Counts),
}

impl Input {
    pub(crate) fn open(path: &Path) -> Result<Self, Problem> {
        let (mut file, mut magic) = (File::open(path)?, Vec::new());
        (&file).take(8).read_to_end(&mut magic)?;
        match &magic[..] {
            b"PERFILE2" => {}
            b"2ELIFREP" => return Err(Problem::Unsupported("it comes from a big-endian machine")),
            _ => return frequencies::read(magic, file).map(Self::Counts),
        }
        let is_pipe = !file.metadata()?.is_file();
        if is_pipe {
            let mut copy = tempfile::tempfile()?;
            copy.write_all(&magic)?;
            std::io::copy(&mut file, &mut copy)?;
            file = copy;
        }
        Ok(Self::Perf(Box::new(Index::read(path, file, is_pipe)?)))
    }
}
