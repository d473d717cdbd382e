//! The compiler settings that need more than the stage's flags, and those that rule a layout out.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use updraft_binary::Binary;
use updraft_io::{printable, read_text};

use crate::cc::{Invocation, expand, in_effect};
use crate::error::fail;
use crate::wrapper::Plan;
use crate::{Error, files};

/// A setting with which clang cannot write a block map, or cannot follow a layout.
struct Obstacle {
    on: &'static [&'static str],
    off: &'static [&'static str],
    reason: &'static str,
}

/// Options of the linker that rule a layout out. Each has the text that all its spellings share,
/// its usual spelling, and the reason.
const LINK_OBSTACLES: [(&str, &str, &str); 2] = [
    (
        "-call-graph-ordering-file",
        "--call-graph-ordering-file",
        "lld cannot follow that and a layout",
    ),
    (
        "nosectionheader",
        "-z nosectionheader",
        "a block map cannot be found without section headers",
    ),
];

const OBSTACLES: [Obstacle; 2] = [
    Obstacle {
        on: &["-fno-integrated-as", "-no-integrated-as"],
        off: &["-fintegrated-as", "-integrated-as"],
        reason: "only clang's own assembler can write a block map",
    },
    Obstacle {
        on: &["-fembed-bitcode", "-fembed-bitcode="],
        off: &["-fembed-bitcode=off", "-fembed-bitcode=marker"],
        reason: "clang then allows no section for each function",
    },
];

/// Ends the build at its first compilation that could not be laid out.
pub(crate) fn refuse_obstacles(invocation: &Invocation) -> Result<(), Error> {
    // Under LTO the linker generates the code.
    let has_lto = in_effect(&invocation.arguments, &["-flto", "-flto="], &["-fno-lto"]).is_some();
    for Obstacle { on, off, reason } in OBSTACLES {
        if invocation.generates_code
            && !has_lto
            && let Some(option) = in_effect(&invocation.arguments, on, off)
        {
            fail!(
                Build,
                "the build compiles with {}, and {reason}. Take that option out for this build",
                printable(option)
            );
        }
    }
    for (word, option, reason) in LINK_OBSTACLES {
        let is_given = invocation.arguments.iter().any(|it| it.to_string_lossy().contains(word));
        if invocation.links && is_given {
            fail!(
                Build,
                "the build links with {option}, and {reason}. Take that option out for this build"
            );
        }
    }
    Ok(())
}

/// What to add to the diagnostics of a failed link, if the change of linker is the cause.
pub(super) fn explain_link_failure(diagnostics: &[u8]) -> Option<&'static str> {
    String::from_utf8_lossy(diagnostics).contains("lld: error: unknown argument").then_some(
        "note: updraft links with lld, as no other linker can follow a layout. Take the options \
         that lld does not know out of this build\n",
    )
}

/// Flags that switch off what the layout replaces. They go after the user's.
pub(super) fn overrides(invocation: &Invocation) -> Vec<String> {
    let mut flags = Vec::new();
    let splitting = (["-fsplit-machine-functions"], ["-fno-split-machine-functions"]);
    if in_effect(&invocation.arguments, &splitting.0, &splitting.1).is_some() {
        flags.push(splitting.1[0].to_owned());
    }
    if in_effect(&invocation.arguments, &["-fbasic-block-sections="], &[]).is_some() {
        flags.push("-fbasic-block-sections=none".to_owned());
    }
    flags
}

fn obstacle_mark(plan: &Plan) -> PathBuf {
    plan.links().join("obstacle.txt")
}

/// Notes a compilation to assembly. It is no error by itself, as builds also read constants that way.
pub(crate) fn note_assembly_output(plan: &Plan, given: &[OsString]) -> Result<(), Error> {
    let (arguments, _) = expand(given);
    if in_effect(&arguments, &["-S"], &[]).is_some() {
        let reason = "the build compiles with -S and assembles in a separate step, which loses the \
            block map. Let it compile with -c";
        files::write(&obstacle_mark(plan), reason.as_bytes())?;
    }
    Ok(())
}

/// Notes a link of the target that was given a block map, and wrote none.
pub(super) fn note_discarded_map(plan: &Plan, invocation: &Invocation) -> Result<(), Error> {
    let has_map =
        |path: &Path| Binary::open(path).is_ok_and(|it| !it.block_map().functions().is_empty());
    let output = &invocation.outputs[0];
    if !plan.is_target(output) || has_map(output) {
        return Ok(());
    }
    if invocation.generates_code || invocation.inputs.iter().any(|input| has_map(input)) {
        let reason = "the link discards the block map. If a linker script has a /DISCARD/ rule, \
            put `.llvm_bb_addr_map 0 : { *(.llvm_bb_addr_map) }` before it";
        files::write(&obstacle_mark(plan), reason.as_bytes())?;
    }
    Ok(())
}

/// A setting of the last build that explains why its result has no block map.
pub(crate) fn noted_obstacle(plan: &Plan) -> Option<String> {
    read_text(&obstacle_mark(plan), 1 << 10).ok()
}
