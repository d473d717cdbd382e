//! Turns recordings into sample profiles for compilers and viewers.
//!
//! [`export`] works out how often each instruction ran, finds its place in the source, and encodes
//! the counts as the consumer wants them. It returns the bytes, and writes no file.
//!
//! ```no_run
//! use updraft_binary::Binary;
//! use updraft_export::{Options, export};
//!
//! let binary = Binary::open("server".as_ref())?;
//! let exported = export(&binary, &["perf.data".into()], &Options::default())?;
//! std::fs::write("server.prof", exported.bytes)?;
//! println!("{}", exported.report);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate is unstable: any release may change its interface.

mod code;
mod compiler;
mod contexts;
mod error;
mod executed;
mod export;
mod folded;
mod gcov;
mod lines;
mod llvm;
mod marks;
mod names;
mod numbering;
mod options;
mod peaks;
mod pprof;
mod probes;
mod profile;
mod recorded;
mod report;
mod stacks;

pub use compiler::{Compiler, compiler_of};
pub use error::{Error, ErrorKind};
pub use export::{Exported, export, export_together};
pub use gcov::Gcc;
pub use options::{Format, Kind, Options, Unsampled};
pub use peaks::Peaks;
pub use report::Report;
