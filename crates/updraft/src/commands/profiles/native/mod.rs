//! Recordings of machine code, and the counts that are merged from them.

mod code;
mod diff;
mod enough;
mod heat;
mod merge;
mod summary;

use std::io::Write;

use anyhow::{Result, bail};
use updraft_binary::Binary;
use updraft_io::{Content, counted, printable};
use updraft_samples::{Kind, Merged, MergedBinary};

use super::check::{Findings, Verdict};
use super::diff::Changes;
use super::family::Family;
use super::flags::{Flag, Flags};
use super::input::{BadContent, Input, shown};
use super::merge::{MergePolicy, Merger};
use super::show::{Format, View, print_json};
use crate::terminal;
use enough::Coverage;
use heat::Heat;

pub(super) use code::{Code, name_cell, source_cell};

pub(super) struct Native;

fn is_recording(head: &[u8]) -> bool {
    Content::of(head) == Content::Recording
}

fn load(input: Input) -> Result<Merged> {
    let (path, head, rest) = input.into_parts();
    Merged::read_rest(&path, head, rest).map_err(|error| match error.content_problem() {
        Some(problem) => {
            let problem = format!("cannot be used: {problem}");
            BadContent { path, problem, advice: "" }.into()
        }
        None => error.into(),
    })
}

fn origin(merged: &Merged, is_recording: bool) -> String {
    let samples = counted(merged.total(Kind::Samples), "sample");
    match merged.total(Kind::Recordings) {
        _ if is_recording => format!("Recording with {samples}"),
        // A query has picked some builds' rows.
        0 => "Merged counts".into(),
        count => {
            format!("Merged counts of {} with {samples}", counted(count, "recording"))
        }
    }
}

fn path_of(part: &MergedBinary<'_>) -> String {
    printable(part.paths().first().unwrap_or(&"(unknown path)")).to_string()
}

fn file_name_of(part: &MergedBinary<'_>) -> String {
    path_of(part).rsplit('/').next().unwrap_or_default().into()
}

/// The busiest first.
fn by_observations(mut parts: Vec<MergedBinary<'_>>) -> Vec<MergedBinary<'_>> {
    parts.sort_by_key(|part| std::cmp::Reverse(part.total(Kind::Observations)));
    parts
}

fn list_binaries(merged: &Merged) -> String {
    const SHOWN: usize = 8;
    let parts = by_observations(merged.binaries());
    let names = parts.iter().take(SHOWN).map(path_of).collect::<Vec<_>>().join(", ");
    match parts.len() {
        0 => "no binary".into(),
        1..=SHOWN => names,
        all => format!("{names} and {} more", all - SHOWN),
    }
}

/// Why `binary` has no part in the counts.
fn absence(merged: &Merged, binary: &Binary) -> (Verdict, String) {
    let name = shown(binary.path());
    match merged.other_build_of(binary).zip(binary.build_id()) {
        Some((recorded, own)) => (
            Verdict::Stale,
            format!("{name} has build id {own}, and the build that ran has {recorded}"),
        ),
        None => {
            let present = list_binaries(merged);
            (Verdict::Unrelated, format!("{name} has no samples. They are in {present}"))
        }
    }
}

impl Family for Native {
    fn name(&self) -> &'static str {
        "a recording or merged counts"
    }

    fn recognizes(&self, head: &[u8]) -> bool {
        is_recording(head) || head.starts_with(b"PAR1")
    }

    fn flags(&self) -> &'static [Flag] {
        &[Flag::Binary, Flag::Weight]
    }

    fn show(&self, input: Input, flags: &Flags, view: View, out: &mut dyn Write) -> Result<()> {
        let (path, is_recording) = (input.path().to_owned(), is_recording(input.head()));
        let name = shown(&path);
        if view.format == Format::Upstream {
            bail!("{name} has no upstream dump here. Use --format json, `perf script` or DuckDB");
        }
        let (binary, merged) = (flags.binary()?, load(input)?);
        if let Some(binary) = binary.filter(|binary| merged.parts_of(binary).is_empty()) {
            bail!(
                "{name}: {}. Name a file that ran, or leave --binary out",
                absence(&merged, binary).1
            );
        }
        if let cut @ 1.. = merged.total(Kind::TruncatedRecordings) {
            terminal::warn(format_args!("{name}: {TRUNCATED}: {cut}"));
        }
        let heat = Heat::of(&merged, binary, true);
        if view.format == Format::Json {
            let kind = if is_recording { "recording" } else { "merged-counts" };
            return print_json(out, kind, summary::json(&merged, &heat), &[]);
        }
        writeln!(out, "{name}: {}", origin(&merged, is_recording))?;
        Ok(summary::print(&heat, view.top, out)?)
    }

    fn check(&self, input: Input, flags: &Flags) -> Result<Findings> {
        let is_recording = is_recording(input.head());
        let merged = load(input)?;
        let binaries = format!("Samples are in {}", list_binaries(&merged));
        let mut findings = Findings::new([origin(&merged, is_recording), binaries]);
        match merged.total(Kind::TruncatedRecordings) {
            0 => {}
            _ if is_recording => findings.verdict = Verdict::CutShort,
            cut => findings.lines.push(format!("It includes {TRUNCATED}: {cut}")),
        }
        let mut parts = merged.binaries();
        // The Spark job keeps the totals in a table of their own.
        if parts.is_empty() && (is_recording || merged == Merged::default()) {
            findings.verdict = findings.verdict.max(Verdict::Empty);
        } else if let Some(binary) = flags.binary()? {
            parts = merged.parts_of(binary);
            let id = binary.build_id().filter(|_| parts.iter().any(|it| it.build_id().is_some()));
            let (verdict, line) = match id {
                _ if parts.is_empty() => absence(&merged, binary),
                Some(id) => (Verdict::Current, format!("The build id is {id} in both")),
                None => (Verdict::Intact, UNCONFIRMED.into()),
            };
            findings.add(verdict, line);
        }
        if let Some(main) = by_observations(parts).first() {
            findings.lines.push(Coverage::of(main).sentence(&file_name_of(main)));
        }
        Ok(findings)
    }

    fn diff(&self, before: Input, after: Input, flags: &Flags) -> Result<Changes> {
        let (binary, sides) = (flags.binary()?, [load(before)?, load(after)?]);
        if let Some(binary) = binary
            && sides.iter().all(|side| side.parts_of(binary).is_empty())
        {
            let reason = absence(&sides[0], binary).1;
            bail!("neither profile is of that binary: {reason}. Name a file that ran, or none");
        }
        Ok(diff::compare(&sides, binary))
    }

    fn merger(&self, _policy: MergePolicy) -> Option<Box<dyn Merger>> {
        Some(Box::<merge::Sum>::default())
    }
}

const TRUNCATED: &str = "recordings that end early, of which the whole records were used";
const UNCONFIRMED: &str =
    "Only the file name matches, with no build id to confirm it. Link with -Wl,--build-id";
