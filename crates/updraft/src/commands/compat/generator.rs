//! What both Propeller generators do with a job.

use std::ffi::OsString;
use std::process::ExitCode;

use updraft_propeller::{Job, Preset};
use updraft_samples::Accept;

use super::google_flags::{Flag, Flags};
use crate::commands::layout::execute;
use crate::terminal;

/// Parses the command line, makes a job of it, and runs that.
pub(super) fn run(
    tool: &str,
    own: &[Flag],
    arguments: &[OsString],
    configure: fn(&Flags, &mut Job) -> anyhow::Result<()>,
) -> anyhow::Result<ExitCode> {
    let flags = Flags::new(own, arguments)?;
    if flags.switch("help")? {
        flags.print_help(tool)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut job = Job::default();
    job.options.preset = Preset::Propeller(Default::default());
    job.options.llvm_major = flags.given("llvm").map(|_| flags.number("llvm")).transpose()?;
    (job.options.accept, job.options.statistics) = (Accept::Alike, true);
    configure(&flags, &mut job)?;
    execute(&job, 0)?.statistics.into_iter().for_each(terminal::note);
    Ok(ExitCode::SUCCESS)
}
