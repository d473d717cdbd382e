//! The full meaning of each instruction, with unknown values and faults, by family.

mod arithmetic;
mod bits;
mod control;
mod moves;
mod opaque;
mod shifts;
mod simd;
mod strings;

use iced_x86::{Code, EncodingKind, Instruction, Mnemonic, OpKind};

pub(crate) use control::is_canonical;
pub(crate) use opaque::opaque;

use crate::machine::{Machine, Outcome};

/// Runs one instruction.
pub(crate) type Semantics = fn(&mut Machine<'_>, &Instruction) -> Outcome;

/// Hints and fences, which one thread cannot tell from their absence.
pub(crate) fn does_nothing(i: &Instruction) -> bool {
    is_hint(i.mnemonic())
}

fn is_hint(mnemonic: Mnemonic) -> bool {
    use Mnemonic::*;
    matches!(mnemonic, Nop | Endbr32 | Endbr64 | Pause | Lfence | Mfence | Sfence)
        || matches!(
            mnemonic,
            Prefetch | Prefetchw | Prefetchnta | Prefetcht0 | Prefetcht1 | Prefetcht2
        )
}

/// The semantics of an instruction whose results are computed. The rest are [`opaque`].
pub(crate) fn exact(i: &Instruction) -> Option<Semantics> {
    // AVX-512, MMX and system instructions share mnemonics with those that are covered.
    let plain_operand = |operand| {
        let register = i.op_register(operand);
        i.op_kind(operand) != OpKind::Register || register.is_gpr() || register.is_vector_register()
    };
    let plain = matches!(i.encoding(), EncodingKind::Legacy | EncodingKind::VEX)
        && (0..i.op_count()).all(plain_operand)
        && i.op0_kind() != OpKind::NearBranch16
        && !matches!(i.code(), Code::Retnw | Code::Retnw_imm16);
    match plain {
        false => None,
        true if i.is_string_instruction() => strings::lookup(i.mnemonic()),
        true => lookup(i.mnemonic()),
    }
}

fn lookup(mnemonic: Mnemonic) -> Option<Semantics> {
    moves::lookup(mnemonic)
        .or_else(|| arithmetic::lookup(mnemonic))
        .or_else(|| control::lookup(mnemonic))
        .or_else(|| shifts::lookup(mnemonic))
        .or_else(|| bits::lookup(mnemonic))
        .or_else(|| simd::lookup(mnemonic))
}
