//! What we know of one process's address space.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, Instant};

use updraft_samples::perf_writer::Context;

use crate::files::{self, BuildIds, Wanted};
use crate::output::Output;
use crate::procfs::{Image, Region, Stat, Task};

/// Mappings are read again after this many times the time that reading them takes.
const FRESHNESS: u32 = 200;

pub(super) struct Space {
    pub(super) image: Image,
    /// The mappings that hold code, in address order.
    pub(super) regions: Vec<Region>,
    /// The mappings that the file has. `None` before the first sample of this image.
    announced: Option<Vec<Region>>,
    has_news: bool,
    fresh_until: Instant,
    /// Whether it has the wanted file, and its size when we looked.
    verdict: Option<(bool, u64)>,
}

impl Space {
    pub(super) fn new(image: Image) -> Self {
        Self {
            image,
            regions: Vec::new(),
            announced: None,
            has_news: true,
            fresh_until: Instant::now(),
            verdict: None,
        }
    }

    /// Starts afresh if the process has called `exec`.
    pub(super) fn follow_exec(&mut self, image: Image) {
        if image != self.image {
            *self = Self::new(image);
        }
    }

    pub(super) fn refresh_if_old(&mut self, task: Task) {
        if Instant::now() >= self.fresh_until {
            self.refresh(task);
        }
    }

    /// Reads the mappings again, and tells whether one that we knew has gone.
    pub(super) fn refresh(&mut self, task: Task) -> bool {
        let started = Instant::now();
        let Some(mut regions) = task.regions() else { return false };
        self.fresh_until = started + (started.elapsed() * FRESHNESS).min(Duration::from_secs(2));
        regions.retain(|region| region.executable);
        let lost_one = self.regions.iter().any(|old| !has(&regions, old));
        self.has_news |= regions != self.regions;
        self.regions = regions;
        lost_one
    }

    /// Whether the process has `wanted` loaded. Loading a library changes its size.
    pub(super) fn has(
        &mut self,
        wanted: &Wanted,
        task: Task,
        stat: &Stat,
        ids: &mut BuildIds,
    ) -> bool {
        if let Some((found, size)) = self.verdict
            && (found || size == stat.virtual_size)
        {
            return found;
        }
        self.refresh(task);
        let mut code = self.regions.iter();
        let found =
            code.any(|region| wanted.matches(&region.path, ids.of(task.tid, region).as_ref()));
        self.verdict = Some((found, stat.virtual_size));
        found
    }

    /// Whether each address is in code that we know, and no library there has been swapped.
    pub(super) fn is_current(&self, task: Task, addresses: impl Iterator<Item = u64>) -> bool {
        let mut checked: Vec<&Region> = Vec::new();
        let mut last = 0..0;
        for address in addresses {
            if last.contains(&address) {
                continue;
            }
            let Some(region) = find(&self.regions, address) else {
                return false;
            };
            last = region.addresses.clone();
            if !checked.iter().any(|seen| seen.addresses == last) {
                checked.push(region);
            }
        }
        let is_library =
            |region: &&Region| region.inode != 0 && !self.image.has_code_in(&region.addresses);
        checked.into_iter().filter(is_library).all(|region| {
            match fs::read_link(files::link(task.tid, region)) {
                Ok(path) => path.as_os_str().as_bytes() == region.path,
                Err(error) => error.kind() != ErrorKind::NotFound,
            }
        })
    }

    /// Writes whatever a reader lacks to make sense of the next sample.
    pub(super) fn announce(
        &mut self,
        context: Context,
        name: &[u8],
        ids: &mut BuildIds,
        output: &mut Output,
    ) {
        if !std::mem::take(&mut self.has_news) {
            return;
        }
        let announced = self.announced.take().unwrap_or_else(|| {
            // We never saw the fork, so every process starts as if by `exec`, with no mappings.
            output.writer.name(Context { tid: context.pid, ..context }, name, true);
            Vec::new()
        });
        let code: Vec<_> = self.regions.clone();
        for region in code.iter().filter(|region| !has(&announced, region)) {
            output.mapping(context, region, ids.of(context.tid, region).as_ref());
        }
        self.announced = Some(code);
    }
}

pub(super) fn find(regions: &[Region], address: u64) -> Option<&Region> {
    let index = regions.partition_point(|region| region.addresses.end <= address);
    regions.get(index).filter(|region| region.addresses.contains(&address))
}

pub(super) fn has(regions: &[Region], region: &Region) -> bool {
    find(regions, region.addresses.start) == Some(region)
}

/// Whether the interpreter may keep the content. Only code counts, since only code is checked for
/// being swapped. The in-memory files of JIT compilers change through a second mapping.
pub(super) fn is_constant(region: &Region) -> bool {
    let is_fixed =
        region.path == b"[vdso]" || (region.inode != 0 && !region.path.starts_with(b"/memfd:"));
    is_fixed && !region.writable && !region.shared
}
