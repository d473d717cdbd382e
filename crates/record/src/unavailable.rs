//! Why a source does not work here, and what would make it work.

use std::io::{self, ErrorKind};

use crate::{Source, procfs};

/// A source that cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{kind}: {reason}. {remedy}")]
#[non_exhaustive]
pub struct Unavailable {
    /// The source.
    pub kind: Source,
    /// What is in the way.
    pub reason: String,
    /// The next step, as a sentence.
    pub remedy: String,
}

impl Unavailable {
    pub(crate) fn new(kind: Source, reason: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { kind, reason: reason.into(), remedy: remedy.into() }
    }

    pub(crate) fn filtered(kind: Source, call: &str) -> Self {
        let capability = if kind == Source::LookAhead { "SYS_PTRACE" } else { "PERFMON" };
        let remedy = format!(
            "Allow it, with --cap-add {capability} for Docker or SystemCallFilter={call} for systemd"
        );
        Self::new(kind, format!("a seccomp filter or security policy forbids {call}"), remedy)
    }

    pub(crate) fn foreign(kind: Source, pid: u32) -> Self {
        let reason =
            format!("process {pid} belongs to another user, or has changed its privileges");
        Self::new(kind, reason, "Run updraft as that user, or as root")
    }

    pub(crate) fn locked_memory(kind: Source) -> Self {
        let remedy =
            "Raise ulimit -l or the setting kernel.perf_event_mlock_kb, or end other profilers";
        Self::new(kind, "even the smallest ring buffers exceed the limit on locked memory", remedy)
    }

    /// Explains a failure of `perf_event_open`.
    pub(crate) fn events(kind: Source, cause: &io::Error) -> Self {
        Self::events_at_level(kind, cause, procfs::setting("kernel/perf_event_paranoid"))
    }

    fn events_at_level(kind: Source, cause: &io::Error, paranoia: Option<i64>) -> Self {
        match (cause.raw_os_error(), paranoia) {
            (Some(libc::EACCES | libc::EPERM), Some(level @ 3..)) => Self::new(
                kind,
                format!("kernel.perf_event_paranoid is {level}"),
                "Run: sudo sysctl kernel.perf_event_paranoid=2",
            ),
            (Some(libc::EACCES | libc::EPERM), _) | (Some(libc::ENOSYS), Some(_)) => {
                Self::filtered(kind, "perf_event_open")
            }
            (Some(libc::EMFILE), _) => Self::new(
                kind,
                "each thread needs a descriptor for each CPU, and that is too many",
                "Raise ulimit -n",
            ),
            (code, _)
                if kind == Source::Hardware
                    && (is_missing(code) || cause.kind() == ErrorKind::Unsupported) =>
            {
                let remedy = "Virtual machines seldom have them, and the other sources need none";
                Self::new(kind, "this machine offers no branch records", remedy)
            }
            _ => {
                let remedy = "Use a kernel with CONFIG_PERF_EVENTS, or another source";
                Self::new(kind, format!("perf_event_open failed: {cause}"), remedy)
            }
        }
    }
}

/// The ways in which the kernel says that the processor lacks a feature.
fn is_missing(code: Option<i32>) -> bool {
    matches!(code, Some(libc::ENOENT | libc::ENODEV | libc::EOPNOTSUPP | libc::EINVAL))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_blames_the_setting_only_when_that_is_too_strict() {
        let denied = io::Error::from_raw_os_error(libc::EACCES);
        let advice =
            |level| Unavailable::events_at_level(Source::Timer, &denied, Some(level)).remedy;
        assert!(advice(4).contains("sysctl kernel.perf_event_paranoid=2"));
        assert!(advice(2).contains("--cap-add PERFMON"));
    }
}
