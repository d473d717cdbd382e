//! Checks that a laid-out build is what was asked for.

use updraft_binary::UnwindCheck;
use updraft_toolchain::{Drift, Tally, verify_unwinding};

use crate::candidate::Candidate;
use crate::copies::open_all;
use crate::error::fail;
use crate::run::Run;
use crate::{Build, Error, Findings, Missed, PhaseKind, Task, WarningKind};

pub(super) const HAS_LAYOUT: &str = "a checked recipe has a layout";

impl Run<'_> {
    /// Only a build shows which functions have changed. If any have, or no longer unwind, a second
    /// build goes without their directives.
    pub(super) fn verify(&mut self, candidate: &mut Candidate) -> Result<(), Error> {
        let mut binaries = open_all(&candidate.unstripped())?;
        let layout = candidate.layout.as_mut().expect(HAS_LAYOUT);
        let drift = self.reporter.time(Task::FindStale, || layout.adapt_to_all(&binaries));
        self.judge_drift(drift, candidate.findings.is_layout_reused)?;
        candidate.findings.drift = Some(drift);
        candidate.findings.left_out_functions = drift.unsafe_functions;
        leave_out_refused(candidate);
        if drift.needs_rebuild() {
            self.build(Build::LaidOut, PhaseKind::Rebuild, candidate)?;
            leave_out_refused(candidate);
            binaries = open_all(&candidate.unstripped())?;
        }

        let layout = candidate.layout.as_ref().expect(HAS_LAYOUT);
        let verification = self.reporter.time(Task::CheckOrder, || layout.verify_all(&binaries));
        // Missed code is named before verification can fail, since it shows where the layout was lost.
        if let Some(heat) = candidate.heat.take() {
            let placed: Vec<_> =
                binaries.iter().flat_map(|it| layout.placed_functions(it)).collect();
            let missed = heat.missed_in(&binaries, &placed, drift.renamed > 0, self.project);
            self.report_missed(missed, &mut candidate.findings);
        }
        verification.require_applied()?;
        let mut unwinding = UnwindCheck::default();
        for binary in &binaries {
            let check = self.reporter.time(Task::CheckUnwinding, || verify_unwinding(binary))?;
            unwinding.parts += check.parts;
            unwinding.landing_pads += check.landing_pads;
        }
        candidate.findings.unwinding = Some(unwinding);
        let Tally { placed, asked, .. } = verification.functions;
        if placed * 20 < asked * 19 {
            let message = format!(
                "{} hot functions ignore the layout. If the build kept old objects, let it clean first",
                asked - placed
            );
            self.reporter.warn(WarningKind::MissedCode, message);
        }
        candidate.findings.verification = Some(verification);
        Ok(())
    }

    pub(super) fn report_missed(&self, missed: Missed, findings: &mut Findings) {
        for warning in missed.warnings(self.project) {
            self.reporter.warn(WarningKind::MissedCode, warning);
        }
        findings.missed = Some(missed);
    }

    pub(super) fn judge_drift(&self, drift: Drift, is_layout_reused: bool) -> Result<(), Error> {
        let advice = if is_layout_reused {
            "Train again, or check that the compiler and its flags are the same as then"
        } else {
            "Check that the sources stay the same during the run, and that the build is repeatable"
        };
        let (stale, functions) = (drift.changed + drift.gone, drift.functions);
        if stale >= functions {
            fail!(Layout, "none of the layout's {functions} functions fits this build. {advice}");
        }
        if stale * 5 > functions {
            let message =
                format!("{stale} of the layout's {functions} functions are stale. {advice}");
            self.reporter.warn(WarningKind::Stale, message);
        }
        Ok(())
    }
}

fn leave_out_refused(candidate: &mut Candidate) {
    let refused = candidate.built().refused.clone();
    let layout = candidate.layout.as_mut().expect(HAS_LAYOUT);
    candidate.findings.left_out_functions += layout.leave_out(&refused);
}
