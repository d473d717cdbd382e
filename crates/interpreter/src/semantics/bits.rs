//! Bit tests, counts and fields.

use iced_x86::{Instruction, Mnemonic, OpKind};

use super::Semantics;
use crate::flags::{ADJUST, ALL, CARRY, PARITY, SIGN, ZERO, when};
use crate::machine::{Machine, Outcome, place, size_of};
use crate::width::{mask, signed, spare_bits};

pub(super) fn lookup(mnemonic: Mnemonic) -> Option<Semantics> {
    use Mnemonic::*;
    Some(match mnemonic {
        Bt => |m, i| test_bit(m, i, None),
        Bts => |m, i| test_bit(m, i, Some(|value, bit| value | bit)),
        Btr => |m, i| test_bit(m, i, Some(|value, bit| value & !bit)),
        Btc => |m, i| test_bit(m, i, Some(|value, bit| value ^ bit)),
        Bsf => |m, i| scan(m, i, u64::trailing_zeros),
        Bsr => |m, i| scan(m, i, u64::ilog2),
        Tzcnt => |m, i| count_zeros(m, i, |value, size| (value | !mask(size)).trailing_zeros()),
        Lzcnt => |m, i| count_zeros(m, i, |value, size| value.leading_zeros() - spare_bits(size)),
        Popcnt => |m, i| {
            let value = m.read(i, 1)?;
            m.set_flags(ALL, value.map(|value| when(value == 0, ZERO)));
            m.write(i, 0, value.map(|value| value.count_ones().into()))
        },
        Bswap => |m, i| {
            let size = size_of(i, 0);
            let value = m.read(i, 0)?.filter(|_| size > 2);
            m.write(i, 0, value.map(|value| value.swap_bytes() >> spare_bits(size)))
        },
        Andn => |m, i| manipulate(m, i, 0, |a, b, _| (!a & b, false)),
        Blsi => |m, i| manipulate(m, i, 0, |a, _, _| (a & a.wrapping_neg(), a != 0)),
        Blsr => |m, i| manipulate(m, i, 0, |a, _, _| (a & a.wrapping_sub(1), a == 0)),
        Blsmsk => |m, i| manipulate(m, i, 0, |a, _, _| (a ^ a.wrapping_sub(1), a == 0)),
        Bzhi => |m, i| manipulate(m, i, 0, |a, n, bits| (low_bits(a, n as u8), n & 0xff >= bits)),
        Bextr => |m, i| {
            manipulate(m, i, SIGN, |a, field, _| {
                (low_bits(a.unbounded_shr(field as u32 & 0xff), (field >> 8) as u8), false)
            })
        },
        Pdep => |m, i| combine(m, i, 1, |a, b| gather(b, |from, to| (a >> to & 1) << from)),
        Pext => |m, i| combine(m, i, 1, |a, b| gather(b, |from, to| (a >> from & 1) << to)),
        Crc32 => |m, i| combine(m, i, 0, |crc, data| crc32c(crc, data, size_of(i, 1))),
        _ => return None,
    })
}

fn low_bits(value: u64, count: u8) -> u64 {
    value & !u64::MAX.unbounded_shl(count.into())
}

/// Joins the results of `bit` for the position and the rank of each bit in `selector`.
fn gather(mut selector: u64, bit: impl Fn(u32, u32) -> u64) -> u64 {
    (0..selector.count_ones()).fold(0, |result, rank| {
        let position = selector.trailing_zeros();
        selector &= selector - 1;
        result | bit(position, rank)
    })
}

fn crc32c(crc: u64, data: u64, size: usize) -> u64 {
    const POLYNOMIAL: u64 = 0x82f6_3b78;
    (0..8 * size).fold(crc & mask(4) ^ data, |state, _| state >> 1 ^ ((state & 1) * POLYNOMIAL))
}

fn combine(m: &mut Machine, i: &Instruction, first: u32, f: impl Fn(u64, u64) -> u64) -> Outcome {
    let result = m.read_pair(i, first)?.map(|(a, b)| f(a, b));
    m.write(i, 0, result)
}

fn test_bit(m: &mut Machine, i: &Instruction, change: Option<fn(u64, u64) -> u64>) -> Outcome {
    let size = size_of(i, 0);
    let offset = m.read(i, 1)?;
    // An offset in a register reaches beyond a memory operand, in both directions.
    let address = match (i.op0_kind(), i.op1_kind()) {
        (OpKind::Memory, OpKind::Register) => {
            if i.memory_base().size() == 4 || i.memory_index().size() == 4 {
                return Err(crate::End::unsupported(i));
            }
            let bytes = signed(m.need(offset)?, size) >> 3 & -(size as i64);
            Some(m.address(i, 0)?.wrapping_add_signed(bytes))
        }
        _ => None,
    };
    let value = if let Some(address) = address { m.load(address, size)? } else { m.read(i, 0)? };
    let inputs = value.zip(offset.map(|offset| 1 << (offset % (8 * size as u64))));
    m.set_flags(CARRY, inputs.map(|(value, bit)| when(value & bit != 0, CARRY)));
    m.forget_flags(ALL & !(CARRY | ZERO));
    let Some(change) = change else { return Ok(()) };
    let result = inputs.map(|(value, bit)| change(value, bit));
    if let Some(address) = address { m.store(address, size, result) } else { m.write(i, 0, result) }
}

fn scan(m: &mut Machine, i: &Instruction, position: fn(u64) -> u32) -> Outcome {
    let value = m.read(i, 1)?;
    m.set_flags(ZERO, value.map(|value| when(value == 0, ZERO)));
    m.forget_flags(ALL & !ZERO);
    let (number, _) = place(i.op0_register());
    match value {
        // The target keeps its value, which compilers rely on. Only the upper half of a 32-bit
        // target is in doubt, and only if clearing it would make a difference.
        Some(0) if size_of(i, 0) != 4 || m.get(number, 8).is_some_and(|old| old >> 32 == 0) => {}
        Some(0) => m.forget_bytes(number, 0xf0),
        Some(value) => m.write(i, 0, Some(position(value).into()))?,
        None => m.forget_bytes(number, 0xff),
    }
    Ok(())
}

fn count_zeros(m: &mut Machine, i: &Instruction, count: impl Fn(u64, usize) -> u32) -> Outcome {
    let counted = m.read(i, 1)?.map(|value| (value, count(value, size_of(i, 0))));
    let set = counted.map(|(value, count)| when(value == 0, CARRY) | when(count == 0, ZERO));
    m.set_flags(CARRY | ZERO, set);
    m.forget_flags(ALL & !(CARRY | ZERO));
    m.write(i, 0, counted.map(|(_, count)| count.into()))
}

/// A BMI operation, which maps one or two sources and their width to a result and a carry.
fn manipulate(
    m: &mut Machine,
    i: &Instruction,
    undefined: u8,
    operation: impl Fn(u64, u64, u64) -> (u64, bool),
) -> Outcome {
    let size = size_of(i, 0);
    let inputs = m.read(i, 1)?.zip(m.read(i, i.op_count() - 1)?);
    let result = m.compute(inputs, ALL, |flags, (a, b)| {
        let (result, carry) = operation(a, b, 8 * size as u64);
        flags.logic(result, size);
        flags.assign(CARRY, when(carry, CARRY));
        result
    });
    m.forget_flags(undefined | PARITY | ADJUST);
    m.write(i, 0, result)
}
