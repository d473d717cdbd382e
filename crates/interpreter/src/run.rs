//! The loop of a burst.

use std::convert::Infallible;

use crate::code::Code;
use crate::flags::Condition;
use crate::machine::{Machine, Outcome};
use crate::micro::Action;
use crate::quick::Step;
use crate::{Branch, BranchKind, End, Limits};

/// The latest calls, so that most returns need no lookup.
struct Calls {
    /// Return addresses, each with the index of its micro-op.
    ring: [(u64, usize); 16],
    depth: usize,
}

impl Calls {
    fn new() -> Self {
        // No return reaches an address that is not canonical.
        Self { ring: [(1 << 63, 0); 16], depth: 0 }
    }

    #[inline(always)]
    fn enter(&mut self, return_address: u64, index: usize) {
        self.depth = self.depth.wrapping_add(1);
        self.ring[self.depth % 16] = (return_address, index);
    }

    #[inline(always)]
    fn leave(&mut self, to: u64) -> Option<usize> {
        let (return_address, index) = self.ring[self.depth % 16];
        self.depth = self.depth.wrapping_sub(1);
        (return_address == to).then_some(index)
    }
}

impl Machine<'_> {
    pub(crate) fn run(
        &mut self,
        code: &mut Code,
        start: u64,
        limits: Limits,
        branches: &mut Vec<Branch>,
    ) -> End {
        if limits.branches == 0 {
            return End::Limit;
        }
        self.fuel = limits.instructions.try_into().unwrap_or(i64::MAX);
        let full_length = branches.len().saturating_add(limits.branches);
        let Err(end) = self.run_blocks(code, start, full_length, branches);
        end
    }

    fn run_blocks(
        &mut self,
        code: &mut Code,
        start: u64,
        full_length: usize,
        branches: &mut Vec<Branch>,
    ) -> Outcome<Infallible> {
        let mut calls = Calls::new();
        let mut entry = code.block(self, start)?;
        loop {
            if self.fuel <= 0 {
                return Err(End::Limit);
            }
            let mut index = entry;
            let ops = &code.ops[..];
            let (from, length, to, kind, linked) = loop {
                let op = &ops[index];
                match self.quick(op) {
                    Some(Step::Next) => {}
                    // Testing the condition right here saves the costliest dispatch.
                    Some(Step::Compared) => {
                        let jump = &ops[index + 1];
                        if jump.action == Action::JumpIf
                            && let Some(taken) = self.flags.holds(Condition::of(jump.condition))
                        {
                            index += 1;
                            if taken {
                                break (
                                    jump.constant,
                                    0,
                                    jump.address,
                                    Some(BranchKind::Conditional),
                                    true,
                                );
                            }
                        }
                    }
                    Some(Step::Linked(kind)) => {
                        break (op.constant, op.size, op.address, kind, true);
                    }
                    Some(Step::Computed(to, kind)) => {
                        break (op.constant, op.size, to, Some(kind), false);
                    }
                    Some(Step::Verify) => break (0, 0, 0, None, false),
                    None => {
                        let full = &code.full[index];
                        let instruction = &full.instruction;
                        self.origin = instruction.mnemonic();
                        (full.semantics)(self, instruction)?;
                        if let Some((to, kind)) = self.taken.take() {
                            break (
                                instruction.ip(),
                                instruction.len() as u8,
                                to,
                                Some(kind),
                                false,
                            );
                        }
                    }
                }
                index += 1;
            };
            self.fuel -= (index + 1 - entry) as i64;
            let Some(kind) = kind else {
                entry = if linked { code.follow(self, index)? } else { code.verify(self, index)? };
                continue;
            };
            branches.push(Branch { from, to, kind });
            self.memory.guard_code(0..0);
            if branches.len() == full_length {
                return Err(End::Limit);
            }
            if matches!(kind, BranchKind::Call | BranchKind::IndirectCall) {
                calls.enter(from.wrapping_add(length.into()), index + 1);
            }
            entry = if linked {
                code.follow(self, index)?
            } else if let Some(index) =
                (kind == BranchKind::Return).then(|| calls.leave(to)).flatten()
            {
                index
            } else {
                code.block(self, to)?
            };
        }
    }
}
