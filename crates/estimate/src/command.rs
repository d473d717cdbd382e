//! Runs a command once, and estimates from that run.

use std::ffi::{OsStr, OsString};
use std::process::{Command, Stdio};
use std::time::Duration;

use updraft_io::FileError;
use updraft_process::measure_children;
use updraft_record::{Source, record};

use crate::advice::Training;
use crate::places::Division;
use crate::tally::Tally;
use crate::{Error, Estimate, Options, Warning};

/// Many short bursts tell shares and sizes better than a few long ones.
const BURST: usize = 1000;
const WANTED_BRANCHES: u64 = 1_000_000;
const OVERHEAD_PERCENT: f64 = 50.0;
/// The kernel's share is counted in ticks, and takes most of a process's start.
const SHORTEST_RUN: Duration = Duration::from_millis(50);
/// A program that is on a CPU for less than this share of the time is said to wait.
const MOSTLY_WAITING: f64 = 0.25;

/// Runs `program` to its end, with its standard output discarded, and judges it by that run.
///
/// It borrows the process's signals and children, as [`updraft_record::record`] does.
pub fn estimate_command(
    program: &OsStr,
    arguments: &[OsString],
    options: &Options,
) -> Result<Estimate, Error> {
    let named = options.open_binaries()?;
    let folder = tempfile::tempdir()
        .map_err(|cause| FileError::new("make a folder in", &std::env::temp_dir(), cause))?;
    let mut recording = updraft_record::Options::new(folder.path().join("perf.data"));
    recording.preferred = Some(Source::LookAhead);
    recording.overhead_percent = Some(OVERHEAD_PERCENT);
    (recording.burst, recording.wanted_branches) = (Some(BURST), Some(WANTED_BRANCHES));
    recording.call_stacks = false;
    let mut command = Command::new(program);
    command.args(arguments).stdout(Stdio::null());
    let (summary, times) = measure_children(|| record(command, &recording));
    let summary = summary?;

    let tally = Tally::read(&[&recording.output])?;
    let mut division = Division::of(&tally, &named);
    let (cpu, kernel, page_faults) = times.without(
        |id| division.left_out.contains(&(0, id)),
        |id| division.has_run_own_code(&(0, id)),
    );
    // Ctrl-C is the usual end of a server.
    let failure = summary.status.filter(|status| !status.success() && !summary.interrupted);
    let estimate = if cpu < SHORTEST_RUN {
        Err(Error::TooFewSamples(division.samples))
    } else {
        division.set_kernel_share(kernel.div_duration_f64(cpu));
        Estimate::of(&division, &named, Some(Training { program, arguments }))
    };
    let mut estimate = match (estimate, failure) {
        (Err(Error::TooFewSamples(_)), Some(status)) => return Err(Error::Failed(status)),
        (estimate, _) => estimate?,
    };

    estimate.page_faults_per_second = Some(page_faults as f64 / cpu.as_secs_f64());
    let busy = cpu.div_duration_f64(summary.elapsed.saturating_sub(summary.held));
    estimate.warnings.extend((busy < MOSTLY_WAITING).then_some(Warning::MostlyWaits(busy)));
    estimate.warnings.extend(failure.map(Warning::Failed));
    // An early end leaves out what follows, but the start of a burst still tells the time.
    let is_about_time = |it: &_| !matches!(it, updraft_record::Warning::EarlyEnds { .. });
    let of_recorder = summary.warnings().into_iter().filter(is_about_time);
    estimate.warnings.extend(of_recorder.map(Warning::Recording));
    Ok(estimate)
}
