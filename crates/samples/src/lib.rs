//! Branch counts and paths, and the files that hold them.
//!
//! ```no_run
//! use updraft_samples::{ReadOptions, read};
//!
//! let binary = updraft_binary::Binary::open("server".as_ref())?;
//! let samples = read(&binary, &["perf.data".into()], &ReadOptions::default(), &|_| {})?;
//! println!("{} taken branches", samples.counts.own_branches());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod counts;
mod error;
mod frequencies;
mod input;
mod kind;
mod merged;
mod path;
mod perf;
pub mod perf_writer;
mod read;
mod scan;
mod spe;
mod stitch;
mod tally;
mod target;
#[doc(hidden)]
pub mod text_proto;
mod window;

pub use counts::{Counts, Place, ReadStats};
pub use error::Error;
pub use input::{Accept, InputKind};
pub use kind::Kind;
pub use merged::{Merged, MergedBinary, Row};
pub use path::{Path, Paths, Run, RunSpan};
pub use read::{ReadOptions, Samples, read};
pub use target::Identify;
