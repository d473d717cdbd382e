//! Start-up code that spares a program page faults in glibc's heap.

use serde::Serialize;

use super::Layout;

const KEEPING: &str = concat!(include_str!("kept_heap.s"), include_str!("notes.s"));
const ADVISING: &str = include_str!("huge_heap.s");

/// How much of its heap an x86-64 program with glibc holds on to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct KeptHeap {
    /// The most freed memory that each heap keeps.
    pub mebibytes: u32,
    /// Whether that much of the main thread's heap asks for huge pages.
    pub huge_pages: bool,
}

impl KeptHeap {
    /// The amount is held between 1 and 64, which is the most that glibc would come to by itself.
    pub fn new(mebibytes: u32, huge_pages: bool) -> Self {
        Self { mebibytes: mebibytes.clamp(1, 64), huge_pages }
    }

    /// A variable that has the same effect on a program without the start-up code. Huge pages need
    /// glibc 2.35, and then reach all of the heap.
    pub fn variable(self) -> (&'static str, String) {
        let bytes = u64::from(self.mebibytes) << 20;
        let mut settings = vec![("trim_threshold", bytes), ("mmap_threshold", bytes / 2)];
        if self.huge_pages {
            settings.extend([("top_pad", bytes), ("hugetlb", 1)]);
        }
        let settings = settings.iter().map(|(name, value)| format!("glibc.malloc.{name}={value}"));
        ("GLIBC_TUNABLES", Vec::from_iter(settings).join(":"))
    }
}

impl Layout {
    /// Makes the program hold on to its heap from its start. `None` takes that back.
    pub fn keep_heap(&mut self, heap: Option<KeptHeap>) {
        let source = |KeptHeap { mebibytes, huge_pages }| {
            let advising = if huge_pages { ADVISING } else { "" };
            format!("        .set .Lkept_bytes, {mebibytes} << 20\n\n{advising}{KEEPING}")
        };
        self.kept_heap = heap.map(source).unwrap_or_default();
    }
}
