//! `updraft doctor`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use updraft_binary::Binary;
use updraft_doctor::{Compilers, Finding, Verdict, examine_binary, examine_recording};
use updraft_io::printable_path;

/// Say what this machine and a binary allow, and how to fix what is missing
#[derive(clap::Args)]
pub(super) struct Args {
    /// A program or shared library to examine too
    #[arg(value_name = "ELF")]
    binary: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let elf = args.binary.as_deref().map(Binary::open).transpose()?;
    let compilers = Compilers::find();
    let out = &mut io::stdout().lock();
    write_section(out, "Recording", &examine_recording())?;
    write_section(out, "C and C++", &compilers.examine_c())?;
    write_section(out, "Rust", &compilers.examine_rust())?;
    write_section(out, "Go", &compilers.examine_go())?;
    if let Some(elf) = elf {
        write_section(
            out,
            &printable_path(elf.path()).to_string(),
            &examine_binary(&elf, &compilers),
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

fn write_section(out: &mut impl Write, title: &str, findings: &[Finding]) -> io::Result<()> {
    writeln!(out, "{title}")?;
    for Finding { verdict, topic, detail, fix, .. } in findings {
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
