//! Judges what a rebuild can save. The constants are round figures for a current processor, and
//! none is fitted to measured gains.

use serde::Serialize;

use crate::{Code, Compiler, Density};

pub(crate) const CACHE_BYTES: u64 = 32 << 10;
/// Each doubling of the hot code beyond the cache adds misses, of which a layout saves this much time.
const SAVING_PER_DOUBLING: f64 = 0.05;
/// Ordinary code runs two instructions of four bytes in a cycle.
const CYCLES_PER_KIBIBYTE: f64 = 1024.0 / 8.0;
/// A taken jump costs a cycle of fetching. Other work hides half of that, and a layout saves half.
const CYCLES_SAVED_PER_JUMP: f64 = 0.25;
/// A call, its return and its saved registers cost five cycles, and inlining saves half of the calls.
const CYCLES_SAVED_PER_CALL: f64 = 2.5;
/// Whatever one cause is worth, the program's real work remains.
const LARGEST_SAVING: f64 = 0.15;
/// A forward jump in 16 instructions and a call in 100, for samples that do not tell.
const ORDINARY: Density = Density { forward_jumps: 16.0, calls: 2.5 };
/// Less hot code than this is a few loops, and nothing is assumed of it.
const SMALLEST_ORDINARY_BYTES: u64 = 4 << 10;

const SOME_GAIN: f64 = 0.03;
const MUCH_GAIN: f64 = 0.10;

/// The CPU time that a rebuild is likely to save.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gain {
    /// Under 3%.
    Little,
    /// From 3% to 10%.
    Some,
    /// Over 10%.
    Much,
}

/// What speaks for or against a gain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// Over half of the time is spent in other code.
    TimeElsewhere,
    /// The hot code outgrows the instruction cache.
    LargeCode,
    /// The hot code fits the instruction cache.
    SmallCode,
    /// It often jumps over code that does not run.
    ManyJumps,
    /// It often calls its own functions.
    ManyCalls,
    /// It mostly runs straight on, or in loops.
    StraightCode,
}

/// What each effort is likely to gain, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outlook {
    /// From a layout alone. It is `None` for Go, which cannot follow one.
    pub layout: Option<Gain>,
    /// From LTO, a profile for the compiler and a layout together.
    pub full: Gain,
    /// What decided them.
    pub reasons: Vec<Reason>,
}

impl Outlook {
    /// For `code` that has this `share` of the time. An unknown compiler is taken for clang.
    pub(crate) fn of(code: Code, share: f64, compiler: Option<Compiler>) -> Self {
        let assumed =
            if code.hot_bytes < SMALLEST_ORDINARY_BYTES { Density::default() } else { ORDINARY };
        let density = code.density.unwrap_or(assumed);
        let doublings = (code.hot_bytes as f64 / CACHE_BYTES as f64).log2();
        let [misses, jumps, calls] = [
            doublings * SAVING_PER_DOUBLING,
            density.forward_jumps * CYCLES_SAVED_PER_JUMP / CYCLES_PER_KIBIBYTE,
            density.calls * CYCLES_SAVED_PER_CALL / CYCLES_PER_KIBIBYTE,
        ]
        .map(|saving| saving.clamp(0.0, LARGEST_SAVING));
        // A compiler that knows the likely side of a branch also spills and selects better, which
        // is taken to save as much again as the jump.
        let all = misses + 2.0 * jumps + calls;
        let (layout, full) = match compiler {
            // Go uses a profile mainly for inlining.
            Some(Compiler::Go) => (None, calls),
            // gcc's functions can be ordered, but not the blocks within them.
            Some(Compiler::Gcc) => (Some(misses / 2.0), all),
            _ => (Some(misses + jumps), all),
        };
        let gain = |saving: f64| match saving * share {
            MUCH_GAIN.. => Gain::Much,
            SOME_GAIN.. => Gain::Some,
            _ => Gain::Little,
        };

        // Where the time is elsewhere and no gain is left, the kind of code is beside the point.
        let is_elsewhere = share < 0.5;
        let matters = !is_elsewhere || gain(full) > Gain::Little;
        let is_known = matters && code.density.is_some();
        let reasons = [
            (is_elsewhere, Reason::TimeElsewhere),
            (matters && code.hot_bytes > CACHE_BYTES, Reason::LargeCode),
            (matters && code.hot_bytes <= CACHE_BYTES, Reason::SmallCode),
            (is_known && 2.0 * jumps >= SOME_GAIN / 2.0, Reason::ManyJumps),
            (is_known && calls >= SOME_GAIN / 2.0, Reason::ManyCalls),
            (is_known && (2.0 * jumps).max(calls) < SOME_GAIN / 2.0, Reason::StraightCode),
        ];
        let reasons = reasons.into_iter().filter_map(|(holds, it)| holds.then_some(it)).collect();
        Self { layout: layout.map(gain), full: gain(full), reasons }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(hot_bytes: u64, forward_jumps: f64, calls: f64) -> Code {
        Code { hot_bytes, density: Some(Density { forward_jumps, calls }) }
    }

    #[test]
    fn each_toolchain_gains_only_from_what_it_can_change() {
        let gains = |code, compiler| {
            let Outlook { layout, full, .. } = Outlook::of(code, 1.0, Some(compiler));
            (layout, full)
        };
        let (jumpy, calling) = (code(8000, 30.0, 0.0), code(8000, 0.0, 3.0));
        assert_eq!(gains(jumpy, Compiler::Clang), (Some(Gain::Some), Gain::Much));
        assert_eq!(gains(jumpy, Compiler::Gcc), (Some(Gain::Little), Gain::Much));
        assert_eq!(gains(jumpy, Compiler::Go), (None, Gain::Little));
        assert_eq!(gains(calling, Compiler::Rustc), (Some(Gain::Little), Gain::Some));
        assert_eq!(gains(calling, Compiler::Go), (None, Gain::Some));
    }

    #[test]
    fn more_of_any_cause_never_lowers_the_gain() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let mut causes = [(); 4].map(|()| random.f64().powi(2));
            let judge = |[hot, jumps, calls, share]: [f64; 4]| {
                Outlook::of(code((hot * 5e5) as u64, 40.0 * jumps, 10.0 * calls), share, None)
            };
            let before = judge(causes);
            let cause = &mut causes[random.usize(..4)];
            *cause = cause.sqrt();
            let after = judge(causes);
            assert!(after.layout >= before.layout && after.full >= before.full, "{causes:?}");
            assert!(Some(after.full) >= after.layout, "{causes:?}");
        }
    }
}
