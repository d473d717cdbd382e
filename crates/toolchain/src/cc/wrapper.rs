//! Stands in for a C or C++ compiler.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Output, Stdio};

use updraft_binary::BuildId;

use super::expand;
use super::reuse::Kept;
use super::{Invocation, join_words};
use crate::error::{cannot, fail, shown};
use crate::ledger::{Compilation, Ledger, Note};
use crate::wrapper::{Plan, run_compiler};
use crate::{Error, OLDEST_LLVM, clang, files, gcc, inputs, linked};

/// One command of the build that makes code.
pub(crate) struct Call<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) compiler: &'a Path,
    pub(crate) invocation: Invocation,
    pub(crate) folder: PathBuf,
}

/// `is_fit` says that `compiler` takes the flags of the plan's toolchain.
pub(crate) fn run(
    plan: &Plan,
    compiler: &Path,
    is_fit: bool,
    given: &[OsString],
) -> Result<ExitStatus, Error> {
    let folder = std::env::current_dir().map_err(cannot("read", ".".as_ref()))?;
    inputs::note_command(&plan.work, compiler, &expand(given).0)?;
    let Some(invocation) = Invocation::parse(given, &folder) else {
        if plan.gcc.is_none() {
            clang::settings::note_assembly_output(plan, given)?;
        }
        return run_compiler(Command::new(compiler).args(given));
    };
    let (mut call, ledger) = (Call { plan, compiler, invocation, folder }, Ledger::of(&plan.work));
    call.admit(is_fit, &ledger)?;
    let adds_flags = is_fit && !plan.stage.is_ordinary();
    // The ledger enters each output when this is dropped, after the compiler has ended.
    let mut claims = Vec::new();
    let Call { invocation, folder, .. } = &call;
    for (index, output) in invocation.outputs.iter().enumerate() {
        let link_inputs = if invocation.links { &invocation.inputs[..] } else { &[] };
        let compilation = adds_flags.then(|| {
            Compilation::new(compiler, invocation.arguments_for(index), folder, link_inputs)
        });
        let is_also_input = invocation.inputs.contains(output);
        claims.push(ledger.claim_output(&folder.join(output), is_also_input, compilation)?);
    }
    if !adds_flags {
        let status = run_compiler(Command::new(compiler).args(given))?;
        let are_objects = status.success() && is_fit && !invocation.links;
        for (index, output) in invocation.outputs.iter().enumerate().filter(|_| are_objects) {
            let compilation =
                Compilation::new(compiler, invocation.arguments_for(index), folder, &[]);
            ledger.keep_ordinary(&compilation, &folder.join(output));
        }
        return Ok(status);
    }

    let makes_program = call.links_program() && plan.stage.is_mapped();
    let strips = makes_program && call.invocation.remove_stripping();
    let kept = Kept::of(&call);
    if kept.as_ref().map(Kept::restore).transpose()? == Some(true) {
        return Ok(ExitStatus::default());
    }
    let Output { status, stderr, .. } = match &plan.gcc {
        Some(gcc) => gcc::wrapper::compile(gcc, &call)?,
        None => clang::wrapper::compile(&call)?,
    };
    let _ = std::io::stderr().write_all(&stderr);
    if status.success() {
        kept.iter().try_for_each(Kept::keep)?;
        let output = &call.invocation.outputs[0];
        // Stripping removes the only mark that gcc's code has.
        if let Some(id) =
            BuildId::of_file(output).filter(|_| call.links_program() && plan.gcc.is_some())
        {
            ledger.note(Note::BuildId, id.to_string().as_ref())?;
        }
        if makes_program {
            linked::finish(plan, output, strips)?;
        }
    }
    Ok(status)
}

impl Call<'_> {
    /// Fails if the run cannot go on with this command, and otherwise tells the run of it.
    fn admit(&self, is_fit: bool, ledger: &Ledger) -> Result<(), Error> {
        let Self { plan, compiler, invocation, folder } = self;
        ledger.note(if is_fit { Note::FitCompiler } else { Note::UnfitCompiler }, compiler)?;
        if !is_fit && !plan.allows_mixing && is_main_compiler(plan, invocation, ledger) {
            fail!(
                Tool,
                "{}. If it compiles only a helper or a small part, pass --mixed-compilers",
                explain_unfit(plan, compiler)
            );
        }
        if is_fit && plan.gcc.is_some() {
            gcc::settings::refuse_obstacles(invocation)?;
            gcc::wrapper::note_linker(self)?;
        } else if is_fit {
            clang::settings::refuse_obstacles(invocation)?;
        }
        if invocation.optimizes {
            ledger.note(Note::OptimizingCompiler, compiler)?;
        }
        for input in invocation.inputs.iter().filter(|_| invocation.links) {
            ledger.note(Note::LinkInput, &folder.join(input))?;
        }
        if self.links_program() {
            ledger.note(Note::LinkOutput, &folder.join(&invocation.outputs[0]))?;
        }
        Ok(())
    }

    /// Whether it makes a program or a shared library.
    pub(crate) fn links_program(&self) -> bool {
        self.invocation.links && !self.invocation.is_partial
    }

    /// The assembly files of the start-up code. The build's other programs were not measured with
    /// it, and go without.
    pub(crate) fn start_up_inputs(&self) -> Vec<String> {
        let is_wanted = self.links_program()
            && linked::may_become(&self.invocation.outputs[0], &self.plan.names);
        if is_wanted { self.plan.stage.start_up_inputs() } else { Vec::new() }
    }

    /// Runs the command between these flags. It collects the diagnostics, as those of an attempt
    /// that is repeated must not be shown.
    pub(crate) fn run(&self, first: &[String], last: &[String]) -> Result<Output, Error> {
        let mut arguments = self.invocation.arguments.clone();
        let end = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
        arguments.splice(end..end, last.iter().map(OsString::from));
        arguments.splice(..0, first.iter().map(OsString::from));
        if self.invocation.has_response_file {
            let response_file = self.plan.links().join(format!("{}.rsp", std::process::id()));
            files::write(&response_file, &join_words(&arguments))?;
            arguments = vec![format!("@{}", response_file.display()).into()];
        }
        let mut command = Command::new(self.compiler);
        command.args(arguments).stdin(Stdio::inherit()).stdout(Stdio::inherit());
        command.output().map_err(cannot("run", self.compiler))
    }
}

/// Whether this compiler seems to build the whole project, so that the run can fail at once.
/// A helper program that is compiled and linked in one step says nothing about the rest.
fn is_main_compiler(plan: &Plan, invocation: &Invocation, ledger: &Ledger) -> bool {
    let makes_target = invocation.outputs.iter().any(|output| plan.is_target(output));
    invocation.compiles
        && (!invocation.links || makes_target)
        && ledger.noted(Note::FitCompiler).is_empty()
}

pub(super) fn explain_unfit(plan: &Plan, compiler: &Path) -> String {
    let cause = match &plan.gcc {
        Some(gcc) => format!("this run uses gcc {}", gcc.major),
        None => format!("only clang {OLDEST_LLVM} or newer can follow a block layout"),
    };
    format!(
        "the build runs {}, and {cause}. Make it use $CC and $CXX, as in --build 'make CC=\"$CC\" \
         CXX=\"$CXX\"'. To keep a gcc or a newer clang, name it in CC",
        shown(compiler)
    )
}
