//! The compiler that built a binary, and the flags that it needs for each kind of profile.

use updraft_binary::Binary;

use crate::marks::Marks;
use crate::{Error, Kind};

const CLANG_LINES: &str =
    "-gline-tables-only -fdebug-info-for-profiling -funique-internal-linkage-names";
const CLANG_PROBES: &str = "-fpseudo-probe-for-profiling";
const RUSTC_LINES: &str = "-Cdebuginfo=1 -Cstrip=none -Csymbol-mangling-version=v0";

/// The compiler that built a binary.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Compiler {
    /// clang.
    Clang,
    /// rustc.
    Rustc,
    /// gcc.
    Gcc,
    /// Go's own.
    Go,
}

impl Compiler {
    /// The one that left its marks in `binary` or its debug file. Stripping can remove them.
    pub fn of(binary: &Binary) -> Result<Option<Self>, Error> {
        Ok(Marks::read(binary)?.compiler)
    }

    /// Reads the `.comment` section. gcc comes last, since its start-up files are in most programs.
    pub(crate) fn named_in(comments: &str) -> Option<Self> {
        let signs =
            [("rustc version", Self::Rustc), ("clang version", Self::Clang), ("GCC:", Self::Gcc)];
        signs.into_iter().find(|(sign, _)| comments.contains(sign)).map(|(_, compiler)| compiler)
    }
}

/// How to get an LLVM profile of that kind. An unknown compiler is taken for clang.
pub(crate) fn advice(compiler: Option<Compiler>, kind: Kind) -> String {
    match (compiler.unwrap_or(Compiler::Clang), kind) {
        (Compiler::Clang, Kind::Line) => {
            format!(
                "Give the file from before stripping, or build it with `{CLANG_LINES}` and record that"
            )
        }
        (Compiler::Clang, _) => format!(
            "Build it with `{CLANG_LINES} {CLANG_PROBES}`, do not strip it, and record it again"
        ),
        (Compiler::Rustc, Kind::Line) => {
            format!("Build it with RUSTFLAGS='{RUSTC_LINES}', and record it again")
        }
        (Compiler::Rustc, _) => "rustc writes none, so use --kind line".into(),
        (Compiler::Gcc, _) => "gcc built it, so build it with -g1, and use --to gcov".into(),
        (Compiler::Go, _) => "Go built it, so use --to pprof".into(),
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
