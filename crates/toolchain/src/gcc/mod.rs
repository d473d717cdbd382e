//! gcc, which takes a profile and an order of functions, but no order of blocks.

pub(crate) mod counts;
mod flags;
mod fusing;
mod linker;
pub(crate) mod lto_cache;
pub(crate) mod settings;
pub(crate) mod wrapper;

use updraft_io::printable;

use crate::error::fail;
use crate::ledger::{Ledger, Note};
use crate::wrapper::Plan;
use crate::{Error, Stage};
pub(crate) use flags::{Gcc, MARK};
pub(crate) use linker::Linker;

/// Fails before a build with LTO if an earlier one has shown that its linker cannot do that.
pub(crate) fn check_linker(stage: &Stage, ledger: &Ledger) -> Result<(), Error> {
    let lld = ledger.noted(Note::LinkedByLld).pop_first();
    if let Some(output) = lld.filter(|_| stage.tuning.lto) {
        fail!(
            Build,
            "the build links {} with lld, which cannot do gcc's LTO. Link with GNU ld or gold to have it",
            printable(output.file_name().unwrap_or_default().as_encoded_bytes())
        );
    }
    Ok(())
}

/// What the user should know about the last build.
pub(crate) fn warning(plan: &Plan) -> Option<String> {
    counts::warning(plan).or_else(|| fusing::warning(plan))
}
