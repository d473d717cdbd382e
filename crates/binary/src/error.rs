use std::path::{Path, PathBuf};

use updraft_io::{InputError, ReadError, printable_path};

/// Why a binary cannot be used. The message names the file, the cause and the next step.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(InputError<Problem>);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error(
        "not an ELF file. Name the executable or shared library itself, not a script that starts it"
    )]
    NotElf,
    #[error("damaged ELF file ({0}). Copy or build it again")]
    Elf(#[from] object::Error),
    #[error("damaged debug information ({0}). Copy or build the file again")]
    Dwarf(#[from] gimli::Error),
    #[error(
        "part of its debug information is in {}, which is missing or from another build. Install \
         that file, or add its folder of debug files to UPDRAFT_DEBUG_PATH",
        printable_path(.0)
    )]
    NoSupplement(PathBuf),
    #[error("damaged unwind information ({0}). Copy or build the file again")]
    Unwind(gimli::Error),
    #[error("its section {0} does not unpack. Build it again, or without -gz")]
    Compressed(&'static str),
    #[error("{0} exceeds what a file of its size may expand to. Copy or build the file again")]
    Inflated(&'static str),
    #[error("damaged block map {0}. Copy or build the file again")]
    Map(#[from] ReadError),
    #[error(
        "its block map has version {0}, from an LLVM newer than this updraft knows (23, version 5). \
         Update updraft, or build with LLVM 23 or older"
    )]
    FutureMap(u8),
    #[error("it has no block map. {0}")]
    NoMap(&'static str),
    #[error(
        "its block map lists no blocks. Build without LLVM's option \
         -basic-block-address-map-skip-bb-entries"
    )]
    NoBlocks,
    #[error(
        "it was stripped of its symbols, and profiles name functions. Use the unstripped file \
         (strip --strip-debug keeps what is needed)"
    )]
    Stripped,
}

impl Error {
    pub(crate) fn new(path: &Path, problem: Problem) -> Self {
        Self(InputError::Content(path.to_owned(), problem))
    }

    pub(crate) fn reading(path: &Path, cause: std::io::Error) -> Self {
        Self(InputError::reading(path, cause))
    }
}
