//! A server that runs beside other commands, and never outlives its handle.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use libc::{SIGKILL, SIGTERM, c_int, pid_t};

use crate::crashes::{CRASHES, ask_to_be_traced, follow};
use crate::procfs::{children_of, descendants_of, identity, is_alive, peak_bytes, runs};
use crate::usage::{Spent, spent_with_ended_children};
use crate::watchdog::supervised;
use crate::{Ended, Usage, supervise};

/// What is left of a server gets this long to obey each signal.
const GRACE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(5);

/// A running server. Dropping it ends every supervised process that has started since it did.
#[derive(Debug)]
pub struct Service {
    id: pid_t,
    keeper: Option<Keeper>,
    /// The supervised processes that are older than the server, such as a compiler's cache.
    earlier: BTreeSet<pid_t>,
    /// The processes that were asked to end.
    asked: Vec<pid_t>,
}

/// What collects the server's status.
#[derive(Debug)]
enum Keeper {
    /// Nothing waits for it before its end, since that would take the stops that a recorder expects.
    Parent(Child),
    Tracer(JoinHandle<io::Result<Ended>>),
}

impl Service {
    /// The command to give [`start`](Self::start) for a shell script.
    ///
    /// A second shell stays between the server and us. A recorder in this process would otherwise
    /// collect the server's status, and a signal to the server would leave nobody to report it.
    pub fn command(script: &OsStr) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", r#"sh -c "$0"; exit $?"#]).arg(script);
        command
    }

    /// Starts it in a process group of its own. If it `counts_crashes` it is traced, so that the
    /// crash of a worker shows, and it cannot be recorded.
    pub fn start(mut command: Command, counts_crashes: bool) -> io::Result<Self> {
        let earlier = supervised().collect();
        supervise(&mut command).process_group(0);
        let (id, keeper) = if counts_crashes {
            let (sender, started) = mpsc::channel();
            let tracer = thread::spawn(move || {
                let id = ask_to_be_traced(&mut command).spawn()?.id() as pid_t;
                let _ = sender.send(id);
                follow(id)
            });
            match started.recv() {
                Ok(id) => (id, Keeper::Tracer(tracer)),
                Err(_) => return Err(Keeper::Tracer(tracer).wait().expect_err("it sent no id")),
            }
        } else {
            let child = command.spawn()?;
            (child.id() as pid_t, Keeper::Parent(child))
        };
        Ok(Self { id, keeper: Some(keeper), earlier, asked: Vec::new() })
    }

    /// The process of which all the server's are descendants.
    pub fn id(&self) -> u32 {
        self.id as u32
    }

    /// Whether its command, or a process that was asked to end, still runs.
    pub fn is_running(&self) -> bool {
        is_alive(self.id) || self.asked.iter().any(|&id| is_alive(id))
    }

    /// Runs `load`, and tells how long that took and what CPU time the server used meanwhile.
    pub fn measure<E>(&self, load: impl FnOnce() -> Result<ExitStatus, E>) -> Result<Usage, E> {
        let spent = || descendants_of(self.id).filter_map(spent_with_ended_children).sum::<Spent>();
        let (before, started) = (spent(), Instant::now());
        let status = load()?;
        let wall = started.elapsed();
        let peak = descendants_of(self.id).map(peak_bytes).max().unwrap_or(0);
        Ok(spent().without(before).usage(status, wall, peak))
    }

    /// Sends `SIGTERM` to the topmost processes that run `program`, which end their own workers.
    /// If none runs it, as for a library, all of the server's processes get the signal.
    pub fn ask_to_end(&mut self, program: &Path) {
        let program = identity(program);
        let mut pending = vec![self.id];
        while let Some(id) = pending.pop() {
            if runs(id).is_some_and(|file| Some(file) == program) {
                self.asked.push(id);
            } else {
                pending.extend(children_of(id));
            }
        }
        if self.asked.is_empty() {
            self.asked.extend(descendants_of(self.id));
        }
        self.asked.iter().for_each(|&id| send(id, SIGTERM));
    }

    /// Ends whatever still runs, and tells how the server's command ended.
    pub fn end(mut self) -> io::Result<Ended> {
        self.end_processes();
        let mut ended = self.keeper.take().expect("only the end takes it").wait()?;
        // A shell reports a signal as 128 more than its number.
        if let Some(signal) = ended.status.code().map(|code| code - 128)
            && (1..libc::SIGRTMIN()).contains(&signal)
        {
            ended.status = ExitStatus::from_raw(signal);
            if CRASHES.contains(&signal) && ended.crashes.is_empty() {
                ended.crashes.push(signal);
            }
        }
        Ok(ended)
    }

    /// Tells the processes that are left to end, and then kills them.
    pub fn end_processes(&self) {
        // The mark finds a daemon that has left the tree, and the tree serves where no mark is allowed.
        let left = || {
            let tree = is_alive(self.id).then(|| descendants_of(self.id).chain([self.id]));
            let marked = supervised().filter(|id| !self.earlier.contains(id));
            marked.chain(tree.into_iter().flatten()).filter(|&id| is_alive(id))
        };
        for signal in [SIGTERM, SIGKILL] {
            let (started, mut told) = (Instant::now(), BTreeSet::new());
            while started.elapsed() < GRACE {
                let left: Vec<_> = left().collect();
                if left.is_empty() {
                    return;
                }
                left.into_iter().filter(|&id| told.insert(id)).for_each(|id| send(id, signal));
                thread::sleep(POLL);
            }
        }
    }
}

impl Keeper {
    fn wait(self) -> io::Result<Ended> {
        match self {
            Self::Parent(mut child) => Ok(Ended { status: child.wait()?, crashes: Vec::new() }),
            Self::Tracer(tracer) => {
                tracer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            }
        }
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        if let Some(keeper) = self.keeper.take() {
            self.end_processes();
            let _ = keeper.wait();
        }
    }
}

fn send(id: pid_t, signal: c_int) {
    // SAFETY: the call takes no pointer.
    unsafe { libc::kill(id, signal) };
}
