use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};
use updraft_binary::SourceLine;
use updraft_samples::{Kind, Merged};

use super::enough::Coverage;
use super::heat::{Heat, HotBinary, HotFunction};
use super::{file_name_of, name_cell, path_of, source_cell};
use crate::commands::profiles::table::{self, Top, share};

/// A column of zeros would say nothing, and is left out.
fn unless_zero(count: u64) -> String {
    if count == 0 { String::new() } else { count.to_string() }
}

pub(super) fn print(heat: &Heat<'_>, top: Top, out: &mut dyn Write) -> io::Result<()> {
    let Some(hottest) = heat.binaries.first() else {
        return writeln!(out, "None is in a binary. Record a program while it is busy.");
    };
    let main = heat.binaries.iter().find(|binary| binary.is_named);
    let main = main.filter(|_| heat.is_restricted).unwrap_or(hottest);
    writeln!(out, "{}.", main.coverage.sentence(&file_name_of(&main.part)))?;
    if !main.is_named {
        let path = path_of(&main.part);
        let problem = match main.part.build_id() {
            Some(_) => "is missing here, or is another build now",
            None => "has no build id to confirm that it is the file that ran",
        };
        writeln!(out, "{path} {problem}. Name that file with --binary to see its functions.")?;
    }

    let has_several = heat.binaries.iter().any(|it| it.part.total(Kind::Recordings) > 1);
    let headings = [">share", ">observed", "enough", ">recordings", "build id", "path"];
    table::print(out, "Binaries", headings, &heat.binaries, top, |binary| {
        let HotBinary { part, coverage, .. } = binary;
        let others = match part.paths().len() {
            ..=1 => String::new(),
            count => format!(" and {} more", count - 1),
        };
        [
            share(binary.share),
            coverage.observations.to_string(),
            if coverage.shortfall > 1 { "no" } else { "yes" }.into(),
            unless_zero(if has_several { part.total(Kind::Recordings) } else { 0 }),
            part.build_id().map_or("none".into(), ToString::to_string),
            path_of(part) + &others,
        ]
    })?;
    let headings = [">share", ">calls", ">branches", ">hits", "in", "source", "function"];
    table::print(out, "Hottest functions", headings, &heat.functions, top, |function| {
        [
            share(function.share),
            unless_zero(function.calls),
            unless_zero(function.branches),
            unless_zero(function.hits),
            if heat.is_restricted { String::new() } else { function.binary.clone() },
            source_cell(function.source.as_ref()),
            name_cell(&function.name),
        ]
    })?;
    // A library's lines would pass for the hottest of all.
    if main.is_named && !main.has_lines {
        let name = file_name_of(&main.part);
        return writeln!(out, "\n{name} has no source lines. Build it with -g to see the hottest.");
    }
    table::print(out, "Hottest lines", [">share", "source", "function"], &heat.lines, top, |line| {
        [share(line.share), source_cell(Some(&line.source)), name_cell(&line.function)]
    })
}

#[derive(Serialize)]
pub(super) struct Document<'a> {
    recordings: u64,
    truncated_recordings: u64,
    samples: u64,
    binaries: Vec<BinaryEntry<'a>>,
    functions: Vec<Value>,
    lines: Vec<Value>,
}

#[derive(Serialize)]
struct BinaryEntry<'a> {
    build_id: Option<String>,
    paths: &'a [&'a str],
    recordings: u64,
    share: f64,
    #[serde(flatten)]
    coverage: Coverage,
    /// The kind, both offsets and the count.
    counts: Vec<(&'static str, Option<u64>, Option<u64>, u64)>,
}

/// A sum of rounded shares can end just above 1.
fn at_most_all(share: f64) -> f64 {
    share.min(1.0)
}

pub(super) fn json<'a>(merged: &Merged, heat: &'a Heat<'_>) -> Document<'a> {
    let binaries =
        heat.binaries.iter().map(|HotBinary { part, rows, share, coverage, .. }| BinaryEntry {
            build_id: part.build_id().map(ToString::to_string),
            paths: part.paths(),
            recordings: part.total(Kind::Recordings),
            share: at_most_all(*share),
            coverage: *coverage,
            counts: rows
                .iter()
                .map(|it| (it.kind.name(), it.from.map(|at| at.0), it.to.map(|at| at.0), it.count))
                .collect(),
        });
    let functions = heat.functions.iter().map(|function| {
        let HotFunction { name, symbol, binary, source, share, calls, branches, hits } = function;
        let (file, line) = source.as_ref().map(|it| (&it.file, it.line)).unzip();
        json!({
            "name": name, "symbol": symbol, "binary": binary, "file": file, "line": line,
            "share": at_most_all(*share), "calls": calls, "branches": branches, "hits": hits,
        })
    });
    let lines = heat.lines.iter().map(|hot| {
        let SourceLine { file, line, .. } = &hot.source;
        json!({ "file": file, "line": line, "function": hot.function, "share": at_most_all(hot.share) })
    });
    Document {
        recordings: merged.total(Kind::Recordings),
        truncated_recordings: merged.total(Kind::TruncatedRecordings),
        samples: merged.total(Kind::Samples),
        binaries: binaries.collect(),
        functions: functions.collect(),
        lines: lines.collect(),
    }
}
