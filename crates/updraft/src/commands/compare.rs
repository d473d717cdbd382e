//! `updraft compare`: times two existing binaries.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::value_parser;
use updraft_pipeline::{
    Compared, Duel, Error, ErrorKind, FEWEST_PAIRS, Outputs, comparison_as_json, interrupt,
};
use updraft_toolchain::WorkFolder;

use super::optimize::Terminal;
use super::profiles::AnswerFormat;
use super::running::{Condition, RunningArgs, parse_time};
use super::{answer, settings};

/// Time two programs or libraries against each other
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  updraft compare app app.optimized --bench '{} input.txt'
  updraft compare old new --server '{} --port 7000' --ready 'client ping' \\
      --bench 'client load' --figure '{} requests per second' --better higher")]
pub(super) struct Args {
    /// The binary to compare with
    before: PathBuf,
    /// The binary that the verdict is about
    after: PathBuf,
    /// The shell command to time. {} stands for each binary
    #[arg(long, value_name = "CMD")]
    bench: OsString,
    /// Time this many pairs of runs [default: until the verdict is clear or the time is spent, from 10 to 200]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(i64::from(FEWEST_PAIRS)..=500))]
    bench_pairs: Option<u32>,
    /// How long timing may go on without a clear verdict, such as 90s or 30m [default: 40s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    budget: Option<Duration>,
    /// Exit with 1 unless these hold for the second binary
    #[arg(long, value_name = "CONDITIONS", value_enum, value_delimiter = ',')]
    require: Vec<Condition>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = AnswerFormat::Text)]
    format: AnswerFormat,
    #[command(flatten)]
    settings: settings::Flags,
    #[command(flatten)]
    running: RunningArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let format = args.format;
    let mut folder = tempfile::Builder::new().prefix("updraft-compare-").tempdir()?;
    let result = compare(args, folder.path());
    // Messages name its logs, and the outputs that differ.
    let is_named = match &result {
        Ok(compared) => compared.timed.outputs == Some(Outputs::Different),
        Err(error) => error.kind() == ErrorKind::Benchmark,
    };
    folder.disable_cleanup(is_named);
    drop(folder);
    let failure = result.as_ref().map_or_else(Some, |compared| compared.unmet.as_ref());
    let json = (format == AnswerFormat::Json).then(|| comparison_as_json(result.as_ref()));
    answer::give(json, result.as_ref().ok(), failure)
}

fn compare(args: Args, folder: &Path) -> Result<Compared, Error> {
    let benchmark = args.running.benchmark(args.bench, args.bench_pairs)?;
    let mut duel = Duel::new([args.before, args.after], benchmark);
    (duel.budget, duel.timeout) = (args.budget, args.running.timeout);
    duel.requirements = args.require.into_iter().map(Into::into).collect();
    let work = WorkFolder::open(folder)?;
    interrupt::catch();
    updraft_pipeline::compare(&duel, &work, &Terminal::new(false))
}
