//! Turns a binary and its samples into compiler and linker layout profiles.
//!
//! [`generate`] maps the recorded branches to the binary's blocks, lays the blocks out, and changes
//! what LLVM would build wrongly. It returns the profiles, and writes no file.
//!
//! ```no_run
//! use updraft_binary::Binary;
//! use updraft_generator::{Options, generate};
//!
//! let binary = Binary::open("server".as_ref())?;
//! let profiles = generate(&binary, &["perf.data".into()], &Options::default(), &|_, _| {})?;
//! std::fs::write("cc.txt", profiles.cc_text())?;
//! std::fs::write("ld.txt", profiles.ld.to_text())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate is unstable: any release may change its interface. `updraft-propeller` offers its
//! main items, and keeps them stable under that name.

mod best;
mod carry;
mod directives;
mod error;
mod function_order;
mod generate;
mod graphs;
mod next_build;
mod options;
mod outline;
mod plan;
mod prefetch;
mod report;
mod safety;
mod sequences;
mod statistics;
mod target;

pub use best::keep_close_to;
pub use error::{Error, ErrorKind};
pub use function_order::{FunctionOrder, order_functions};
pub use generate::{Phase, Profiles, generate, generate_with_plan};
pub use graphs::GraphStats;
pub use next_build::{Deployed, generate_for_next_build};
pub use options::{Comments, Options, Preset};
pub use outline::{Outline, generate_with_outline};
pub use plan::Plan;
pub use report::{Forecast, Report};
pub use statistics::{Statistics, Tally};
