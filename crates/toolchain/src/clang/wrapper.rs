//! Stands in for a C or C++ compiler.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Output, Stdio};

use super::flags::UNIQUE_NAMES;
use super::reuse::Kept;
use super::{builtins, names, refusals, settings};
use crate::cc::{Invocation, join_words};
use crate::error::{cannot, fail, shown};
use crate::ledger::{Compilation, Ledger, Note};
use crate::wrapper::{Plan, run_compiler};
use crate::{Error, OLDEST_LLVM, Stage, files, linked};

/// These relax lld where it is stricter than the GNU linker that the project may be used to. They
/// come first, so that the project's own options win.
const LENIENT_LLD: &str = "-Wl,--undefined-version,-z,nostart-stop-gc";

pub(crate) fn run(
    plan: &Plan,
    compiler: &Path,
    is_fit: bool,
    given: &[OsString],
) -> Result<ExitStatus, Error> {
    let folder = std::env::current_dir().map_err(cannot("read", ".".as_ref()))?;
    let Some(mut invocation) = Invocation::parse(given, &folder) else {
        settings::note_assembly_output(plan, given)?;
        return run_compiler(Command::new(compiler).args(given));
    };
    let ledger = Ledger::of(&plan.work);
    ledger.note(if is_fit { Note::FitCompiler } else { Note::UnfitCompiler }, compiler)?;
    if !is_fit && !plan.allows_mixing && is_main_compiler(plan, &invocation, &ledger) {
        fail!(
            Tool,
            "{}. If it compiles only a helper or a small part, pass --mixed-compilers",
            explain_unfit(compiler)
        );
    }
    if is_fit {
        settings::refuse_obstacles(&invocation)?;
    }
    if invocation.optimizes {
        ledger.note(Note::OptimizingCompiler, compiler)?;
    }
    for input in invocation.inputs.iter().filter(|_| invocation.links) {
        ledger.note(Note::LinkInput, &folder.join(input))?;
    }
    if invocation.links && !invocation.is_partial {
        ledger.note(Note::LinkOutput, &folder.join(&invocation.outputs[0]))?;
    }
    let adds_flags = is_fit && !plan.stage.is_ordinary();
    // The ledger enters each output when this is dropped, after the compiler has ended.
    let mut claims = Vec::new();
    for (index, output) in invocation.outputs.iter().enumerate() {
        let link_inputs = if invocation.links { &invocation.inputs[..] } else { &[] };
        let compilation = adds_flags.then(|| {
            Compilation::new(compiler, invocation.arguments_for(index), &folder, link_inputs)
        });
        let is_also_input = invocation.inputs.contains(output);
        claims.push(ledger.claim_output(&folder.join(output), is_also_input, compilation)?);
    }
    if !adds_flags {
        return run_compiler(Command::new(compiler).args(given));
    }

    let links_mapped = invocation.links && plan.stage.is_mapped();
    let makes_program = links_mapped && !invocation.is_partial;
    let strips = makes_program && invocation.remove_stripping();
    if links_mapped {
        invocation.arguments.insert(0, LENIENT_LLD.into());
    }
    let kept = Kept::of(plan, compiler, &invocation, &folder);
    if kept.as_ref().map(Kept::restore).transpose()? == Some(true) {
        return Ok(ExitStatus::default());
    }
    let compile_for = |stage: &Stage| {
        let flags = added_flags(plan, stage, compiler, &invocation);
        let result = compile(plan, compiler, &invocation, flags.clone())?;
        let can_repeat = result.status.success() && !invocation.reads_standard_input();
        if makes_program
            && stage.tuning.lto
            && can_repeat
            && let early @ [_, ..] = &builtins::flags_to_link_statically(&invocation.outputs[0])[..]
        {
            return compile(plan, compiler, &invocation, [&flags, early].concat());
        }
        Ok(result)
    };
    let mut result = compile_for(&plan.stage)?;
    if !result.status.success()
        && !invocation.reads_standard_input()
        && let Some(repeated) = refusals::compile_without_them(plan, &invocation, compile_for)?
    {
        result = repeated;
    }
    let note = settings::explain_link_failure(&result.stderr).unwrap_or_default();
    let _ = std::io::stderr().write_all(&[&result.stderr, note.as_bytes()].concat());
    if let Some(kept) = kept.filter(|_| result.status.success()) {
        kept.keep()?;
    }
    if result.status.success() && makes_program {
        settings::note_discarded_map(plan, &invocation)?;
        linked::finish(plan, &invocation.outputs[0], strips)?;
    }
    Ok(result.status)
}

fn added_flags(
    plan: &Plan,
    stage: &Stage,
    compiler: &Path,
    invocation: &Invocation,
) -> Vec<String> {
    let links_mapped = invocation.links && stage.is_mapped();
    let mut flags = if stage.is_mapped() { settings::overrides(invocation) } else { Vec::new() };
    if invocation.compiles {
        flags.extend(stage.compile_flags());
    }
    if invocation.links && (links_mapped || !invocation.is_partial) {
        flags.extend(stage.link_flags());
    }
    if links_mapped {
        flags.extend(plan.linker_of(compiler).map(|lld| format!("--ld-path={}", lld.display())));
        // The key of ThinLTO's cache leaves out the layout, so no other layout may share the folder.
        let cache = if *stage == plan.stage { plan.lto_cache() } else { PathBuf::new() };
        flags.extend(["-Xlinker".into(), format!("--thinlto-cache-dir={}", cache.display())]);
    }
    if let Some(input) = stage.layout().and_then(|layout| layout.huge_pages_input())
        && flags.contains(&input)
    {
        flags.retain(|flag| *flag != input);
        // Huge pages cost megabytes of padding, which the build's other programs are spared.
        if !invocation.is_partial && linked::may_become(&invocation.outputs[0], &plan.names) {
            flags.extend(["-xnone".into(), input]);
        }
    }
    settings::leave_own_choices(invocation, &mut flags);
    if invocation.is_partial {
        flags.retain(|flag| flag != "-Wl,--build-id");
    }
    flags
}

/// Whether this compiler seems to build the whole project, so that the run can fail at once.
/// A helper program that is compiled and linked in one step says nothing about the rest.
fn is_main_compiler(plan: &Plan, invocation: &Invocation, ledger: &Ledger) -> bool {
    let makes_target = invocation.outputs.iter().any(|output| plan.is_target(output));
    invocation.compiles
        && (!invocation.links || makes_target)
        && ledger.noted(Note::FitCompiler).is_empty()
}

pub(super) fn explain_unfit(compiler: &Path) -> String {
    format!(
        "the build runs {}, and only clang {OLDEST_LLVM} or newer can follow a block layout. \
         Make it use $CC and $CXX, as in --build 'make CC=\"$CC\" CXX=\"$CXX\"'",
        shown(compiler)
    )
}

/// Collects the diagnostics, as those of an attempt that is repeated must not be shown.
fn compile(
    plan: &Plan,
    compiler: &Path,
    invocation: &Invocation,
    mut flags: Vec<String>,
) -> Result<Output, Error> {
    let response_file = plan.links().join(format!("{}.rsp", std::process::id()));
    let attempt = |flags: &[String]| {
        let mut arguments = invocation.arguments.clone();
        let end = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
        // An assembly file uses few of the flags, which -Werror would make fatal.
        let quiet = ["--start-no-unused-arguments"].into_iter().chain(flags.iter().map(|it| &**it));
        arguments.splice(end..end, quiet.chain(["--end-no-unused-arguments"]).map(OsString::from));
        if invocation.has_response_file {
            files::write(&response_file, &join_words(&arguments))?;
            arguments = vec![format!("@{}", response_file.display()).into()];
        }
        let mut command = Command::new(compiler);
        command.args(arguments).stdin(Stdio::inherit()).stdout(Stdio::inherit());
        command.output().map_err(cannot("run", compiler))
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
