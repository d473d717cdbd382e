//! The phases of a run, in order.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, Stdio};

use anyhow::{Context, bail, ensure};
use updraft_binary::Binary;
use updraft_io::{Content, FileError, StagedFile, grouped};
use updraft_propeller::{Options, generate_with_outline};
use updraft_report::Page;
use updraft_toolchain::{
    Built, Drift, Ending, Layout, Pgo, Placement, Project, Stage, Tally, WorkFolder, copy_file,
};

use super::args::{PGO_PROFILE, SharedArgs};
use super::bench::{self, Bench};
use super::phase::Phase;
use super::results::Results;
use super::workload::Workload;
use super::{interrupt, shown, training};
use crate::terminal::{note, warn};

pub(super) struct Job {
    pub(super) args: SharedArgs,
    pub(super) train: Option<Workload>,
    pub(super) output: PathBuf,
    pub(super) ending: Ending,
}

pub(super) fn run(
    project: &mut dyn Project,
    work: &WorkFolder,
    job: &Job,
) -> anyhow::Result<ExitCode> {
    interrupt::catch();
    let mut run = Run {
        project,
        work,
        job,
        phases: 0,
        has_warned_of_build: false,
        results: Results::default(),
    };
    let outcome = run.optimize().and_then(|result| interrupt::check().map(|()| result));
    let tidied = run.project.finish(if outcome.is_ok() { job.ending } else { Ending::Failed });
    if let Err(error) = tidied {
        warn(format_args!("{error}. The next run will try again to put your files back"));
    }
    if outcome.is_err() && interrupt::is_received() {
        note("Interrupted");
        interrupt::obey();
    }
    let result = outcome?;
    fs::create_dir_all(job.output.parent().unwrap_or(&job.output)).ok();
    copy_file(&result, &job.output)
        .with_context(|| format!("the result is only in {}", shown(&result)))?;
    run.results.publish(&job.output, work)?;
    Ok(ExitCode::SUCCESS)
}

struct Run<'a> {
    project: &'a mut dyn Project,
    work: &'a WorkFolder,
    job: &'a Job,
    phases: u32,
    has_warned_of_build: bool,
    results: Results,
}

impl Run<'_> {
    /// Returns the optimized binary, in the work folder.
    fn optimize(&mut self) -> anyhow::Result<PathBuf> {
        let args = &self.job.args;
        self.check_request()?;
        let saved_layout = args.layout.as_deref().map(Layout::load).transpose()?;
        self.work.fresh("logs")?;
        Results::remove_page(self.work)?;
        note(format_args!("Using {}", self.project.compiler()));

        let mut ordinary = None;
        let benchmark = args.bench.clone().map(Workload::Shell);
        if let Some(workload) = &benchmark {
            let built = self.build("Building as usual", Stage::default())?;
            ordinary = Some(self.keep(&built.path, "ordinary")?);
            bench::rehearse(self.phase("Trying the benchmark", "bench")?, workload, &built.path)?;
        }
        let pgo = self.compiler_profile()?.map_or(Pgo::Off, Pgo::Use);
        let mut layout = match saved_layout {
            Some(layout) => layout,
            None => self.make_layout(&pgo)?,
        };
        let built = self.follow(&mut layout, &pgo)?;
        let result = self.keep(&built.path, "optimized")?;
        if let Some(folder) = &args.save_layout {
            save(&layout, &pgo, folder)?;
        }
        if let Some((workload, ordinary)) = benchmark.as_ref().zip(ordinary) {
            let bench = Bench {
                workload,
                pairs: args.bench_pairs,
                place: &built.path,
                ordinary: &ordinary,
                folder: &self.work.fresh("bench")?,
            };
            let outcome = bench.run(self.phase("Timing both builds", "bench")?);
            let kept = || format!("the untimed result is in {}", shown(&result));
            let (lines, verdict) = outcome.with_context(kept)?;
            self.results.push(lines);
            self.results.set_verdict(verdict);
        }
        Ok(result)
    }

    /// Finds the mistakes that would otherwise show only after minutes of building.
    fn check_request(&self) -> anyhow::Result<()> {
        let Job { args, output, .. } = self.job;
        for input in args.recording.iter().chain(&args.recorded_binary).chain(&args.pgo_profile) {
            input.metadata().map_err(|cause| FileError::new("read", input, cause))?;
        }
        if std::path::absolute(output)?.parent().is_some_and(Path::exists) {
            StagedFile::holding(Content::Program, output)?;
        }
        if let Some(folder) = args.save_layout.as_ref().filter(|it| it.exists() && !it.is_dir()) {
            bail!("{} is a file. Give --save-layout a folder", shown(folder));
        }
        if args.pgo {
            self.project.profdata()?;
        }
        Ok(())
    }

    fn phase(&mut self, title: &'static str, log: &str) -> anyhow::Result<Phase> {
        self.phases += 1;
        Phase::start(title, self.work.path().join(format!("logs/{}-{log}.log", self.phases)))
    }

    fn build(&mut self, title: &'static str, stage: Stage) -> anyhow::Result<Built> {
        let phase = self.phase(title, "build")?;
        let built = loop {
            let mut command = self.project.prepare(&stage, phase.log()?)?;
            phase.run("the build", command.stdin(Stdio::null()))?;
            if let Some(built) = self.project.collect(&stage)? {
                break built;
            }
        };
        phase.finish("");
        if let Some(warning) = built.warning.as_ref().filter(|_| !self.has_warned_of_build) {
            self.has_warned_of_build = true;
            self.results.warn(warning);
        }
        Ok(built)
    }

    /// Copies a file into the work folder, out of the next build's way.
    fn keep(&self, file: &Path, name: &str) -> anyhow::Result<PathBuf> {
        let kept = self.work.path().join(name);
        copy_file(file, &kept)?;
        Ok(kept)
    }

    fn training(&self) -> anyhow::Result<&Workload> {
        self.job.train.as_ref().context("give --train a command that runs the program")
    }

    fn compiler_profile(&mut self) -> anyhow::Result<Option<PathBuf>> {
        if let Some(saved) = self.job.args.saved_pgo_profile() {
            return Ok(Some(self.keep(&saved, PGO_PROFILE)?));
        }
        if !self.job.args.pgo {
            return Ok(None);
        }
        let counts = self.work.fresh("counts")?;
        let stage = Stage::new(Placement::Ordinary, Pgo::Instrument(counts.clone()));
        let built = self.build("Building with counters", stage)?;
        // The build's own tools have been counting too.
        self.work.fresh("counts")?;
        let (profdata, profile) = (self.project.profdata()?, self.work.path().join(PGO_PROFILE));
        let phase = self.phase("Training the compiler", "train")?;
        training::count(phase, self.training()?, &built.path, &profdata, &counts, &profile)?;
        Ok(Some(profile))
    }

    fn make_layout(&mut self, pgo: &Pgo) -> anyhow::Result<Layout> {
        let args = &self.job.args;
        let (mut recordings, mut all_branches) = (args.recording.clone(), 0);
        let recorded = match &args.recorded_binary {
            Some(binary) => binary.clone(),
            None => {
                let stage = Stage::new(Placement::Mapped, pgo.clone());
                let built = self.build("Building with a block map", stage)?;
                let mapped = self.keep(&built.unstripped, "mapped")?;
                if recordings.is_empty() {
                    let phase = self.phase("Recording the training", "train")?;
                    let (workload, folder) = (self.training()?, self.work.fresh("recordings")?);
                    (recordings, all_branches) = training::record_runs(
                        phase,
                        workload,
                        &built.path,
                        args.train_runs,
                        &folder,
                    )?;
                }
                mapped
            }
        };
        let phase = self.phase("Laying out", "layout")?;
        let binary = Binary::open(&recorded)?;
        let generated =
            generate_with_outline(&binary, &recordings, &Options::default(), &|_, _| {});
        let (profiles, outline) = if args.recording.is_empty() || args.recorded_binary.is_some() {
            generated?
        } else {
            generated.context("the recordings do not fit today's build. Name the file that ran with --recorded-binary")?
        };
        self.results.page = Some(Page::of_layout(&binary, &outline, &profiles.report));
        phase.finish("");
        profiles.report.warnings.iter().for_each(|warning| self.results.warn(warning));
        if profiles.report.branches < all_branches / 3 {
            self.results.warn(format_args!(
                "only {}% of the training's branches are in this file. The rest are in shared \
                 libraries, which keep their layout",
                100 * profiles.report.branches / all_branches
            ));
        }
        if let elsewhere @ 1.. = all_branches.saturating_sub(profiles.report.branches) {
            self.results.push(format!(
                "Recorded   {} branches, of which {} lie outside this file, as in shared libraries",
                grouped(all_branches),
                grouped(elsewhere)
            ));
        }
        self.results.push(profiles.report.to_string());
        Ok(Layout::new(profiles, &binary))
    }

    /// Builds with the layout and verifies the result. Only a build shows which functions have
    /// changed, so if any have, a second one goes without their directives.
    fn follow(&mut self, layout: &mut Layout, pgo: &Pgo) -> anyhow::Result<Built> {
        let folder = self.work.fresh("layout")?;
        let stage = |layout: &Layout| {
            anyhow::Ok(Stage::new(Placement::LaidOut(save(layout, pgo, &folder)?), pgo.clone()))
        };
        let mut built = self.build("Building with the layout", stage(layout)?)?;
        let drift = layout.adapt_to(&Binary::open(&built.unstripped)?);
        self.describe(drift)?;
        if drift.needs_rebuild() {
            built = self.build("Building without stale parts", stage(layout)?)?;
        }
        let verification = layout.verify(&Binary::open(&built.unstripped)?);
        verification.require_applied()?;
        let Tally { placed, asked, .. } = verification.functions;
        if placed * 20 < asked * 19 {
            self.results.warn(format_args!(
                "{} hot functions ignore the layout. If the build kept old objects, let it clean first",
                asked - placed
            ));
        }
        let [functions, blocks, symbols] =
            [verification.functions, verification.blocks, verification.symbols]
                .map(|tally| format!("{} of {}", tally.placed, tally.asked));
        self.results.push(format!(
            "Verified   {functions} functions and {blocks} blocks in place, {symbols} symbols in order"
        ));
        Ok(built)
    }

    fn describe(&mut self, drift: Drift) -> anyhow::Result<()> {
        let Drift { functions, changed, gone, renamed, .. } = drift;
        let is_reused = self.job.args.layout.is_some() || self.job.args.recorded_binary.is_some();
        let advice = if is_reused {
            "Train again, or check that the compiler and its flags are the same as then"
        } else {
            "Check that the sources stay the same during the run, and that the build is repeatable"
        };
        let stale = changed + gone;
        ensure!(
            stale < functions,
            "none of the layout's {functions} functions fits this build. {advice}"
        );
        if stale * 5 > functions {
            self.results.warn(format_args!(
                "{stale} of the layout's {functions} functions are stale. {advice}"
            ));
        }
        if is_reused || stale + renamed > 0 {
            self.results.push(format!(
                "Stale      {stale} of {functions} functions left out ({changed} changed, {gone} gone), \
                 {renamed} found under a new name"
            ));
        }
        Ok(())
    }
}

fn save(
    layout: &Layout,
    pgo: &Pgo,
    folder: &Path,
) -> anyhow::Result<updraft_toolchain::LayoutFiles> {
    let files = layout.save(folder)?;
    let saved = folder.join(PGO_PROFILE);
    if let Pgo::Use(profile) = pgo {
        copy_file(profile, &saved)?;
    } else if saved.exists() {
        fs::remove_file(&saved).map_err(|cause| FileError::new("remove", &saved, cause))?;
    }
    Ok(files)
}
