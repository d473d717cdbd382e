use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;

use updraft_jit::{Event, Origin};

use crate::sync::lock;
use crate::{Error, store};

type OnEvent = Box<dyn Fn(&Event, &Origin) -> io::Result<()> + Send + Sync>;
type OnMetrics = Box<dyn Fn(&str) -> io::Result<()> + Send + Sync>;

/// Where diagnostics go. A sink runs on the thread that reported, with no lock of the counters held.
pub struct Sink(pub(super) Target);

pub(super) enum Target {
    Events(OnEvent),
    Metrics(OnMetrics),
}

impl Sink {
    /// Hands each event to `receive`.
    pub fn new(
        receive: impl Fn(&Event, &Origin) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self(Target::Events(Box::new(receive)))
    }

    /// Log lines as ArkCompiler's standalone VM prints them.
    pub fn console(out: impl Write + Send + 'static) -> Self {
        Self::text(out, |event, _| Some(event.to_console()))
    }

    /// Log lines with hilog's prefix, which adds the time, the process and the thread.
    pub fn hilog(out: impl Write + Send + 'static) -> Self {
        Self::text(out, |event, origin| Some(event.to_hilog(origin)))
    }

    /// The two reports as the JSON lines of `hisysevent`.
    pub fn system_events(out: impl Write + Send + 'static) -> Self {
        Self::text(out, Event::to_system_event)
    }

    /// A file of OpenMetrics text, replaced at each stats report, at a flush and at the end.
    pub fn open_metrics_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = store::prepare(path.as_ref())?;
        let replace = move |text: &str| {
            updraft_io::replace_file(&path, text.as_bytes()).map_err(io::Error::other)
        };
        Ok(Self(Target::Metrics(Box::new(replace))))
    }

    fn text(
        out: impl Write + Send + 'static,
        format: fn(&Event, &Origin) -> Option<String>,
    ) -> Self {
        let out = Mutex::new(out);
        // One write for all of an event's lines keeps them together in a shared file.
        Self::new(move |event, origin| {
            let Some(text) = format(event, origin) else { return Ok(()) };
            let mut out = lock(&out);
            out.write_all(text.as_bytes()).and_then(|()| out.flush())
        })
    }
}
