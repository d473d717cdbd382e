//! Vector loads, stores, and moves of single elements.

use iced_x86::{Instruction, Mnemonic, OpKind};

use super::{Semantics, immediate, last, length};
use crate::End;
use crate::machine::{Machine, Outcome, size_of};
use crate::vector::{FloatState, Vector};
use crate::width::{sign, signed};

pub(super) fn lookup(mnemonic: Mnemonic) -> Option<Semantics> {
    use Mnemonic::*;
    Some(match mnemonic {
        Movups | Movupd | Movdqu | Movaps | Movapd | Movdqa | Lddqu => whole,
        Vmovups | Vmovupd | Vmovdqu | Vmovaps | Vmovapd | Vmovdqa | Vlddqu => whole,
        Movntps | Movntpd | Movntdq | Movntdqa => whole,
        Vmovntps | Vmovntpd | Vmovntdq | Vmovntdqa => whole,
        Movd | Vmovd => |m, i| extract(m, i, 4, 0),
        Movq | Vmovq => |m, i| extract(m, i, 8, 0),
        Movss | Vmovss => |m, i| scalar(m, i, 4),
        Movsd | Vmovsd => |m, i| scalar(m, i, 8),
        Movlps | Movlpd | Vmovlps | Vmovlpd => |m, i| half(m, i, 0),
        Movhps | Movhpd | Vmovhps | Vmovhpd | Movlhps | Vmovlhps => |m, i| half(m, i, 1),
        Movhlps | Vmovhlps => |m, i| {
            let (mut result, source) = m.sources(i)?;
            result.copy(0, &source, 8, 8);
            m.write_vector(i, &result)
        },
        Pextrb | Vpextrb => |m, i| extract(m, i, 1, immediate(i) % 16),
        Pextrw | Vpextrw => |m, i| extract(m, i, 2, immediate(i) % 8),
        Pextrd | Vpextrd | Extractps | Vextractps => |m, i| extract(m, i, 4, immediate(i) % 4),
        Pextrq | Vpextrq => |m, i| extract(m, i, 8, immediate(i) % 2),
        Vextractf128 | Vextracti128 => |m, i| extract(m, i, 16, immediate(i) % 2),
        Pinsrb | Vpinsrb => |m, i| insert(m, i, 1, immediate(i) % 16),
        Pinsrw | Vpinsrw => |m, i| insert(m, i, 2, immediate(i) % 8),
        Pinsrd | Vpinsrd => |m, i| insert(m, i, 4, immediate(i) % 4),
        Pinsrq | Vpinsrq => |m, i| insert(m, i, 8, immediate(i) % 2),
        Vinsertf128 | Vinserti128 => |m, i| insert(m, i, 16, immediate(i) % 2),
        Insertps | Vinsertps => insert_and_clear,
        Vpbroadcastb => broadcast::<1>,
        Vpbroadcastw => broadcast::<2>,
        Vpbroadcastd | Vbroadcastss => broadcast::<4>,
        Vpbroadcastq | Vbroadcastsd => broadcast::<8>,
        Vbroadcastf128 | Vbroadcasti128 => broadcast::<16>,
        Pmovmskb | Vpmovmskb => signs::<1>,
        Movmskps | Vmovmskps => signs::<4>,
        Movmskpd | Vmovmskpd => signs::<8>,
        Pmovzxbw | Vpmovzxbw | Pmovsxbw | Vpmovsxbw => |m, i| widen(m, i, 1, 2),
        Pmovzxbd | Vpmovzxbd | Pmovsxbd | Vpmovsxbd => |m, i| widen(m, i, 1, 4),
        Pmovzxbq | Vpmovzxbq | Pmovsxbq | Vpmovsxbq => |m, i| widen(m, i, 1, 8),
        Pmovzxwd | Vpmovzxwd | Pmovsxwd | Vpmovsxwd => |m, i| widen(m, i, 2, 4),
        Pmovzxwq | Vpmovzxwq | Pmovsxwq | Vpmovsxwq => |m, i| widen(m, i, 2, 8),
        Pmovzxdq | Vpmovzxdq | Pmovsxdq | Vpmovsxdq => |m, i| widen(m, i, 4, 8),
        Vmaskmovps | Vpmaskmovd => |m, i| masked(m, i, 4),
        Vmaskmovpd | Vpmaskmovq => |m, i| masked(m, i, 8),
        Vpgatherdd | Vpgatherqd | Vgatherdps | Vgatherqps => gather,
        Vpgatherdq | Vpgatherqq | Vgatherdpd | Vgatherqpd => gather,
        Vzeroupper => |m, _| clear_from(m, 1),
        Vzeroall => |m, _| clear_from(m, 0),
        Ldmxcsr | Vldmxcsr => |m, i| {
            let value = m.read(i, 0)?;
            // Higher bits fault, but for one with which some processors allow misaligned operands.
            if m.need(value)? > 0xffff {
                return Err(End::unsupported(i));
            }
            m.set_float_state(FloatState::new(value, m.origin));
            Ok(())
        },
        Stmxcsr | Vstmxcsr => |m, i| {
            let state = m.float_state();
            m.origin = state.origin;
            let mut value = Vector::ZERO;
            value.set_lane(2, 0, state.control.map(u64::from));
            let low = value.lane(1, 0).zip(state.exceptions);
            value.set_lane(1, 0, low.map(|(control, raised)| control | u64::from(raised)));
            m.write_vector(i, &value)
        },
        _ => return None,
    })
}

fn whole(m: &mut Machine, i: &Instruction) -> Outcome {
    let value = m.read_vector(i, 1)?;
    m.write_vector(i, &value)
}

/// Moves element `n` of the source to the bottom of the target, and clears the rest.
fn extract(m: &mut Machine, i: &Instruction, size: usize, n: usize) -> Outcome {
    let mut result = Vector::ZERO;
    result.copy(0, &m.source_vector(i)?, n * size, size);
    m.write_vector(i, &result)
}

/// Replaces element `n` of the first source with the bottom of the second.
fn insert(m: &mut Machine, i: &Instruction, size: usize, n: usize) -> Outcome {
    let (mut result, source) = m.sources(i)?;
    result.copy(n * size, &source, 0, size);
    m.write_vector(i, &result)
}

fn scalar(m: &mut Machine, i: &Instruction, size: usize) -> Outcome {
    let in_memory = i.op0_kind() == OpKind::Memory || i.op1_kind() == OpKind::Memory;
    if in_memory { whole(m, i) } else { insert(m, i, size, 0) }
}

fn half(m: &mut Machine, i: &Instruction, n: usize) -> Outcome {
    if i.op0_kind() == OpKind::Memory { extract(m, i, 8, n) } else { insert(m, i, 8, n) }
}

fn insert_and_clear(m: &mut Machine, i: &Instruction) -> Outcome {
    let (mut result, source) = m.sources(i)?;
    let from = if i.op_kind(last(i)) == OpKind::Memory { 0 } else { immediate(i) >> 6 };
    result.copy(4 * (immediate(i) >> 4 & 3), &source, 4 * from, 4);
    for n in (0..4).filter(|n| immediate(i) >> n & 1 != 0) {
        result.set_lane(4, n, Some(0));
    }
    m.write_vector(i, &result)
}

fn broadcast<const SIZE: usize>(m: &mut Machine, i: &Instruction) -> Outcome {
    let source = m.source_vector(i)?;
    m.write_vector(i, &Vector::arrange(32, SIZE, |_| (&source, 0)))
}

fn signs<const SIZE: usize>(m: &mut Machine, i: &Instruction) -> Outcome {
    let source = m.source_vector(i)?;
    let (mut signs, mut unknown) = (0, 0);
    for n in 0..32 / SIZE {
        signs |= u32::from(source.bytes[(n + 1) * SIZE - 1] >> 7) << n;
        unknown |= (source.unknown >> ((n + 1) * SIZE - 1) & 1) << n;
    }
    let used = crate::width::byte_set(size_of(i, 1) / SIZE);
    m.write(i, 0, (unknown & used == 0).then_some((signs & used).into()))
}

fn widen(m: &mut Machine, i: &Instruction, from: usize, to: usize) -> Outcome {
    let source = m.source_vector(i)?;
    let extend =
        |value| if i.memory_size().is_signed() { signed(value, from) as u64 } else { value };
    m.write_vector(i, &Vector::build(length(i), to, |n| source.lane(from, n).map(extend)))
}

/// Whether element `n` takes part. One that does not cannot fault, so this has to be known.
fn selected(m: &Machine, mask: &Vector, size: usize, n: usize) -> Outcome<bool> {
    m.need(mask.lane(size, n)).map(|lane| sign(lane, size))
}

fn masked(m: &mut Machine, i: &Instruction, size: usize) -> Outcome {
    let storing = i.op0_kind() == OpKind::Memory;
    let mask = m.read_vector(i, 1)?;
    let start = m.address(i, if storing { 0 } else { 2 })?;
    let mut data = if storing { m.read_vector(i, 2)? } else { Vector::ZERO };
    for n in 0..length(i) / size {
        let address = start.wrapping_add((n * size) as u64);
        match selected(m, &mask, size, n)? {
            true if storing => m.store(address, size, data.lane(size, n))?,
            true => data.set_lane(size, n, m.load(address, size)?),
            false => {}
        }
    }
    if storing { Ok(()) } else { m.write_vector(i, &data) }
}

fn gather(m: &mut Machine, i: &Instruction) -> Outcome {
    let (size, index_size) = (i.memory_size().size(), if i.is_vsib64() { 8 } else { 4 });
    let index = i.memory_index();
    let indexes = m.vector(index.number(), index.size());
    let (old, mask) = (m.read_vector(i, 0)?, m.read_vector(i, 2)?);
    let mut result = Vector::ZERO;
    for n in 0..(length(i) / size).min(index.size() / index_size) {
        if !selected(m, &mask, size, n)? {
            result.copy(n * size, &old, n * size, size);
            continue;
        }
        let address = i.virtual_address(1, n, |register, _, _| match register == index {
            true => indexes.lane(index_size, n),
            false => m.address_part(register),
        });
        result.set_lane(size, n, m.load(m.need(address)?, size)?);
    }
    m.set_vector(i, i.op2_register().number(), 32, &Vector::ZERO);
    m.write_vector(i, &result)
}

fn clear_from(m: &mut Machine, first_half: usize) -> Outcome {
    (first_half..2).for_each(|half| m.clear_halves(half));
    Ok(())
}
