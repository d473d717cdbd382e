//! Lets a burst read the clock. Like memory that other threads write, it is read as it stands.
//!
//! The vDSO computes the time from the cycle counter and from kernel pages that no other process
//! may read. But the recorder has the same pages, at the same distance from its own vDSO.

use std::ops::Range;
use std::sync::LazyLock;

use updraft_interpreter::Span;

use crate::procfs::{Region, Task};
use crate::sys::clock::copy_own_memory;

const VDSO: &[u8] = b"[vdso]";

/// The recorder's time pages, and the start of its vDSO.
static OWN: LazyLock<Option<(Range<u64>, u64)>> = LazyLock::new(|| {
    let id = std::process::id();
    let regions = Task { pid: id, tid: id }.regions()?;
    let mut pages = regions.iter().filter(|region| region.path.starts_with(b"[vvar"));
    let first = pages.next()?;
    let end = pages.next_back().unwrap_or(first).addresses.end;
    Some((first.addresses.start..end, vdso_start(&regions)?))
});

fn vdso_start(regions: &[Region]) -> Option<u64> {
    regions.iter().rfind(|region| region.path == VDSO).map(|region| region.addresses.start)
}

/// Where one process has its time pages.
pub(super) struct TimePages {
    addresses: Range<u64>,
    own_start: u64,
}

impl TimePages {
    pub(super) fn among(regions: &[Region]) -> Option<Self> {
        let (own, own_vdso) = OWN.as_ref()?;
        let shift = vdso_start(regions)?.wrapping_sub(*own_vdso);
        Some(Self {
            addresses: own.start.wrapping_add(shift)..own.end.wrapping_add(shift),
            own_start: own.start,
        })
    }

    pub(super) fn hold(&self, span: &Span) -> bool {
        self.addresses.contains(&span.address)
    }

    /// Copies from `address` on, and returns how much. Another time namespace has other pages.
    pub(super) fn read(&self, tid: u32, address: u64, buffer: &mut [u8]) -> usize {
        let namespace = |process: &str| std::fs::read_link(format!("/proc/{process}/ns/time")).ok();
        if namespace("self") != namespace(&tid.to_string()) {
            return 0;
        }
        let length = buffer.len().min((self.addresses.end - address) as usize);
        copy_own_memory(self.own_start + (address - self.addresses.start), &mut buffer[..length])
            .unwrap_or(0)
    }
}
