use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::json;

use super::family::detect_or_log;
use super::flags::{Build, Flags, Heat};
use super::input::{BadContent, Input, shown};
use super::input_list::expand;
use super::show::{AnswerFormat, print_answer};
use super::table::{self, Top};
use crate::terminal;

/// Say whether profiles are intact, and whether they belong to a build
///
/// Exits with 0 if all are, 1 if one is damaged or stale, and 2 if one cannot be opened.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  updraft check perf.data cc.txt --binary server\n  updraft check modules.ap --abc entry.hap"
)]
pub(crate) struct Args {
    /// Files, folders, @LIST for a text file with one of those on each line, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t = AnswerFormat::Text)]
    format: AnswerFormat,
    #[command(flatten)]
    build: Build,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Verdict {
    #[default]
    Intact,
    Current,
    /// Its writer did not finish.
    CutShort,
    Empty,
    Stale,
    /// Of some other program.
    Unrelated,
    /// Readable, but it contradicts itself.
    Inconsistent,
}

/// What a family found out about a readable file.
#[derive(Default)]
pub(crate) struct Findings {
    pub(super) verdict: Verdict,
    /// What it is, then anything else worth a line.
    pub(super) lines: Vec<String>,
    /// Methods that no longer match: what happened, which method, and where it was.
    pub(super) mismatches: Vec<[String; 3]>,
    /// Native code has functions, and not methods.
    has_functions: bool,
}

impl Findings {
    pub(super) fn new(lines: impl IntoIterator<Item = String>) -> Self {
        Self { lines: lines.into_iter().collect(), ..Self::default() }
    }

    pub(super) fn of_functions() -> Self {
        Self { has_functions: true, ..Self::default() }
    }

    pub(super) fn is_positive(&self) -> bool {
        self.verdict <= Verdict::Current
    }

    /// The gravest verdict stays.
    pub(super) fn add(&mut self, verdict: Verdict, line: String) {
        self.verdict = self.verdict.max(verdict);
        self.lines.push(line);
    }

    /// Sums up a comparison of methods. `unknown` are those whose code was not given.
    pub(super) fn add_method_totals(&mut self, matching: usize, unknown: usize) {
        let mut line =
            format!("Methods: {matching} matching, {} not matching", self.mismatches.len());
        if unknown > 0 {
            line += &format!(", {unknown} in files that were not given");
        }
        let verdict = match self.verdict {
            _ if self.mismatches.is_empty() => Verdict::Intact,
            // The checksums say that this very code ran.
            Verdict::Current => Verdict::Inconsistent,
            _ => Verdict::Stale,
        };
        self.add(verdict, line);
    }

    /// For verbs that go on with what they can use of the build.
    pub(super) fn warn_unless_current(&self, path: &Path) {
        let problem = match self.verdict {
            Verdict::Stale => "is stale, so some methods lack names or lines",
            Verdict::Unrelated => "does not belong to that build, which adds nothing",
            _ => return,
        };
        terminal::warn(format_args!(
            "{} {problem}. `updraft check` gives the details",
            shown(path)
        ));
    }

    fn print(&self, path: &Path, out: &mut dyn Write) -> io::Result<()> {
        let verdict = match self.verdict {
            Verdict::Intact => "is intact",
            Verdict::Current => "is intact, and belongs to this build",
            Verdict::CutShort => "ends early. Its whole records can still be used",
            Verdict::Empty => "has nothing to lay out. Record a longer run",
            Verdict::Stale => "is intact, but stale. Record a new profile with this build",
            Verdict::Unrelated => "is intact, but does not belong to this build",
            Verdict::Inconsistent => "is inconsistent. Record a new profile",
        };
        writeln!(out, "{} {verdict}", shown(path))?;
        self.lines.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
        let (title, noun) = match self.has_functions {
            true => ("Functions that no longer match", "function"),
            false => ("Methods that no longer match", "method"),
        };
        table::print(out, title, ["problem", noun, "in"], &self.mismatches, Top::ALL, Clone::clone)
    }

    fn to_json(&self, path: &Path) -> serde_json::Value {
        let mismatches = self.mismatches.iter();
        let mismatches = mismatches
            .map(|[problem, name, home]| json!({ "problem": problem, "name": name, "in": home }));
        json!({
            "file": path.to_string_lossy(),
            "verdict": self.verdict,
            "details": self.lines,
            "mismatches": mismatches.collect::<Vec<_>>(),
        })
    }
}

fn examine(path: &Path, flags: &Flags) -> Result<Findings> {
    let input = Input::open(path)?;
    let family = detect_or_log(&input)?;
    flags.ensure_apply(family, &input)?;
    family.check(input, flags)
}

pub(super) fn run(args: &Args) -> Result<ExitCode> {
    let flags = Flags::new(&args.build, Heat::default());
    let files = expand(&args.files)?;
    ensure!(!files.is_empty(), "found no file to check. Name a profile, or a folder that has some");
    flags.bytecode()?;
    flags.binary()?;
    let is_json = args.format == AnswerFormat::Json;
    let (mut status, mut printed) = (0, Ok(()));
    let out = &mut io::stdout().lock();
    for path in &files {
        let (outcome, result) = match examine(path, &flags) {
            Ok(findings) if is_json => {
                ((!findings.is_positive()).into(), print_answer(out, &findings.to_json(path)))
            }
            Ok(findings) => ((!findings.is_positive()).into(), findings.print(path, out)),
            Err(error) if error.is::<BadContent>() && is_json => {
                let mut answer = Findings::new([error.to_string()]).to_json(path);
                answer["verdict"] = "damaged".into();
                (1, print_answer(out, &answer))
            }
            Err(error) if error.is::<BadContent>() => (1, writeln!(out, "{error}")),
            Err(error) => {
                terminal::note(format_args!("error: {error:#}"));
                (2, Ok(()))
            }
        };
        status = status.max(outcome);
        printed = printed.and(result);
    }
    answer(status, printed)
}

/// The status is the answer, so it must survive a reader that stops early.
pub(super) fn answer(status: u8, printed: io::Result<()>) -> Result<ExitCode> {
    match printed {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(status)),
    }
}
