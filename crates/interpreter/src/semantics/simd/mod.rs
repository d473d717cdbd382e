//! SSE and AVX instructions, and access to their operands.

mod convert;
mod crypto;
mod float;
mod moves;
mod packed;
mod rounding;
mod shuffle;
mod text;

use iced_x86::{EncodingKind, Instruction, Mnemonic, OpKind};

use super::Semantics;
use crate::End;
use crate::machine::{Machine, Outcome, size_of};
use crate::vector::Vector;

pub(super) fn lookup(mnemonic: Mnemonic) -> Option<Semantics> {
    moves::lookup(mnemonic)
        .or_else(|| packed::lookup(mnemonic))
        .or_else(|| shuffle::lookup(mnemonic))
        .or_else(|| float::lookup(mnemonic))
        .or_else(|| convert::lookup(mnemonic))
        .or_else(|| text::lookup(mnemonic))
        .or_else(|| crypto::lookup(mnemonic))
}

fn is_legacy(i: &Instruction) -> bool {
    i.encoding() == EncodingKind::Legacy
}

/// The bytes in the first operand.
fn length(i: &Instruction) -> usize {
    size_of(i, 0)
}

/// The last operand that is not an immediate.
fn last(i: &Instruction) -> u32 {
    let final_operand = i.op_count() - 1;
    final_operand - u32::from(i.op_kind(final_operand) == OpKind::Immediate8)
}

fn immediate(i: &Instruction) -> usize {
    i.immediate8().into()
}

fn needs_alignment(i: &Instruction) -> bool {
    use Mnemonic::*;
    match i.mnemonic() {
        Vmovaps | Vmovapd | Vmovdqa | Vmovntps | Vmovntpd | Vmovntdq | Vmovntdqa => true,
        Movups | Movupd | Movdqu | Lddqu | Pcmpistri | Pcmpistrm => false,
        Pcmpestri | Pcmpestri64 | Pcmpestrm | Pcmpestrm64 => false,
        _ => is_legacy(i) && i.memory_size().size() == 16,
    }
}

impl Machine<'_> {
    fn vector_address(&mut self, i: &Instruction, operand: u32) -> Outcome<(u64, usize)> {
        let (address, size) = (self.address(i, operand)?, i.memory_size().size());
        if address & (size as u64 - 1) != 0 && needs_alignment(i) {
            return Err(End::Fault);
        }
        Ok((address, size))
    }

    /// Reads any operand. Only a vector register has other bytes than zero above its size.
    fn read_vector(&mut self, i: &Instruction, operand: u32) -> Outcome<Vector> {
        let register = i.op_register(operand);
        let mut vector = Vector::ZERO;
        match i.op_kind(operand) {
            OpKind::Register if register.is_vector_register() => {
                return Ok(self.vector(register.number(), register.size()));
            }
            OpKind::Register => vector.set_lane(register.size(), 0, self.register(register)),
            OpKind::Memory => {
                let (address, size) = self.vector_address(i, operand)?;
                vector.unknown = self.load_bytes(address, &mut vector.bytes[..size])?;
            }
            _ => vector.bytes[0] = i.immediate8(),
        }
        Ok(vector)
    }

    /// The two sources of an instruction, of which the first is also the target without VEX.
    fn sources(&mut self, i: &Instruction) -> Outcome<(Vector, Vector)> {
        let first = u32::from(!is_legacy(i));
        Ok((self.read_vector(i, first)?, self.read_vector(i, first + 1)?))
    }

    /// The only source of an instruction.
    fn source_vector(&mut self, i: &Instruction) -> Outcome<Vector> {
        self.read_vector(i, last(i))
    }

    /// Sets a register. Above `length`, VEX clears it and older encodings leave it alone.
    fn set_vector(&mut self, i: &Instruction, number: usize, length: usize, value: &Vector) {
        self.set_half(number, 0, value);
        if length == 32 {
            self.set_half(number, 1, value);
        } else if !is_legacy(i) {
            self.set_half(number, 1, &Vector::ZERO);
        }
    }

    /// Writes as much of `value` as the first operand holds.
    fn write_vector(&mut self, i: &Instruction, value: &Vector) -> Outcome {
        let register = i.op0_register();
        if i.op0_kind() == OpKind::Memory {
            let (address, size) = self.vector_address(i, 0)?;
            return self.store_bytes(address, &value.bytes[..size], value.unknown);
        } else if register.is_gpr() {
            self.set_register(register, value.lane(register.size(), 0));
        } else {
            self.set_vector(i, register.number(), register.size(), value);
        }
        Ok(())
    }
}
