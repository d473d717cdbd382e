//! An outcome as text, and as a page.

use std::fmt;
use std::os::unix::ffi::OsStrExt;

use updraft_io::{counted, grouped, printable};
use updraft_report::Page;
use updraft_toolchain::{Drift, shown};

use crate::missed::percent;
use crate::{
    Checks, Comparison, Findings, Measure, Outcome, Outputs, Portion, Shipped, Timed, Trial,
};

impl Outcome {
    /// The lines that the terminal and the page share.
    fn lines(&self) -> Vec<String> {
        let mut lines = finding_lines(&self.findings);
        lines.extend(check_lines(&self.checks));
        lines
    }

    /// Adds what the run has found since it made the layout's page.
    pub(crate) fn describe_in(&self, page: &mut Page) {
        let name = printable(self.output.file_name().unwrap_or_default().as_bytes()).to_string();
        page.title = self.findings.portions.first().map_or(name, |it| it.name.clone());
        page.notes = self.lines();
        page.warnings = self.warnings.iter().map(ToString::to_string).collect();
        // A measurement counts for more than a prediction.
        if let Some(contest) = &self.checks.contest {
            page.findings.insert(0, contest.finding(self.checks.comparison.as_ref()));
            page.tables.push(contest.table());
        } else if let Some(comparison) = &self.checks.comparison {
            let verdict = comparison.verdict();
            page.findings.insert(0, format!("The benchmark's verdict on this build: {verdict}."));
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let candidates = self.checks.contest.iter().flat_map(|contest| contest.table_lines());
        for line in candidates.chain(self.lines()) {
            writeln!(out, "{line}")?;
        }
        for (output, built) in &self.renamed_libraries {
            let (output, built) = (shown(output), shown(built));
            writeln!(
                out,
                "Library    no program loads {output} until you install it in place of {built}"
            )?;
        }
        if let Some(page) = &self.page {
            writeln!(out, "Report     {}", shown(page))?;
        }
        write!(out, "Wrote      {}", shown(&self.output))?;
        self.other_outputs.iter().try_for_each(|it| write!(out, "\nWrote      {}", shown(it)))
    }
}

fn finding_lines(findings: &Findings) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(report) = &findings.layout {
        let all = findings.recorded.as_ref().map_or(0, |recorded| recorded.branches);
        if let [first, ..] = &findings.portions[..] {
            let total: f64 = findings.portions.iter().map(|it| it.events as f64).sum();
            let share =
                |it: &Portion| format!("{} in {}", percent(it.events as f64 / total), it.name);
            let shares: Vec<_> = findings.portions.iter().map(share).collect();
            lines.push(format!(
                "Binaries   {}. The layout's figures are of {}",
                shares.join(", "),
                first.name
            ));
        } else if all > report.branches {
            lines.push(format!(
                "Recorded   {} branches, of which {} lie outside this file, as in shared libraries",
                grouped(all),
                grouped(all - report.branches)
            ));
        }
        lines.push(report.to_string());
    }
    if let Some(Drift { functions, changed, gone, renamed, .. }) = findings.drift {
        let stale = changed + gone;
        if findings.is_layout_reused || stale + renamed > 0 {
            lines.push(format!(
                "Stale      {stale} of {functions} functions left out ({changed} changed, {gone} gone), \
                 {renamed} found under a new name"
            ));
        }
    }
    if findings.left_out_functions > 0 {
        lines.push(format!(
            "Unsplit    {} left in the compiler's block order, as it could not build the layout correctly",
            counted(findings.left_out_functions, "function")
        ));
    }
    if let Some(verification) = &findings.verification {
        let [functions, blocks, symbols] =
            [verification.functions, verification.blocks, verification.symbols].map(|tally| {
                format!("{} of {}", grouped(tally.placed as u64), grouped(tally.asked as u64))
            });
        lines.push(match verification.functions.asked {
            0 => format!("Verified   {symbols} symbols in order"),
            _ => format!("Verified   {functions} functions and {blocks} blocks in place, {symbols} symbols in order"),
        });
    }
    if let Some(unwinding) = &findings.unwinding {
        lines.push(format!(
            "Unwinding  {} and {} checked",
            counted(unwinding.parts, "record"),
            counted(unwinding.landing_pads, "landing pad")
        ));
    }
    if let Some(missed) = findings.missed.as_ref().filter(|missed| missed.share() >= 0.01) {
        lines.push(format!(
            "Missed     {} of the execution in this file, in {}",
            percent(missed.share()),
            counted(missed.functions.len(), "function")
        ));
    }
    lines
}

fn check_lines(checks: &Checks) -> Vec<String> {
    let mut lines = Vec::new();
    match (checks.trial == Some(Trial::Passed), checks.is_tested) {
        (true, true) => lines.push("Passed     the training command and --test".into()),
        (true, false) => lines.push("Passed     the training command".into()),
        (false, true) => lines.push("Passed     --test".into()),
        (false, false) => {}
    }
    lines.extend(checks.outputs.map(output_line));
    lines.extend(checks.comparison.iter().flat_map(timing_lines));
    lines.extend(checks.contest.iter().flat_map(|contest| contest.conclusions()));
    if let Some(Shipped { file, timed: Timed { comparison, .. } }) = &checks.shipped {
        let (verdict, line) = (comparison.verdict(), comparison.line(comparison.measure));
        lines.push(format!("Against    {}: {verdict}, with {line}", shown(file)));
    }
    lines
}

fn output_line(outputs: Outputs) -> String {
    let outputs = match outputs {
        Outputs::Same => "the same from both builds",
        Outputs::Different => "DIFFERENT",
        Outputs::Varying => "not compared, as it varies between runs of one build",
    };
    format!("Output     {outputs}")
}

fn timing_lines(timing: &Comparison) -> Vec<String> {
    let figure = timing.figures.as_ref().map(|_| Measure::Figure);
    let measures = [Measure::Wall, Measure::Cpu].into_iter().chain(figure);
    let lines = measures.map(|measure| format!("{:10} {}", measure.title(), timing.line(measure)));
    lines.chain([format!("Verdict    {}", timing.verdict())]).collect()
}

impl Comparison {
    /// Both medians with their unit, and the ratio.
    pub(crate) fn line(&self, measure: Measure) -> String {
        let (before, after, ratio) = self.by(measure);
        let figures = self.figures.as_ref().filter(|_| measure == Measure::Figure);
        let [before, after] = [before, after]
            .map(|value| figures.map_or(format!("{value:.3} s"), |it| it.scale.show(value)));
        format!("{before} before, {after} after, paired ratio {ratio}")
    }
}

impl fmt::Display for Timed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.outputs.map(output_line).into_iter().chain(timing_lines(&self.comparison));
        out.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}
