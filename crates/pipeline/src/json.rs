//! Outcomes and errors as JSON. docs/guides/ci.md lists the fields.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::{
    Checks, Compared, Comparison, Contest, Entry, Error, Findings, Measure, Outcome, Shipped,
    Standing,
};

/// The document of `updraft optimize`, for a run that has ended in either way.
pub fn outcome_as_json(result: Result<&Outcome, &Error>) -> Value {
    let outcome = result.map_or_else(Error::rejected, Some);
    let no_checks = Checks::default();
    let Checks { trial, is_tested, outputs, comparison, shipped, contest } =
        outcome.map_or(&no_checks, |outcome| &outcome.checks);
    let made = outcome.map(binaries).unwrap_or_default();
    let (delivered, rejected) = if result.is_ok() { (made, vec![]) } else { (vec![], made) };
    let baseline = shipped.as_ref().map(|Shipped { file, timed }| {
        json!({"path": path(file), "output": timed.outputs, "comparison": timing(&timed.comparison)})
    });
    json!({
        "kind": "optimize",
        "status": status(result.err()),
        "error": result.err().map(error),
        "reused": false,
        "binaries": delivered,
        "rejected": rejected,
        "report": outcome.and_then(|outcome| outcome.page.as_deref()).map(path),
        "findings": outcome.map(|outcome| findings(&outcome.findings)),
        "trial": trial,
        "tested": is_tested,
        "output": outputs,
        "comparison": comparison.as_ref().map(timing),
        "baseline": baseline,
        "search": contest.as_ref().map(search),
        "warnings": outcome.map_or(&[][..], |outcome| &outcome.warnings),
    })
}

/// The document of `updraft compare`, for a run that has ended in either way.
pub fn comparison_as_json(result: Result<&Compared, &Error>) -> Value {
    let compared = result.ok();
    let failure = result.map_or_else(Some, |compared| compared.unmet.as_ref());
    json!({
        "kind": "compare",
        "status": status(failure),
        "error": failure.map(error),
        "before": compared.map(|it| path(&it.files[0])),
        "after": compared.map(|it| path(&it.files[1])),
        "output": compared.and_then(|it| it.timed.outputs),
        "comparison": compared.map(|it| timing(&it.timed.comparison)),
        "warnings": compared.map_or(&[][..], |it| &it.warnings),
    })
}

fn status(failure: Option<&Error>) -> &'static str {
    match failure.map(Error::kind) {
        None => "ok",
        Some(kind) if kind.is_negative_answer() => "unmet",
        Some(_) => "error",
    }
}

fn error(error: &Error) -> Value {
    json!({"kind": error.kind(), "message": error.to_string()})
}

fn path(path: &Path) -> Value {
    path.to_string_lossy().into()
}

fn binaries(outcome: &Outcome) -> Vec<Value> {
    let binary = |file: &PathBuf| json!({"path": path(file), "file_bytes": file.metadata().ok().map(|it| it.len())});
    [&outcome.output].into_iter().chain(&outcome.other_outputs).map(binary).collect()
}

fn findings(findings: &Findings) -> Value {
    let recorded = findings.recorded.as_ref().map(|it| {
        let source = it.source.map(|source| source.to_string());
        json!({"source": source, "runs": it.files.len(), "samples": it.samples, "branches": it.branches})
    });
    let layout = findings.layout.as_ref().map(|it| {
        json!({
            "branches": it.branches,
            "hits": it.hits,
            "hot_functions": it.hot_functions,
            "hot_blocks": it.hot_blocks,
            "hot_bytes": it.hot_bytes,
            "mapped_bytes": it.mapped_bytes,
        })
    });
    let stale = findings.drift.as_ref().map(|it| {
        json!({"functions": it.functions, "changed": it.changed, "gone": it.gone, "renamed": it.renamed})
    });
    let verified = findings.verification.as_ref().map(|it| {
        let [functions, blocks, symbols] = [it.functions, it.blocks, it.symbols]
            .map(|tally| json!({"placed": tally.placed, "asked": tally.asked}));
        json!({"functions": functions, "blocks": blocks, "symbols": symbols})
    });
    let unwinding = findings.unwinding.as_ref();
    json!({
        "recorded": recorded,
        "layout": layout,
        "stale": stale,
        "unsplit_functions": findings.left_out_functions,
        "verified": verified,
        "unwinding": unwinding.map(|it| json!({"records": it.parts, "landing_pads": it.landing_pads})),
        "missed_share": findings.missed.as_ref().map(|missed| missed.share()),
    })
}

fn timing(comparison: &Comparison) -> Value {
    let by = |measure| {
        let (before, after, ratio) = comparison.by(measure);
        json!({"before": before, "after": after, "ratio": ratio.estimate, "low": ratio.low, "high": ratio.high})
    };
    let figure = comparison.figures.as_ref().map(|figures| {
        let mut figure = by(Measure::Figure);
        figure["unit"] = json!(figures.scale.unit);
        figure["better"] = json!(figures.scale.better);
        figure
    });
    json!({
        "verdict": comparison.verdict(),
        "measure": comparison.measure,
        "pairs": comparison.pairs,
        "too_noisy": comparison.is_too_noisy(),
        "wall": by(Measure::Wall),
        "cpu": by(Measure::Cpu),
        "figure": figure,
    })
}

fn search(contest: &Contest) -> Value {
    let shares = contest.time_shares.iter().map(|it| json!({"place": it.place, "share": it.share}));
    json!({
        "chosen": contest.winner,
        "measure": contest.measure,
        "candidates": contest.entries.iter().map(candidate).collect::<Vec<_>>(),
        "heap": contest.heap,
        "untried": contest.untried,
        "time_left": shares.collect::<Vec<_>>(),
    })
}

fn candidate(entry: &Entry) -> Value {
    let (median, ratio, dropped) = match &entry.standing {
        Standing::Passed => (None, None, None),
        Standing::Timed { median, ratio } => (Some(median), Some(ratio), None),
        Standing::Dropped(reason) => (None, None, Some(reason)),
    };
    json!({
        "name": entry.name,
        "build_seconds": entry.build_time.as_secs_f64(),
        "file_bytes": entry.file_bytes,
        "median": median,
        "ratio": ratio,
        "dropped": dropped,
    })
}
