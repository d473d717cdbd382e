use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use serde::Serialize;
use updraft_io::{FileError, StagedFile, is_same_file, printable};

use super::family::detect_or_log;
use super::flags::{Build, Flags, Heat};
use super::input::{Input, shown};
use super::table::Top;
use super::write_behind::WriteBehind;

/// Summarize a profile, hottest first
///
/// Reads recordings (perf.data), merged counts (Parquet), cc profiles, ArkCompiler profiles of the
/// dynamic and the static runtime (.ap), Maple profiles, Ark bytecode (.abc) and JIT logs (hilog,
/// console, hisysevent JSON and dump files).
/// The kind comes from the content, never the name.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  updraft show perf.data\n  updraft show fleet.parquet --binary server\n  updraft show modules.ap --abc entry.hap\n  updraft show maple.prof --dex core-all.dex --hot-count 1000\n  updraft show - < jit.log"
)]
pub(crate) struct Args {
    /// The file, or - for standard input
    file: PathBuf,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    top: Top,
    #[command(flatten)]
    build: Build,
    #[command(flatten)]
    heat: Heat,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// A summary
    Text,
    /// Everything in the file, whatever the filters
    Json,
    /// The original tool's dump
    Upstream,
}

/// How `check` and `diff` answer.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum AnswerFormat {
    /// Sentences and tables
    Text,
    /// One object on a line for each answer
    Json,
}

#[derive(Clone, Copy)]
pub(crate) struct View {
    pub(super) format: Format,
    pub(super) top: Top,
}

pub(super) fn run(args: &Args) -> Result<ExitCode> {
    let input = Input::open(&args.file)?;
    let (family, flags) = (detect_or_log(&input)?, Flags::new(&args.build, args.heat));
    flags.ensure_apply(family, &input)?;
    let view = View { format: args.format, top: args.top };
    let mut out = BufWriter::new(io::stdout().lock());
    if view.format != Format::Text && io::stdout().is_terminal() {
        // Dumps keep names byte for byte, which a terminal might take for commands.
        let mut dump = Vec::new();
        family.show(input, &flags, view, &mut dump)?;
        for line in dump.strip_suffix(b"\n").unwrap_or(&dump).split(|&byte| byte == b'\n') {
            writeln!(out, "{}", printable(line))?;
        }
    } else {
        family.show(input, &flags, view, &mut out)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// Replaces `output` with the dump of `profile` that `dump` writes.
pub(crate) fn write_dump(
    profile: &Path,
    output: &Path,
    dump: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    if is_same_file(profile, output) {
        bail!("the dump would overwrite the profile {}. Choose another output", shown(profile));
    }
    let mut staged = StagedFile::create(output)?;
    if staged.file().is_terminal() {
        let mut text = Vec::new();
        dump(&mut text)?;
        return Ok(staged.append(&text)?);
    }
    match dump(&mut WriteBehind::new(staged.file())) {
        Ok(()) => Ok(staged.commit()?),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(error.into()),
        Err(error) => Err(FileError::new("write", output, error).into()),
    }
}

/// Prints an answer on one line. JSON lets some control characters stand, but a terminal obeys them.
pub(super) fn print_answer(out: &mut dyn Write, answer: &serde_json::Value) -> io::Result<()> {
    let mut line = String::new();
    for character in answer.to_string().chars() {
        match character.is_control() {
            true => line += &format!("\\u{:04x}", u32::from(character)),
            false => line.push(character),
        }
    }
    writeln!(out, "{line}")
}

/// Prints `content` as one JSON object, with its `kind` and what `--abc` or the like added.
pub(super) fn print_json(
    out: &mut dyn Write,
    kind: &str,
    content: impl Serialize,
    symbols: &[serde_json::Value],
) -> Result<()> {
    #[derive(Serialize)]
    struct Document<'a, T> {
        kind: &'a str,
        #[serde(flatten)]
        content: T,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        symbols: &'a [serde_json::Value],
    }
    let mut out = BufWriter::new(out);
    serde_json::to_writer(&mut out, &Document { kind, content, symbols })
        .map_err(io::Error::from)?;
    writeln!(out)?;
    Ok(out.flush()?)
}
