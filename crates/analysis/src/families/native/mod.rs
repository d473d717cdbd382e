//! Recordings of machine code, and the counts that are merged from them.

mod counts;
mod diff;
mod enough;
mod heat;
mod merge;
mod spots;
mod summary;

use std::path::Path;

use updraft_binary::{Binary, Lack};
use updraft_samples::{Kind, Merged};

use crate::error::shown;
use crate::findings::{Findings, Verdict};
use crate::warning::TRUNCATED;
use counts::{absence, by_observations, capitalized, file_name_of, list_binaries};

pub use counts::Counts;
pub(crate) use diff::diff;
pub use enough::Coverage;
pub(crate) use heat::is_taken;
pub use heat::{Heat, HotBinary, HotFunction, HotLine};
pub(crate) use merge::Sum;
pub use spots::HotOutside;
pub(crate) use spots::Spot;
pub use summary::Summary;

const UNCONFIRMED: &str = "Only the file name matches, with no build id to confirm it";

pub(crate) fn check(counts: &Counts, path: &Path, binary: Option<&Binary>) -> Findings {
    let Counts { merged, is_recording, .. } = counts;
    let remarks = counts.remarks().into_iter().map(|remark| capitalized(&remark));
    if let Some(trace) = counts.only_trace() {
        let detail = format!("{} cannot be used: {}", shown(path), trace.advice());
        return Findings { verdict: Verdict::Unsupported, ..Findings::new([detail]) };
    }
    let binaries = format!("Samples are in {}", list_binaries(merged));
    let mut findings = Findings::new([counts.origin(), binaries].into_iter().chain(remarks));
    match merged.total(Kind::TruncatedRecordings) {
        0 => {}
        _ if *is_recording => findings.verdict = Verdict::CutShort,
        cut => findings.details.push(format!("It includes {TRUNCATED}: {cut}")),
    }
    let mut parts = merged.binaries();
    // The Spark job keeps the totals in a table of their own, which is not empty without binaries.
    if parts.is_empty() && (*is_recording || *merged == Merged::default()) {
        findings.verdict = findings.verdict.max(Verdict::Empty);
    } else if let Some(binary) = binary {
        parts = merged.parts_of(binary);
        let has_recorded_id = parts.iter().any(|part| part.build_id().is_some());
        let (verdict, detail) = match binary.build_id() {
            _ if parts.is_empty() => absence(merged, binary),
            Some(id) if has_recorded_id => {
                (Verdict::Current, format!("The build id is {id} in both"))
            }
            _ => (Verdict::Intact, format!("{UNCONFIRMED}. {}", binary.remedy(Lack::BuildId))),
        };
        findings.add(verdict, detail);
    }
    if let Some(main) = by_observations(parts).first().filter(|_| counts.suit_a_layout()) {
        findings.details.push(Coverage::of(main).sentence(&file_name_of(main)));
    }
    findings
}
