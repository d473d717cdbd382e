//! The phases of a run: their logs, their times, and the commands that they start.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use updraft_process::supervise;
use updraft_toolchain::shown;

use crate::error::cannot;
use crate::{
    Achievement, Error, ErrorKind, Observer, PhaseKind, Progress, Task, Warning, WarningKind,
    interrupt, log,
};

/// Numbers the phases of a run, and passes them and the warnings on to the observer.
pub(crate) struct Reporter<'a> {
    observer: &'a dyn Observer,
    logs: PathBuf,
    /// How long any one command may take.
    timeout: Option<Duration>,
    phases: Cell<u32>,
    warnings: RefCell<Vec<Warning>>,
    muted: RefCell<Vec<WarningKind>>,
}

impl<'a> Reporter<'a> {
    pub(crate) fn new(
        observer: &'a dyn Observer,
        logs: PathBuf,
        timeout: Option<Duration>,
    ) -> Self {
        let (warnings, muted) = Default::default();
        Self { observer, logs, timeout, phases: Cell::new(0), warnings, muted }
    }

    pub(crate) fn start(&self, kind: PhaseKind) -> Result<Phase<'a>, Error> {
        interrupt::check()?;
        Ok(self.start_even_if_interrupted(kind))
    }

    pub(crate) fn start_even_if_interrupted(&self, kind: PhaseKind) -> Phase<'a> {
        self.phases.set(self.phases.get() + 1);
        let log = self.logs.join(format!("{}-{}.log", self.phases.get(), kind.log_name()));
        self.observer.phase_started(kind, &log);
        let Self { observer, timeout, .. } = *self;
        Phase { observer, kind, log, timeout, started: Instant::now(), achievement: None }
    }

    /// Runs `action`, and tells the observer how long it took.
    pub(crate) fn time<T>(&self, task: Task, action: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = action();
        self.report_time(task, started.elapsed());
        result
    }

    pub(crate) fn report_time(&self, task: Task, elapsed: Duration) {
        self.observer.task_ended(task, elapsed);
    }

    pub(crate) fn warn(&self, kind: WarningKind, message: impl Display) {
        if self.muted.borrow().contains(&kind) {
            return;
        }
        let warning = Warning { kind, message: message.to_string() };
        self.observer.warned(&warning);
        self.warnings.borrow_mut().push(warning);
    }

    /// Passes on no more warnings of these kinds if there has been one, as the next candidate
    /// would only repeat it with other figures.
    pub(crate) fn mute_repeats(&self, kinds: &[WarningKind]) {
        self.muted.replace(kinds.iter().copied().filter(|&it| self.has_warned_of(it)).collect());
    }

    pub(crate) fn observer(&self) -> &dyn Observer {
        self.observer
    }

    pub(crate) fn has_warned_of(&self, kind: WarningKind) -> bool {
        self.warnings.borrow().iter().any(|warning| warning.kind == kind)
    }

    pub(crate) fn warnings(&self) -> Vec<Warning> {
        self.warnings.borrow().clone()
    }
}

/// A phase that is under way. If it is dropped without [`finish`](Self::finish), it has failed.
pub(crate) struct Phase<'a> {
    observer: &'a dyn Observer,
    kind: PhaseKind,
    log: PathBuf,
    timeout: Option<Duration>,
    started: Instant,
    achievement: Option<Achievement>,
}

impl Phase<'_> {
    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub(crate) fn show(&self, progress: Progress) {
        self.observer.phase_advanced(progress);
    }

    /// The log, emptied for the next command.
    pub(crate) fn log(&self) -> Result<File, Error> {
        File::create(&self.log).map_err(cannot("write", &self.log))
    }

    pub(crate) fn log_path(&self) -> &Path {
        &self.log
    }

    /// Runs a command that must succeed. `what` names it in an error.
    pub(crate) fn run(&self, what: &str, command: &mut Command) -> Result<(), Error> {
        let status = self.within(None, what, || {
            let status = updraft_process::interrupt::run(supervise(command));
            status.map_err(|cause| self.not_started(what, command, cause))
        })?;
        self.require_success(what, status)
    }

    /// Fails if the commands of `action` take longer than `patience` or the user's timeout, and ends them.
    pub(crate) fn within<T>(
        &self,
        patience: Option<Duration>,
        what: &str,
        action: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Some(limit) = patience.into_iter().chain(self.timeout).min() else { return action() };
        updraft_process::within(limit, action).unwrap_or_else(|| {
            let advice = if Some(limit) == self.timeout {
                ". Raise --timeout if it needs longer"
            } else {
                ""
            };
            let printed = self.quote_log().map(|text| format!("\nIt printed{text}"));
            let (limit, printed) = (seconds(limit), printed.unwrap_or_default());
            Err(self.failure(format!("{what} did not end within {limit}{advice}{printed}")))
        })
    }

    pub(crate) fn not_started(
        &self,
        what: &str,
        command: &Command,
        cause: std::io::Error,
    ) -> Error {
        let program = shown(command.get_program().as_ref());
        self.failure(format!("cannot start {what}, {program}: {cause}"))
    }

    pub(crate) fn require_success(&self, what: &str, status: ExitStatus) -> Result<(), Error> {
        self.require_success_with(what, status, None)
    }

    /// `printed` has the command's standard output, which is quoted if the log is empty.
    pub(crate) fn require_success_with(
        &self,
        what: &str,
        status: ExitStatus,
        printed: Option<&Path>,
    ) -> Result<(), Error> {
        interrupt::check()?;
        if status.success() {
            return Ok(());
        }
        let output = self.quote_log().or_else(|| log::quote(printed?));
        let output = output.as_deref().unwrap_or(", and printed nothing. Try it by itself");
        Err(self.failure(format!("{what} failed ({status}){output}")))
    }

    /// The end of a message that shows what the last command printed, if it printed anything.
    pub(crate) fn quote_log(&self) -> Option<String> {
        log::quote(&self.log)
    }

    pub(crate) fn failure(&self, message: String) -> Error {
        let kind = match self.kind {
            PhaseKind::Build(_) | PhaseKind::Rebuild | PhaseKind::Restore => ErrorKind::Build,
            PhaseKind::Rehearse
            | PhaseKind::Heap
            | PhaseKind::Race
            | PhaseKind::Time
            | PhaseKind::TimeShipped
            | PhaseKind::Survey => ErrorKind::Benchmark,
            PhaseKind::Count | PhaseKind::Record | PhaseKind::Export | PhaseKind::Reference => {
                ErrorKind::Training
            }
            PhaseKind::LayOut => ErrorKind::Layout,
            PhaseKind::Try | PhaseKind::Control | PhaseKind::Compare => ErrorKind::Behaviour,
            PhaseKind::Test => ErrorKind::Test,
            PhaseKind::Tidy => ErrorKind::File,
        };
        Error::new(kind, message)
    }

    pub(crate) fn finish(mut self, achievement: Achievement) {
        self.achievement = Some(achievement);
    }
}

/// A limit in a message, to a tenth of a second.
pub(crate) fn seconds(limit: Duration) -> String {
    format!("{} s", (limit.as_secs_f64() * 10.0).ceil() / 10.0)
}

impl Drop for Phase<'_> {
    fn drop(&mut self) {
        self.observer.phase_ended(self.kind, self.elapsed(), self.achievement.as_ref());
    }
}
