//! What a caller asks of a run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use updraft_io::{Content, StagedFile};
use updraft_toolchain::{Ending, shown};

use crate::error::{cannot, fail};
use crate::{Benchmark, Error, Figure, Recipe, Requirement, Search, TrainingSettings, Workload};

/// How the optimized program is made.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Method {
    /// By one recipe, whose result is delivered if it passes its checks.
    Recipe(Recipe),
    /// By several recipes, of whose results the fastest is delivered.
    Search(Search),
}

impl From<Recipe> for Method {
    fn from(recipe: Recipe) -> Self {
        Self::Recipe(recipe)
    }
}

impl From<Search> for Method {
    fn from(search: Search) -> Self {
        Self::Search(search)
    }
}

/// The settings of a run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Config {
    /// How the optimized program is made.
    pub method: Method,
    /// How long the run may take. No candidate is started that would not fit, and timing stops at
    /// its fewest runs. A build is never cut short.
    pub budget: Option<Duration>,
    /// Where the result goes.
    pub output: PathBuf,
    /// Where the project's other binaries go, in their order.
    pub other_outputs: Vec<PathBuf>,
    /// Typical work for the program. The steps that train need it, and the result is tried on it
    /// unless the number of training runs is fixed.
    pub train: Option<Workload>,
    /// How training is recorded.
    pub training: TrainingSettings,
    /// The event to read in earlier recordings. By default, the one that best shows the execution.
    pub event: Option<String>,
    /// Times the result against the ordinary build, which costs one more build.
    pub benchmark: Option<Benchmark>,
    /// The binaries that the user ships today, one for each output. The result is timed against
    /// them too, and [`Requirement::Faster`] is then about them.
    pub shipped: Vec<PathBuf>,
    /// How long any one command may take, a build included.
    pub timeout: Option<Duration>,
    /// A command that the result must pass.
    pub test: Option<Workload>,
    /// What must hold for the result to be written.
    pub requirements: Vec<Requirement>,
    /// A folder that gets the layout and the compiler's profile, for later builds.
    pub save_layout: Option<PathBuf>,
    /// What becomes of the builds' files if the run succeeds.
    pub ending: Ending,
}

impl Config {
    /// Follows `method` and writes the result to `output`, with no training command or benchmark.
    pub fn new(method: impl Into<Method>, output: impl Into<PathBuf>) -> Self {
        Self {
            method: method.into(),
            budget: None,
            output: output.into(),
            other_outputs: Vec::new(),
            train: None,
            training: TrainingSettings::default(),
            event: None,
            benchmark: None,
            shipped: Vec::new(),
            timeout: None,
            test: None,
            requirements: Vec::new(),
            save_layout: None,
            ending: Ending::Succeeded,
        }
    }

    /// Where each binary goes.
    pub(crate) fn outputs(&self) -> Vec<PathBuf> {
        [&self.output].into_iter().chain(&self.other_outputs).cloned().collect()
    }

    pub(crate) fn require_training(&self) -> Result<&Workload, Error> {
        match &self.train {
            Some(workload) => Ok(workload),
            None => fail!(Config, "give --train a command that runs the program"),
        }
    }

    /// The command on which the result is compared with the ordinary build, if it is.
    pub(crate) fn compared_workload(&self) -> Option<&Workload> {
        match &self.benchmark {
            Some(benchmark) => Some(&benchmark.workload),
            None if self.is_search() || self.requires(Requirement::SameOutput) => {
                self.repeatable_training()
            }
            None => None,
        }
    }

    /// The training command, unless the user has fixed its number of runs.
    pub(crate) fn repeatable_training(&self) -> Option<&Workload> {
        self.train.as_ref().filter(|_| self.training.runs.is_none())
    }

    pub(crate) fn figure(&self) -> Option<&Figure> {
        self.benchmark.as_ref()?.figure.as_ref()
    }

    fn is_search(&self) -> bool {
        matches!(self.method, Method::Search(_))
    }

    pub(crate) fn requires(&self, requirement: Requirement) -> bool {
        self.requirements.contains(&requirement)
    }

    /// Finds the mistakes that would otherwise show only after minutes of building.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Method::Recipe(recipe) = &self.method {
            recipe.check()?;
        }
        if self.is_search() && self.train.is_some() && self.compared_workload().is_none() {
            fail!(
                Config,
                "--effort full needs a command to time. Give --bench, or --train without --train-runs"
            );
        }
        let outputs = self.outputs();
        for (index, output) in outputs.iter().enumerate() {
            if outputs[..index].contains(output) {
                fail!(
                    Config,
                    "two results would be {}. Name each binary once, and leave -o out if two have one name",
                    shown(output)
                );
            }
            let absolute = std::path::absolute(output).map_err(cannot("write", output))?;
            if absolute.parent().is_some_and(Path::exists) {
                StagedFile::holding(Content::Program, output)?;
            }
        }
        if let Some(folder) = self.save_layout.as_ref().filter(|it| it.exists() && !it.is_dir()) {
            fail!(Config, "{} is a file. Give --save-layout a folder", shown(folder));
        }
        let is_timed =
            self.benchmark.is_some() || self.is_search() && self.compared_workload().is_some();
        if self.requires(Requirement::Faster) && !is_timed {
            fail!(Config, "--require faster needs a command to time. Give one to --bench");
        }
        if !self.shipped.is_empty() && self.shipped.len() != outputs.len() {
            fail!(
                Config,
                "give one --baseline for each of the {} binaries, in their order",
                outputs.len()
            );
        }
        for file in &self.shipped {
            if !is_timed {
                fail!(Config, "--baseline needs a command to time. Give one to --bench");
            }
            require_file(file, "Give --baseline the binary that you ship")?;
        }
        if self.requires(Requirement::SameOutput)
            && self.figure().is_some()
            && self.repeatable_training().is_none()
        {
            fail!(
                Config,
                "with --figure, --require same-output compares what the training prints. Give --train \
                 without --train-runs, or check the result with --test"
            );
        }
        if self.requires(Requirement::SameOutput) && self.compared_workload().is_none() {
            fail!(
                Config,
                "--require same-output needs a command that may run several times. Give --bench, \
                 or --train without --train-runs"
            );
        }
        self.benchmark.iter().try_for_each(Benchmark::check)
    }
}

/// Reading a pipe or a device could take for ever.
pub(crate) fn require_file(path: &Path, advice: &str) -> Result<(), Error> {
    if !path.metadata().map_err(cannot("read", path))?.is_file() {
        fail!(Config, "{} is not a file. {advice}", shown(path));
    }
    Ok(())
}
