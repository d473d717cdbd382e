//! Says whether a binary has the samples that a layout needs.

use serde::Serialize;
use updraft_io::grouped;
use updraft_samples::MergedBinary;

#[derive(Clone, Copy, Serialize)]
pub(super) struct Coverage {
    /// Branches and hits, before any weight.
    pub(super) observations: u64,
    places: u64,
    /// At least how many times the observations are needed. It is 1 if they will do.
    pub(super) shortfall: u64,
}

impl Coverage {
    pub(super) fn of(part: &MergedBinary<'_>) -> Self {
        let found = part.coverage();
        Self {
            observations: found.observations,
            places: found.places,
            shortfall: found.shortfall(),
        }
    }

    pub(super) fn sentence(self, binary: &str) -> String {
        let [observations, places] = [self.observations, self.places].map(grouped);
        let figures = format!("{observations} branches and hits at {places} places");
        match self.shortfall {
            ..=1 => format!("{binary} has at least the samples that a layout needs: {figures}"),
            factor => format!(
                "{binary} has too few samples for a layout: {figures}. Record at least {factor} times as long"
            ),
        }
    }
}
