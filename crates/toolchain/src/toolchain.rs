//! What a family of compilers can do, and the flags that make it do so.

use std::fmt;

use crate::{Error, Stage, gcc};

/// The names of sections and symbols that only code built with a toolchain's flags has. By these the ledger
/// recognizes such code after another tool has copied or archived it.
pub(crate) const MARKS: [&[u8]; 3] = [b".llvm_bb_addr_map", b"__llvm_prf_", gcc::MARK.as_bytes()];

/// A compiler with its linker.
pub trait Toolchain {
    /// The compiler's name, for messages.
    fn name(&self) -> &str;

    /// What it can do. A recipe that needs anything else is refused before the first build.
    fn capabilities(&self) -> &[Capability];

    /// What to add to the user's flags for `stage`, which must need only those capabilities.
    fn flags(&self, stage: &Stage) -> Flags;

    /// Fails if the profile or the layout of `stage` was made for another toolchain.
    fn check(&self, _stage: &Stage) -> Result<(), Error> {
        Ok(())
    }

    /// The sample profiles that it reads, if it reads any.
    fn sample_format(&self) -> SampleFormat {
        SampleFormat::Llvm
    }
}

/// The file format of a sample profile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SampleFormat {
    /// LLVM's, by line.
    Llvm,
    /// That of `-fauto-profile`, for this release of gcc.
    Gcov(u32),
    /// That of `go build -pgo`.
    Pprof,
}

/// Something that a build can ask of a compiler. It displays as the words that follow "can".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Capability {
    /// Writing the address and size of each basic block into the binary.
    BlockMap,
    /// Placing blocks and functions as a layout says.
    BlockLayout,
    /// Building a program that counts its own execution.
    Instrumentation,
    /// Optimizing with such counts.
    CompilerProfile,
    /// Optimizing with a profile that was made from a recording.
    SampleProfile,
    /// Linking again under LTO without generating the same code again.
    LinkCache,
    /// Placing whole functions as a layout says, with no block map.
    FunctionOrder,
    /// Reading the folder that an instrumented program has written, with no tool to merge it.
    UnmergedCounts,
}

impl fmt::Display for Capability {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::BlockMap => "write a block map",
            Self::BlockLayout => "follow a block layout",
            Self::Instrumentation => "build a program with counters",
            Self::CompilerProfile => "optimize with a profile",
            Self::SampleProfile => "read a sample profile",
            Self::LinkCache => "reuse the code of an earlier link",
            Self::FunctionOrder => "follow an order of functions",
            Self::UnmergedCounts => "read counts that are not merged",
        })
    }
}

/// The flags of one stage.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flags {
    /// These go to each command that compiles.
    pub compile: Vec<String>,
    /// These go to each command that links. A command that does both gets both lists.
    pub link: Vec<String>,
}
