//! Whether a binary has enough samples for the size of its hot code.

use std::collections::BTreeSet;

use serde::Serialize;
use updraft_samples::{Kind, MergedBinary, Row};

/// About one basic block, which counts cannot tell without the ELF file.
const PLACE_BYTES: u64 = 16;
/// As `updraft layout` asks for each hot block.
const WANTED_PER_PLACE: u64 = 20;
const WANTED_AT_LEAST: u64 = 1000;

#[derive(Clone, Copy, Serialize)]
pub(super) struct Coverage {
    /// Branches and hits, before any weight.
    pub(super) observations: u64,
    places: u64,
    /// How many times the observations would be enough. It is 1 if they are.
    pub(super) shortfall: u64,
}

impl Coverage {
    pub(super) fn of(part: &MergedBinary<'_>, rows: &[Row]) -> Self {
        let ends = rows.iter().flat_map(|row| [row.from, row.to]).flatten();
        let places = BTreeSet::from_iter(ends.map(|end| end.0 / PLACE_BYTES)).len() as u64;
        let observations = part.total(Kind::Observations);
        let wanted = (places * WANTED_PER_PLACE).max(WANTED_AT_LEAST);
        Self { observations, places, shortfall: wanted.div_ceil(observations.max(1)) }
    }

    pub(super) fn sentence(self, binary: &str) -> String {
        let Self { observations, places, shortfall } = self;
        let figures = format!("{observations} branches and hits at {places} places");
        match shortfall {
            ..=1 => format!("{binary} has enough samples for a layout: {figures}"),
            _ => format!(
                "{binary} has too few samples for a layout: {figures}. Record about {shortfall} times as long"
            ),
        }
    }
}
