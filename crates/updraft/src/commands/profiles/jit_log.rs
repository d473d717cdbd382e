//! Logs of a JIT compiler: hilog, console output, `hisysevent` JSON and dump files.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use updraft_io::{counted, decode_text, printable};
use updraft_jit::{Deopts, Log, LogReader, MainThread, Summary};

use super::check::Findings;
use super::family::Family;
use super::flags::{Flag, Flags};
use super::input::{BadContent, Input, shown};
use super::show::{Format, View, print_json};
use super::table::{self, Top};
use crate::terminal;

pub(crate) struct JitLog;

impl JitLog {
    pub(crate) fn read(input: Input) -> Result<Log> {
        let path = input.path().to_owned();
        let (mut reader, mut lines) = (LogReader::default(), 0);
        input.read_text(|text| {
            reader.read(text);
            lines += text.lines().count();
        })?;
        let log = reader.finish();
        if log.entries.is_empty() {
            let lines = counted(lines, "line");
            let found = match log.damaged_lines {
                0 => "none is a JIT's".into(),
                damaged => format!("{damaged} looked like a JIT's and none was whole"),
            };
            let problem = format!("is not a profile, and not a JIT log: of {lines}, {found}");
            let advice = match log.damaged_lines {
                0 => {
                    "`updraft show --help` lists what updraft reads. If it should be a log, switch the JIT on and log at DEBUG"
                }
                _ => "Give the log as it was written, with each message or JSON event on one line",
            };
            return Err(BadContent { path, problem, advice }.into());
        }
        if log.damaged_lines > 0 {
            let lines = counted(log.damaged_lines, "damaged JIT line");
            terminal::warn(format_args!("{}: left out {lines}", shown(&path)));
        }
        Ok(log)
    }
}

impl Family for JitLog {
    fn name(&self) -> &'static str {
        "a JIT log"
    }

    /// The first JIT line can be anywhere, so whatever is mostly text is worth reading to its end.
    fn recognizes(&self, head: &[u8]) -> bool {
        let text = decode_text(head);
        let is_odd = |it: &char| it.is_control() && !it.is_whitespace() && *it != '\x1b';
        // A short log can have a few in its names, but only a binary file has NUL.
        let allowed = (text.len() / 20).max(if text.contains('\0') { 0 } else { 4 });
        !head.is_empty() && text.chars().filter(is_odd).count() <= allowed
    }

    fn flags(&self) -> &'static [Flag] {
        &[]
    }

    fn show(&self, input: Input, _: &Flags, view: View, out: &mut dyn Write) -> Result<()> {
        #[derive(Serialize)]
        struct Content<'a> {
            summary: Summary,
            #[serde(flatten)]
            log: &'a Log,
        }
        let path = input.path().to_owned();
        let log = Self::read(input)?;
        match view.format {
            Format::Json => {
                print_json(out, "jit-log", Content { summary: Summary::of(&log), log: &log }, &[])?;
            }
            Format::Upstream => {
                log.entries.iter().try_for_each(|it| write!(out, "{}", it.event.to_console()))?;
            }
            Format::Text => {
                let summary = Summary::of(&log);
                write!(out, "{}: ", shown(&path))?;
                overview(&log, &summary).iter().try_for_each(|line| writeln!(out, "{line}"))?;
                print_compiler_tables(&summary, view.top, out)?;
                print_runtime_tables(&summary, view.top, out)?;
            }
        }
        Ok(())
    }

    fn check(&self, input: Input, _: &Flags) -> Result<Findings> {
        let path = input.path().to_owned();
        let log = Self::read(input)?;
        if log.damaged_lines > 0 {
            let problem = "is a JIT log with damaged lines".into();
            return Err(
                BadContent { path, problem, advice: "`updraft show` reads the rest" }.into()
            );
        }
        Ok(Findings::new(overview(&log, &Summary::of(&log))))
    }
}

fn ms(time: Duration) -> String {
    format!("{:.2}", time.as_secs_f64() * 1000.0)
}

fn text(name: &str) -> String {
    printable(name).to_string()
}

fn optional(number: Option<u64>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

fn reasons(counts: &BTreeMap<String, u64>) -> String {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let cells: Vec<_> =
        counts.iter().map(|(reason, count)| format!("{count} {}", text(reason))).collect();
    cells.join(", ")
}

pub(super) fn overview(log: &Log, summary: &Summary) -> Vec<String> {
    let bundles: Vec<_> = summary.bundles.iter().map(|bundle| text(bundle)).collect();
    let owner =
        if bundles.is_empty() { String::new() } else { format!(" of {}", bundles.join(", ")) };
    let mut lines = vec![format!("JIT log{owner}, with {}", counted(log.entries.len(), "event"))];

    let failed: u64 = summary.failed.iter().map(|row| row.count).sum();
    let skipped: u64 = summary.skipped.iter().map(|row| row.count).sum();
    if !summary.compilations.is_empty() || failed + skipped > 0 {
        let compiled = counted(summary.compilations.len(), "compilation");
        let code = match summary.code_bytes {
            0 => String::new(),
            bytes => format!(" and made {bytes} bytes of code"),
        };
        let time = ms(summary.compile_time);
        lines.push(format!("{compiled} took {time} ms{code}. {failed} failed, {skipped} skipped."));
    }
    let total = |rows: &[Deopts]| rows.iter().map(|row| row.count).sum::<u64>();
    if !summary.deopts.is_empty() || !summary.invalidations.is_empty() {
        let checks = counted(total(&summary.deopts), "failed check");
        let invalidations = counted(total(&summary.invalidations), "invalidation");
        let loops = counted(summary.deopt_loops.len(), "deopt loop");
        lines.push(format!("{checks}, {invalidations}, {loops}."));
    }
    lines.extend(summary.main_thread.map(main_thread));
    if summary.unsent_reports > 0 {
        let reports = counted(summary.unsent_reports, "report");
        lines.push(format!("The VM could not send {reports}."));
    }
    lines
}

fn main_thread(cost: MainThread) -> String {
    let (queuing, waiting, seconds) =
        (ms(cost.queuing), ms(cost.waiting), cost.window.as_secs_f64());
    match cost.share.map(|share| share * 100.0) {
        Some(percent) if cost.from_reports => format!(
            "The JIT took {percent:.2}% of the main thread over {seconds} s: {queuing} ms queuing, {waiting} ms waiting for its lock."
        ),
        Some(percent) => format!(
            "The JIT took {queuing} ms of the main thread, {percent:.2}% of the {seconds} s that its lines span."
        ),
        None => format!(
            "The JIT took {queuing} ms of the main thread. The log has no times to compare that with."
        ),
    }
}

pub(super) fn print_compiler_tables(
    summary: &Summary,
    top: Top,
    out: &mut dyn Write,
) -> io::Result<()> {
    let headings = [">compiled", ">ms", ">deopts", "reasons", "method"];
    table::print(out, "Deopt loops", headings, &summary.deopt_loops, top, |row| {
        let (compiled, deopts) = (row.compilations.to_string(), row.deopts.to_string());
        [compiled, ms(row.time), deopts, reasons(&row.reasons), text(&row.method)]
    })?;
    let headings = [">ms", ">bytes", "tier", "method"];
    table::print(out, "Slowest compilations", headings, &summary.compilations, top, |row| {
        [ms(row.time), optional(row.code_size), row.tier.to_string(), text(&row.method)]
    })?;
    table::print(
        out,
        "Failed compilations",
        [">times", ">ms", "method"],
        &summary.failed,
        top,
        |row| [row.count.to_string(), ms(row.time), text(&row.method)],
    )?;
    let headings = [">times", ">bytecode", "reason", "method"];
    table::print(out, "Skipped methods", headings, &summary.skipped, top, |row| {
        [row.count.to_string(), optional(row.bytecode_size), text(&row.reason), text(&row.method)]
    })
}

pub(super) fn print_runtime_tables(
    summary: &Summary,
    top: Top,
    out: &mut dyn Write,
) -> io::Result<()> {
    for (title, rows) in
        [("Deopts by function", &summary.deopts), ("Invalidated code", &summary.invalidations)]
    {
        table::print(out, title, [">times", "function", "file", "reasons"], rows, top, |row| {
            let function = text(row.function.as_deref().unwrap_or("(no stack logged)"));
            let file = text(row.file.as_deref().unwrap_or_default());
            [row.count.to_string(), function, file, reasons(&row.reasons)]
        })?;
    }
    let headings = [">main ms", ">JIT ms", "tier", "method"];
    table::print(out, "Block-UI reports", headings, &summary.stalls, top, |row| {
        [row.main_ms.to_string(), row.jit_ms.to_string(), row.tier.to_string(), text(&row.method)]
    })?;
    let headings = [
        ">pid",
        ">seconds",
        ">baseline",
        ">optimizing",
        ">main ms",
        ">JIT ms",
        ">lock ms",
        ">max lock ms",
        ">long locks",
        ">deopts",
    ];
    table::print(out, "Stats reports", headings, &summary.stats, top, |it| {
        [
            it.pid,
            it.seconds,
            it.baseline,
            it.optimizing,
            it.main_ms,
            it.jit_ms,
            it.lock_ms,
            it.max_lock_ms,
            it.long_locks,
            it.deopts,
        ]
        .map(|number| number.to_string())
    })?;
    let mut entered: Vec<_> = summary.entered.iter().collect();
    entered.sort_by_key(|&(_, count)| Reverse(count));
    table::print(out, "Compiled code entered", [">times", "function"], &entered, top, |row| {
        [row.1.to_string(), text(row.0)]
    })?;
    table::print(out, "Dumped methods", [">instructions", "function"], &summary.dumps, top, |row| {
        [row.instructions.to_string(), text(&row.function)]
    })
}
