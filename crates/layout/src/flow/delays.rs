//! Where timer samples fall within a block, and why.
//!
//! A sample names the instruction at which an interrupt found the processor, and most take almost no
//! time. Samples pile up just after a load, and just after the first instruction that had to be
//! fetched anew. So a jump target's second instruction tells how often the jump was taken.
//! Processors differ in this, so each delay is fitted to the recording.

use crate::Function;

const LINE_BYTES: u64 = 64;

/// An instruction, and the timer samples that name it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sampled {
    /// A position in its function's blocks.
    pub block: u32,
    /// Its length in bytes.
    pub size: u8,
    /// Whether it reads memory.
    pub loads: bool,
    /// Whether it calls a function.
    pub calls: bool,
    /// The samples at its address.
    pub samples: u64,
}

/// A reason for samples at an instruction.
#[derive(Clone, Copy)]
enum Cause {
    Any,
    Load,
    AfterLoad,
    /// It is the first of a block, or the first after a call.
    Arrival,
    AfterReturn,
    AfterNewLine,
    AfterEntry,
    /// This and the next count for each taken branch into the block, and the rest for each run of it.
    Target,
    AfterTarget,
}

const CAUSES: usize = Cause::AfterTarget as usize + 1;
/// By cause, in units of an average instruction's time, as on AMD Zen 3.
const USUAL_DELAYS: [f64; CAUSES] = [0.2, 0.03, 1.2, 0.2, 1.5, 1.1, 9.0, 0.03, 3.5];
/// A usual delay weighs as much as this many samples.
const USUAL_SAMPLES: f64 = 20.0;

/// An instruction's samples, and their possible causes.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub(super) block: u32,
    pub(super) samples: f64,
    causes: u16,
}

impl Site {
    /// `instructions` are in address order.
    pub(super) fn all(function: &Function, instructions: &[Sampled]) -> Vec<Self> {
        let mut sites = Vec::with_capacity(instructions.len());
        for run in instructions.chunk_by(|one, other| one.block == other.block) {
            let block = run[0].block;
            let mut address = function.blocks[block as usize].address;
            let mut inherited = flags([(Cause::Arrival, true), (Cause::Target, true)]);
            for (position, instruction) in run.iter().enumerate() {
                let own = flags([(Cause::Any, true), (Cause::Load, instruction.loads)]);
                let samples = instruction.samples as f64;
                sites.push(Self { block, samples, causes: own | inherited });
                let line_before = address.wrapping_sub(1) / LINE_BYTES;
                address = address.wrapping_add(instruction.size.into());
                inherited = match instruction.calls {
                    true => flags([(Cause::Arrival, true)]),
                    false => flags([
                        (Cause::AfterLoad, instruction.loads),
                        (Cause::AfterReturn, position > 0 && run[position - 1].calls),
                        (Cause::AfterNewLine, address.wrapping_sub(1) / LINE_BYTES != line_before),
                        (Cause::AfterEntry, position == 0 && block == 0),
                        (Cause::AfterTarget, position == 0),
                    ]),
                };
            }
        }
        sites
    }

    fn causes(&self) -> impl Iterator<Item = usize> {
        (0..CAUSES).filter(|cause| self.causes >> cause & 1 == 1)
    }
}

fn flags<const N: usize>(causes: [(Cause, bool); N]) -> u16 {
    causes.into_iter().map(|(cause, applies)| u16::from(applies) << cause as u16).sum()
}

/// The samples that a site should get.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Rates {
    pub(super) per_run: f64,
    pub(super) per_taken_branch: f64,
}

impl Rates {
    pub(super) fn expected(self, runs: f64, taken_branches: f64) -> f64 {
        self.per_run * runs + self.per_taken_branch * taken_branches
    }
}

/// How hard a negative binomial count pulls its mean up, and how hard it pushes it down.
pub(super) fn tug(samples: f64, expected: f64, trust: f64) -> (f64, f64) {
    let (pull, push) = (samples / expected, (samples + trust) / (trust + expected));
    // Taking the same from both leaves the slope, and lets a step go further.
    let slack = pull.min(push) * expected / (trust + expected);
    (pull - slack, push - slack)
}

/// The time that each cause takes.
pub(super) struct Delays([f64; CAUSES]);

/// For each cause, the samples that it got and those that it should have got.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally([(f64, f64); CAUSES]);

impl Delays {
    pub(super) const USUAL: Self = Self(USUAL_DELAYS);

    pub(super) fn rates(&self, site: &Site) -> Rates {
        let mut rates = Rates::default();
        for cause in site.causes() {
            match cause >= Cause::Target as usize {
                true => rates.per_taken_branch += self.0[cause],
                false => rates.per_run += self.0[cause],
            }
        }
        rates
    }

    /// Delays vary widely from one site to the next, so many samples count as no more than this many.
    /// Those of fetching vary least, and those at the very start of a block most.
    pub(super) fn trust(site: &Site) -> f64 {
        let has = |cause: Cause| site.causes >> cause as u16 & 1 == 1;
        if has(Cause::AfterTarget) || has(Cause::AfterNewLine) {
            0.9
        } else if has(Cause::Arrival) {
            0.15
        } else {
            0.35
        }
    }

    /// Shares a site's samples out among its causes.
    pub(super) fn explain(&self, site: &Site, runs: f64, taken_branches: f64, tally: &mut Tally) {
        let (expected, trust) =
            (self.rates(site).expected(runs, taken_branches), Self::trust(site));
        if expected > 0.0 {
            let (pull, push) = tug(site.samples, expected, trust);
            for cause in site.causes() {
                let flow = if cause >= Cause::Target as usize { taken_branches } else { runs };
                tally.0[cause].0 += pull * self.0[cause] * flow;
                tally.0[cause].1 += push * self.0[cause] * flow;
            }
        }
    }

    pub(super) fn refit(&mut self, tallies: &[Tally]) {
        for (cause, delay) in self.0.iter_mut().enumerate() {
            let got: f64 = tallies.iter().map(|tally| tally.0[cause].0).sum();
            let due: f64 = tallies.iter().map(|tally| tally.0[cause].1).sum();
            *delay = (got + USUAL_SAMPLES) / (due / *delay + USUAL_SAMPLES / USUAL_DELAYS[cause]);
        }
    }
}
