//! Runs gcc with the flags of a stage.

use std::path::Path;
use std::process::{Command, Output};

use super::{Gcc, Linker, counts, fusing, lto_cache, settings};
use crate::cc::Call;
use crate::error::{fail, shown};
use crate::ledger::{Ledger, Note};
use crate::wrapper::run_compiler;
use crate::{Error, files, linked};

/// Learns from the ordinary build whether a later one can use LTO.
pub(crate) fn note_linker(call: &Call) -> Result<(), Error> {
    let Call { plan, compiler, invocation, .. } = call;
    let output = &invocation.outputs[0];
    if call.links_program()
        && linked::may_become(output, &plan.names)
        && Linker::of(compiler, &invocation.arguments)? == Linker::Lld
    {
        Ledger::of(&plan.work).note(Note::LinkedByLld, output)?;
    }
    Ok(())
}

pub(crate) fn compile(gcc: &Gcc, call: &Call) -> Result<Output, Error> {
    let Call { plan, compiler, invocation, folder } = call;
    let root = gcc.root.as_deref().and_then(|root| settings::root_seen_from(folder, root));
    let mut flags = added_flags(&Gcc { root, ..gcc.clone() }, call);
    for source in call.start_up_inputs() {
        flags.extend(["-Xlinker".into(), assemble(call, source.as_ref())?]);
    }
    let order = match plan.stage.layout().filter(|_| call.links_program()) {
        Some(layout) => Linker::of(compiler, &invocation.arguments)?.order_flags(layout),
        None => Vec::new(),
    };
    let mut result = call.run(&order, &flags)?;
    // New inlining makes gcc suspect faults that the ordinary build never hears of. A compilation
    // that fails without our flags too may be a probe, whose answer must not change.
    if !result.status.success()
        && String::from_utf8_lossy(&result.stderr).contains("-Werror")
        && !invocation.reads_standard_input()
        && (!invocation.compiles || call.run(&[], &[])?.status.success())
    {
        flags.push("-w".into());
        result = call.run(&order, &flags)?;
    }
    counts::note(call, &result.stderr)?;
    fusing::note(call)?;
    Ok(result)
}

/// One more input of the command itself would change the name under which gcc looks for its counts.
fn assemble(call: &Call, source: &Path) -> Result<String, Error> {
    let name = source.file_stem().unwrap_or_default().display();
    let object = call.plan.links().join(format!("{}.{name}.o", std::process::id()));
    let mut command = Command::new(call.compiler);
    if !run_compiler(command.arg("-c").arg(source).arg("-o").arg(&object))?.success() {
        fail!(Build, "{} cannot be assembled. Save the layout again", shown(source));
    }
    Ok(object.display().to_string())
}

fn added_flags(gcc: &Gcc, call: &Call) -> Vec<String> {
    let Call { plan, invocation, .. } = call;
    let mut flags = if invocation.compiles { gcc.compile_flags(&plan.stage) } else { Vec::new() };
    if call.links_program() {
        let mut for_link = gcc.link_flags(&plan.stage);
        for_link.retain(|flag| !flags.contains(flag));
        flags.extend(for_link);
        flags.extend(plan.stage.is_mapped().then(|| lto_cache::flag(plan)));
    }
    settings::leave_own_choices(invocation, &mut flags);
    // gcc puts a random number into each object for LTO. One that the build compiles again would
    // then differ, and the next link would generate all code anew.
    let has_seed = invocation.in_effect(&["-frandom-seed="], &[]).is_some();
    if plan.stage.is_mapped() && !invocation.links && invocation.source_count() == 1 && !has_seed {
        flags.push(format!("-frandom-seed={}", files::digest(&invocation.arguments)));
    }
    flags
}
