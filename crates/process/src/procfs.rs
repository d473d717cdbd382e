//! What `/proc` tells of other processes.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use libc::pid_t;

/// A file's device and inode.
pub(crate) type Identity = (u64, u64);

pub(crate) fn identity(path: &Path) -> Option<Identity> {
    fs::metadata(path).ok().map(|it| (it.dev(), it.ino()))
}

/// The program of a process. One that has ended, and is not yet waited for, has none.
pub(crate) fn runs(id: pid_t) -> Option<Identity> {
    identity(format!("/proc/{id}/exe").as_ref())
}

pub(crate) fn processes() -> impl Iterator<Item = pid_t> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

pub(crate) fn children_of(id: pid_t) -> impl Iterator<Item = pid_t> {
    let threads = fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
    let lists = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children")));
    lists.flat_map(|list| list.split(' ').flat_map(str::parse).collect::<Vec<_>>())
}

pub(crate) fn descendants_of(id: pid_t) -> impl Iterator<Item = pid_t> {
    let mut pending: Vec<_> = children_of(id).collect();
    std::iter::from_fn(move || pending.pop().inspect(|&id| pending.extend(children_of(id))))
}

/// The fields of `/proc/ID/stat` that have these numbers in proc(5), from 3 on.
pub(crate) fn stat<const N: usize>(id: pid_t, numbers: [usize; N]) -> Option<[String; N]> {
    let line = fs::read(format!("/proc/{id}/stat")).ok()?;
    // The program's name comes before them in brackets, and may hold any byte.
    let rest = str::from_utf8(line.rsplit(|&byte| byte == b')').next()?).ok()?;
    let fields: Vec<_> = rest.split_whitespace().collect();
    Some(numbers.map(|number| fields.get(number - 3).copied().unwrap_or_default().to_owned()))
}

/// The most resident memory that a process has had since its last `exec`, or 0 once it has ended.
pub(crate) fn peak_bytes(id: pid_t) -> u64 {
    let status = fs::read(format!("/proc/{id}/status")).unwrap_or_default();
    let kibibytes = status.split(|&byte| byte == b'\n').find_map(|line| {
        str::from_utf8(line.strip_prefix(b"VmHWM:")?).ok()?.split_whitespace().next()?.parse().ok()
    });
    kibibytes.unwrap_or(0u64) << 10
}

/// A process whose first thread has ended is shown as a zombie while its other threads run.
pub(crate) fn is_alive(id: pid_t) -> bool {
    stat(id, [3, 20]).is_some_and(|[state, threads]| {
        !matches!(state.as_str(), "Z" | "X") || threads.parse().is_ok_and(|it: u32| it > 1)
    })
}
