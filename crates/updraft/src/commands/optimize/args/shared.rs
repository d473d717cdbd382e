//! The flags that `updraft optimize` and `cargo updraft` share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use updraft_pipeline::FEWEST_PAIRS;

use crate::commands::profiles::AnswerFormat;
use crate::commands::record::SourceChoice;
use crate::commands::running::{Condition, RunningArgs, parse_time};
use crate::commands::settings;

const SAVED: &str = "Saved profiles";

#[derive(clap::Args)]
pub(in crate::commands) struct SharedArgs {
    /// How much of what a profile can give to use
    #[arg(long, value_enum, default_value = "layout")]
    pub(in crate::commands) effort: Effort,
    /// How long the run may take, such as 90s, 30m or 2h [default: what the most promising recipe needs and a tenth more, or 1m]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub(super) budget: Option<Duration>,
    /// With --effort full, try no huge pages, for code or for the heap
    #[arg(long, conflicts_with = "layout")]
    pub(super) no_huge_pages: bool,
    /// With --effort full, leave malloc as it is, even where keeping more of the heap would save page faults
    #[arg(long, conflicts_with = "layout")]
    pub(super) no_kept_heap: bool,
    /// A shell command that gives the program typical work. {} stands for the program
    #[arg(long, value_name = "CMD", conflicts_with_all = ["recording", "layout"])]
    pub(in crate::commands) train: Option<OsString>,
    /// A shell command to time with the ordinary and the optimized build. {} stands for each
    #[arg(long, value_name = "CMD")]
    pub(in crate::commands) bench: Option<OsString>,
    /// The binary that you ship today, once for each. The result is timed against it too, and --require faster is about it
    #[arg(long, value_name = "FILE")]
    pub(super) baseline: Vec<PathBuf>,
    /// A shell command that the result must pass, or the exit status is 1. {} stands for the program
    #[arg(long, value_name = "CMD")]
    pub(super) test: Option<OsString>,
    /// Exit with 1, and write no result, unless these hold
    #[arg(long, value_name = "CONDITIONS", value_enum, value_delimiter = ',')]
    pub(super) require: Vec<Condition>,
    /// Run the compiler's own profile-guided optimization first
    #[arg(long, conflicts_with_all = ["recording", "layout", "pgo_profile"])]
    pub(in crate::commands) pgo: bool,
    /// Where to write the result, or a folder for several [default: PATH.optimized, or target/updraft/NAME under cargo]
    #[arg(short, long, value_name = "OUT")]
    pub(in crate::commands) output: Option<PathBuf>,
    /// Train this often, and do not try the result on the training command [default: until there are enough samples, for up to 20 seconds]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub(in crate::commands) train_runs: Option<u32>,
    /// Where training samples come from [default: lookahead, or else the first that works]
    #[arg(long, value_enum, conflicts_with_all = ["recording", "layout", "print_flags"])]
    pub(in crate::commands) source: Option<SourceChoice>,
    /// Time this many pairs of runs [default: until the verdict is clear or the time is spent, from 10 to 200]
    #[arg(long, value_name = "N", requires = "bench")]
    #[arg(value_parser = value_parser!(u32).range(i64::from(FEWEST_PAIRS)..=500))]
    pub(in crate::commands) bench_pairs: Option<u32>,
    /// Build and train even if nothing has changed since the last run
    #[arg(long)]
    pub(in crate::commands) fresh: bool,
    /// Where to keep logs, recordings and wrappers [default: .updraft, or under target/updraft]
    #[arg(long, value_name = "DIR")]
    pub(in crate::commands) work_dir: Option<PathBuf>,
    /// How to print the outcome
    #[arg(long, value_enum, default_value_t = AnswerFormat::Text)]
    pub(in crate::commands) format: AnswerFormat,
    #[command(flatten)]
    settings: settings::Flags,
    /// Also print each phase's log file, and the time of each task within it
    #[arg(short, long)]
    pub(in crate::commands) verbose: bool,
    #[command(flatten)]
    pub(in crate::commands) running: RunningArgs,
    /// Use these recordings instead of training
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "layout", help_heading = SAVED)]
    pub(in crate::commands) recording: Vec<PathBuf>,
    /// The unstripped file that ran in the recordings, if it is not today's build. Repeat it for several
    #[arg(long, value_name = "ELF", requires = "recording", help_heading = SAVED)]
    pub(in crate::commands) recorded_binary: Vec<PathBuf>,
    /// The event to count in the recordings [default: one with branch stacks, or else time]
    #[arg(long, value_name = "NAME", requires = "recording", help_heading = SAVED)]
    pub(in crate::commands) event: Option<String>,
    /// Repeat what --save-layout has saved, in one build
    #[arg(long, value_name = "DIR", help_heading = SAVED)]
    pub(in crate::commands) layout: Option<PathBuf>,
    /// Save the result's layout, recipe and profiles for later builds
    #[arg(long, value_name = "DIR", help_heading = SAVED)]
    pub(in crate::commands) save_layout: Option<PathBuf>,
    /// Give the compiler this .profdata file, or gcc this folder of .gcda files, instead of running --pgo
    #[arg(long, value_name = "FILE", help_heading = SAVED)]
    pub(in crate::commands) pgo_profile: Option<PathBuf>,
    /// Only print the flags of a build that can be recorded, or of one that follows --layout
    #[arg(long, help_heading = SAVED)]
    #[arg(conflicts_with_all = ["train", "bench", "pgo", "recording", "output", "save_layout", "test", "require", "baseline", "server", "format"])]
    pub(in crate::commands) print_flags: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(in crate::commands) enum Effort {
    /// Only lay the code out
    Layout,
    /// Add LTO and a profile for the compiler, and keep the candidate that times best
    Full,
}
