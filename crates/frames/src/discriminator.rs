//! The numbers that LLVM packs into a discriminator.

/// A discriminator of a build that is not flow-sensitive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Discriminator {
    /// It tells the blocks of one line apart, and is the same in each build of a source.
    pub base: u32,
    /// How many executions of the source one of the instruction stands for, as after unrolling.
    pub factor: u32,
}

impl Discriminator {
    /// Unpacks the value that DWARF has.
    pub fn of_llvm(raw: u32) -> Self {
        const HAS_BASE: u32 = 1 << 28;
        // With pseudo-probes, the discriminator of a call holds its probe.
        if raw & 7 == 7 && raw > 7 {
            return Self { base: if raw & HAS_BASE != 0 { raw >> 16 & 7 } else { 0 }, factor: 1 };
        }
        let (base, rest) = first_component(raw);
        Self { base, factor: first_component(rest).0.max(1) }
    }
}

/// Splits off the lowest of the packed numbers, which takes 1, 7 or 14 bits.
fn first_component(packed: u32) -> (u32, u32) {
    let low = packed >> 1 & 31;
    match (packed & 1, packed & 64) {
        (1, _) => (0, packed >> 1),
        (_, 0) => (low, packed >> 7),
        _ => ((packed >> 7 & 127) << 5 | low, packed >> 14),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_discriminator_holds_a_base_and_a_factor() {
        for (raw, base, factor) in [(0, 0, 1), (2, 1, 1), (29, 0, 7), (385, 0, 32), (2050, 1, 8)] {
            assert_eq!(Discriminator::of_llvm(raw), Discriminator { base, factor }, "{raw}");
        }
    }
}
