//! Turns the shared flags into the pipeline's configuration.

use std::path::PathBuf;

use updraft_pipeline::{CompilerProfile, Config, LayoutSource, Method, Recipe, Saved, Search};
use updraft_toolchain::Pgo;

use super::{Effort, SharedArgs};
use crate::commands::record::SourceChoice;

impl SharedArgs {
    /// What `--layout` names, with any `--pgo-profile` in place of its own profile.
    pub(in crate::commands) fn saved(&self) -> anyhow::Result<Option<Saved>> {
        let Some(folder) = &self.layout else { return Ok(None) };
        let mut saved = Saved::open(folder)?;
        if let Some(file) = &self.pgo_profile {
            saved.pgo = Pgo::Use(std::path::absolute(file)?);
        }
        Ok(Some(saved))
    }

    fn method(&self) -> anyhow::Result<Method> {
        if let Some(saved) = self.saved()? {
            return Ok(saved.recipe().into());
        }
        if self.effort == Effort::Full {
            let mut search = Search::default();
            search.recordings.clone_from(&self.recording);
            search.recorded_binaries.clone_from(&self.recorded_binary);
            search.compiler_profile.clone_from(&self.pgo_profile);
            search.allows_huge_pages = !self.no_huge_pages;
            search.allows_kept_heap = !self.no_kept_heap;
            return Ok(search.into());
        }
        let profile = match &self.pgo_profile {
            Some(file) => CompilerProfile::Saved(file.clone()),
            None if self.pgo => CompilerProfile::Instrumented,
            None => CompilerProfile::None,
        };
        let layout = if self.recording.is_empty() {
            LayoutSource::Training
        } else {
            let (files, binaries) = (self.recording.clone(), self.recorded_binary.clone());
            LayoutSource::Recordings { files, binaries }
        };
        Ok(Recipe::with_layout(profile, layout).into())
    }

    /// Where each of `binaries` goes. For several, `-o` names a folder in which they keep their names.
    pub(in crate::commands) fn outputs(
        &self,
        binaries: &[PathBuf],
        defaults: Vec<PathBuf>,
    ) -> Vec<PathBuf> {
        match (&self.output, binaries) {
            (None, _) => defaults,
            (Some(file), [_]) => vec![file.clone()],
            (Some(folder), _) => {
                binaries.iter().map(|it| folder.join(it.file_name().unwrap_or_default())).collect()
            }
        }
    }

    pub(in crate::commands) fn into_config(
        self,
        mut outputs: Vec<PathBuf>,
    ) -> anyhow::Result<Config> {
        let mut config = Config::new(self.method()?, outputs.remove(0));
        config.other_outputs = outputs;
        let running = self.running;
        config.timeout = running.timeout;
        config.budget = self.budget;
        config.train = self.train.map(|command| running.workload(command));
        config.event = self.event;
        config.training.runs = self.train_runs;
        config.training.source = self.source.and_then(SourceChoice::source);
        let benchmark = self.bench.map(|command| running.benchmark(command, self.bench_pairs));
        config.benchmark = benchmark.transpose()?;
        config.shipped = self.baseline;
        config.test = self.test.map(|command| running.workload(command));
        config.requirements = self.require.into_iter().map(Into::into).collect();
        config.save_layout = self.save_layout;
        Ok(config)
    }
}
