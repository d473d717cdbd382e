//! The settings of a build that change which flags gcc can be given.

use std::path::{Path, PathBuf};

use updraft_io::printable;

use super::flags::{LINE_TABLES, LTO};
use crate::Error;
use crate::cc::Invocation;
use crate::error::fail;

/// The starts of the options that LTO does not carry from a source file to the link. Such a file
/// would silently lose its hardening or its calling convention.
const LOST_UNDER_LTO: [&str; 15] = [
    "-fzero-call-used-regs=",
    "-mharden-sls=",
    "-mindirect-branch-cs-prefix",
    "-mstack-protector-guard",
    "-fsplit-stack",
    "-fstack-limit-",
    "-fcall-saved-",
    "-fcall-used-",
    "-ffixed-",
    "-fpcc-struct-return",
    "-freg-struct-return",
    "-gsplit-dwarf",
    "-pg",
    "-Wa,",
    "-Xassembler",
];
const COUNTING: [&str; 4] =
    ["--coverage", "-fprofile-arcs", "-fprofile-generate", "-fprofile-generate="];

/// Ends the build if its program would write counts of its own into the user's folders.
pub(crate) fn refuse_obstacles(invocation: &Invocation) -> Result<(), Error> {
    match invocation.in_effect(&COUNTING, &["-fno-profile-arcs", "-fno-profile-generate"]) {
        Some(option) if invocation.generates_code => fail!(
            Build,
            "the build compiles with {}, so its program spends its time counting. Take that option \
             out for this build",
            printable(option)
        ),
        _ => Ok(()),
    }
}

/// Takes out the flags that would override the build's own choices, or lose them.
pub(super) fn leave_own_choices(invocation: &Invocation, flags: &mut Vec<String>) {
    invocation.leave_own_choices(flags, LTO, LINE_TABLES);
    let mut words = invocation.arguments.iter().filter_map(|word| word.to_str());
    let is_lost = |word: &str| LOST_UNDER_LTO.iter().any(|start| word.starts_with(start));
    // A link that compiles nothing does LTO on the objects that have it, with or without the flag.
    if invocation.generates_code && words.any(is_lost) {
        flags.retain(|flag| flag != LTO);
    }
}

/// `root` as gcc sees it from `folder`, or `None` if that is outside.
///
/// gcc compares it as text with `$PWD`, which may lead through a symbolic link.
pub(super) fn root_seen_from(folder: &Path, root: &Path) -> Option<PathBuf> {
    let leads_to = |path: &Path, real: &Path| path.canonicalize().is_ok_and(|it| it == real);
    let spelled = std::env::var_os("PWD").map(PathBuf::from);
    let spelled = spelled.filter(|it| it.is_absolute() && leads_to(it, folder));
    let mut ancestors = spelled.as_deref().unwrap_or(folder).ancestors();
    ancestors.find(|it| it.to_str().is_some() && leads_to(it, root)).map(Path::to_owned)
}
