//! `updraft doctor`

mod binary;
mod machine;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use updraft_binary::Binary;
use updraft_io::printable_path;
use updraft_toolchain::{Rustc, Tool};

/// Say what this machine and a binary allow, and how to fix what is missing
#[derive(clap::Args)]
pub(super) struct Args {
    /// A program or shared library to examine too
    #[arg(value_name = "ELF")]
    binary: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Verdict {
    Works,
    /// Work can go on without it.
    Limited,
    Missing,
}

struct Finding {
    verdict: Verdict,
    topic: String,
    detail: String,
    fix: Option<String>,
}

impl Finding {
    fn new(verdict: Verdict, topic: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { verdict, topic: topic.into(), detail: detail.into(), fix: None }
    }

    fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let elf = args.binary.as_deref().map(Binary::open).transpose()?;
    let (clangs, rustc) = (Tool::installed("clang"), Rustc::find());
    let out = &mut io::stdout().lock();
    write_section(out, "Recording", &machine::sources())?;
    write_section(out, "C and C++", &machine::clang(&clangs))?;
    write_section(out, "Rust", &machine::rust(rustc.as_ref()))?;
    if let Some(elf) = elf {
        write_section(
            out,
            &printable_path(elf.path()).to_string(),
            &binary::examine(&elf, &clangs, rustc.as_ref()),
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

fn write_section(out: &mut impl Write, title: &str, findings: &[Finding]) -> io::Result<()> {
    writeln!(out, "{title}")?;
    for Finding { verdict, topic, detail, fix } in findings {
        let verdict = match verdict {
            Verdict::Works => "ok",
            Verdict::Limited => "note",
            Verdict::Missing => "missing",
        };
        writeln!(out, "  {verdict:<8} {topic:<14} {detail}")?;
        if let Some(fix) = fix {
            writeln!(out, "  {:<23} {fix}", "")?;
        }
    }
    Ok(())
}
