//! Huge pages for the code that a layout orders.
//!
//! The program keeps its own file's mapping, which the kernel is asked to collapse. A copy in
//! anonymous memory would work on more kernels, but would hide the code from profilers.

use super::Layout;

pub(super) const SOURCE: &str = concat!(include_str!("huge_pages.s"), include_str!("notes.s"));
/// The symbols of [`SOURCE`] that the linker puts around the ordered code.
pub(super) const MARKERS: [&[u8]; 2] = [b"updraft_hot_start", b"updraft_hot_end"];

impl Layout {
    /// Makes an x86-64 program ask for huge pages for its ordered code when it starts. That adds up
    /// to 6 MiB of padding to its file.
    pub fn use_huge_pages(&mut self) {
        if !std::mem::replace(&mut self.has_huge_pages, true) {
            let [start, end] = MARKERS.map(Box::from);
            self.ld.symbols.insert(0, start);
            self.ld.symbols.push(end);
        }
    }
}
