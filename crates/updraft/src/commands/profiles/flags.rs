//! Flags that several verbs share.

use std::path::PathBuf;

use updraft_analysis::{Context, Settings};

use crate::commands::EventFlag;
use crate::terminal;

/// How a verb answers.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum AnswerFormat {
    /// Sentences and tables
    Text,
    /// One object on a line for each answer
    Json,
}

/// How many rows of each list to print.
#[derive(clap::Args, Clone, Copy)]
pub(super) struct Top {
    /// Rows to print of each list, or 0 for all
    #[arg(long = "top", value_name = "N", default_value_t = 10)]
    rows: usize,
}

impl Top {
    pub(super) fn max_rows(self) -> usize {
        if self.rows == 0 { usize::MAX } else { self.rows }
    }
}

/// Which build a profile should belong to.
#[derive(clap::Args, Clone, Default)]
pub(super) struct Build {
    /// The program or library that a recording, merged counts or a cc profile is of
    #[arg(long, value_name = "ELF", conflicts_with = "abc")]
    binary: Option<PathBuf>,
    #[command(flatten)]
    event: EventFlag,
    /// ArkCompiler: the bytecode, as an .abc file, a .hap package or a folder of those. Repeatable
    #[arg(long, value_name = "PATH")]
    abc: Vec<PathBuf>,
    /// Maple: use only the modules whose name is part of NAME, as the compiler does for a dex file
    #[arg(long, value_name = "NAME")]
    dex: Option<String>,
    /// Maple: the app that the profile must be of
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
}

/// What counts as hot.
#[derive(clap::Args, Clone, Copy, Default)]
pub(super) struct Heat {
    /// ArkCompiler, dynamic: leave out methods that never turned hot and have a count below N [default: 1]
    #[arg(long, value_name = "N")]
    hotness_threshold: Option<u32>,
    /// Maple: the share of functions that is hot, in millionths [default: 500000]
    #[arg(long, value_name = "PPM")]
    hot_rate: Option<u32>,
    /// Maple: the call count from which a function is hot. It overrides --hot-rate
    #[arg(long, value_name = "N")]
    hot_count: Option<u32>,
}

/// Parses a number from 0 to 100, which may end in `%`.
pub(super) fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}

pub(super) fn settings(build: &Build, heat: Heat) -> Settings {
    let Build { binary, event, abc, dex, package } = build.clone();
    let Heat { hotness_threshold, hot_rate, hot_count } = heat;
    Settings {
        binary,
        event: event.name,
        abc,
        dex,
        package,
        hotness_threshold,
        hot_rate,
        hot_count,
    }
}

/// A context that prints its warnings.
pub(crate) fn context(settings: Settings) -> Context<'static> {
    Context::new(settings).on_warning(terminal::warn)
}
