//! The C interface of `updraft-runtime`. `include/updraft_rt.h` is generated from this crate.
//!
//! Every function has the one safety contract that `cbindgen.toml` puts at the top of the header:
//! a pointer is null, or valid for what its type says. The module `edge` relies on it.
//!
//! ```
//! use updraft_rt::{UpdraftStatus, updraft_branch_record};
//!
//! // SAFETY: null is allowed, and gives an error code.
//! let status = unsafe { updraft_branch_record(std::ptr::null(), true) };
//! assert_eq!(status, UpdraftStatus::NullArgument);
//! ```
#![allow(unsafe_code, reason = "this crate is the edge")]
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, reason = "one contract covers all")]

mod counts;
mod dump;
mod edge;
mod feedback;
mod jit;
mod load;
mod manager;
mod maple;
mod profiler;
mod saver;
mod status;

pub use counts::*;
pub use dump::*;
pub use edge::{UpdraftClock, UpdraftOnSave, UpdraftOutputHook};
pub use feedback::*;
pub use jit::*;
pub use load::*;
pub use manager::*;
pub use maple::*;
pub use profiler::*;
pub use saver::*;
pub use status::{UpdraftStatus, updraft_last_error};
