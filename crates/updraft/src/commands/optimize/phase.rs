//! One step of a run: its line of progress, its time and its log.

use std::fmt::Display;
use std::fs::File;
use std::io::{IsTerminal, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use updraft_io::{FileError, printable};

use super::{interrupt, shown};
use crate::terminal::note;

const TITLE_WIDTH: usize = 30;
const SHOWN_LINES: usize = 40;

pub(super) struct Phase {
    title: &'static str,
    log: PathBuf,
    started: Instant,
    bar: ProgressBar,
}

impl Phase {
    /// On a terminal, the log's last line shows beside the title.
    pub(super) fn start(title: &'static str, log: PathBuf) -> anyhow::Result<Self> {
        interrupt::check()?;
        let watched = log.clone();
        let last_line = move |_: &ProgressState, out: &mut dyn std::fmt::Write| {
            let line = last_lines(&watched, 1).pop().unwrap_or_default();
            let _ = write!(out, "{:.38}", line.trim());
        };
        let template = format!("{{prefix:{TITLE_WIDTH}}} {{elapsed:>7}}  {{msg}}{{log}}");
        let style = ProgressStyle::with_template(&template)?.with_key("log", last_line);
        let bar = ProgressBar::new_spinner().with_style(style).with_prefix(title);
        let bar = bar.with_finish(ProgressFinish::AndClear);
        if bar.is_hidden() || !std::io::stderr().is_terminal() {
            note(format_args!("{title}..."));
        } else {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        Ok(Self { title, log, started: Instant::now(), bar })
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub(super) fn show(&self, progress: impl Display) {
        self.bar.set_message(format!("{progress}  "));
    }

    /// The log, emptied for the next command.
    pub(super) fn log(&self) -> Result<File, FileError> {
        File::create(&self.log).map_err(|cause| FileError::new("write", &self.log, cause))
    }

    pub(super) fn run(&self, what: &str, command: &mut Command) -> anyhow::Result<()> {
        let status = interrupt::run(command).with_context(|| {
            format!("cannot start {what}, {}", shown(command.get_program().as_ref()))
        })?;
        self.require_success(what, status)
    }

    pub(super) fn require_success(&self, what: &str, status: ExitStatus) -> anyhow::Result<()> {
        interrupt::check()?;
        if status.success() {
            return Ok(());
        }
        let lines = last_lines(&self.log, SHOWN_LINES);
        if lines.is_empty() {
            bail!("{what} failed ({status}), and printed nothing. Try it by itself");
        }
        let mut output: String = lines.iter().map(|line| format!("  {line}\n")).collect();
        // A parallel build goes on for a while after its first error.
        if let Some(first) = first_error(&self.log).filter(|first| !lines.contains(first)) {
            output = format!("  {first}\n  ...\n{output}");
        }
        bail!("{what} failed ({status}):\n{output}Its whole output is in {}", shown(&self.log))
    }

    pub(super) fn finish(self, detail: impl Display) {
        self.bar.finish_and_clear();
        let seconds = self.elapsed().as_secs_f64();
        note(format!("{:TITLE_WIDTH$} {seconds:5.1} s  {detail}", self.title).trim_end());
    }
}

fn end_of(log: &Path, bytes: u64) -> Vec<u8> {
    let mut text = Vec::new();
    let _ = File::open(log).and_then(|mut file| {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(bytes)))?;
        file.take(bytes).read_to_end(&mut text)
    });
    text
}

fn lines_of(text: &[u8]) -> impl DoubleEndedIterator<Item = String> {
    let lines = text.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_empty());
    lines.map(|line| format!("{:.500}", printable(line)))
}

fn last_lines(log: &Path, count: usize) -> Vec<String> {
    let text = end_of(log, count as u64 * 1024);
    let newest_first: Vec<_> = lines_of(&text).rev().take(count).collect();
    newest_first.into_iter().rev().collect()
}

fn first_error(log: &Path) -> Option<String> {
    lines_of(&end_of(log, 1 << 22)).find(|line| line.contains("error: "))
}
