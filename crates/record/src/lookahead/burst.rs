//! Runs the interpreter on a stopped thread.

use libc::user_regs_struct;
use updraft_binary::RuntimeAddress;
use updraft_interpreter::{Branch, BranchKind, End, Limits, Registers, Span, Thread};
use updraft_samples::perf_writer::{BranchEntry, BranchType};

use super::clock::TimePages;
use super::pool::Pool;
use super::space::{self, Space};
use crate::procfs::{Region, Task};
use crate::sys::process::Stop;
use crate::sys::{clock, ptrace};

/// Enough for the `XSAVE` image up to AVX-512. What follows holds no vector register.
const VECTOR_STATE_SIZE: usize = 2688;

pub(super) fn registers(saved: &user_regs_struct) -> Registers {
    let user_regs_struct { rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, .. } = *saved;
    let user_regs_struct { r8, r9, r10, r11, r12, r13, r14, r15, .. } = *saved;
    let mut all = Registers::default();
    all.general = [rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15];
    (all.rip, all.rflags) = (saved.rip, saved.eflags);
    (all.fs_base, all.gs_base) = (saved.fs_base, saved.gs_base);
    all
}

/// Fills `branches` with the thread's next `length` branches, and makes `space` cover them.
pub(super) fn run(
    stop: Stop,
    task: Task,
    registers: &Registers,
    space: &mut Space,
    pool: &mut Pool,
    length: usize,
    branches: &mut Vec<Branch>,
) -> End {
    let mut interpret = |space: &mut Space| {
        branches.clear();
        let mut thread = Stopped {
            stop,
            regions: &space.regions,
            cycles: clock::cycle_counter(),
            vectors: [0; VECTOR_STATE_SIZE],
        };
        let interpreter = pool.interpreter_for(space);
        let end = interpreter.run(registers, &mut thread, Limits::branches(length), branches);
        let targets = branches.iter().map(|branch| branch.to);
        (end, space.is_current(task, std::iter::once(registers.rip).chain(targets)))
    };
    let (end, is_current) = interpret(space);
    // If a mapping has gone, the burst may have run code that the interpreter kept from it.
    if !is_current && space.refresh(task) { interpret(space).0 } else { end }
}

pub(super) fn entry(branch: &Branch) -> BranchEntry {
    let kind = match branch.kind {
        BranchKind::Conditional => BranchType::Conditional,
        BranchKind::Jump => BranchType::Jump,
        BranchKind::IndirectJump => BranchType::IndirectJump,
        BranchKind::Call => BranchType::Call,
        BranchKind::IndirectCall => BranchType::IndirectCall,
        BranchKind::Return => BranchType::Return,
    };
    BranchEntry::new(RuntimeAddress(branch.from), RuntimeAddress(branch.to), kind)
}

struct Stopped<'a> {
    stop: Stop,
    regions: &'a [Region],
    /// Read before the time pages, which is in order: the vDSO takes an earlier count as no time.
    cycles: u64,
    vectors: [u8; VECTOR_STATE_SIZE],
}

impl Thread for Stopped<'_> {
    fn read(&mut self, spans: &[Span], buffer: &mut [u8]) -> usize {
        let (tid, time_pages) = (self.stop.tid, TimePages::among(self.regions));
        let holder = |span: &Span| time_pages.as_ref().filter(|pages| pages.hold(span));
        let mut copied = 0;
        for group in spans.chunk_by(|one, other| holder(one).or(holder(other)).is_none()) {
            let part = &mut buffer[copied..][..group.iter().map(|span| span.length as usize).sum()];
            let count = match holder(&group[0]) {
                Some(pages) => pages.read(tid, group[0].address, part),
                None => ptrace::read_memory(tid, group, part).unwrap_or(0),
            };
            copied += count;
            if count < part.len() {
                break;
            }
        }
        copied
    }

    fn cycle_counter(&mut self) -> Option<u64> {
        Some(self.cycles)
    }

    fn has_shadow_stack(&mut self) -> bool {
        self.stop.may_have_shadow_stack()
    }

    fn vector_state(&mut self) -> Option<&[u8]> {
        self.stop.vector_state(&mut self.vectors).ok()
    }

    fn is_constant(&mut self, address: u64) -> bool {
        space::find(self.regions, address).is_some_and(space::is_constant)
    }
}
