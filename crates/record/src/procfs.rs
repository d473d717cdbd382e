//! Reads `/proc`. A process can end at any moment, so every answer is optional.

use std::fs::{self, File};
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

/// A thread, with the process that it is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Task {
    pub(crate) pid: u32,
    pub(crate) tid: u32,
}

/// Where a process has its program and its stack. It changes with `exec`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Image {
    code_start: u64,
    code_end: u64,
    stack_start: u64,
    arguments_start: u64,
}

impl Image {
    /// False also during `exec` and exit, and when the kernel hides the addresses from us.
    pub(crate) fn is_visible_and_64_bit(&self) -> bool {
        self.stack_start > u64::from(u32::MAX) && self.code_end > 1
    }

    pub(crate) fn has_code_in(&self, addresses: &Range<u64>) -> bool {
        addresses.start < self.code_end && self.code_start < addresses.end
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stat {
    pub(crate) name: Vec<u8>,
    /// On a CPU, or waiting for one.
    pub(crate) runnable: bool,
    pub(crate) ended: bool,
    pub(crate) parent: u32,
    /// In steps of 10 ms.
    pub(crate) cpu_time: Duration,
    pub(crate) virtual_size: u64,
    pub(crate) image: Image,
}

/// The scheduler's account of a thread. For one that is on a CPU, it lags by up to a tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Schedule {
    pub(crate) cpu_time: Duration,
    pub(crate) waited_for_cpu: Duration,
}

impl Task {
    pub(crate) fn stat(self) -> Option<Stat> {
        read_short(&format!("/proc/{}/task/{}/stat", self.pid, self.tid), parse_stat)
    }

    pub(crate) fn schedule(self) -> Option<Schedule> {
        read_short(&format!("/proc/{}/task/{}/schedstat", self.pid, self.tid), |text| {
            let mut times = words(text).map(|word| number(word).map(Duration::from_nanos));
            Some(Schedule { cpu_time: times.next()??, waited_for_cpu: times.next()?? })
        })
    }

    pub(crate) fn is_alive_and_traced(self) -> bool {
        self.stat().is_some_and(|stat| !stat.ended)
            && lineage(self.tid).is_some_and(|lineage| lineage.tracer != 0)
    }

    pub(crate) fn children(self) -> Vec<u32> {
        let text = fs::read(format!("/proc/{}/task/{}/children", self.pid, self.tid));
        words(&text.unwrap_or_default()).filter_map(number).collect()
    }

    /// The mappings of the thread's process, in address order.
    pub(crate) fn regions(self) -> Option<Vec<Region>> {
        // The thread's own view works after the first thread of the process has ended.
        let mut text = Vec::with_capacity(16 << 10);
        File::open(format!("/proc/{}/maps", self.tid)).ok()?.read_to_end(&mut text).ok()?;
        let regions: Vec<_> = text.split(|&byte| byte == b'\n').filter_map(parse_region).collect();
        (!regions.is_empty()).then_some(regions)
    }
}

fn parse_stat(text: &[u8]) -> Option<Stat> {
    // The name can hold spaces and brackets of its own.
    let name_start = text.iter().position(|&byte| byte == b'(')? + 1;
    let name_end = text.iter().rposition(|&byte| byte == b')')?;
    let fields: Vec<&[u8]> = words(&text[name_end + 1..]).collect();
    // Numbered as in proc_pid_stat(5).
    let field = |index: usize| number::<u64>(fields.get(index - 3)?);
    let state = *fields.first()?;
    Some(Stat {
        name: text.get(name_start..name_end)?.to_vec(),
        runnable: state == b"R",
        ended: state == b"Z" || state == b"X",
        parent: field(4)? as u32,
        cpu_time: Duration::from_millis(10 * (field(14)? + field(15)?)),
        virtual_size: field(23)?,
        image: Image {
            code_start: field(26)?,
            code_end: field(27)?,
            stack_start: field(28)?,
            arguments_start: field(48).unwrap_or(0),
        },
    })
}

/// One mapping of a process.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Region {
    pub(crate) addresses: Range<u64>,
    pub(crate) writable: bool,
    pub(crate) executable: bool,
    pub(crate) shared: bool,
    pub(crate) offset: u64,
    /// Zero if no file is behind it.
    pub(crate) inode: u64,
    pub(crate) path: Vec<u8>,
}

impl Region {
    /// A key for the code at `address` that is the same in every process. Generated code has none.
    pub(crate) fn place(&self, address: u64) -> Option<u64> {
        let offset = self.offset.wrapping_add(address.wrapping_sub(self.addresses.start));
        (self.inode != 0).then(|| self.inode.rotate_left(32) ^ offset)
    }
}

fn parse_region(line: &[u8]) -> Option<Region> {
    let hex = |text| u64::from_str_radix(text, 16).ok();
    let mut fields = line.splitn(6, |&byte| byte == b' ');
    let mut next = || std::str::from_utf8(fields.next()?).ok();
    let (start, end) = next()?.split_once('-')?;
    let (permissions, offset, _device, inode) = (next()?, next()?, next()?, next()?);
    Some(Region {
        addresses: hex(start)?..hex(end)?,
        writable: permissions.contains('w'),
        executable: permissions.contains('x'),
        shared: permissions.contains('s'),
        offset: hex(offset)?,
        inode: inode.parse().ok()?,
        path: fields.next().unwrap_or_default().trim_ascii_start().to_vec(),
    })
}

/// The process of a thread, and what has power over it.
pub(crate) struct Lineage {
    pub(crate) pid: u32,
    pub(crate) parent: u32,
    pub(crate) tracer: u32,
}

pub(crate) fn lineage(tid: u32) -> Option<Lineage> {
    read_short(&format!("/proc/{tid}/status"), |text| {
        let id = |name| field(text, name)?.parse().ok();
        Some(Lineage { pid: id("Tgid:")?, parent: id("PPid:")?, tracer: id("TracerPid:")? })
    })
}

pub(crate) fn has_handler(tid: u32, signal: i32) -> bool {
    status_mask(tid, "SigCgt:").is_none_or(|mask| mask >> (signal - 1) & 1 != 0)
}

pub(crate) fn has_capability(number: u32) -> bool {
    status_mask(std::process::id(), "CapEff:").is_some_and(|mask| mask >> number & 1 != 0)
}

fn status_mask(tid: u32, name: &str) -> Option<u64> {
    u64::from_str_radix(field(&fs::read(format!("/proc/{tid}/status")).ok()?, name)?, 16).ok()
}

pub(crate) fn open_flags(tid: u32, file: u32) -> Option<i32> {
    read_short(&format!("/proc/{tid}/fdinfo/{file}"), |text| {
        i32::from_str_radix(field(text, "flags:")?, 8).ok()
    })
}

/// A number under `/proc/sys`.
pub(crate) fn setting(name: &str) -> Option<i64> {
    read_short(&format!("/proc/sys/{name}"), |text| number(text.trim_ascii()))
}

fn field<'a>(text: &'a [u8], name: &str) -> Option<&'a str> {
    let value =
        text.split(|&byte| byte == b'\n').find_map(|line| line.strip_prefix(name.as_bytes()))?;
    std::str::from_utf8(value.trim_ascii()).ok()
}

/// The id that the kernel gave to a process or thread most recently.
pub(crate) fn last_id() -> Option<u32> {
    let last_word = |text: &[u8]| number(words(text).last()?);
    read_short("/proc/sys/kernel/ns_last_pid", last_word)
        .or_else(|| read_short("/proc/loadavg", last_word))
}

pub(crate) fn processes() -> Vec<u32> {
    numbered_entries(Path::new("/proc"))
}

pub(crate) fn threads(pid: u32) -> Vec<u32> {
    numbered_entries(Path::new(&format!("/proc/{pid}/task")))
}

fn numbered_entries(folder: &Path) -> Vec<u32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// Parses the start of a file with one `read`, which is all that the frequent questions need.
fn read_short<T>(path: &str, parse: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
    let mut buffer = [0; 1280];
    let length = File::open(path).ok()?.read(&mut buffer).ok()?;
    parse(&buffer[..length])
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

fn number<T: FromStr>(word: &[u8]) -> Option<T> {
    std::str::from_utf8(word).ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_pose_as_fields() {
        let numbers: Vec<String> = (4..=52).map(|field| field.to_string()).collect();
        let stat =
            parse_stat(format!("9 (a) R 1 (b) S {}\n", numbers.join(" ")).as_bytes()).unwrap();
        assert_eq!(stat.name, b"a) R 1 (b");
        assert!(!stat.runnable);
        assert_eq!((stat.parent, stat.virtual_size, stat.image.stack_start), (4, 23, 28));
    }

    #[test]
    fn a_path_keeps_its_spaces_and_bytes() {
        let region =
            parse_region(b"1000-3000 r-xp 0000a000 fe:01 77     /a b/\xff (deleted)").unwrap();
        assert_eq!((region.addresses, region.offset, region.inode), (0x1000..0x3000, 0xa000, 77));
        assert_eq!(region.path, b"/a b/\xff (deleted)");
        assert_eq!(parse_region(b"1000-2000 rwxs 00000000 00:00 0 ").unwrap().path, b"");
    }
}
