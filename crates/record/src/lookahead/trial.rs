//! Finds out whether we may stop and read threads, without touching the target.

use std::fs::File;
use std::io::ErrorKind;

use updraft_interpreter::Span;

use crate::sys::process::{self, Decoy};
use crate::sys::ptrace;
use crate::{Source, Unavailable, procfs};

const SOURCE: Source = Source::LookAhead;
const YAMA_SCOPE: &str = "kernel/yama/ptrace_scope";

pub(crate) fn run(attach_to: Option<u32>) -> Result<(), Unavailable> {
    let scope = procfs::setting(YAMA_SCOPE).unwrap_or(0);
    try_on_a_child().map_err(|call| match scope {
        2.. => yama(scope, 1),
        _ => Unavailable::filtered(SOURCE, call),
    })?;
    let Some(pid) = attach_to else { return Ok(()) };
    // Opening this file takes the same permission as tracing.
    let may_open = |name| {
        !File::open(format!("/proc/{pid}/{name}"))
            .is_err_and(|cause| cause.kind() == ErrorKind::PermissionDenied)
    };
    if !may_open("mem") {
        let only_yama_objects = scope > 0 && may_open("maps");
        return Err(if only_yama_objects {
            yama(scope, 0)
        } else {
            Unavailable::foreign(SOURCE, pid)
        });
    }
    match procfs::lineage(pid).map(|lineage| lineage.tracer) {
        Some(tracer @ 1..) => {
            let reason = format!("process {pid} is already traced by process {tracer}");
            Err(Unavailable::new(SOURCE, reason, "Detach that debugger first"))
        }
        _ => Ok(()),
    }
}

/// Yama can confine tracing to descendants, unless we have `CAP_SYS_PTRACE`.
pub(crate) fn reaches_strangers() -> Result<(), Unavailable> {
    const CAP_SYS_PTRACE: u32 = 19;
    match procfs::setting(YAMA_SCOPE) {
        Some(scope @ 1..) if !procfs::has_capability(CAP_SYS_PTRACE) => Err(yama(scope, 0)),
        _ => Ok(()),
    }
}

/// Fails with the name of the call that is forbidden.
fn try_on_a_child() -> Result<(), &'static str> {
    static READABLE: u8 = 1;
    let calls = [(libc::SYS_ptrace, "ptrace"), (libc::SYS_process_vm_readv, "process_vm_readv")];
    if let Some((_, name)) = calls.into_iter().find(|(call, _)| process::is_fatal(*call)) {
        return Err(name);
    }
    let child = Decoy::sleeping().map_err(|_| "fork")?;
    ptrace::seize_and_interrupt(procfs::Task { pid: child.pid, tid: child.pid })
        .map_err(|_| "ptrace")?;
    let span = Span { address: (&raw const READABLE).addr() as u64, length: 1 };
    ptrace::read_memory(child.pid, &[span], &mut [0]).map(drop).map_err(|_| "process_vm_readv")
}

fn yama(scope: i64, needed: i64) -> Unavailable {
    let remedy = if scope < 3 {
        format!("Run updraft as root, or run: sudo sysctl kernel.yama.ptrace_scope={needed}")
    } else {
        format!("Set it to {needed} in /etc/sysctl.d, and restart the machine")
    };
    Unavailable::new(SOURCE, format!("kernel.yama.ptrace_scope is {scope}"), remedy)
}
