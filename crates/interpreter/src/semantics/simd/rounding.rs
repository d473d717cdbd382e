//! Floating-point numbers under the thread's `MXCSR`.
//!
//! The host computes with IEEE 754 defaults. A result is unknown wherever the thread's rounding
//! mode or its flushing of subnormal numbers could make it differ.

use iced_x86::Instruction;

use crate::End;
use crate::machine::{Machine, Outcome, Value};

const EXCEPTION_MASKS: u16 = 0x1f80;
const FLUSHING: u16 = 0x8040;
const INEXACT: u8 = 0x20;

/// The number of bytes tells single from double precision.
fn to_number(bits: u64, size: usize) -> f64 {
    if size == 4 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
}

pub(super) fn to_bits(number: f64, size: usize) -> u64 {
    if size == 4 { (number as f32).to_bits().into() } else { number.to_bits() }
}

fn least_normal(size: usize) -> f64 {
    if size == 4 { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE }
}

/// The bit that makes a NaN quiet.
pub(super) fn quiet_bit(size: usize) -> u64 {
    if size == 4 { 1 << 22 } else { 1 << 51 }
}

/// What an invalid operation gives.
fn default_nan(size: usize) -> u64 {
    to_bits(f64::NEG_INFINITY, size) | quiet_bit(size)
}

/// The floating-point unit during one instruction.
pub(super) struct Unit {
    control: u16,
    /// Nearly every program has raised this already, so raising it again changes nothing.
    inexact_is_raised: bool,
    /// Whether an exception flag may have changed.
    doubtful: bool,
}

impl Unit {
    /// Nearest, down, up or towards zero, from 0 to 3.
    pub(super) fn rounding_mode(&self) -> usize {
        usize::from(self.control >> 13 & 3)
    }

    pub(super) fn may_raise(&mut self) {
        self.doubtful = true;
    }

    pub(super) fn may_be_inexact(&mut self) {
        self.doubtful |= !self.inexact_is_raised;
    }

    /// Notes a number that is too small to be normal. Returns `None` if it might be flushed.
    fn tiny(&mut self) -> Option<()> {
        self.doubtful = true;
        (self.control & FLUSHING == 0).then_some(())
    }

    pub(super) fn input(&mut self, bits: Value, size: usize) -> Option<f64> {
        self.doubtful |= bits.is_none();
        let number = to_number(bits?, size);
        self.doubtful |= number.is_nan();
        if number != 0.0 && number.abs() < least_normal(size) {
            self.tiny()?;
        }
        Some(number)
    }

    /// Rounds a result. `zero_is_exact` rules out that a zero comes from underflow.
    pub(super) fn output(&mut self, number: f64, size: usize, zero_is_exact: bool) -> Value {
        self.may_be_inexact();
        let bits = to_bits(number, size);
        let rounded = to_number(bits, size);
        self.doubtful |= !rounded.is_finite() || self.rounding_mode() != 0;
        if rounded.abs() <= least_normal(size) && !(number == 0.0 && zero_is_exact) {
            self.tiny()?;
        }
        (self.rounding_mode() == 0).then_some(if number.is_nan() {
            default_nan(size)
        } else {
            bits
        })
    }
}

impl Machine<'_> {
    pub(super) fn with_float_unit<R>(
        &mut self,
        i: &Instruction,
        work: impl FnOnce(&mut Unit) -> R,
    ) -> Outcome<R> {
        let state = self.float_state();
        let control = state.control.ok_or(End::unknown(state.origin))?;
        // With an exception unmasked, any operation might trap.
        if control & EXCEPTION_MASKS != EXCEPTION_MASKS {
            return Err(End::unsupported(i));
        }
        let inexact_is_raised = state.exceptions.is_some_and(|raised| raised & INEXACT != 0);
        let mut unit = Unit { control, inexact_is_raised, doubtful: false };
        let result = work(&mut unit);
        if unit.doubtful {
            self.forget_float_exceptions();
        }
        Ok(result)
    }
}
