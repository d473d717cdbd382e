//! Integer shifts and rotations.

use iced_x86::{Instruction, Mnemonic};

use super::Semantics;
use crate::flags::{ALL, CARRY, Flags, OVERFLOW, Shift, when};
use crate::machine::{Machine, Outcome, size_of};
use crate::width::{mask, sign, signed};

pub(super) fn lookup(mnemonic: Mnemonic) -> Option<Semantics> {
    use Mnemonic::*;
    Some(match mnemonic {
        Shl | Sal => |m, i| shift(m, i, Shift::Left),
        Shr => |m, i| shift(m, i, Shift::Right),
        Sar => |m, i| shift(m, i, Shift::Arithmetic),
        Rol | Ror | Rcl | Rcr => rotate,
        Shld | Shrd => shift_double,
        Shlx => |m, i| without_flags(m, i, |value, count, _| value << count),
        Shrx => |m, i| without_flags(m, i, |value, count, _| value >> count),
        Sarx => |m, i| without_flags(m, i, |value, n, size| (signed(value, size) >> n) as u64),
        Rorx => |m, i| {
            without_flags(m, i, |value, n, size| {
                rotate_right(value.into(), n, 8 * size as u32) as u64
            })
        },
        _ => return None,
    })
}

fn reduce(count: u64, size: usize) -> u32 {
    count as u32 & if size == 8 { 63 } else { 31 }
}

/// Rotates the low `bits` bits by a `count` of at most `bits`.
fn rotate_right(value: u128, count: u32, bits: u32) -> u128 {
    (value >> count | value << (bits - count)) & ((1 << bits) - 1)
}

/// Changes the first operand by the count in the last. A count of zero leaves the flags alone.
fn counted(
    m: &mut Machine,
    i: &Instruction,
    affected: u8,
    extra: Option<u64>,
    operation: impl Fn(&mut Flags, u64, u64, u32, usize) -> u64,
) -> Outcome {
    let size = size_of(i, 0);
    let value = m.read(i, 0)?;
    let count = m.read(i, i.op_count() - 1)?.map(|count| reduce(count, size));
    if count == Some(0) {
        return m.write(i, 0, value);
    }
    // A double shift by more than the width is undefined.
    let count = count.filter(|&count| i.op_count() == 2 || count as usize <= 8 * size);
    let result = m.compute(value.zip(extra).zip(count), affected, |f, ((value, extra), count)| {
        operation(f, value, extra, count, size)
    });
    m.write(i, 0, result)
}

fn shift(m: &mut Machine, i: &Instruction, shift: Shift) -> Outcome {
    counted(m, i, ALL, Some(0), |flags, value, _, count, size| {
        flags.shift(shift, value, count, size)
    })
}

/// Sets the carry, and the overflow, which is defined only for a count of one.
fn set_shifted_out(flags: &mut Flags, i: &Instruction, count: u32, carry: bool, overflow: bool) {
    flags.assign(CARRY | OVERFLOW, when(carry, CARRY) | when(overflow, OVERFLOW));
    if count != 1 {
        flags.unknown |= OVERFLOW;
        flags.origin = i.mnemonic();
    }
}

fn rotate(m: &mut Machine, i: &Instruction) -> Outcome {
    let left = matches!(i.mnemonic(), Mnemonic::Rol | Mnemonic::Rcl);
    let through_carry = matches!(i.mnemonic(), Mnemonic::Rcl | Mnemonic::Rcr);
    let carry = if through_carry { m.flags(CARRY).map(u64::from) } else { Some(0) };
    counted(m, i, CARRY | OVERFLOW, carry, |flags, value, carry, count, size| {
        let bits = 8 * size as u32 + u32::from(through_carry);
        let wide = u128::from(carry) << (8 * size) | u128::from(value);
        let wide = rotate_right(wide, if left { bits - count % bits } else { count % bits }, bits);
        let result = wide as u64 & mask(size);
        let carry = if left && !through_carry { wide & 1 } else { wide >> (bits - 1) } != 0;
        set_shifted_out(flags, i, count, carry, sign(result ^ value, size));
        result
    })
}

fn shift_double(m: &mut Machine, i: &Instruction) -> Outcome {
    let incoming = m.read(i, 1)?;
    counted(m, i, ALL, incoming, |flags, value, incoming, count, size| {
        let bits = 8 * size as u32;
        let join = |high: u64, low: u64| u128::from(high) << bits | u128::from(low);
        let (result, carry) = match i.mnemonic() {
            Mnemonic::Shld => (join(value, incoming) >> (bits - count), value >> (bits - count)),
            _ => (join(incoming, value) >> count, value >> (count - 1)),
        };
        let result = flags.logic(result as u64, size);
        set_shifted_out(flags, i, count, carry & 1 != 0, sign(result ^ value, size));
        result
    })
}

fn without_flags(
    m: &mut Machine,
    i: &Instruction,
    shift: impl Fn(u64, u32, usize) -> u64,
) -> Outcome {
    let size = size_of(i, 0);
    let result = m.read_pair(i, 1)?.map(|(value, count)| shift(value, reduce(count, size), size));
    m.write(i, 0, result)
}
