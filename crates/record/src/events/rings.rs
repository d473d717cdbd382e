//! One ring buffer for each CPU, and the events that write to them.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use super::attribute::{self, Kind};
use super::record::{self, Record};
use crate::sys::perf::{self, Ring};
use crate::{Source, Unavailable};

/// With its control page, this is what `perf_event_mlock_kb` allows for each CPU by default.
const RING_SIZE: usize = 512 << 10;

pub(super) struct Rings {
    kind: Kind,
    frequency: u64,
    rings: Vec<(u32, Ring)>,
    efficient_cores: Option<(u32, Vec<u32>)>,
    events: Vec<File>,
}

impl Rings {
    pub(super) fn map(source: Source, kind: Kind, frequency: u64) -> Result<Self, Unavailable> {
        let rings = map_all(source, &online_cpus(), RING_SIZE)?;
        Ok(Self { kind, frequency, rings, efficient_cores: efficient_cores(), events: Vec::new() })
    }

    /// Samples a thread and its future descendants. For thread 0, that is the command we start.
    pub(super) fn follow(&mut self, tid: u32) -> io::Result<()> {
        for (cpu, ring) in &self.rings {
            let mut kind = self.kind;
            if let (Kind::Branches { unit, .. }, Some((efficient, cpus))) =
                (&mut kind, &self.efficient_cores)
                && cpus.contains(cpu)
            {
                *unit = *efficient;
            }
            let event =
                perf::open(attribute::following(kind, self.frequency, tid == 0), tid, Some(*cpu))?;
            ring.receive_from(&event)?;
            self.events.push(event);
        }
        Ok(())
    }

    pub(super) fn files(&self) -> Vec<BorrowedFd<'_>> {
        self.rings.iter().map(|(_, ring)| ring.as_fd()).collect()
    }

    /// Appends the new records. They are in order of time only within each CPU.
    pub(super) fn drain(&mut self, records: &mut Vec<Record>) {
        let mut bytes = Vec::new();
        self.rings.iter_mut().for_each(|(_, ring)| ring.drain(&mut bytes));
        record::decode(&bytes, self.kind != Kind::Timer, records);
    }

    /// Ends the sampling, and returns the CPU time of all threads that were followed.
    pub(super) fn stop(&mut self) -> Duration {
        let time_running = |mut event: File| {
            let mut count_and_time = [[0; 8]; 2];
            event.read_exact(count_and_time.as_flattened_mut()).ok()?;
            Some(Duration::from_nanos(u64::from_ne_bytes(count_and_time[1])))
        };
        self.events.drain(..).filter_map(time_running).sum()
    }
}

/// The rings belong to events on our own thread, so that they outlive any thread of the target.
pub(super) fn map_all(
    source: Source,
    cpus: &[u32],
    size: usize,
) -> Result<Vec<(u32, Ring)>, Unavailable> {
    let map = |cpu, size| Ring::map(perf::open(attribute::ring_owner(size), 0, Some(cpu))?, size);
    shrink_to_fit(source, size, |size| cpus.iter().map(|&cpu| Ok((cpu, map(cpu, size)?))).collect())
}

/// Halves `size` for as long as the limit on locked memory refuses it.
pub(super) fn shrink_to_fit<T>(
    source: Source,
    mut size: usize,
    mut map: impl FnMut(usize) -> io::Result<T>,
) -> Result<T, Unavailable> {
    while size >= perf::page_size() {
        match map(size) {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::PermissionDenied | ErrorKind::OutOfMemory) =>
            {
                size /= 2
            }
            result => return result.map_err(|cause| Unavailable::events(source, &cause)),
        }
    }
    Err(Unavailable::locked_memory(source))
}

pub(super) fn online_cpus() -> Vec<u32> {
    let count = || std::thread::available_parallelism().map_or(1, |count| count.get() as u32);
    read_cpu_list("/sys/devices/system/cpu/online").unwrap_or_else(|| (0..count()).collect())
}

/// The counting unit and the CPUs of the small cores of an Intel hybrid processor.
pub(super) fn efficient_cores() -> Option<(u32, Vec<u32>)> {
    let unit = fs::read_to_string("/sys/bus/event_source/devices/cpu_atom/type").ok()?;
    Some((unit.trim().parse().ok()?, read_cpu_list("/sys/bus/event_source/devices/cpu_atom/cpus")?))
}

fn read_cpu_list(path: &str) -> Option<Vec<u32>> {
    parse_cpu_list(&fs::read_to_string(path).ok()?)
}

fn parse_cpu_list(text: &str) -> Option<Vec<u32>> {
    let mut cpus = Vec::new();
    for range in text.trim().split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        cpus.extend(u32::from(first.parse::<u16>().ok()?)..=last.parse::<u16>().ok()?.into());
    }
    Some(cpus)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::events::record::Body;
    use crate::sys;

    #[test]
    fn cpu_lists_have_gaps() {
        assert_eq!(parse_cpu_list("0-2,5,8-9\n"), Some(vec![0, 1, 2, 5, 8, 9]));
        assert_eq!(parse_cpu_list("\n"), None);
    }

    #[test]
    fn records_survive_the_end_of_a_small_ring() {
        let event = perf::open(attribute::periodic(Kind::Timer, 50_000), 0, None).unwrap();
        let mut ring = Ring::map(event, perf::page_size()).unwrap();
        let (mut bytes, mut records) = (Vec::new(), Vec::new());
        let deadline = sys::thread_cpu_time() + Duration::from_secs(20);
        // A sample has 40 bytes, so most laps end inside one.
        while bytes.len() < 5 * perf::page_size() {
            assert!(sys::thread_cpu_time() < deadline, "the timer gives no samples");
            (0..10_000).for_each(|step| _ = std::hint::black_box(step));
            ring.drain(&mut bytes);
        }
        record::decode(&bytes, false, &mut records);
        records.retain(|record| matches!(record.body, Body::Sample { period: 50_000, .. }));
        assert!(
            records.len() * 40 > bytes.len() * 9 / 10,
            "{} in {} bytes",
            records.len(),
            bytes.len()
        );
        assert!(records.iter().all(|record| record.context.pid == std::process::id()));
        assert!(records.is_sorted_by_key(|record| record.context.time));
    }
}
