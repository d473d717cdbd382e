//! clang with lld, which follows a layout of blocks.

mod builtins;
mod flags;
mod lto_cache;
mod names;
pub(crate) mod refusals;
pub(crate) mod settings;
pub(crate) mod wrapper;

use std::path::Path;

use crate::discovery::answer;
use crate::error::fail;
use crate::{Error, ErrorKind, Tool};
pub use flags::Clang;
pub(crate) use flags::bitcode_key;
pub(crate) use lto_cache::LtoCache;

/// The tool that merges the counts of `clang`, or an error that says what PGO needs installed.
pub(crate) fn profdata(clang: &Tool) -> Result<Tool, Error> {
    let major = clang.major;
    let runtime = answer(&clang.path, &["--rtlib=compiler-rt", "-print-libgcc-file-name"]);
    if runtime.is_some_and(|it| !Path::new(&it.replace("rt.builtins", "rt.profile")).exists()) {
        fail!(
            Tool,
            "PGO needs clang's profile runtime. Install compiler-rt (libclang-rt-{major}-dev)"
        );
    }
    clang.companion("llvm-profdata").ok_or_else(|| {
        Error::new(
            ErrorKind::Tool,
            format!("PGO needs llvm-profdata {major}. Install LLVM's tools (llvm-{major})"),
        )
    })
}
