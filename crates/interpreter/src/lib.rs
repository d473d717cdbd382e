//! An x86-64 interpreter that predicts the next branches of a stopped thread.

mod burst;
mod thread;

use std::ops::Range;

pub use burst::{Branch, BranchKind, End, Limits, Mnemonic};
pub use thread::{MAX_SPANS, Registers, Span, Thread};

/// Runs bursts in one address space, and keeps its decoded code between them.
#[derive(Default)]
pub struct Interpreter {}

impl Interpreter {
    /// An interpreter with empty caches.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets what was kept of `addresses`. Call it when a constant mapping goes or changes.
    pub fn invalidate(&mut self, _addresses: Range<u64>) {}

    /// Appends the thread's next taken branches to `branches`, oldest first.
    pub fn run(
        &mut self,
        registers: &Registers,
        thread: &mut dyn Thread,
        limits: Limits,
        branches: &mut Vec<Branch>,
    ) -> End {
        let mut from = registers.rip;
        for _ in 0..limits.branches {
            let mut bytes = [0; 15];
            let length = thread.read(&[Span { address: from, length: 15 }], &mut bytes);
            let next = iced_x86::Decoder::with_ip(64, &bytes[..length], from, 0).decode();
            if !next.is_jmp_short_or_near() {
                return End::Unsupported(Mnemonic(next.mnemonic()));
            }
            branches.push(Branch { from, to: next.near_branch64(), kind: BranchKind::Jump });
            from = next.near_branch64();
        }
        End::Limit
    }
}
