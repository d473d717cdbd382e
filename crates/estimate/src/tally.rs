//! What the profiles say, by file and by process.

use std::collections::BTreeMap;

use updraft_binary::{Binary, BuildId};
use updraft_io::printable;
use updraft_samples::Outside;

use crate::Warning;
use crate::code::CodeTally;

/// The libraries that come with the system or the compiler, by the start of their names.
const SYSTEM_LIBRARIES: [&str; 10] = [
    "libc.",
    "libc-",
    "libm.",
    "libm-",
    "ld-",
    "libpthread",
    "libstdc++",
    "libc++",
    "libgcc_s",
    "[",
];

/// A file that ran. Its name has to tell its kind, since the file may be on another machine.
#[derive(Debug)]
pub(crate) struct File {
    pub(crate) path: String,
    pub(crate) build_id: Option<BuildId>,
    pub(crate) code: CodeTally,
}

impl File {
    fn raw_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub(crate) fn name(&self) -> String {
        printable(self.raw_name()).to_string()
    }

    pub(crate) fn is_program(&self) -> bool {
        let name = self.raw_name();
        !(name.starts_with('[') || name.ends_with(".so") || name.contains(".so."))
    }

    pub(crate) fn is_system_library(&self) -> bool {
        !self.is_program() && SYSTEM_LIBRARIES.iter().any(|it| self.raw_name().starts_with(it))
    }

    /// By build id, or by name where either has none.
    pub(crate) fn is(&self, binary: &Binary) -> bool {
        match self.build_id.as_ref().zip(binary.build_id()) {
            Some((recorded, own)) => recorded.matches(own),
            // A recording names the file that a link leads to.
            None => binary.code_path().canonicalize().is_ok_and(|it| it.ends_with(self.raw_name())),
        }
    }
}

/// Where a sample is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Site {
    /// An index into [`Tally::files`].
    File(usize),
    Outside(Outside),
}

impl Site {
    pub(crate) const KERNEL: Self = Self::Outside(Outside::Kernel);
}

/// The number of a profile, and a process id within it.
pub(crate) type Process = (usize, u32);

/// The weight of each profile is the number of its samples.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub(crate) files: Vec<File>,
    by_identity: BTreeMap<(Option<BuildId>, String), usize>,
    pub(crate) times: BTreeMap<Process, BTreeMap<Site, f64>>,
    pub(crate) warnings: Vec<Warning>,
}

impl Tally {
    /// Copies of one build are one file, wherever they are.
    pub(crate) fn site_of(&mut self, path: &str, build_id: Option<&BuildId>) -> Site {
        if is_kernel(path) {
            return Site::KERNEL;
        }
        let key = (build_id.cloned(), if build_id.is_some() { String::new() } else { path.into() });
        Site::File(*self.by_identity.entry(key).or_insert_with(|| {
            let (path, build_id) = (path.into(), build_id.cloned());
            self.files.push(File { path, build_id, code: CodeTally::default() });
            self.files.len() - 1
        }))
    }

    pub(crate) fn add_time(&mut self, process: Process, site: Site, weight: f64) {
        *self.times.entry(process).or_default().entry(site).or_default() += weight;
    }

    pub(crate) fn program_at(&self, site: Site) -> Option<usize> {
        let Site::File(index) = site else { return None };
        self.files[index].is_program().then_some(index)
    }
}

/// A kernel module is listed as `[NAME]`, or by the path of its file, which may be compressed.
fn is_kernel(path: &str) -> bool {
    match path.strip_prefix('[') {
        Some(name) => !name.starts_with("vdso") && name != "vsyscall]",
        None => [".ko", ".ko.gz", ".ko.xz", ".ko.zst"].iter().any(|ending| path.ends_with(ending)),
    }
}
