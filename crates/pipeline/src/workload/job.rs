//! One run of a workload: plain, traced, measured or recorded.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use updraft_process::{Ended, Usage, interrupt, run_counting_crashes, run_measured};
use updraft_record::{Options, Summary, record};

use super::server::Running;
use super::{Server, Workload, repeatable_input, shell};
use crate::Error;
use crate::error::cannot;
use crate::phase::Phase;

const LEAK_OPTIONS: &str = "LSAN_OPTIONS";

/// A run that is about to start. Whatever becomes of it, it leaves no server running.
pub(crate) struct Job<'a> {
    workload: &'a Workload,
    pub(super) phase: &'a Phase<'a>,
    /// The command's name in an error.
    pub(super) what: &'a str,
    pub(super) program: &'a Path,
    printed: Option<&'a Path>,
    patience: Option<Duration>,
    unset: &'a [&'a str],
    variable: Option<(&'a str, String)>,
    is_traced: bool,
}

impl Workload {
    /// Prepares a run with `program`, whose output goes to the phase's log.
    pub(crate) fn job<'a>(&'a self, phase: &'a Phase, what: &'a str, program: &'a Path) -> Job<'a> {
        let (printed, patience, unset, variable, is_traced) = Default::default();
        Job { workload: self, phase, what, program, printed, patience, unset, variable, is_traced }
    }
}

impl<'a> Job<'a> {
    /// Gives the command's standard output a file of its own.
    pub(crate) fn printing_to(self, file: &'a Path) -> Self {
        Self { printed: Some(file), ..self }
    }

    /// Fails the run if it takes longer than this, or than the user's timeout.
    pub(crate) fn within(self, patience: Option<Duration>) -> Self {
        Self { patience, ..self }
    }

    /// Takes these variables out of the environment.
    pub(crate) fn without(self, variables: &'a [&'a str]) -> Self {
        Self { unset: variables, ..self }
    }

    /// Puts this variable into the environment.
    pub(crate) fn with(self, variable: Option<(&'a str, String)>) -> Self {
        Self { variable, ..self }
    }

    /// Fails unless the command succeeds.
    pub(crate) fn run(self) -> Result<(), Error> {
        let status = self.limited(|| match self.server() {
            None => self.start_with(interrupt::run),
            Some(server) => self.serve(server).map(|ended| ended.status),
        })?;
        self.phase.require_success_with(self.what, status, self.printed)
    }

    /// The command may fail. The answer tells how it ended, and which processes crashed.
    pub(crate) fn trace(mut self) -> Result<Ended, Error> {
        self.is_traced = true;
        self.limited(|| match self.server() {
            None => self.start_with(run_counting_crashes),
            Some(server) => self.serve(server),
        })
    }

    /// Fails unless the command succeeds. The CPU time is that of `programs`, or of the server.
    pub(crate) fn measure(self, programs: &[PathBuf]) -> Result<Usage, Error> {
        let usage = self.limited(|| match self.server() {
            None => self.start_with(|command| run_measured(command, programs)),
            Some(server) => {
                let running = Running::start(server, &self, false)?;
                let usage = running.measure_load()?;
                running.stop().map(|_| usage)
            }
        })?;
        self.phase.require_success_with(self.what, usage.status, self.printed).map(|()| usage)
    }

    /// The command may fail, and the summary has its status. Of a server's load, nothing is recorded.
    pub(crate) fn record(mut self, options: &Options) -> Result<Summary, Error> {
        self.is_traced = true;
        self.limited(|| match self.server() {
            None => Ok(record(self.command()?, options)?),
            Some(server) => Running::start(server, &self, false)?.record_load(options),
        })
    }

    fn server(&self) -> Option<&'a Server> {
        match self.workload {
            Workload::Served { server, .. } => Some(server),
            Workload::Shell(_) | Workload::Arguments(_) => None,
        }
    }

    /// Gives the load's status, and the server's crashes.
    fn serve(&self, server: &Server) -> Result<Ended, Error> {
        let running = Running::start(server, self, self.is_traced)?;
        let status = running.load()?;
        Ok(Ended { status, crashes: running.stop()? })
    }

    fn limited<T>(&self, action: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let result = self.phase.within(self.patience, self.what, action);
        crate::interrupt::check().and(result)
    }

    /// Runs the command alone, which for a server is its load.
    pub(super) fn run_load(&self) -> Result<ExitStatus, Error> {
        self.start_with(interrupt::run)
    }

    fn start_with<T>(
        &self,
        run: impl FnOnce(&mut Command) -> std::io::Result<T>,
    ) -> Result<T, Error> {
        let mut command = self.command()?;
        run(&mut command).map_err(|cause| self.phase.not_started(self.what, &command, cause))
    }

    fn command(&self) -> Result<Command, Error> {
        let mut command = match self.workload {
            Workload::Shell(text) | Workload::Served { load: text, .. } => {
                shell(text, self.program)
            }
            Workload::Arguments(arguments) => {
                let mut command = Command::new(self.program);
                command.args(arguments);
                command
            }
        };
        self.prepare(&mut command, self.phase.log()?)?;
        command.stdin(repeatable_input());
        if let Some(file) = self.printed {
            command.stdout(File::create(file).map_err(cannot("write", file))?);
        }
        Ok(command)
    }

    /// Gives any command of this run its environment, its log and the watchdog's mark.
    pub(super) fn prepare(&self, command: &mut Command, log: File) -> Result<(), Error> {
        command.stdout(log.try_clone().map_err(cannot("run", self.program))?).stderr(log);
        for variable in self.unset {
            command.env_remove(variable);
        }
        command.envs(self.variable.clone());
        // A sanitizer's leak check traces the program, and fails it if it is traced already.
        if self.is_traced {
            let mut options = std::env::var_os(LEAK_OPTIONS).unwrap_or_default();
            options.push(":detect_leaks=0");
            command.env(LEAK_OPTIONS, options);
        }
        updraft_process::supervise(command);
        Ok(())
    }
}
