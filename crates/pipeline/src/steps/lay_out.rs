//! Derives a layout from recordings of the build itself.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Instant;

use updraft_analysis::Settings;
use updraft_analysis::page::{SourceFolders, add_recordings};
use updraft_binary::Binary;
use updraft_generator::{Options, Phase, generate_with_outline};
use updraft_report::Page;
use updraft_toolchain::Layout;

use super::generated::Generated;
use crate::candidate::Candidate;
use crate::copies::open_all;
use crate::libraries::warning_of_other_files;
use crate::phase::Reporter;
use crate::run::Run;
use crate::{Achievement, Error, Method, PhaseKind, Task, WarningKind};

const WRONG_BUILD: &str =
    "the recordings do not fit today's build. Name the file that ran with --recorded-binary";
const MORE_TRAINING: &str = "by giving --train more work, or with more --train-runs";

impl Run<'_> {
    pub(super) fn lay_out(&self, candidate: &mut Candidate) -> Result<(), Error> {
        let phase = self.reporter.start(PhaseKind::LayOut)?;
        let binaries = open_all(&candidate.recorded_binaries)?;
        candidate.findings.is_layout_reused = candidate.are_recorded_binaries_given;
        let options = self.generator_options(&binaries, candidate);
        let generate = |binary: &Binary| {
            let clock = GeneratorClock::start();
            let progress = |phase, _| clock.notice(phase);
            let generated =
                generate_with_outline(binary, &candidate.recordings, &options, &progress);
            generated.inspect(|_| clock.report_to(&self.reporter))
        };
        let generated =
            Generated::for_each(&binaries, generate).map_err(|it| candidate.doubt_binary(it))?;
        let make_page = || {
            let mut page = generated.page();
            if let Err(error) = add_execution(&mut page, generated.busiest(), &candidate.recordings)
            {
                let warning = format!("the report shows only the layout: {error}");
                self.reporter.warn(WarningKind::Layout, &warning);
            }
            page
        };
        candidate.page = Some(self.reporter.time(Task::MakePage, make_page));
        phase.finish(Achievement::Done);

        for warning in generated.warnings(candidate) {
            self.reporter.warn(WarningKind::Layout, warning);
        }
        self.warn_of_other_files(&binaries, generated.branches(), candidate);
        candidate.heat = Some(generated.hand_to(candidate)?);
        Ok(())
    }

    pub(super) fn generator_options(&self, binaries: &[Binary], candidate: &Candidate) -> Options {
        let mut options = self.layout_options(binaries);
        options.way_to_more_samples =
            candidate.findings.recorded.is_some().then_some(MORE_TRAINING);
        options
    }

    /// `own` is the number of recorded branches in `binaries`.
    pub(super) fn warn_of_other_files(&self, binaries: &[Binary], own: u64, candidate: &Candidate) {
        // The recordings are read again only if the recorder's total suggests much code elsewhere.
        let recorded = candidate.findings.recorded.as_ref();
        if recorded.is_none_or(|recorded| own < recorded.branches / 2 || own == 0)
            && !self.reporter.has_warned_of(WarningKind::Library)
            && let Some(warning) = warning_of_other_files(binaries, &candidate.recordings)
        {
            self.reporter.warn(WarningKind::MissedCode, warning);
        }
    }

    /// What holds for any layout of `binaries` in this run.
    pub(super) fn layout_options(&self, binaries: &[Binary]) -> Options {
        let mut options = Options::default();
        options.event.clone_from(&self.config.event);
        options.is_chosen_by_timing = matches!(self.config.method, Method::Search(_))
            && self.config.compared_workload().is_some();
        // A folder that cannot be read has no decisions to keep, and is about to be replaced.
        if let Some(Ok(earlier)) = self.config.save_layout.as_deref().map(Layout::load) {
            earlier.hand_down(binaries, &mut options);
        }
        options
    }
}

impl Candidate<'_> {
    /// Adds the likely cause to `error` if the recordings were only assumed to be of today's build.
    pub(super) fn doubt_binary(&self, error: Error) -> Error {
        let is_guessed = self.findings.recorded.is_none() && !self.are_recorded_binaries_given;
        if is_guessed { error.context(WRONG_BUILD) } else { error }
    }
}

/// Notes when each phase of the generator starts. Its progress can come from any thread.
struct GeneratorClock {
    reading: Instant,
    graphs: OnceLock<Instant>,
    layout: OnceLock<Instant>,
}

impl GeneratorClock {
    fn start() -> Self {
        Self { reading: Instant::now(), graphs: OnceLock::new(), layout: OnceLock::new() }
    }

    fn notice(&self, phase: Phase) {
        let start = match phase {
            Phase::Graphs => &self.graphs,
            Phase::Layout => &self.layout,
            _ => return,
        };
        start.get_or_init(Instant::now);
    }

    fn report_to(&self, reporter: &Reporter) {
        if let (Some(&graphs), Some(&layout)) = (self.graphs.get(), self.layout.get()) {
            reporter.report_time(Task::ReadRecordings, graphs - self.reading);
            reporter.report_time(Task::MakeGraphs, layout - graphs);
            reporter.report_time(Task::OrderCode, layout.elapsed());
        }
    }
}

/// The user has not asked for a page, so it quotes none of their source.
fn add_execution(
    page: &mut Page,
    binary: &Binary,
    recordings: &[PathBuf],
) -> updraft_analysis::Result<()> {
    let settings = Settings { binary: Some(binary.path().into()), ..Settings::default() };
    let context = updraft_analysis::Context::new(settings);
    add_recordings(page, recordings, &SourceFolders::default(), &context).map(drop)
}
