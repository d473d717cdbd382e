//! Notices the builds in which inlining can change how floating-point results are rounded.
//!
//! gcc may fuse any multiplication with any addition that it sees beside it, and a profile or LTO
//! brings other ones together. No flag keeps the ordinary build's choices.

use std::path::PathBuf;

use crate::cc::Call;
use crate::discovery::answer;
use crate::wrapper::Plan;
use crate::{Error, Pgo, files};

fn mark(plan: &Plan) -> PathBuf {
    plan.links().join("fusing")
}

pub(super) fn note(call: &Call) -> Result<(), Error> {
    let Call { plan, compiler, invocation, .. } = call;
    let inlines_anew = matches!(plan.stage.pgo, Pgo::Use(_) | Pgo::UseSamples(_));
    // ISO C forbids it, and the other settings keep it within one expression.
    let is_iso_c = |it: &str| !it.contains("gnu") && !it.contains("++");
    let may_fuse = match invocation.in_effect(&["-ffp-contract="], &[]) {
        Some(setting) => setting.ends_with("fast"),
        None => !invocation.in_effect(&["-std=", "-ansi"], &[]).is_some_and(is_iso_c),
    };
    if !(inlines_anew && may_fuse && invocation.generates_code) {
        return Ok(());
    }
    let words = invocation.arguments.iter().filter_map(|word| word.to_str());
    let mut asking: Vec<_> = words.filter(|word| word.starts_with("-m")).collect();
    let asked = mark(plan).with_extension(files::digest(&asking));
    if asked.exists() {
        return Ok(());
    }
    asking.extend(["-dM", "-E", "-xc", "/dev/null"]);
    if answer(compiler, &asking).is_some_and(|macros| macros.contains("__FP_FAST_FMA")) {
        files::write(&mark(plan), b"")?;
    }
    files::write(&asked, b"")
}

pub(super) fn warning(plan: &Plan) -> Option<String> {
    mark(plan).exists().then(|| {
        "on this target gcc fuses multiplications with additions wherever inlining brings them \
         together, so floating-point results can differ from the ordinary build's in their last \
         digits. If they must not, add -ffp-contract=off to the project's flags"
            .to_owned()
    })
}
