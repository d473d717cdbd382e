//! The page of JIT logs.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use updraft_io::{counted, printable};
use updraft_jit::{Log, LogReader, Summary};
use updraft_report::Page;

use super::hot_code::short;
use super::summary;
use crate::commands::profiles::input::{Input, shown};
use crate::commands::profiles::jit_log::{self, JitLog};
use crate::commands::profiles::table::Top;

pub(super) fn page(first: Input, others: &[PathBuf]) -> Result<Page> {
    let log = if others.is_empty() { JitLog::read(first)? } else { joined(first, others)? };
    let (found, mut printed) = (Summary::of(&log), Vec::new());
    jit_log::print_compiler_tables(&found, Top::DATA, &mut printed)?;
    jit_log::print_runtime_tables(&found, Top::DATA, &mut printed)?;
    let mut page = summary::page(&printed)?;
    page.notes = jit_log::overview(&log, &found);
    page.findings = findings(&found);
    if log.damaged_lines > 0 {
        page.warnings.push(format!("left out {}", counted(log.damaged_lines, "damaged JIT line")));
    }
    page.add_timeline(&log);
    Ok(page)
}

/// They are read as one text, so that a report that is in two of them counts once.
fn joined(first: Input, others: &[PathBuf]) -> Result<Log> {
    let mut reader = LogReader::default();
    for input in [Ok(first)].into_iter().chain(others.iter().map(|path| Input::open(path))) {
        let input = input?;
        let name = shown(input.path()).to_string();
        let mut has_events = false;
        input.read_text(|text| {
            reader.read(text);
            has_events = has_events || !Log::parse(text).entries.is_empty();
        })?;
        ensure!(
            has_events,
            "{name} has no line of a JIT's, and a page shows one kind of file. Leave it out"
        );
        // A blank line ends a dumped method.
        reader.read("\n");
    }
    Ok(reader.finish())
}

/// The gravest first.
fn findings(found: &Summary) -> Vec<String> {
    let name = |method: &str| short(&printable(method).to_string());
    let loops = found.deopt_loops.first().map(|worst| {
        let (method, times) = (name(&worst.method), worst.compilations);
        let others = match found.deopt_loops.len() {
            1 => String::new(),
            all => format!(" It is the worst of {all}."),
        };
        format!("{method} is in a deopt loop, and was compiled {times} times.{others}")
    });
    let stalls = found.stalls.first().map(|worst| {
        let (ms, method) = (worst.main_ms, name(&worst.method));
        let how_long = match found.stalls.len() {
            1 => "once, for".into(),
            times => format!("{times} times, for up to"),
        };
        format!("The JIT stalled the main thread {how_long} {ms} ms ({method}).")
    });
    let deopts = found.deopts.first().map(|worst| {
        let total: u64 = found.deopts.iter().map(|row| row.count).sum();
        let place = worst
            .function
            .as_deref()
            .map(|function| format!(", with the most ({}) in {}", worst.count, name(function)));
        let checks = counted(total, "check");
        format!("{checks} failed in compiled code{}.", place.unwrap_or_default())
    });
    let invalidations = found.invalidations.first().map(|_| {
        let total: u64 = found.invalidations.iter().map(|row| row.count).sum();
        format!("Compiled code was invalidated {}.", counted(total, "time"))
    });
    let slowest = found.compilations.first().map(|worst| {
        let (method, ms) = (name(&worst.method), worst.time.as_secs_f64() * 1e3);
        format!("The slowest compilation took {ms:.2} ms ({method}).")
    });
    let mut sentences: Vec<_> =
        [loops, stalls, deopts, invalidations].into_iter().flatten().collect();
    if sentences.is_empty() {
        sentences.push("The log names no stall and no deopt.".into());
    }
    sentences.into_iter().chain(slowest).collect()
}
