//! Says where a program's time goes, and whether a profile is likely to make it faster.
//!
//! It needs no special build, no symbols and no block map.
//!
//! ```no_run
//! use updraft_estimate::{Gain, Options, estimate_profiles};
//!
//! let estimate = estimate_profiles(&["perf.data".into()], &Options::default())?;
//! if estimate.full_effort() >= Gain::Some {
//!     println!("{estimate}");
//! }
//! # Ok::<(), updraft_estimate::Error>(())
//! ```
//!
//! This crate is unstable: any release may change its interface.

mod advice;
mod code;
mod command;
mod error;
mod estimate;
mod places;
mod read;
mod rule;
mod tally;
mod text;
mod warning;

pub use code::{Code, Density};
pub use command::estimate_command;
pub use error::Error;
pub use estimate::{Assessment, Estimate, Options, estimate_profiles};
pub use places::{Place, PlaceKind, where_time_goes};
pub use rule::{Gain, Outlook, Reason};
pub use updraft_export::Compiler;
pub use warning::Warning;
