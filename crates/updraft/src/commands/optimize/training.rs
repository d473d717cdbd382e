//! Runs the training command, for the recorder or for the compiler's own counters.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::ensure;
use updraft_io::{counted, grouped};
use updraft_record::{Options, Source, record};
use updraft_toolchain::Tool;

use super::phase::Phase;
use super::workload::Workload;
use super::{interrupt, shown};
use crate::terminal::warn;

const WHAT: &str = "the training command";
/// Nobody waits for a training run's results, so most of its time can go to recording.
const OVERHEAD_PERCENT: f64 = 75.0;
/// Layouts of large programs improve up to about this many.
const WANTED_BRANCHES: u64 = 5_000_000;
const REPEAT_FOR: Duration = Duration::from_secs(20);
const MOST_RUNS: u32 = 200;
const TUNABLES: &str = "GLIBC_TUNABLES";

/// Records `runs` runs, or as many as it takes, into `folder`. Returns the files, and their
/// number of branches.
pub(super) fn record_runs(
    phase: Phase,
    workload: &Workload,
    binary: &Path,
    runs: Option<u32>,
    folder: &Path,
) -> anyhow::Result<(Vec<PathBuf>, u64)> {
    let (mut recordings, mut warnings) = (Vec::new(), Vec::new());
    let (mut samples, mut branches, mut source) = (0, 0, None);
    for run in 1..=runs.unwrap_or(MOST_RUNS) {
        interrupt::check()?;
        phase.show(format_args!("run {run}"));
        let mut options = Options::new(folder.join(format!("{run}.perf.data")));
        options.overhead_percent = Some(OVERHEAD_PERCENT);
        options.only = Some(binary.to_owned());
        let mut command = workload.command(binary, phase.log()?)?;
        command.envs(without_avx512(std::env::var_os(TUNABLES)).map(|value| (TUNABLES, value)));
        let summary = record(command, &options)?;
        if summary.interrupted {
            interrupt::note_received();
        }
        if let Err(error) = phase.require_success(WHAT, summary.status.unwrap_or_default()) {
            if run == 1 || runs.is_some() || summary.interrupted {
                return Err(error);
            }
            warnings.push(format!(
                "{WHAT} failed when it was repeated for more samples, so run {run} is left out"
            ));
            break;
        }
        if source.replace(summary.source).is_none() && summary.source == Source::Timer {
            let better =
                summary.passed_over.last().map(|it| format!(": {}. {}", it.reason, it.remedy));
            let better = better.unwrap_or_default();
            warnings.push(format!("timer samples make a weaker layout than branches{better}"));
        }
        samples += summary.samples;
        branches += summary.branches;
        if summary.samples > 0 {
            recordings.push(options.output);
        }
        let is_enough = u64::from(run) >= summary.shortfall.unwrap_or(1)
            && (summary.source == Source::Timer || branches >= WANTED_BRANCHES);
        if runs.is_none() && (is_enough || phase.elapsed() > REPEAT_FOR) {
            break;
        }
    }
    ensure!(
        samples > 0,
        "{WHAT} gave no samples of {}. Check that it runs or loads this very file ({{}} stands for \
         it), waits for it to end, and gives it work for a second or more",
        shown(binary)
    );
    let amount = match source {
        Some(Source::Timer) | None => format!("{} timer samples", grouped(samples)),
        Some(source) => format!("{} branches by {source}", grouped(branches)),
    };
    phase.finish(format_args!("{amount}, in {}", counted(recordings.len(), "run")));
    warnings.iter().for_each(warn);
    Ok((recordings, branches))
}

/// Look-ahead does not compute AVX-512, so its bursts would end in glibc's string routines.
/// This asks for the AVX2 ones, unless the user has chosen. It does nothing on other processors.
fn without_avx512(given: Option<OsString>) -> Option<OsString> {
    let mut tunables = given.unwrap_or_default();
    if !cfg!(target_arch = "x86_64") || tunables.to_string_lossy().contains("glibc.cpu.hwcaps=") {
        return None;
    }
    tunables.push(if tunables.is_empty() { "" } else { ":" });
    tunables.push("glibc.cpu.hwcaps=-AVX512F,-AVX512VL");
    Some(tunables)
}

/// Runs an instrumented binary, and merges what it wrote to `counts` into `profile`.
pub(super) fn count(
    phase: Phase,
    workload: &Workload,
    binary: &Path,
    profdata: &Tool,
    counts: &Path,
    profile: &Path,
) -> anyhow::Result<()> {
    let mut training = workload.command(binary, phase.log()?)?;
    phase.run(WHAT, training.env_remove("LLVM_PROFILE_FILE"))?;
    let is_filled = |entry: fs::DirEntry| entry.metadata().is_ok_and(|it| it.len() > 0);
    ensure!(
        fs::read_dir(counts)?.flatten().any(is_filled),
        "{WHAT} left no counts for --pgo. Check that it runs {}, which must end by exit() rather \
         than by a signal, and may write to {}",
        shown(binary),
        shown(counts)
    );
    let mut merge = Command::new(&profdata.path);
    merge.args(["merge", "--failure-mode=all", "-o"]).arg(profile).arg(counts);
    phase.run("llvm-profdata", merge.stdin(Stdio::null()).stderr(phase.log()?))?;
    phase.finish("");
    Ok(())
}
