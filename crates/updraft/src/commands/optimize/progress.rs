//! Shows a run's progress on stderr.

use std::cell::RefCell;
use std::io::IsTerminal;
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use updraft_pipeline::{Achievement, Observer, PhaseKind, Progress, Task, Warning, last_lines};
use updraft_toolchain::shown;

use crate::terminal::{note, note_time, warn};

const TITLE_WIDTH: usize = 30;

/// Prints a line for each phase. On a terminal, the log's last line shows while the phase lasts.
pub(in crate::commands) struct Terminal {
    bar: RefCell<Option<ProgressBar>>,
    is_verbose: bool,
}

impl Terminal {
    pub(in crate::commands) fn new(is_verbose: bool) -> Self {
        Self { bar: RefCell::default(), is_verbose }
    }
}

impl Observer for Terminal {
    fn run_started(&self, compiler: &str) {
        note(format_args!("Using {compiler}"));
    }

    fn candidate_started(&self, name: &str) {
        note(format_args!("Candidate {name}"));
    }

    fn candidate_dropped(&self, name: &str, reason: &str) {
        note(format_args!("Dropped {name}: {reason}"));
    }

    fn phase_started(&self, phase: PhaseKind, log: &Path) {
        if self.is_verbose {
            return note(format_args!("{phase}, with any output in {}", shown(log)));
        }
        let bar = ProgressBar::new_spinner();
        if bar.is_hidden() || !std::io::stderr().is_terminal() {
            return note(format_args!("{phase}..."));
        }
        let log = log.to_owned();
        let last_line = move |_: &ProgressState, out: &mut dyn std::fmt::Write| {
            let line = last_lines(&log, 1).pop().unwrap_or_default();
            let _ = write!(out, "{:.38}", line.trim());
        };
        let template = format!("{{prefix:{TITLE_WIDTH}}} {{elapsed:>7}}  {{msg}}{{log}}");
        let style = ProgressStyle::with_template(&template).expect("the template is valid");
        let bar = bar.with_style(style.with_key("log", last_line)).with_prefix(phase.to_string());
        bar.enable_steady_tick(Duration::from_millis(250));
        self.bar.replace(Some(bar));
    }

    fn phase_advanced(&self, progress: Progress) {
        if let Some(bar) = &*self.bar.borrow() {
            bar.set_message(format!("{progress}  "));
        }
    }

    fn phase_ended(&self, phase: PhaseKind, elapsed: Duration, achievement: Option<&Achievement>) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
        let seconds = elapsed.as_secs_f64();
        if let Some(achievement) = achievement {
            note(format!("{phase:TITLE_WIDTH$} {seconds:5.1} s  {achievement}").trim_end());
        } else if self.is_verbose {
            note(format_args!("{phase:TITLE_WIDTH$} {seconds:5.1} s  failed"));
        }
    }

    fn task_ended(&self, task: Task, elapsed: Duration) {
        if self.is_verbose {
            note_time(task, elapsed);
        }
    }

    fn warned(&self, warning: &Warning) {
        match &*self.bar.borrow() {
            Some(bar) => bar.suspend(|| warn(warning)),
            None => warn(warning),
        }
    }
}
