//! The compiler settings that need more than the stage's flags, and those that rule a layout out.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use updraft_binary::Binary;
use updraft_io::{printable, read_text};

use super::flags::{LINE_TABLES, LTO};
use crate::cc::{Invocation, expand};
use crate::error::fail;
use crate::wrapper::Plan;
use crate::{Error, files};

const DEBUG_INFORMATION: [&str; 14] = [
    "-g",
    "-g1",
    "-g2",
    "-g3",
    "-ggdb",
    "-ggdb1",
    "-ggdb2",
    "-ggdb3",
    "-glldb",
    "-gdwarf",
    "-gdwarf-2",
    "-gdwarf-3",
    "-gdwarf-4",
    "-gdwarf-5",
];

/// Of the options that switch a setting on, the one that takes effect.
fn in_effect<'a>(arguments: &'a [OsString], on: &[&str], off: &[&str]) -> Option<&'a str> {
    let matches = |options: &[&str], word: &str| {
        options.iter().any(|it| if it.ends_with('=') { word.starts_with(it) } else { word == *it })
    };
    let mut words = arguments.iter().rev().filter_map(|word| word.to_str());
    words.find(|word| matches(on, word) || matches(off, word)).filter(|word| !matches(off, word))
}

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
pub(super) fn refuse_obstacles(invocation: &Invocation) -> Result<(), Error> {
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

/// Takes out the flags that would override the build's own kind of LTO or debug information.
pub(super) fn leave_own_choices(invocation: &Invocation, flags: &mut Vec<String>) {
    let arguments = &invocation.arguments;
    let lto = in_effect(arguments, &["-flto", "-flto=", "-fno-lto"], &[]);
    let debug = in_effect(arguments, &DEBUG_INFORMATION, &["-g0", "-ggdb0"]);
    for (flag, choice) in [(LTO, lto), (LINE_TABLES, debug)] {
        flags.retain(|it| it != flag || choice.is_none());
    }
}

fn obstacle_mark(plan: &Plan) -> PathBuf {
    plan.links().join("obstacle.txt")
}

/// Notes a compilation to assembly. It is no error by itself, as builds also read constants that way.
pub(super) fn note_assembly_output(plan: &Plan, given: &[OsString]) -> Result<(), Error> {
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
pub(super) fn noted_obstacle(plan: &Plan) -> Option<String> {
    read_text(&obstacle_mark(plan), 1 << 10).ok()
}
