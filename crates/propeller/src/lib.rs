//! Turns a binary and its samples into compiler and linker layout profiles.
//!
//! ```no_run
//! use updraft_propeller::{Options, generate};
//!
//! let binary = updraft_binary::Binary::open("server".as_ref())?;
//! let profiles = generate(&binary, &["perf.data".into()], &Options::default(), &|_, _| {})?;
//! std::fs::write("cc.txt", profiles.cc_text())?;
//! std::fs::write("ld.txt", profiles.ld.to_text())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod best;
mod cc;
mod directives;
mod error;
mod generate;
mod graphs;
mod ld;
mod lines;
mod options;
mod report;

pub use cc::{
    BlockCounts, BlockName, CcProfile, CcVersion, CodePosition, FunctionProfile, Prefetch,
};
pub use error::Error;
pub use generate::{Phase, Profiles, generate};
pub use graphs::GraphStats;
pub use ld::LdProfile;
pub use lines::ParseError;
pub use options::{Options, Preset};
pub use report::{Forecast, Report};
