//! The threads that the kernel counts as traced by the calling thread.
//!
//! They are more than the threads with a request underway, since one that is killed stays traced
//! until it is collected. An `exec` waits for that, and attaching waits for the `exec`.

use crate::procfs::Task;
use crate::sys::process::Stop;
use crate::sys::{ptrace, signals};

/// The most threads that are traced at a time.
const MAX_TRACED: usize = 32;

#[derive(Default)]
pub(super) struct Attachments(Vec<Task>);

impl Attachments {
    /// Starts to trace a thread, if there is room for it and the kernel agrees.
    pub(super) fn seize(&mut self, task: Task) -> Option<()> {
        if self.0.len() >= MAX_TRACED {
            // No end is reported for a thread that the signal handler collects, or that calls `exec`.
            self.0.retain(|task| task.status().is_some_and(|status| status.is_traced));
        }
        if self.0.len() >= MAX_TRACED {
            return None;
        }
        // An `exec` does not wait for the first thread of its process.
        let siblings = self.0.iter().filter(|it| it.pid == task.pid && it.tid != it.pid);
        let siblings = Vec::from_iter(siblings.map(|it| it.tid));
        signals::collecting(&siblings, || ptrace::seize(task.tid))?.ok()?;
        self.0.push(task);
        Some(())
    }

    /// Releases a stopped thread. That fails only if it was killed, and then it stays traced.
    pub(super) fn detach(&mut self, stop: Stop) {
        if stop.detach().is_ok() {
            self.forget(stop.tid);
        }
    }

    /// Whether a signal may have cut a call short, in a thread that has not stopped for it yet.
    pub(super) fn have_stop_coming(&self) -> bool {
        let mut statuses = self.0.iter().filter_map(|task| task.status());
        statuses.any(|status| status.is_traced && status.awaits_discarded_signal())
    }

    pub(super) fn forget(&mut self, tid: u32) {
        self.0.retain(|task| task.tid != tid);
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;
    use std::time::Duration;

    use super::*;

    #[test]
    fn an_ignored_signal_is_seen_before_its_stop() {
        let mut child = Command::new("sleep").arg("60").spawn().unwrap();
        let (id, mut attachments) = (child.id(), Attachments::default());
        attachments.seize(Task { pid: id, tid: id }).unwrap();
        // This stop keeps the thread from taking the signal, as a busy machine would.
        ptrace::interrupt(id).unwrap();
        while !std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap().contains(") t ") {
            std::thread::sleep(Duration::from_millis(1));
        }
        let before = attachments.have_stop_coming();
        Command::new("sh").args(["-c", &format!("kill -WINCH {id}")]).status().unwrap();
        let after = attachments.have_stop_coming();
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!((before, after), (false, true));
    }
}
