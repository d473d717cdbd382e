//! The hottest binaries, functions and lines.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};
use updraft_binary::SourceLine;
use updraft_samples::{Kind, RecordedEvent};

use super::counts::{Counts, absence, capitalized, file_name_of, path_of};
use super::enough::Coverage;
use super::heat::{Heat, HotBinary, HotFunction};
use super::spots::HotOutside;
use crate::code::{name_cell, source_cell};
use crate::context::Context;
use crate::error::{Result, fail, shown};
use crate::json::write_document;
use crate::listing::column::{name, number, text};
use crate::listing::{Cell, Listing, Part, Unit, cells};
use crate::warning::Warning;

/// What a recording or merged counts say.
#[derive(Debug)]
#[non_exhaustive]
pub struct Summary<'a> {
    path: &'a Path,
    /// The counts.
    pub counts: &'a Counts,
    /// Where the execution went.
    pub heat: Heat<'a>,
}

/// A column of zeros would say nothing, and is left out.
fn unless_zero(count: u64) -> Option<u64> {
    (count > 0).then_some(count)
}

impl<'a> Summary<'a> {
    pub(crate) fn of(counts: &'a Counts, path: &'a Path, context: &Context<'_>) -> Result<Self> {
        let merged = &counts.merged;
        let binary = context.binary()?;
        if let Some(binary) = binary
            && counts.only_trace().is_none()
            && merged.parts_of(binary).is_empty()
        {
            let (_, reason) = absence(merged, binary);
            fail!(
                OtherBuild,
                "{}: {reason}. Name a file that ran, or leave --binary out",
                shown(path)
            );
        }
        let count = merged.total(Kind::TruncatedRecordings);
        if count > 0 {
            context.warn(Warning::Truncated { path: path.to_owned(), count });
        }
        Ok(Self { path, counts, heat: Heat::of(counts, binary, true, context) })
    }

    /// The binary that was named, or else the hottest.
    pub fn main_binary(&self) -> Option<&HotBinary<'a>> {
        let Heat { binaries, is_restricted, .. } = &self.heat;
        binaries.iter().find(|binary| *is_restricted && binary.is_named).or(binaries.first())
    }

    pub(crate) fn list(&self, listing: &mut Listing) {
        let heat = &self.heat;
        listing.origin(self.path, self.counts.origin());
        for remark in self.counts.remarks() {
            listing.line(capitalized(&remark) + ".");
        }
        let Some(main) = self.main_binary() else {
            if heat.outside.is_empty() && self.counts.only_trace().is_none() {
                listing.line("None is in a binary. Record a program while it is busy.");
            }
            return self.list_binaries(listing);
        };
        if self.counts.suit_a_layout() {
            listing.line(main.coverage.sentence(&file_name_of(&main.part)) + ".");
        }
        if heat.binaries.iter().any(|it| it.is_named && it.part.is_hidden_kernel()) {
            listing.line("The kernel's addresses were hidden, so its functions are right only if it ran with nokaslr.");
        }
        if !main.is_named && !main.has_stored_names {
            let path = path_of(&main.part);
            let problem = match main.part.build_id() {
                Some(_) => "is missing here, or is another build now",
                None => "has no build id to confirm that it is the file that ran",
            };
            listing.line(format!(
                "{path} {problem}. Name that file with --binary to see its functions."
            ));
        }
        self.list_binaries(listing);

        let columns = [
            number("share"),
            number("calls"),
            number("branches"),
            number("hits"),
            text("in"),
            text("source"),
            name("function"),
        ];
        listing.hottest(Unit::Function, columns, &heat.functions, |function| {
            cells![
                Cell::Share(function.share),
                unless_zero(function.calls),
                unless_zero(function.branches),
                unless_zero(function.hits),
                if heat.is_restricted { String::new() } else { function.binary.clone() },
                source_cell(function.source.as_ref()),
                name_cell(&function.name),
            ]
        });
        // Without the main binary's lines, those of a library would pass for the hottest of all.
        if main.is_named && !main.has_lines {
            let name = file_name_of(&main.part);
            let remark =
                format!("{name} has no source lines. {} to see the hottest.", main.way_to_lines);
            return listing.parts.push(Part::Remark(remark));
        }
        let columns = [number("share"), text("source"), name("function")];
        listing.table("Hottest lines", columns, &heat.lines, |line| {
            cells![
                Cell::Share(line.share),
                source_cell(Some(&line.source)),
                name_cell(&line.function)
            ]
        });
    }

    fn list_binaries(&self, listing: &mut Listing) {
        let binaries = &self.heat.binaries;
        let has_several = binaries.iter().any(|it| it.part.total(Kind::Recordings) > 1);
        // Samples without branches are their own observations.
        let has_observations = self.counts.sampled.is_none()
            || binaries.iter().flat_map(|it| &it.rows).any(|row| row.kind != Kind::Hit);
        let of_binary = |HotBinary { part, share, samples, coverage, .. }: &HotBinary<'_>| {
            let others = match part.paths().len() {
                ..=1 => String::new(),
                count => format!(" and {} more", count - 1),
            };
            let row = cells![
                Cell::Share(*share),
                *samples,
                has_observations.then_some(coverage.observations),
                self.counts.suit_a_layout().then_some(coverage.shortfall <= 1),
                unless_zero(if has_several { part.total(Kind::Recordings) } else { 0 }),
                part.build_id().map_or("none".into(), ToString::to_string),
                path_of(part) + &others,
            ];
            (*share, row)
        };
        let of_outside = |&HotOutside { place, share, samples }| {
            let (name, none) = (place.name().to_owned(), None::<u64>);
            (share, cells![Cell::Share(share), samples, none, none, none, none, name])
        };
        let outside = self.heat.outside.iter().map(of_outside);
        let mut rows = Vec::from_iter(binaries.iter().map(of_binary).chain(outside));
        rows.sort_by(|one, other| other.0.total_cmp(&one.0));
        let columns = [
            number("share"),
            number("samples"),
            number("observed"),
            text("enough"),
            number("recordings"),
            text("build id"),
            text("path"),
        ];
        listing.table("Binaries", columns, &rows, |row| row.1.clone());
    }

    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let kind = if self.counts.is_recording { "recording" } else { "merged-counts" };
        write_document(out, kind, json(self.counts, &self.heat), &[])
    }
}

#[derive(Serialize)]
struct Document<'a> {
    recordings: u64,
    truncated_recordings: u64,
    samples: u64,
    lost: Option<u64>,
    events: Vec<Value>,
    binaries: Vec<BinaryEntry<'a>>,
    outside: Vec<Value>,
    functions: Vec<Value>,
    lines: Vec<Value>,
}

#[derive(Serialize)]
struct BinaryEntry<'a> {
    build_id: Option<String>,
    paths: &'a [&'a str],
    recordings: u64,
    share: f64,
    samples: Option<u64>,
    #[serde(flatten)]
    coverage: Coverage,
    /// The kind, both offsets and the count.
    counts: Vec<(&'static str, Option<u64>, Option<u64>, u64)>,
}

/// A sum of rounded shares can end just above 1.
fn at_most_all(share: f64) -> f64 {
    share.min(1.0)
}

fn events(counts: &Counts) -> Vec<Value> {
    let Some(overview) = &counts.overview else {
        let entry = |(name, _)| json!({ "name": name, "samples": null, "chosen": true, "branch_filter": null });
        return counts.merged.other_events().map(entry).collect();
    };
    let entry = |RecordedEvent { name, samples, is_chosen, branch_filter, .. }: &RecordedEvent| json!({ "name": name, "samples": samples, "chosen": is_chosen, "branch_filter": branch_filter });
    overview.events.iter().map(entry).collect()
}

fn json<'a>(counts: &Counts, heat: &'a Heat<'_>) -> Document<'a> {
    let merged = &counts.merged;
    let outside = heat.outside.iter().map(|HotOutside { place, share, samples }| {
        json!({ "name": place.name(), "share": at_most_all(*share), "samples": samples })
    });
    let binaries =
        heat.binaries.iter().map(|HotBinary { part, rows, share, samples, coverage, .. }| {
            BinaryEntry {
                build_id: part.build_id().map(ToString::to_string),
                paths: part.paths(),
                recordings: part.total(Kind::Recordings),
                share: at_most_all(*share),
                samples: *samples,
                coverage: *coverage,
                counts: rows
                    .iter()
                    .map(|it| {
                        (it.kind.name(), it.from.map(|at| at.0), it.to.map(|at| at.0), it.count)
                    })
                    .collect(),
            }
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
        lost: counts.overview.as_ref().map(|it| it.lost),
        events: events(counts),
        binaries: binaries.collect(),
        outside: outside.collect(),
        functions: functions.collect(),
        lines: lines.collect(),
    }
}
