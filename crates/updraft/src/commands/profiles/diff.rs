use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};

pub(super) use super::changes::{Changes, Label, overlap, pair_up};
use super::check::answer;
use super::family::detect;
use super::flags::{Build, Flags, Heat};
use super::input::{Input, shown};
use super::show::{AnswerFormat, print_answer};
use super::table::Top;

/// Say what changed between two profiles
///
/// Exits with 0 if their content is the same, 1 if it differs, and 2 on an error.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  updraft diff training.data fleet.parquet --binary server\n  updraft diff monday.ap tuesday.ap"
)]
pub(crate) struct Args {
    /// The earlier profile
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The later profile
    #[arg(value_name = "B")]
    after: PathBuf,
    /// What to print
    #[arg(long, value_enum, default_value_t = AnswerFormat::Text)]
    format: AnswerFormat,
    #[command(flatten)]
    top: Top,
    #[command(flatten)]
    build: Build,
}

pub(super) fn run(args: &Args) -> Result<ExitCode> {
    if args.before == *"-" && args.after == *"-" {
        bail!("standard input can be only one of the two profiles. Name a file for the other");
    }
    let (before, after) = (Input::open(&args.before)?, Input::open(&args.after)?);
    let (family, other) = (detect(&before)?, detect(&after)?);
    if family.name() != other.name() {
        let (first, second) = (shown(&args.before), shown(&args.after));
        bail!(
            "{first} is {}, but {second} is {}. Name two of one kind",
            family.name(),
            other.name()
        );
    }
    let flags = Flags::new(&args.build, Heat::default());
    flags.ensure_apply(family, &before)?;
    let mut changes = family.diff(before, after, &flags)?;
    changes.sort();
    let (status, mut out) = (u8::from(!changes.is_empty()), BufWriter::new(io::stdout().lock()));
    let printed = match args.format {
        AnswerFormat::Text => changes.print(args.top, &mut out),
        AnswerFormat::Json => print_answer(&mut out, &changes.to_json()),
    };
    answer(status, printed.and_then(|()| out.flush()))
}
