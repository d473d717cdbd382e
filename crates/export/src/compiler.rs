//! The compiler that built a binary, and the flags that it needs for each kind of profile.

use updraft_binary::Binary;
pub use updraft_binary::Compiler;

use crate::marks::Marks;
use crate::{Error, Kind};

const CLANG_LINES: &str =
    "-gline-tables-only -fdebug-info-for-profiling -funique-internal-linkage-names";
const CLANG_PROBES: &str = "-fpseudo-probe-for-profiling";
const RUSTC_LINES: &str = "-Cdebuginfo=1 -Cstrip=none -Csymbol-mangling-version=v0";

/// Like [`Binary::compiler`], but it also searches a file whose comments were removed.
pub fn compiler_of(binary: &Binary) -> Result<Option<Compiler>, Error> {
    Ok(Marks::read(binary)?.compiler)
}

/// How to get an LLVM profile of that kind. An unknown compiler is taken for clang.
pub(crate) fn advice(compiler: Option<Compiler>, kind: Kind) -> String {
    match (compiler.unwrap_or(Compiler::Clang), kind) {
        (Compiler::Rustc, Kind::Line) => {
            format!("Build it with RUSTFLAGS='{RUSTC_LINES}', and record it again")
        }
        (Compiler::Rustc, _) => "rustc writes none, so use --kind line".into(),
        (Compiler::Gcc, _) => "gcc built it, so build it with -g1, and use --to gcov".into(),
        (Compiler::Go, _) => "Go built it, so use --to pprof".into(),
        (_, Kind::Line) => {
            format!(
                "Give the file from before stripping, or build it with `{CLANG_LINES}` and record that"
            )
        }
        _ => format!(
            "Build it with `{CLANG_LINES} {CLANG_PROBES}`, do not strip it, and record it again"
        ),
    }
}

/// The flags of the build that reads an LLVM profile, with `FILE` for its path.
pub(crate) fn flags_to_use(compiler: Option<Compiler>, kind: Kind, flow_sensitive: bool) -> String {
    if compiler == Some(Compiler::Rustc) {
        return format!(
            "{RUSTC_LINES} -Cprofile-sample-use=FILE -Cllvm-args=-sample-profile-use-profi \
             (-Zprofile-sample-use before Rust 1.100)"
        );
    }
    let probes = (kind != Kind::Line).then_some(CLANG_PROBES);
    let copies = flow_sensitive.then_some("-mllvm -enable-fs-discriminator");
    let flags = [Some(CLANG_LINES), probes, copies, Some("-fprofile-sample-use=FILE")];
    flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
