//! Runs clang with the flags of a stage.

use std::path::PathBuf;
use std::process::Output;

use super::flags::{LINE_TABLES, LTO, UNIQUE_NAMES};
use super::{builtins, names, refusals, settings};
use crate::cc::Call;
use crate::{Error, Stage};

/// These relax lld where it is stricter than the GNU linker that the project may be used to. They
/// come first, so that the project's own options win.
const LENIENT_LLD: &str = "-Wl,--undefined-version,-z,nostart-stop-gc";

pub(crate) fn compile(call: &Call) -> Result<Output, Error> {
    let Call { plan, invocation, .. } = call;
    let makes_program = call.links_program() && plan.stage.is_mapped();
    let compile_for = |stage: &Stage| {
        let flags = added_flags(call, stage);
        let result = compile_with(call, flags.clone())?;
        let can_repeat = result.status.success() && !invocation.reads_standard_input();
        if makes_program
            && stage.tuning.lto
            && can_repeat
            && let early @ [_, ..] = &builtins::flags_to_link_statically(&invocation.outputs[0])[..]
        {
            return compile_with(call, [&flags, early].concat());
        }
        Ok(result)
    };
    let mut result = compile_for(&plan.stage)?;
    if !result.status.success()
        && !invocation.reads_standard_input()
        && let Some(repeated) = refusals::compile_without_them(plan, invocation, compile_for)?
    {
        result = repeated;
    }
    let note = settings::explain_link_failure(&result.stderr).unwrap_or_default();
    result.stderr.extend(note.as_bytes());
    if result.status.success() && makes_program {
        settings::note_discarded_map(plan, invocation)?;
    }
    Ok(result)
}

fn added_flags(call: &Call, stage: &Stage) -> Vec<String> {
    let Call { plan, compiler, invocation, .. } = call;
    let links_mapped = invocation.links && stage.is_mapped();
    let mut flags = if stage.is_mapped() { settings::overrides(invocation) } else { Vec::new() };
    if invocation.compiles {
        flags.extend(stage.compile_flags());
    }
    if links_mapped || call.links_program() {
        flags.extend(stage.link_flags());
    }
    if links_mapped {
        flags.extend(plan.linker_of(compiler).map(|lld| format!("--ld-path={}", lld.display())));
        // The key of ThinLTO's cache leaves out the layout, so no other layout may share the folder.
        let cache = if *stage == plan.stage { plan.lto_cache() } else { PathBuf::new() };
        flags.extend(["-Xlinker".into(), format!("--thinlto-cache-dir={}", cache.display())]);
    }
    let inputs = stage.start_up_inputs();
    flags.retain(|flag| !inputs.contains(flag));
    flags.extend(call.start_up_inputs().into_iter().flat_map(|input| ["-xnone".into(), input]));
    invocation.leave_own_choices(&mut flags, LTO, LINE_TABLES);
    if invocation.is_partial {
        flags.retain(|flag| flag != "-Wl,--build-id");
    }
    flags
}

fn compile_with(call: &Call, mut flags: Vec<String>) -> Result<Output, Error> {
    let Call { plan, invocation, .. } = call;
    let lenient = (invocation.links && plan.stage.is_mapped()).then(|| LENIENT_LLD.to_owned());
    let attempt = |flags: &[String]| {
        // An assembly file uses few of the flags, which -Werror would make fatal.
        let [start, end] = ["start", "end"].map(|it| [format!("--{it}-no-unused-arguments")]);
        call.run(lenient.as_slice(), &[&start, flags, &end].concat())
    };
    if flags.iter().any(|flag| flag == UNIQUE_NAMES) && !names::are_unwanted(invocation) {
        let first = attempt(&flags)?;
        if !names::have_broken(invocation, &first) {
            return Ok(first);
        }
    }
    flags.retain(|flag| flag != UNIQUE_NAMES);
    attempt(&flags)
}
