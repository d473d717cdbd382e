//! Orders whole functions, and checks that the linker has followed.

use std::cmp::Reverse;
use std::collections::HashSet;

use updraft_binary::Binary;
use updraft_generator::{FunctionOrder, order_functions};
use updraft_toolchain::Layout;

use super::generated::{each_that_ran, name_of};
use super::verify::HAS_LAYOUT;
use crate::candidate::{Candidate, LAYOUT};
use crate::copies::open_all;
use crate::missed::Heat;
use crate::run::Run;
use crate::{Achievement, Build, Error, PhaseKind, Portion, Task, WarningKind};

impl Run<'_> {
    pub(super) fn order_functions(&self, candidate: &mut Candidate) -> Result<(), Error> {
        let phase = self.reporter.start(PhaseKind::LayOut)?;
        let binaries = open_all(&candidate.recorded_binaries)?;
        // A new sample profile inlines many functions, which says nothing about the order's age.
        candidate.findings.is_layout_reused =
            candidate.are_recorded_binaries_given && candidate.profiled.binaries.is_empty();
        let options = self.generator_options(&binaries, candidate);
        let order = |binary: &Binary| order_functions(binary, &candidate.recordings, &options);
        let mut orders =
            each_that_ran(&binaries, order).map_err(|it| candidate.doubt_binary(it))?;
        let events =
            |order: &FunctionOrder| order.functions.iter().map(|it| it.1 as f64).sum::<f64>();
        orders.sort_by_key(|it| Reverse(events(&it.1) as u64));
        let all: f64 = orders.iter().map(|it| events(&it.1)).sum();
        if binaries.len() > 1 {
            let portion = |(index, order): &(usize, FunctionOrder)| Portion {
                name: name_of(&binaries, *index, candidate),
                events: events(order) as u64,
            };
            candidate.findings.portions = orders.iter().map(portion).collect();
        }

        let (mut names, mut shares) = (Vec::new(), Vec::new());
        for (index, order) in &orders {
            for &(address, events) in &order.functions {
                // The section has the name of only one of a function's aliases.
                let aliases =
                    binaries[*index].symbols_at(address).iter().filter(|it| it.is_function);
                shares.extend(
                    aliases.clone().take(1).map(|it| (it.name.clone(), events as f64 / all)),
                );
                names.extend(aliases.map(|symbol| symbol.name.clone()));
            }
        }
        let layout = Layout::of_functions(names, &binaries);
        candidate.placed_unasked = Some(layout.verify_all(&binaries).symbols.placed);
        (candidate.layout, candidate.heat) = (Some(layout), Some(Heat::of_ordered(shares)));
        phase.finish(Achievement::Done);

        let branches = orders.iter().map(|it| it.1.report.branches).fold(0, u64::saturating_add);
        let report = orders.swap_remove(0).1.report;
        report.warnings.iter().for_each(|it| self.reporter.warn(WarningKind::Layout, it));
        self.warn_of_other_files(&binaries, branches, candidate);
        candidate.findings.layout = Some(report);
        Ok(())
    }

    /// Only a build shows which copies and parts the compiler makes of each function. If the order
    /// lacks some, a second build links with them.
    pub(super) fn verify_order(&mut self, candidate: &mut Candidate) -> Result<(), Error> {
        let mut binaries = open_all(&candidate.unstripped())?;
        let layout = candidate.layout.as_mut().expect(HAS_LAYOUT);
        let asked: HashSet<_> = layout.symbols().iter().cloned().collect();
        let drift = self.reporter.time(Task::FindStale, || layout.fit_order_to(&binaries));
        let has_grown = layout.symbols().iter().any(|name| !asked.contains(name));
        if candidate.findings.is_layout_reused || drift.gone == drift.functions {
            self.judge_drift(drift, candidate.findings.is_layout_reused)?;
            candidate.findings.drift = Some(drift);
        }
        if has_grown {
            self.build(Build::Ordered, PhaseKind::Build(Build::Ordered), candidate)?;
            binaries = open_all(&candidate.unstripped())?;
        }

        let layout = candidate.layout.as_mut().expect(HAS_LAYOUT);
        let verification = self.reporter.time(Task::CheckOrder, || layout.verify_all(&binaries));
        // No linker can move the functions of a prebuilt library, which may be most of a new order.
        if candidate.placed_unasked.is_none_or(|it| verification.symbols.placed <= it) {
            verification.require_applied()?;
        }
        layout.keep_placed_in(&binaries);
        if let Some(heat) = candidate.heat.take() {
            let placed: Vec<_> = layout.symbols().iter().map(|name| &**name).collect();
            let missed = heat.missed_in(&binaries, &placed, true, self.project);
            self.report_missed(missed, &mut candidate.findings);
        }
        candidate.findings.verification = Some(verification);
        candidate.save_layout(&candidate.folder().join(LAYOUT)).map(drop)
    }
}
