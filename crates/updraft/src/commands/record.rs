//! `updraft record`

use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::Duration;

use updraft_io::{counted, printable_path};
use updraft_record::{Options, Source, Summary, Unavailable};

use crate::terminal::{note, warn};

/// Record the branches of a command or a running process
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  updraft record -- ./server --benchmark
  updraft record --overhead 80 --only ./server -- ./train.sh
  updraft record -p 1234 --duration 60")]
pub(super) struct Args {
    /// The file to write
    #[arg(short, long, value_name = "FILE", default_value = "perf.data")]
    output: PathBuf,
    /// Where samples come from
    #[arg(long, value_enum, default_value_t = SourceChoice::Auto)]
    source: SourceChoice,
    /// The share of the program's time that recording may take [default: 20, or 2 with -p]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    overhead: Option<f64>,
    /// The most branches in one look-ahead burst [default: 4000, or 2000 with -p]
    #[arg(long, value_name = "BRANCHES")]
    burst: Option<usize>,
    /// Sample only the processes that have this program or library loaded
    #[arg(long, value_name = "ELF")]
    only: Option<PathBuf>,
    /// Record this running process, with its threads and descendants
    #[arg(short, long, conflicts_with = "command")]
    pid: Option<u32>,
    /// With -p, stop after this time instead of at Ctrl-C
    #[arg(long, value_name = "SECONDS", conflicts_with = "command", value_parser = parse_seconds)]
    duration: Option<Duration>,
    /// The command to run and record
    #[arg(value_name = "CMD", trailing_var_arg = true, required_unless_present = "pid")]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SourceChoice {
    /// The first of the others that works here
    Auto,
    /// The processor's branch records
    Hardware,
    /// Branches predicted from a briefly stopped thread
    Lookahead,
    /// Addresses alone
    Timer,
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    text.strip_suffix('%').unwrap_or(text).parse().map_err(|_| "give a percentage, such as 2")
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("give a number of seconds above 0")
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut options = Options::new(args.output);
    options.source = match args.source {
        SourceChoice::Auto => None,
        SourceChoice::Hardware => Some(Source::Hardware),
        SourceChoice::Lookahead => Some(Source::LookAhead),
        SourceChoice::Timer => Some(Source::Timer),
    };
    options.overhead_percent = args.overhead;
    options.burst = args.burst;
    options.only = args.only;
    let summary = if let Some(pid) = args.pid {
        updraft_record::attach(pid, args.duration, &options)?
    } else {
        let mut command = Command::new(&args.command[0]);
        command.args(&args.command[1..]);
        updraft_record::record(command, &options)?
    };
    describe(&summary, &options);
    if summary.interrupted
        && summary.status.and_then(|status| status.signal()) == Some(libc::SIGINT)
    {
        die_of_interrupt();
    }
    // A shell reports death by a signal in the same way.
    let code = summary.status.and_then(|status| status.code().or(status.signal().map(|n| 128 + n)));
    Ok(ExitCode::from(code.unwrap_or(0) as u8))
}

/// A script stops at Ctrl-C only if the command that it waits for dies of it.
#[allow(unsafe_code)]
fn die_of_interrupt() {
    // SAFETY: the call takes no pointer.
    unsafe { libc::raise(libc::SIGINT) };
}

fn describe(summary: &Summary, options: &Options) {
    let Summary { samples, branches, threads, processes, .. } = *summary;
    let unit = if summary.source == Source::LookAhead { "burst" } else { "sample" };
    let content = match summary.source {
        Source::Timer => counted(samples, unit),
        _ => format!("{} in {}", counted(branches, "branch"), counted(samples, unit)),
    };
    note(format_args!("Recorded {content} to {}", printable_path(&options.output)));
    note(format_args!("  source      {}", summary.source));
    for Unavailable { kind, reason, remedy, .. } in &summary.passed_over {
        // Look-ahead is as good as hardware, so only a fall to the timer is worth a fix.
        let remedy =
            if summary.source == Source::Timer { format!(". {remedy}") } else { String::new() };
        note(format_args!("              not {kind}: {reason}{remedy}"));
    }
    note(format_args!(
        "  sampled     {} in {}, over {:.2} s",
        counted(threads, "thread"),
        counted(processes, "process"),
        summary.elapsed.as_secs_f64()
    ));
    note(format_args!(
        "  overhead    {:.2}% (held for {:.3} s, ran for {:.3} s)",
        summary.overhead_percent(),
        summary.held.as_secs_f64(),
        summary.cpu_time.as_secs_f64()
    ));
    if !summary.burst_ends.is_empty() {
        note(format_args!("  burst ends  {}", burst_ends(&summary.burst_ends)));
    }
    if summary.lost_records > 0 {
        warn(format_args!(
            "the kernel dropped {} records. Lower --overhead, or raise ulimit -l",
            summary.lost_records
        ));
    }
    let unseen = format!(
        "about {:.2}% of execution is in code with no sample",
        100.0 * summary.unseen_share
    );
    match summary.shortfall {
        None => note(format_args!("  coverage    enough samples: {unseen}")),
        Some(_) if samples == 0 => {
            let only = options.only.as_deref().map(printable_path);
            let only = only.map(|file| format!(" Check that a process loads {file}."));
            let advice = "Give the program more work, or raise --overhead";
            warn(format_args!("no samples.{} {advice}", only.unwrap_or_default()))
        }
        Some(factor) => warn(format_args!(
            "too few samples: only {}, and {unseen}. Record about {factor} times as long ({:.1} s), or raise --overhead",
            counted(samples, unit),
            summary.elapsed.as_secs_f64() * factor as f64
        )),
    }
}

fn burst_ends(ends: &[(String, u64)]) -> String {
    let total = |ends: &[(String, u64)]| ends.iter().map(|(_, count)| count).sum::<u64>();
    let share =
        |reason: &str, count| format!("{:.1}% {reason}", 100.0 * count as f64 / total(ends) as f64);
    let (frequent, rare) = ends.split_at(ends.len().min(5));
    let mut parts: Vec<_> = frequent.iter().map(|(reason, count)| share(reason, *count)).collect();
    if !rare.is_empty() {
        parts.push(share("other", total(rare)));
    }
    parts.join(", ")
}
