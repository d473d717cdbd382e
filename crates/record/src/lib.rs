//! Records the branches of live Linux processes, into a standard `perf.data` file.
//!
//! ```
//! use updraft_record::{Options, record};
//!
//! let folder = updraft_testkit::scratch();
//! let mut options = Options::new(folder.path().join("perf.data"));
//! options.overhead_percent = Some(50.0);
//! let mut command = std::process::Command::new("sh");
//! command.args(["-c", "i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done; exit 3"]);
//! let summary = record(command, &options)?;
//! assert_eq!(summary.status.and_then(|status| status.code()), Some(3));
//! assert!(summary.samples > 0);
//! # Ok::<(), updraft_record::Error>(())
//! ```
//!
//! A recording borrows state that belongs to the whole process. While it runs, it handles `SIGCHLD`,
//! `SIGINT`, `SIGQUIT`, `SIGTERM`, `SIGHUP`, `SIGTSTP` and `SIGXFSZ`, and it adopts the command's
//! orphans. Recordings therefore take turns, and other threads must start no children meanwhile.

mod coverage;
mod error;
mod files;
mod lookahead;
mod options;
mod output;
mod procfs;
mod summary;
mod sys;
mod target;
mod tree;

use std::process::Command;
use std::time::Duration;

pub use error::Error;
pub use options::{Options, Source};
pub use summary::Summary;

use options::Settings;
use target::Request;

/// Runs `command` to its end, and records it with all its threads and descendants.
///
/// Nobody reads the command's pipes meanwhile, so give it files or inherited streams. A signal
/// that asks this process to end is passed on, and [`Summary::interrupted`] tells of it. If the
/// file cannot be written, the command still runs to its end before the error is returned.
pub fn record(command: Command, options: &Options) -> Result<Summary, Error> {
    run(Request::Launch(Box::new(command)), options)
}

/// Records a running process with all its threads and descendants.
///
/// It ends after `duration`, when the process ends, or on a signal such as Ctrl-C's.
pub fn attach(pid: u32, duration: Option<Duration>, options: &Options) -> Result<Summary, Error> {
    let pid = procfs::lineage(pid).ok_or(Error::NoProcess(pid))?.pid;
    run(Request::Attach { pid, duration }, options)
}

fn run(request: Request, options: &Options) -> Result<Summary, Error> {
    let settings = Settings::resolve(options, request.attached_pid().is_some())?;
    // A thread of its own can wait for its tracees alone, and its end releases any that remain.
    let outcome =
        std::thread::scope(|scope| scope.spawn(|| lookahead::record(request, &settings)).join());
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
