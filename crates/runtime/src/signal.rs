//! Saving on a signal. The handler only wakes a thread, which does the work.

use std::thread::{self, JoinHandle};

use signal_hook::iterator::{Handle, Signals};

use crate::Error;

/// The signal that makes ArkCompiler save: `kill -50 PID`.
pub const DEFAULT_SIGNAL: i32 = 50;

/// Reacts to one signal until dropped. After that the signal is ignored, so a late one cannot kill.
pub(crate) struct SignalWatch {
    handle: Handle,
    thread: Option<JoinHandle<()>>,
}

impl SignalWatch {
    pub(crate) fn start(signal: i32, react: impl Fn() + Send + 'static) -> Result<Self, Error> {
        let is_fault = signal_hook::consts::FORBIDDEN.contains(&signal) || signal == libc::SIGBUS;
        if is_fault || !(1..=libc::SIGRTMAX()).contains(&signal) {
            let advice = format!("Use a free one, such as {DEFAULT_SIGNAL}");
            return Err(Error::Invalid(format!("signal {signal} cannot ask for a save. {advice}")));
        }
        let mut signals = Signals::new([signal])
            .map_err(|cause| Error::System { action: "handle the signal", cause })?;
        let handle = signals.handle();
        let thread = thread::Builder::new()
            .name("updraft-signal".into())
            .spawn(move || signals.forever().for_each(|_| react()))
            .map_err(Error::no_thread)?;
        Ok(Self { handle, thread: Some(thread) })
    }
}

impl Drop for SignalWatch {
    fn drop(&mut self) {
        self.handle.close();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
