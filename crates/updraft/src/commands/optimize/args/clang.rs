//! The command line of `updraft optimize`.

use std::ffi::OsString;
use std::path::PathBuf;

use super::SharedArgs;

/// Build, record, lay out, rebuild and verify a C, C++ or Go program
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("data").args(["train", "recording", "layout", "print_flags"]).required(true).multiple(true),
    after_help = "\
Examples:
  updraft optimize --effort full --build make --binary app --train '{} input.txt'
  updraft optimize --build 'cmake -B opt -DCMAKE_BUILD_TYPE=Release && cmake --build opt' \\
      --binary opt/app --train '{} input.txt' --bench '{} other.txt' --pgo"
)]
pub(in crate::commands) struct ClangArgs {
    /// The shell command that builds the program, with $CC and $CXX, which may be clang or gcc, or with compilers from PATH
    #[arg(long, value_name = "CMD", required_unless_present = "print_flags")]
    pub(in crate::commands) build: Option<OsString>,
    /// A program or shared library that it makes. Repeat it for several, of which {} is the first
    #[arg(long, value_name = "PATH", required_unless_present = "print_flags")]
    pub(in crate::commands) binary: Vec<PathBuf>,
    /// The compiler, such as gcc or clang-22, in place of $CC and $CXX
    #[arg(long, value_name = "COMPILER", display_order = 10)]
    pub(in crate::commands) cc: Option<OsString>,
    /// Leave the optimized build in place, as for `make install`, instead of restoring the earlier one
    #[arg(long, display_order = 10)]
    pub(in crate::commands) keep_build: bool,
    /// Go on when the build starts with another compiler, because it uses that only for helpers or a small part
    #[arg(long, display_order = 10)]
    pub(in crate::commands) mixed_compilers: bool,
    #[command(flatten)]
    pub(in crate::commands) shared: SharedArgs,
}
