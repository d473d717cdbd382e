//! The compiler that built a file, and how its user is told to get what the file lacks.

/// A family of compilers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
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

/// Something that a file has only if it is built for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lack {
    /// The address and size of each block.
    BlockMap,
    /// A hash of each block, in the block map.
    BlockHashes,
    /// A GNU build id.
    BuildId,
    /// A name for each function that no other has.
    UniqueNames,
    /// The source line of each instruction.
    SourceLines,
}

impl Compiler {
    /// Reads the `.comment` section. gcc comes last, since its start-up files are in most programs.
    pub(crate) fn named_in(comments: &[u8]) -> Option<Self> {
        let comments = String::from_utf8_lossy(comments);
        let signs =
            [("rustc version", Self::Rustc), ("clang version", Self::Clang), ("GCC:", Self::Gcc)];
        signs.into_iter().find(|(sign, _)| comments.contains(sign)).map(|(_, compiler)| compiler)
    }
}

impl Lack {
    /// What the user of `compiler` does about it, as a sentence without its full stop.
    pub(crate) fn remedy(self, compiler: Option<Compiler>) -> &'static str {
        use Compiler::{Clang, Gcc, Go, Rustc};
        match (self, compiler) {
            (Self::BlockMap, Some(Clang)) => {
                "Compile with -fbasic-block-address-map (under LTO, link with \
                 -Wl,--lto-basic-block-address-map), and use the file before it is stripped"
            }
            (Self::BlockMap, Some(Rustc)) => {
                "Build with RUSTFLAGS=-Cllvm-args=-basic-block-address-map, with lto = \"fat\" and \
                 no strip in Cargo.toml, or let `cargo updraft` build it"
            }
            (Self::BlockMap, Some(Gcc)) => {
                "gcc writes none. `CC=gcc updraft optimize` orders its functions without one, and \
                 `updraft export --to gcov` makes its profile"
            }
            (Self::BlockMap, Some(Go)) => {
                "Go writes none. `updraft optimize` rebuilds it with a profile instead, which \
                 `updraft export --to pprof` also makes"
            }
            (Self::BlockMap, None) => {
                "Compile with clang's -fbasic-block-address-map, or rustc's \
                 -Cllvm-args=-basic-block-address-map, and use the file before it is stripped"
            }
            (Self::BlockHashes, Some(Rustc)) => {
                "Build with Rust 1.95 or newer and -Cllvm-args=-emit-bb-hash"
            }
            (Self::BlockHashes, _) => "Build with clang 22 and -mllvm -emit-bb-hash",
            (Self::BuildId, Some(Rustc)) => "Build with RUSTFLAGS=-Clink-arg=-Wl,--build-id",
            (Self::BuildId, Some(Go)) => {
                "Build with -ldflags=-B=gobuildid, or with Go 1.24 or newer"
            }
            (Self::BuildId, _) => "Link with -Wl,--build-id",
            (Self::UniqueNames, Some(Rustc)) => "Set lto = \"fat\" in Cargo.toml",
            (Self::UniqueNames, _) => "Compile with -funique-internal-linkage-names",
            (Self::SourceLines, Some(Rustc)) => "Set debug = 1 and no strip in Cargo.toml",
            (Self::SourceLines, Some(Go)) => "Build without -s and -w in -ldflags",
            (Self::SourceLines, _) => "Build with -g",
        }
    }
}
