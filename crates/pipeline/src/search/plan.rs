//! The recipes that a search tries, the most promising first.

use std::path::PathBuf;

use updraft_toolchain::{KeptHeap, Pgo, Placement, Stage, Tuning};

use crate::reach::Reach;
use crate::{Build, Recipe, Step};

/// What `--effort full` has to work from.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Search {
    /// Earlier recordings. If there are none, the training command gives the profiles.
    pub recordings: Vec<PathBuf>,
    /// The files that ran in them, if they are not today's [recordable](Self::recordable) build.
    pub recorded_binaries: Vec<PathBuf>,
    /// A `.profdata` file, or a folder of `.gcda` files, which takes the place of an instrumented build.
    pub compiler_profile: Option<PathBuf>,
    /// Whether a candidate may ask for huge pages.
    pub allows_huge_pages: bool,
    /// Whether a candidate may hold on to its heap.
    pub allows_kept_heap: bool,
}

impl Default for Search {
    fn default() -> Self {
        Self {
            recordings: Vec::new(),
            recorded_binaries: Vec::new(),
            compiler_profile: None,
            allows_huge_pages: true,
            allows_kept_heap: true,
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

    pub(super) fn plan(&self, reach: Reach) -> Vec<Series> {
        let mut plan = match reach {
            Reach::Nothing => vec![self.only_samples()],
            _ if self.recordings.is_empty() => self.trained(reach),
            _ => {
                let profile = self.compiler_profile.clone().map(Step::UseCompilerProfile);
                // The recorded build's flags change its blocks, so the layout needs them again.
                let steps = [Step::Tune(Self::recordable().tuning)].into_iter().chain(profile);
                vec![
                    self.recorded("recorded", true, reach),
                    self.recorded("recorded-no-lto", false, reach),
                    self.only_layout(steps.chain(self.samples()).collect()),
                ]
            }
        };
        for series in &mut plan {
            if self.allows_huge_pages && reach != Reach::Nothing {
                series.add("huge-pages", &[Step::UseHugePages]);
            }
            series.recipes = series.recipes.iter().map(|recipe| reach.suit(recipe)).collect();
        }
        plan
    }

    fn trained(&self, reach: Reach) -> Vec<Series> {
        let mut plan = vec![
            self.counted("counts", true, false),
            self.sampled(reach),
            self.counted("counts-inlined", true, true),
            self.counted("counts-no-lto", false, false),
            self.only_layout(self.samples()),
        ];
        // gcc makes less of samples than of counts.
        if reach == Reach::Functions {
            plan.swap(1, 2);
        }
        plan
    }

    /// The steps that give a binary and its recordings.
    fn samples(&self) -> Vec<Step> {
        if self.recordings.is_empty() {
            return vec![MAPPED, Step::Record];
        }
        let binary = match &self.recorded_binaries[..] {
            [] => MAPPED,
            files => Step::UseRecordedBinary(files.to_vec()),
        };
        vec![binary, Step::UseRecordings(self.recordings.clone())]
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

    fn sampled(&self, reach: Reach) -> Series {
        let mut tuning = usual_tuning(true);
        tuning.line_tables = true;
        // gcc reads the profile before LTO, and so loses the samples of what LTO had inlined.
        let recorded = if reach == Reach::Functions { Self::recordable().tuning } else { tuning };
        let steps = [
            &[Step::Tune(recorded)],
            &self.samples()[..],
            &[Step::Tune(tuning), Step::Export, MAPPED],
        ];
        Series::new("samples", true, steps.concat()).with_layout(&[Step::Record, Step::LayOut])
    }

    fn recorded(&self, name: &str, lto: bool, reach: Reach) -> Series {
        let mut tuning = usual_tuning(lto);
        (tuning.line_tables, tuning.block_counts) = (true, reach == Reach::Blocks);
        // More inlining by a production recording is known to pay only with LLVM.
        tuning.eager_inlining = reach == Reach::Blocks;
        let mut steps = [&[Step::Tune(Self::recordable().tuning)], &self.samples()[..]].concat();
        steps.push(Step::Tune(tuning));
        if reach == Reach::Functions {
            // The recordings give this order by name, so it needs no build of its own.
            steps.extend([Step::Export, Step::LayOut].into_iter().chain(REBUILDING));
            return Series::new(&format!("{name}+layout"), lto, steps);
        }
        steps.extend([Step::Export, MAPPED]);
        Series::new(name, lto, steps).with_layout(&[Step::CarryOver])
    }

    fn only_samples(&self) -> Series {
        Series::new("samples", false, [&self.samples()[..], &[Step::Export, MAPPED]].concat())
    }

    fn only_layout(&self, recording: Vec<Step>) -> Series {
        Series::new("layout", false, [&recording[..], &[Step::LayOut], &REBUILDING].concat())
    }
}

/// `recipe` with its layout holding on to the heap, if it builds one. The heap gets no build of its
/// own, since rustc would generate all code again for another link.
pub(super) fn with_heap(recipe: &Recipe, heap: KeptHeap) -> Option<Recipe> {
    let is_laid_out = |step: &Step| matches!(step, Step::Build(it) if it.role() == Build::LaidOut);
    let mut steps = recipe.steps.clone();
    steps.insert(recipe.steps.iter().position(is_laid_out)?, Step::KeepHeap(Some(heap)));
    Some(Recipe { name: recipe.name.replacen("layout", "layout+heap", 1), steps })
}

/// The recipe that goes on from one of [`with_heap`], and builds its layout again without that.
pub(super) fn without_heap(recipe: &Recipe) -> Recipe {
    let rest = recipe.steps.rsplit(|step| matches!(step, Step::KeepHeap(_))).next();
    let steps = [&[Step::KeepHeap(None)], rest.unwrap_or_default()].concat();
    Recipe { name: recipe.name.replace("+heap", ""), steps }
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
        let reaches = [Reach::Blocks, Reach::Functions, Reach::Nothing];
        for (choices, reach) in (0..8).flat_map(|choices| reaches.map(|reach| (choices, reach))) {
            let file = |bit: u8| (choices >> bit & 1 == 1).then(|| PathBuf::from("file"));
            let search = Search {
                recordings: Vec::from_iter(file(0)),
                recorded_binaries: Vec::from_iter(file(1)),
                compiler_profile: file(2),
                ..Search::default()
            };
            let mut names = std::collections::HashSet::new();
            for series in search.plan(reach) {
                let mut steps = Vec::new();
                for Recipe { name, steps: more } in series.recipes {
                    steps.extend(more);
                    assert!(names.insert(name.clone()), "{name}");
                    let whole = Recipe { name, steps: steps.clone() };
                    whole.check().unwrap();
                    if let Some(recipe) = with_heap(&whole, KeptHeap::new(4, false)) {
                        assert!(recipe.check().is_ok() && names.insert(recipe.name));
                    }
                }
            }
        }
    }
}
