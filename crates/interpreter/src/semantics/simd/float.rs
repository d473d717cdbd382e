//! Floating-point arithmetic and comparisons, scalar and packed.

use std::cmp::Ordering;

use iced_x86::{Instruction, Mnemonic};

use super::packed::neighbours;
use super::rounding::{Unit, quiet_bit, to_bits};
use super::{Semantics, immediate, last};
use crate::flags::{ALL, CARRY, PARITY, ZERO};
use crate::machine::{Machine, Outcome, Value};
use crate::vector::Vector;

#[derive(Clone, Copy)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

pub(super) fn lookup(mnemonic: Mnemonic) -> Option<Semantics> {
    use Mnemonic::*;
    use Operation as O;
    Some(match mnemonic {
        Addss | Addsd | Addps | Addpd | Vaddss | Vaddsd | Vaddps | Vaddpd => {
            |m, i| binary(m, i, [O::Add; 2])
        }
        Subss | Subsd | Subps | Subpd | Vsubss | Vsubsd | Vsubps | Vsubpd => {
            |m, i| binary(m, i, [O::Subtract; 2])
        }
        Mulss | Mulsd | Mulps | Mulpd | Vmulss | Vmulsd | Vmulps | Vmulpd => {
            |m, i| binary(m, i, [O::Multiply; 2])
        }
        Divss | Divsd | Divps | Divpd | Vdivss | Vdivsd | Vdivps | Vdivpd => {
            |m, i| binary(m, i, [O::Divide; 2])
        }
        Addsubps | Addsubpd | Vaddsubps | Vaddsubpd => |m, i| binary(m, i, [O::Subtract, O::Add]),
        Haddps | Haddpd | Vhaddps | Vhaddpd => |m, i| horizontal(m, i, O::Add),
        Hsubps | Hsubpd | Vhsubps | Vhsubpd => |m, i| horizontal(m, i, O::Subtract),
        Minss | Minsd | Minps | Minpd | Vminss | Vminsd | Vminps | Vminpd => {
            |m, i| choose(m, i, Ordering::Less)
        }
        Maxss | Maxsd | Maxps | Maxpd | Vmaxss | Vmaxsd | Vmaxps | Vmaxpd => {
            |m, i| choose(m, i, Ordering::Greater)
        }
        Sqrtss | Sqrtsd | Sqrtps | Sqrtpd | Vsqrtss | Vsqrtsd | Vsqrtps | Vsqrtpd => {
            |m, i| unary(m, i, |unit, number, size| unit.output(number.sqrt(), size, true))
        }
        Roundss | Roundsd | Roundps | Roundpd | Vroundss | Vroundsd | Vroundps | Vroundpd => round,
        Cmpss | Cmpsd | Cmpps | Cmppd | Vcmpss | Vcmpsd | Vcmpps | Vcmppd => compare,
        Comiss | Comisd | Ucomiss | Ucomisd | Vcomiss | Vcomisd | Vucomiss | Vucomisd => set_flags,
        _ => return lookup_fused(mnemonic),
    })
}

/// The operands that are multiplied, then the one that is added.
const ORDER_132: [usize; 3] = [0, 2, 1];
const ORDER_213: [usize; 3] = [1, 0, 2];
const ORDER_231: [usize; 3] = [1, 2, 0];

/// The signs of the product, and of the addend in even and in odd elements.
const ADD: [f64; 3] = [1.0, 1.0, 1.0];
const SUBTRACT: [f64; 3] = [1.0, -1.0, -1.0];
const NEGATE_ADD: [f64; 3] = [-1.0, 1.0, 1.0];
const NEGATE_SUBTRACT: [f64; 3] = [-1.0, -1.0, -1.0];
const ADD_SUBTRACT: [f64; 3] = [1.0, -1.0, 1.0];
const SUBTRACT_ADD: [f64; 3] = [1.0, 1.0, -1.0];

#[rustfmt::skip]
fn lookup_fused(mnemonic: Mnemonic) -> Option<Semantics> {
    use Mnemonic::*;
    Some(match mnemonic {
        Vfmadd132ss | Vfmadd132sd | Vfmadd132ps | Vfmadd132pd => |m, i| fused(m, i, ORDER_132, ADD),
        Vfmadd213ss | Vfmadd213sd | Vfmadd213ps | Vfmadd213pd => |m, i| fused(m, i, ORDER_213, ADD),
        Vfmadd231ss | Vfmadd231sd | Vfmadd231ps | Vfmadd231pd => |m, i| fused(m, i, ORDER_231, ADD),
        Vfmsub132ss | Vfmsub132sd | Vfmsub132ps | Vfmsub132pd => |m, i| fused(m, i, ORDER_132, SUBTRACT),
        Vfmsub213ss | Vfmsub213sd | Vfmsub213ps | Vfmsub213pd => |m, i| fused(m, i, ORDER_213, SUBTRACT),
        Vfmsub231ss | Vfmsub231sd | Vfmsub231ps | Vfmsub231pd => |m, i| fused(m, i, ORDER_231, SUBTRACT),
        Vfnmadd132ss | Vfnmadd132sd | Vfnmadd132ps | Vfnmadd132pd => |m, i| fused(m, i, ORDER_132, NEGATE_ADD),
        Vfnmadd213ss | Vfnmadd213sd | Vfnmadd213ps | Vfnmadd213pd => |m, i| fused(m, i, ORDER_213, NEGATE_ADD),
        Vfnmadd231ss | Vfnmadd231sd | Vfnmadd231ps | Vfnmadd231pd => |m, i| fused(m, i, ORDER_231, NEGATE_ADD),
        Vfnmsub132ss | Vfnmsub132sd | Vfnmsub132ps | Vfnmsub132pd => |m, i| fused(m, i, ORDER_132, NEGATE_SUBTRACT),
        Vfnmsub213ss | Vfnmsub213sd | Vfnmsub213ps | Vfnmsub213pd => |m, i| fused(m, i, ORDER_213, NEGATE_SUBTRACT),
        Vfnmsub231ss | Vfnmsub231sd | Vfnmsub231ps | Vfnmsub231pd => |m, i| fused(m, i, ORDER_231, NEGATE_SUBTRACT),
        Vfmaddsub132ps | Vfmaddsub132pd => |m, i| fused(m, i, ORDER_132, ADD_SUBTRACT),
        Vfmaddsub213ps | Vfmaddsub213pd => |m, i| fused(m, i, ORDER_213, ADD_SUBTRACT),
        Vfmaddsub231ps | Vfmaddsub231pd => |m, i| fused(m, i, ORDER_231, ADD_SUBTRACT),
        Vfmsubadd132ps | Vfmsubadd132pd => |m, i| fused(m, i, ORDER_132, SUBTRACT_ADD),
        Vfmsubadd213ps | Vfmsubadd213pd => |m, i| fused(m, i, ORDER_213, SUBTRACT_ADD),
        Vfmsubadd231ps | Vfmsubadd231pd => |m, i| fused(m, i, ORDER_231, SUBTRACT_ADD),
        _ => return None,
    })
}

/// Writes `result` with its elements replaced: all of them, or for a scalar form the first.
#[inline(always)]
fn replace(
    m: &mut Machine,
    i: &Instruction,
    mut result: Vector,
    lane: impl Fn(&mut Unit, usize, usize) -> Value,
) -> Outcome {
    // The decoder gives the type of the last operand even if that is a register.
    let shape = i.memory_size().info();
    m.with_float_unit(i, |unit| match shape.element_size() {
        4 => (0..shape.size() / 4).for_each(|n| result.set_lane(4, n, lane(unit, 4, n))),
        _ => (0..shape.size() / 8).for_each(|n| result.set_lane(8, n, lane(unit, 8, n))),
    })?;
    m.write_vector(i, &result)
}

/// Rounding through double precision gives the same single-precision result for these operations.
fn calculate(unit: &mut Unit, operation: Operation, a: Value, b: Value, size: usize) -> Value {
    let (x, y) = (unit.input(a, size)?, unit.input(b, size)?);
    if x.is_nan() || y.is_nan() {
        return Some(if x.is_nan() { a? } else { b? } | quiet_bit(size));
    }
    match operation {
        Operation::Add => unit.output(x + y, size, true),
        Operation::Subtract => unit.output(x - y, size, true),
        Operation::Multiply => unit.output(x * y, size, x == 0.0 || y == 0.0),
        Operation::Divide => unit.output(x / y, size, x == 0.0),
    }
}

/// `operations` are for the even and the odd elements.
fn binary(m: &mut Machine, i: &Instruction, operations: [Operation; 2]) -> Outcome {
    let (a, b) = m.sources(i)?;
    replace(m, i, a, |unit, size, n| {
        calculate(unit, operations[n % 2], a.lane(size, n), b.lane(size, n), size)
    })
}

fn horizontal(m: &mut Machine, i: &Instruction, operation: Operation) -> Outcome {
    let (a, b) = m.sources(i)?;
    replace(m, i, a, |unit, size, n| {
        let (x, y) = neighbours(&a, &b, size, n).unzip();
        calculate(unit, operation, x, y, size)
    })
}

/// The order of two elements. The inner `None` means that one is a NaN.
fn order(
    unit: &mut Unit,
    a: &Vector,
    b: &Vector,
    size: usize,
    n: usize,
) -> Option<Option<Ordering>> {
    Some(unit.input(a.lane(size, n), size)?.partial_cmp(&unit.input(b.lane(size, n), size)?))
}

fn choose(m: &mut Machine, i: &Instruction, first_if: Ordering) -> Outcome {
    let (a, b) = m.sources(i)?;
    replace(m, i, a, |unit, size, n| {
        if order(unit, &a, &b, size, n)? == Some(first_if) { a } else { b }.lane(size, n)
    })
}

fn compare(m: &mut Machine, i: &Instruction) -> Outcome {
    // For each predicate, bits for less, equal, greater and unordered.
    const HOLDS: [u8; 16] = [2, 1, 3, 8, 13, 14, 12, 7, 10, 9, 11, 0, 5, 6, 4, 15];
    let holds = HOLDS[immediate(i) % if super::is_legacy(i) { 8 } else { 16 }];
    let (a, b) = m.sources(i)?;
    replace(m, i, a, |unit, size, n| {
        let outcome = order(unit, &a, &b, size, n)?.map_or(3, |order| order as i8 + 1);
        Some(u64::from(holds >> outcome & 1).wrapping_neg())
    })
}

fn set_flags(m: &mut Machine, i: &Instruction) -> Outcome {
    let (a, b) = (m.read_vector(i, 0)?, m.read_vector(i, 1)?);
    let order = m.with_float_unit(i, |unit| order(unit, &a, &b, i.memory_size().size(), 0))?;
    let set = order.map(|order| match order {
        Some(Ordering::Less) => CARRY,
        Some(Ordering::Equal) => ZERO,
        Some(Ordering::Greater) => 0,
        None => CARRY | ZERO | PARITY,
    });
    m.set_flags(ALL, set);
    Ok(())
}

/// What the result of a one-source operation is merged into.
pub(super) fn background(m: &mut Machine, i: &Instruction) -> Outcome<Vector> {
    let merges = !i.memory_size().is_packed() && i.op0_register().is_xmm();
    if merges { m.read_vector(i, last(i) - 1) } else { Ok(Vector::ZERO) }
}

fn unary(m: &mut Machine, i: &Instruction, f: impl Fn(&mut Unit, f64, usize) -> Value) -> Outcome {
    let (result, source) = (background(m, i)?, m.source_vector(i)?);
    replace(m, i, result, |unit, size, n| {
        let bits = source.lane(size, n);
        let number = unit.input(bits, size)?;
        if number.is_nan() { Some(bits? | quiet_bit(size)) } else { f(unit, number, size) }
    })
}

/// Rounds to a whole number, by a mode as [`Unit::rounding_mode`] numbers them.
pub(super) fn whole_number(unit: &mut Unit, number: f64, mode: usize) -> f64 {
    let rounded = [f64::round_ties_even, f64::floor, f64::ceil, f64::trunc][mode](number);
    if rounded != number {
        unit.may_be_inexact();
    }
    rounded
}

fn round(m: &mut Machine, i: &Instruction) -> Outcome {
    unary(m, i, |unit, number, size| {
        let mode = if immediate(i) & 4 == 0 { immediate(i) & 3 } else { unit.rounding_mode() };
        Some(to_bits(whole_number(unit, number, mode), size))
    })
}

fn fused(m: &mut Machine, i: &Instruction, order: [usize; 3], signs: [f64; 3]) -> Outcome {
    let operands = [m.read_vector(i, 0)?, m.read_vector(i, 1)?, m.read_vector(i, 2)?];
    replace(m, i, operands[0], |unit, size, n| {
        // Processors differ on which of several NaNs they pass on.
        let [a, b, c] = order.map(|operand| {
            unit.input(operands[operand].lane(size, n), size).filter(|x| !x.is_nan())
        });
        let (a, b, c) = (a? * signs[0], b?, c? * signs[1 + n % 2]);
        let sum = match size {
            4 => (a as f32).mul_add(b as f32, c as f32).into(),
            _ => a.mul_add(b, c),
        };
        // A large addend leaves no remainder that is small enough to underflow.
        unit.output(sum, size, a == 0.0 || b == 0.0 || c.abs() > 1e-20)
    })
}
