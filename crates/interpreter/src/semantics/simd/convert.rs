//! Conversions between integers and floating-point numbers.

use iced_x86::{Instruction, Mnemonic};

use super::float::{background, whole_number};
use super::rounding::{Unit, to_bits};
use super::{Semantics, length};
use crate::machine::{Machine, Outcome, Value};
use crate::width::signed;

pub(super) fn lookup(mnemonic: Mnemonic) -> Option<Semantics> {
    use Mnemonic::*;
    Some(match mnemonic {
        Cvtsi2ss | Vcvtsi2ss | Cvtdq2ps | Vcvtdq2ps => |m, i| convert(m, i, 4, from_integer),
        Cvtsi2sd | Vcvtsi2sd | Cvtdq2pd | Vcvtdq2pd => |m, i| convert(m, i, 8, from_integer),
        Cvtsd2ss | Vcvtsd2ss | Cvtpd2ps | Vcvtpd2ps => |m, i| convert(m, i, 4, change_precision),
        Cvtss2sd | Vcvtss2sd | Cvtps2pd | Vcvtps2pd => |m, i| convert(m, i, 8, change_precision),
        Cvtss2si | Vcvtss2si | Cvtsd2si | Vcvtsd2si => {
            |m, i| convert(m, i, length(i), to_integer::<false>)
        }
        Cvttss2si | Vcvttss2si | Cvttsd2si | Vcvttsd2si => {
            |m, i| convert(m, i, length(i), to_integer::<true>)
        }
        Cvtps2dq | Vcvtps2dq | Cvtpd2dq | Vcvtpd2dq => |m, i| convert(m, i, 4, to_integer::<false>),
        Cvttps2dq | Vcvttps2dq | Cvttpd2dq | Vcvttpd2dq => {
            |m, i| convert(m, i, 4, to_integer::<true>)
        }
        _ => return None,
    })
}

/// Converts each element of the source to one of `to` bytes.
fn convert(
    m: &mut Machine,
    i: &Instruction,
    to: usize,
    element: fn(&mut Unit, Value, usize, usize) -> Value,
) -> Outcome {
    let (mut result, source) = (background(m, i)?, m.source_vector(i)?);
    let from = i.memory_size().element_size();
    m.with_float_unit(i, |unit| {
        for n in 0..i.memory_size().element_count() {
            result.set_lane(to, n, element(unit, source.lane(from, n), from, to));
        }
    })?;
    m.write_vector(i, &result)
}

fn from_integer(unit: &mut Unit, bits: Value, from: usize, to: usize) -> Value {
    let integer = bits.map(|bits| signed(bits, from));
    let rounded = integer.map(|n| if to == 4 { (n as f32).into() } else { n as f64 });
    if integer.zip(rounded).is_some_and(|(n, rounded)| i128::from(n) == rounded as i128) {
        return rounded.map(|rounded| to_bits(rounded, to));
    }
    unit.may_be_inexact();
    unit.output(rounded?, to, true)
}

fn change_precision(unit: &mut Unit, bits: Value, from: usize, to: usize) -> Value {
    let number = unit.input(bits, from).filter(|number| !number.is_nan())?;
    if to == 8 { Some(number.to_bits()) } else { unit.output(number, to, true) }
}

fn to_integer<const TRUNCATE: bool>(unit: &mut Unit, bits: Value, from: usize, to: usize) -> Value {
    let number = unit.input(bits, from)?;
    let mode = if TRUNCATE { 3 } else { unit.rounding_mode() };
    let whole = whole_number(unit, number, mode);
    let indefinite = 1u64 << (8 * to - 1);
    if (-(indefinite as f64)..indefinite as f64).contains(&whole) {
        return Some(whole as i64 as u64);
    }
    unit.may_raise();
    Some(indefinite)
}
