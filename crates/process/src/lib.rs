//! Signals, supervised child processes, and locks on folders.
//!
//! These belong to a whole process, so the recorder, the toolchains and the pipeline share them.
//!
//! ```
//! let mut command = std::process::Command::new("sh");
//! command.args(["-c", "ulimit -c 0; sh -c 'kill -SEGV $$'; true"]);
//! let ending = updraft_process::run_counting_crashes(&mut command)?;
//! assert!(ending.status.success());
//! assert_eq!(ending.crashes, [libc::SIGSEGV]);
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! This crate is unstable: any release may change its interface.

#![allow(unsafe_code)]

mod crashes;
pub mod interrupt;
mod procfs;
mod service;
pub mod signals;
mod tree_lock;
mod usage;
mod watchdog;

pub use crashes::{Ended, run_counting_crashes};
pub use service::Service;
pub use tree_lock::{Extent, TreeLock};
pub use usage::children::{ChildTimes, measure_children};
pub use usage::{Usage, run_measured};
pub use watchdog::{Watchdog, end_supervised, run_mark, supervise, within};
