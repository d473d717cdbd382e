//! The recipes that a search tries, the most promising first.

use std::path::PathBuf;

use updraft_toolchain::{Pgo, Placement, Stage, Tuning};

use crate::{Build, Recipe, Step};

/// What `--effort full` has to work from.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Search {
    /// Earlier recordings. If there are none, the training command gives the profiles.
    pub recordings: Vec<PathBuf>,
    /// The files that ran in them, if they are not today's [recordable](Self::recordable) build.
    pub recorded_binaries: Vec<PathBuf>,
    /// A `.profdata` file, which takes the place of an instrumented build.
    pub compiler_profile: Option<PathBuf>,
    /// Whether a candidate may ask for huge pages.
    pub allows_huge_pages: bool,
}

impl Default for Search {
    fn default() -> Self {
        Self {
            recordings: Vec::new(),
            recorded_binaries: Vec::new(),
            compiler_profile: None,
            allows_huge_pages: true,
        }
    }
}

/// Recipes of which each goes on from where the one before it ended.
#[derive(Debug, Clone)]
pub(super) struct Series {
    pub(super) recipes: Vec<Recipe>,
    pub(super) has_lto: bool,
}

/// The steps that make an instrumented build's profile.
pub(super) const COUNTING: [Step; 2] = [Step::Build(Build::Instrumented), Step::Count];
const MAPPED: Step = Step::Build(Build::Mapped);
const REBUILDING: [Step; 2] = [Step::Build(Build::LaidOut), Step::Verify];

impl Search {
    /// The settings of a build whose recordings can give the next one its profile and its layout.
    pub fn recordable() -> Stage {
        let mut stage = Stage::new(Placement::Mapped, Pgo::Off);
        stage.tuning.line_tables = true;
        stage
    }

    pub(super) fn plan(&self) -> Vec<Series> {
        let mut plan = if self.recordings.is_empty() {
            vec![
                self.counted("counts", true, false),
                self.sampled(),
                self.counted("counts-inlined", true, true),
                self.counted("counts-no-lto", false, false),
                self.only_layout(vec![MAPPED, Step::Record]),
            ]
        } else {
            let binary = self.use_recorded_binaries().unwrap_or(MAPPED);
            let profile = self.compiler_profile.clone().map(Step::UseCompilerProfile);
            let recordings = Step::UseRecordings(self.recordings.clone());
            vec![
                self.recorded("recorded", true),
                self.recorded("recorded-no-lto", false),
                self.only_layout(profile.into_iter().chain([binary, recordings]).collect()),
            ]
        };
        for series in plan.iter_mut().filter(|_| self.allows_huge_pages) {
            series.add("huge-pages", &[Step::UseHugePages]);
        }
        plan
    }

    fn counted(&self, name: &str, lto: bool, eager_inlining: bool) -> Series {
        let mut tuning = usual_tuning(lto);
        tuning.eager_inlining = eager_inlining;
        let profile = match &self.compiler_profile {
            Some(file) => vec![Step::UseCompilerProfile(file.clone())],
            None => COUNTING.into(),
        };
        let steps = [&[Step::Tune(tuning)], &profile[..], &[MAPPED]].concat();
        Series::new(name, lto, steps).with_layout(&[Step::Record, Step::LayOut])
    }

    fn sampled(&self) -> Series {
        let mut tuning = usual_tuning(true);
        tuning.line_tables = true;
        let steps = vec![Step::Tune(tuning), MAPPED, Step::Record, Step::Export, MAPPED];
        Series::new("samples", true, steps).with_layout(&[Step::Record, Step::LayOut])
    }

    fn use_recorded_binaries(&self) -> Option<Step> {
        let files = &self.recorded_binaries;
        (!files.is_empty()).then(|| Step::UseRecordedBinary(files.clone()))
    }

    fn recorded(&self, name: &str, lto: bool) -> Series {
        let mut steps = match self.use_recorded_binaries() {
            Some(step) => vec![step],
            None => vec![Step::Tune(Self::recordable().tuning), MAPPED],
        };
        let mut tuning = usual_tuning(lto);
        (tuning.line_tables, tuning.block_counts) = (true, true);
        let recordings = Step::UseRecordings(self.recordings.clone());
        steps.extend([recordings, Step::Tune(tuning), Step::Export, MAPPED]);
        Series::new(name, lto, steps).with_layout(&[Step::LayOutByCompilerCounts])
    }

    fn only_layout(&self, recording: Vec<Step>) -> Series {
        Series::new("layout", false, [&recording[..], &[Step::LayOut], &REBUILDING].concat())
    }
}

fn usual_tuning(lto: bool) -> Tuning {
    let mut tuning = Tuning::default();
    (tuning.lto, tuning.guided_selects) = (lto, true);
    tuning
}

impl Series {
    fn new(name: &str, has_lto: bool, steps: Vec<Step>) -> Self {
        Self { recipes: vec![Recipe { name: name.into(), steps }], has_lto }
    }

    fn with_layout(mut self, steps: &[Step]) -> Self {
        self.add("layout", steps);
        self
    }

    /// Adds a recipe that changes the layout by `steps`, and builds with it.
    fn add(&mut self, suffix: &str, steps: &[Step]) {
        let name = format!("{}+{suffix}", self.recipes[self.recipes.len() - 1].name);
        self.recipes.push(Recipe { name, steps: [steps, &REBUILDING].concat() });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_candidate_has_a_whole_recipe_and_its_own_name() {
        for choices in 0..8 {
            let file = |bit: u8| (choices >> bit & 1 == 1).then(|| PathBuf::from("file"));
            let search = Search {
                recordings: Vec::from_iter(file(0)),
                recorded_binaries: Vec::from_iter(file(1)),
                compiler_profile: file(2),
                allows_huge_pages: true,
            };
            let mut names = std::collections::HashSet::new();
            for series in search.plan() {
                let mut steps = Vec::new();
                for Recipe { name, steps: more } in series.recipes {
                    steps.extend(more);
                    assert!(names.insert(name.clone()), "{name}");
                    Recipe { name, steps: steps.clone() }.check().unwrap();
                }
            }
        }
    }
}
