//! Starts a server, waits until it is ready, loads it and stops it.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use updraft_process::{Service, Usage};
use updraft_record::{Options, Summary, attach};

use super::job::Job;
use super::{script, shell};
use crate::error::{cannot, fail};
use crate::phase::seconds;
use crate::{Error, interrupt, log};

const USUAL_TIMEOUT: Duration = Duration::from_secs(60);
const SHORTEST_WAIT: Duration = Duration::from_millis(5);
/// How often a load is checked for having lost its server.
const WATCH_PERIOD: Duration = Duration::from_millis(250);
/// The statuses with which a shell says that it cannot run a command, or cannot find it.
const NOT_RUNNABLE: [i32; 2] = [126, 127];
/// The recorder spares a process that it attaches to. These are its settings for a command.
const BURST: usize = 4000;
const NO_LIMIT_ON_PAUSES: Duration = Duration::from_secs(1);

/// How a server is started and stopped. Each is a shell command, in which `{}` stands for the binary.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Server {
    /// Runs the server, and stays in the foreground.
    pub start: OsString,
    /// Succeeds once the server takes requests, and fails while none runs.
    pub ready: OsString,
    /// Makes the server end. By default it gets `SIGTERM`.
    pub stop: Option<OsString>,
    /// How long it may take to get ready, and how long to end.
    pub timeout: Duration,
}

impl Server {
    /// A server that ends on `SIGTERM`, and gets a minute to start and to end.
    pub fn new(start: impl Into<OsString>, ready: impl Into<OsString>) -> Self {
        Self { start: start.into(), ready: ready.into(), stop: None, timeout: USUAL_TIMEOUT }
    }
}

/// A server that has got ready. Dropping it ends its processes.
pub(super) struct Running<'a> {
    server: &'a Server,
    job: &'a Job<'a>,
    service: Service,
}

impl<'a> Running<'a> {
    pub(super) fn start(
        server: &'a Server,
        job: &'a Job<'a>,
        counts_crashes: bool,
    ) -> Result<Self, Error> {
        if is_ready(server, job)? {
            fail!(
                Config,
                "--ready succeeds before the server is started, so something else answers on its port \
                 or socket. Stop that or choose another port, and check that --ready fails while no \
                 server runs"
            );
        }
        let mut command = Service::command(&script(&server.start, job.program));
        log_to(job, "server", &mut command)?;
        let service = Service::start(command, counts_crashes);
        let running = Self { server, job, service: service.map_err(cannot("run", "sh".as_ref()))? };
        let has_ended = || !running.service.is_running();
        let is_in_time = wait_until(server.timeout, || Ok(has_ended() || is_ready(server, job)?))?;
        if has_ended() {
            return Err(running.ended_early("before it was ready"));
        }
        if !is_in_time {
            return Err(job.phase.failure(format!(
                "the server was not ready within {}. Check that --ready asks the port or socket that \
                 --server gives it, or raise --server-timeout{}{}",
                seconds(server.timeout),
                quote(job, "ready", "--ready"),
                quote(job, "server", "The server")
            )));
        }
        Ok(running)
    }

    /// Runs the load, and ends it if it waits for a server that is gone or outlives Ctrl-C.
    pub(super) fn load(&self) -> Result<ExitStatus, Error> {
        let (done, waiting) = mpsc::channel::<()>();
        let service = &self.service;
        thread::scope(|scope| {
            scope.spawn(move || {
                while waiting.recv_timeout(WATCH_PERIOD) == Err(RecvTimeoutError::Timeout) {
                    if !service.is_running() || interrupt::check().is_err() {
                        return service.end_processes();
                    }
                }
            });
            let status = self.job.run_load();
            drop(done);
            status
        })
    }

    pub(super) fn measure_load(&self) -> Result<Usage, Error> {
        self.service.measure(|| self.load())
    }

    /// Records the server from the start of the load to its own end. The status is the load's.
    pub(super) fn record_load(mut self, options: &Options) -> Result<Summary, Error> {
        let mut options = options.clone();
        options.burst.get_or_insert(BURST);
        options.max_pause.get_or_insert(NO_LIMIT_ON_PAUSES);
        let id = self.service.id();
        let (served, summary) = thread::scope(|scope| {
            let recorder = scope.spawn(|| attach(id, None, &options));
            // The recorder makes its file when it is set up.
            let has_begun = || Ok(options.output.exists() || recorder.is_finished());
            let status = wait_until(Duration::MAX, has_begun).and_then(|_| self.load());
            let served = status.and_then(|status| Ok((status, self.ask_to_end()?)));
            self.service.end_processes();
            (served, recorder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (status, was_running) = served?;
        self.end(was_running)?;
        let mut summary = summary?;
        summary.status = Some(status);
        Ok(summary)
    }

    /// Gives the signals of the server's processes that crashed and that it outlived.
    pub(super) fn stop(mut self) -> Result<Vec<i32>, Error> {
        let was_running = self.ask_to_end()?;
        self.end(was_running)
    }

    /// Waits until the server has ended. Tells whether it was still there to be asked.
    fn ask_to_end(&mut self) -> Result<bool, Error> {
        let Self { server, job, service } = self;
        interrupt::check()?;
        if !service.is_running() {
            return Ok(false);
        }
        let advice = if let Some(stop) = &server.stop {
            // Its status says little, since a server may close the connection without an answer.
            control(server, job, "stop", stop)?;
            format!(
                "of --stop. Mend that, or raise --server-timeout{}",
                quote(job, "stop", "--stop")
            )
        } else {
            service.ask_to_end(job.program);
            "of SIGTERM. Give --stop a command that ends it, or raise --server-timeout".into()
        };
        if wait_until(server.timeout, || Ok(!service.is_running()))? {
            return Ok(true);
        }
        let timeout = seconds(server.timeout);
        Err(job.phase.failure(format!("the server did not end within {timeout} {advice}")))
    }

    /// Servers answer a request to end with all kinds of statuses, so only a crash counts.
    fn end(self, was_running: bool) -> Result<Vec<i32>, Error> {
        let job = self.job;
        if !was_running {
            return Err(self.ended_early(&format!("during {}", job.what)));
        }
        let ended = self.service.end().map_err(cannot("wait for", job.program))?;
        if !ended.has_crashed() {
            return Ok(ended.crashes);
        }
        Err(job.phase.failure(format!(
            "the server crashed ({}) during {}, or when it was stopped{}",
            ended.status,
            job.what,
            quote(job, "server", "It")
        )))
    }

    fn ended_early(self, when: &str) -> Error {
        let Self { job, service, .. } = self;
        let status = match service.end() {
            Ok(ended) => ended.status,
            Err(cause) => return cannot("wait for", job.program)(cause),
        };
        let advice = if status.success() {
            "The command of --server must stay in the foreground until updraft stops it, so turn \
             off any daemon mode"
        } else {
            "Try the command of --server by itself"
        };
        let printed = quote(job, "server", "It");
        job.phase.failure(format!("the server ended ({status}) {when}. {advice}{printed}"))
    }
}

fn is_ready(server: &Server, job: &Job) -> Result<bool, Error> {
    control(server, job, "ready", &server.ready).map(|status| status.success())
}

/// Runs the command of `--ready` or `--stop`. `flag` is that name without its dashes.
fn control(server: &Server, job: &Job, flag: &str, text: &OsStr) -> Result<ExitStatus, Error> {
    let mut command = shell(text, job.program);
    log_to(job, flag, &mut command)?;
    let run = || updraft_process::interrupt::run(&mut command);
    let Some(status) = updraft_process::within(server.timeout, run) else {
        return Err(job.phase.failure(format!(
            "--{flag} did not end within {}. Give it a command that tries once, or raise \
             --server-timeout",
            seconds(server.timeout)
        )));
    };
    interrupt::check()?;
    let status = status.map_err(cannot("run", "sh".as_ref()))?;
    if status.code().is_some_and(|code| NOT_RUNNABLE.contains(&code)) {
        fail!(Config, "the command of --{flag} cannot be run ({status}){}", quote(job, flag, "It"));
    }
    Ok(status)
}

/// Tells whether `is_done` came true in time. The waits grow with the time that has passed.
fn wait_until(
    limit: Duration,
    mut is_done: impl FnMut() -> Result<bool, Error>,
) -> Result<bool, Error> {
    let started = Instant::now();
    while !is_done()? {
        interrupt::check()?;
        if started.elapsed() > limit {
            return Ok(false);
        }
        thread::sleep((started.elapsed() / 4).clamp(SHORTEST_WAIT, WATCH_PERIOD));
    }
    Ok(true)
}

fn log_of(job: &Job, name: &str) -> PathBuf {
    job.phase.log_path().with_extension(format!("{name}.log"))
}

fn log_to(job: &Job, name: &str, command: &mut Command) -> Result<(), Error> {
    let path = log_of(job, name);
    let log = std::fs::File::create(&path).map_err(cannot("write", &path))?;
    job.prepare(command.stdin(Stdio::null()), log)
}

/// The end of a message that shows what a command printed, if it printed anything.
fn quote(job: &Job, name: &str, who: &str) -> String {
    log::quote(&log_of(job, name)).map(|text| format!("\n{who} printed{text}")).unwrap_or_default()
}
