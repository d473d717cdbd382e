//! Chooses the kind of LLVM profile, and makes it.

use std::collections::BTreeSet;

use updraft_binary::{Binary, TransferKind};

use super::dialect::Llvm;
use super::summary::HOT;
use super::{Profile, extensible, text};
use crate::code::{Code, extents_of_symbols};
use crate::compiler::{self, Compiler};
use crate::contexts::{Contexts, require_paths};
use crate::error::Problem;
use crate::executed::Executed;
use crate::export::made_of_each;
use crate::lines::{self, Lines};
use crate::marks::Marks;
use crate::names::{self, Name};
use crate::probes::{self, Probes};
use crate::profile::{Functions, absorb};
use crate::recorded::Recorded;
use crate::{Error, Exported, Format, Kind, Options, Peaks, Report, Unsampled};

/// The share of all counts, in millionths, that is called hot. Samples count a long block once for
/// each line, and slow code more than it ran. So LLVM's 99% reaches far colder code than it does
/// with instrumentation, and inlining there adds much size for little time.
const HOT_SHARE: u32 = 960_000;
/// Code with this many rows and no discriminator was built without them.
const ROWS_WITH_A_DISCRIMINATOR: usize = 500;

pub(crate) fn export(inputs: &[(&Binary, Recorded)], options: &Options) -> Result<Exported, Error> {
    let make = |(binary, recorded): &(&Binary, Recorded)| profile_of(binary, recorded, options);
    let ((mut profile, mut report), others) = made_of_each(inputs, make)?;
    for (other, other_report) in others {
        absorb(&mut profile.functions, other.functions);
        profile.cold_symbols.extend(other.cold_symbols);
        profile.cold_symbols.sort();
        profile.cold_symbols.dedup();
        report.absorb(other_report);
    }
    report.functions = profile.functions.len() as u64;
    report.peaks = Peaks::of(&profile.functions);
    let bytes = match options.format {
        Format::LlvmText => text::Text(&profile.functions).to_string().into_bytes(),
        _ => extensible::encode(&profile),
    };
    Ok(Exported { bytes, report })
}

fn profile_of(
    binary: &Binary,
    recorded: &Recorded,
    options: &Options,
) -> Result<(Profile, Report), Error> {
    let marks = Marks::read(binary)?;
    let kind = choose_kind(&marks, recorded, options)?;
    let job = Job { binary, marks: &marks, recorded, options, kind };
    let (functions, mut report) = if kind == Kind::Line { job.lines()? } else { job.probes()? };
    let is_text = options.format == Format::LlvmText;
    let cold = !is_text && options.unsampled.unwrap_or_else(|| job.unsampled()) == Unsampled::Cold;
    let profile = Profile {
        functions,
        is_flow_sensitive: marks.is_flow_sensitive,
        has_probes: kind != Kind::Line,
        is_preinlined: kind == Kind::Context,
        hot_share: if options.literal { HOT } else { HOT_SHARE },
        cold_symbols: if cold { function_names(binary) } else { Vec::new() },
    };
    if is_text && marks.is_flow_sensitive {
        report.warnings.push(
            "text cannot say that a profile is flow-sensitive. Give clang the result of --to llvm"
                .into(),
        );
    }
    if matches!(marks.compiler, Some(Compiler::Gcc | Compiler::Go)) {
        report.warnings.push(compiler::advice(marks.compiler, kind));
    }
    report.kind = Some(kind);
    report.unsampled = Some(if cold { Unsampled::Cold } else { Unsampled::Unknown });
    report.flags = Some(compiler::flags_to_use(marks.compiler, kind, marks.is_flow_sensitive));
    Ok((profile, report))
}

fn choose_kind(marks: &Marks, recorded: &Recorded, options: &Options) -> Result<Kind, Error> {
    let is_text = options.format == Format::LlvmText;
    if is_text && options.unsampled == Some(Unsampled::Cold) {
        return Err(Error::usage("text cannot list cold functions. Use --to llvm"));
    }
    if options.all_contexts && !(is_text && options.kind.is_none_or(|it| it == Kind::Context)) {
        return Err(Error::usage("--all-contexts needs --to llvm-text and --kind context"));
    }
    Ok(match options.kind {
        Some(kind) => kind,
        None if options.all_contexts => Kind::Context,
        None if marks.probes.is_empty() => Kind::Line,
        None if require_paths(recorded).is_ok() => Kind::Context,
        None => Kind::Probe,
    })
}

fn function_names(binary: &Binary) -> Vec<Name> {
    let functions = binary.symbols().iter().filter(|symbol| symbol.is_function);
    let names = functions.map(|symbol| String::from_utf8_lossy(&symbol.name));
    let wholes = names.filter(|name| names::whole_of(name).is_none());
    BTreeSet::from_iter(wholes.map(|name| names::for_llvm(&name))).into_iter().collect()
}

struct Job<'a> {
    binary: &'a Binary,
    marks: &'a Marks,
    recorded: &'a Recorded,
    options: &'a Options,
    kind: Kind,
}

impl Job<'_> {
    fn advice(&self) -> String {
        compiler::advice(self.marks.compiler, self.kind)
    }

    fn lacks(&self, what: &'static str) -> Error {
        Error::new(self.binary.path(), Problem::Lacks { what, advice: self.advice() })
    }

    fn executed(&self, code: &Code) -> Executed {
        Executed::new(code, &self.recorded.samples.counts, self.options.literal)
    }

    fn report(&self, has_place: impl Fn(u64) -> bool) -> Result<Report, Error> {
        Report::new(self.binary, self.recorded, has_place, &self.advice())
    }

    fn unsampled(&self) -> Unsampled {
        let is_dense = self.recorded.is_dense();
        if is_dense && !self.options.literal { Unsampled::Cold } else { Unsampled::Unknown }
    }

    fn lines(&self) -> Result<(Functions, Report), Error> {
        let debug_info = lines::debug_info(self.binary, &self.advice())?;
        let addresses = self.recorded.addresses();
        let lines = Lines::new(self.binary, debug_info.functions_at(&addresses)?, &addresses)?;
        let mut report = self.report(|address| lines.has_place(address))?;
        report.warnings.extend(self.weakness(&lines));
        report.warnings.extend(lines::missing_files(&debug_info));
        let dialect =
            Llvm { is_flow_sensitive: self.marks.is_flow_sensitive, literal: self.options.literal };
        Ok((lines.profile(&self.executed(&lines.code), &dialect), report))
    }

    /// What will make a line profile less useful than it looks.
    fn weakness(&self, lines: &Lines) -> Option<String> {
        let rows = || lines.functions.iter().flat_map(|function| &function.rows);
        let problem = match self.marks.compiler? {
            Compiler::Rustc
                if lines
                    .functions
                    .iter()
                    .any(|it| it.name.starts_with("_ZN") && it.name.contains("..")) =>
            {
                "LLVM will not find the methods of traits under their legacy names"
            }
            Compiler::Clang
                if rows().count() > ROWS_WITH_A_DISCRIMINATOR
                    && rows().all(|it| it.discriminator == 0) =>
            {
                "the binary has no discriminators, so the branches within one line cannot be told apart"
            }
            _ => return None,
        };
        Some(format!("{problem}. {}", self.advice()))
    }

    fn probes(&self) -> Result<(Functions, Report), Error> {
        if self.marks.probes.is_empty() {
            return Err(self.lacks("pseudo-probes"));
        }
        if self.binary.symbols().is_empty() {
            return Err(self.lacks("symbols"));
        }
        if self.kind == Kind::Probe {
            let extents = extents_of_symbols(self.binary, &self.recorded.addresses());
            let code = Code::decode(self.binary, extents)?;
            let probes = Probes::read(self.binary, self.marks, &code)?;
            let report = self.probe_report(&code, &probes)?;
            return Ok((probes::profile(&code, &probes, &self.executed(&code)), report));
        }
        require_paths(self.recorded)?;
        let contexts = Contexts::new(self.binary, self.marks, self.recorded, self.options)?;
        let report = self.probe_report(&contexts.code, &contexts.probes)?;
        let all = self.options.all_contexts;
        Ok((if all { contexts.into_flat() } else { contexts.into_preinlined() }, report))
    }

    fn probe_report(&self, code: &Code, probes: &Probes) -> Result<Report, Error> {
        let probed = probes.probed(code);
        let mut calls = code.instructions.iter().filter(|it| it.is(TransferKind::Call));
        let calls_own_code = calls.any(|call| {
            let callee = call.target.and_then(|it| code.entered_at(it));
            probed[call.routine as usize] && callee.is_some_and(|it| probed[it as usize])
        });
        if calls_own_code && !probes.mark_calls() {
            return Err(self.lacks("probes for its calls, which need line tables"));
        }
        self.report(|address| code.routine_at(address).is_some_and(|it| probed[it as usize]))
    }
}
