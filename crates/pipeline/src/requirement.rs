//! The conditions under which a result is written.

use std::fmt::Display;
use std::path::Path;

use updraft_toolchain::shown;

use crate::error::fail;
use crate::{Comparison, Error, Outputs, Verdict};

/// Something that must hold, or no result is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Requirement {
    /// It prints the same as the ordinary build, on the benchmark or else on the training command.
    /// A benchmark with a figure does not count.
    SameOutput,
    /// The benchmark's verdict is that it is faster.
    Faster,
}

/// Fails unless both builds printed the same. `folder` has what each printed.
pub(crate) fn require_same_output(outputs: Outputs, folder: &Path) -> Result<(), Error> {
    match outputs {
        Outputs::Same => Ok(()),
        Outputs::Different => fail!(
            Requirement,
            "--require same-output does not hold: the two builds print \
             different things. Compare {}/*.out",
            shown(folder)
        ),
        Outputs::Varying => fail!(
            Requirement,
            "--require same-output cannot be shown: one and the same build's output varies \
             between runs. Filter times and the like out of the command's output"
        ),
    }
}

/// `rival` names the build to beat.
pub(crate) fn require_faster(comparison: &Comparison, rival: impl Display) -> Result<(), Error> {
    let advice = match comparison.verdict() {
        Verdict::Faster => return Ok(()),
        Verdict::Slower => format!("Keep {rival}"),
        Verdict::Undecided => "More --bench-pairs or a quieter machine narrow the interval".into(),
    };
    fail!(
        Requirement,
        "--require faster does not hold: the verdict is {} against {rival}, with {}. {advice}",
        comparison.verdict(),
        comparison.line(comparison.measure)
    )
}
