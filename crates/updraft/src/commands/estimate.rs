//! `updraft estimate`

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use updraft_estimate::{Gain, Options, estimate_command, estimate_profiles};

use super::profiles::{AnswerFormat, expand, print};
use crate::terminal;

/// Say where an ordinary binary's time goes, and whether it is likely to gain from optimize
///
/// It runs the command once, and discards its output. Any compiler's binary will do, stripped too.
/// Exits with 0 if a gain is likely, and with 1 if not.
#[derive(clap::Args)]
#[command(
    override_usage = "updraft estimate [OPTIONS] -- <CMD>...\n       updraft estimate [OPTIONS] <PROFILE>...",
    after_help = "\
Examples:
  updraft estimate -- ./app typical.txt
  updraft estimate --binary ./server -- ./load-test.sh
  updraft estimate host1.data host2.data"
)]
pub(super) struct Args {
    /// Recordings or merged counts, folders of those, or @LIST for a text file that names them
    #[arg(value_name = "PROFILE", required_unless_present = "command")]
    profiles: Vec<PathBuf>,
    /// A program or library that counts as its own code. Repeatable [default: the busiest program]
    #[arg(long, value_name = "ELF")]
    binary: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t = AnswerFormat::Text)]
    format: AnswerFormat,
    /// The command to run, with typical work for half a second or more
    #[arg(value_name = "CMD", last = true, conflicts_with = "profiles")]
    command: Vec<OsString>,
}

pub(super) fn run(args: &Args) -> Result<ExitCode> {
    let mut options = Options::default();
    options.binaries.clone_from(&args.binary);
    let estimate = if let [program, arguments @ ..] = &args.command[..] {
        estimate_command(program, arguments, &options)?
    } else {
        let profiles = expand(&args.profiles)?;
        ensure!(!profiles.is_empty(), "found no profile. Name a recording, or a command after --");
        estimate_profiles(&profiles, &options)?
    };
    estimate.warnings.iter().for_each(terminal::warn);
    let out = &mut io::stdout().lock();
    let printed = match args.format {
        AnswerFormat::Text => write!(out, "{estimate}"),
        AnswerFormat::Json => print::json(&serde_json::to_value(&estimate)?, out),
    };
    print::exit_with(u8::from(estimate.full_effort() == Gain::Little), printed)
}
