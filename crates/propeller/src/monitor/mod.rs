//! Watching a run: progress while it lasts, and telemetry when it is done.

mod request;
mod server;
mod site;
mod status;

use std::io;

use updraft_binary::Binary;

use crate::error::Failure;
use crate::{Error, Statistics};
pub use server::StatusServer;
pub use status::Status;

/// Shows a run's progress.
pub trait Consumer: Sync {
    /// Gets the status, which stays current. An error ends the run.
    fn start(&self, status: &Status) -> io::Result<()>;

    /// Is told that the status may have changed, from any thread.
    fn update(&self, _status: &Status) {}

    /// Follows every successful [`start`](Self::start), whether the run succeeds, fails or panics.
    fn stop(&self);
}

/// A callback for after the files are written.
pub type Telemetry<'a> = &'a dyn Fn(&Binary, &Statistics);

/// Who watches a [`Job`](crate::Job). By default nobody does, and nothing is sent anywhere.
#[derive(Default)]
#[non_exhaustive]
pub struct Observers<'a> {
    /// Started in this order, and stopped in the opposite one.
    pub consumers: Vec<&'a dyn Consumer>,
    /// Each is called once, if the run succeeds.
    pub telemetry: Vec<Telemetry<'a>>,
}

/// Stops the consumers when dropped.
pub(crate) struct Watch<'a> {
    status: Status,
    started: Vec<&'a dyn Consumer>,
}

impl<'a> Watch<'a> {
    pub(crate) fn start(status: Status, consumers: &[&'a dyn Consumer]) -> Result<Self, Error> {
        let mut watch = Self { status, started: Vec::new() };
        for &consumer in consumers {
            consumer.start(&watch.status).map_err(Failure::Consumer)?;
            watch.started.push(consumer);
        }
        Ok(watch)
    }

    pub(crate) fn update(&self) {
        self.started.iter().for_each(|consumer| consumer.update(&self.status));
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.started.iter().rev().for_each(|consumer| consumer.stop());
    }
}
