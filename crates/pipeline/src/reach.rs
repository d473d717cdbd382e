//! Rewrites the recipes of a block layout for the toolchains that cannot follow one.

use updraft_toolchain::{Capability, Toolchain};

use crate::{Build, Config, Method, Recipe, Step};

/// How much of a program's layout a toolchain leaves to updraft.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Blocks,
    Functions,
    /// The compiler reads a sample profile, and places all code itself.
    Nothing,
}

impl Reach {
    /// A toolchain that fits none of them gets the usual recipes, which say what it lacks.
    pub(crate) fn of(toolchain: &dyn Toolchain) -> Self {
        let has = |capability| toolchain.capabilities().contains(&capability);
        if has(Capability::BlockMap) {
            Self::Blocks
        } else if has(Capability::FunctionOrder) {
            Self::Functions
        } else if has(Capability::SampleProfile) {
            Self::Nothing
        } else {
            Self::Blocks
        }
    }

    /// The nearest recipe that is within reach.
    pub(crate) fn suit(self, recipe: &Recipe) -> Recipe {
        let mut has_profile = false;
        let suit = |step: &Step| {
            let step = match (self, step) {
                (Self::Blocks, _) => step.clone(),
                (Self::Nothing, Step::Build(Build::Instrumented) | Step::Count | Step::Verify) => {
                    return None;
                }
                (_, Step::Build(Build::Mapped)) if has_profile => Step::Build(Build::Guided),
                (_, Step::Build(Build::Mapped)) => Step::Build(Build::Recordable),
                (Self::Functions, Step::LayOut) => Step::OrderFunctions,
                (Self::Functions, Step::Build(Build::LaidOut)) => Step::Build(Build::Ordered),
                (Self::Functions, Step::Verify) => Step::VerifyOrder,
                (Self::Nothing, Step::LayOut) => Step::Export,
                (Self::Nothing, Step::Build(Build::LaidOut)) => Step::Build(Build::Guided),
                _ => step.clone(),
            };
            has_profile |= matches!(
                step,
                Step::Count
                    | Step::Export
                    | Step::UseCompilerProfile(_)
                    | Step::UseSampleProfile(_)
            );
            Some(step)
        };
        Recipe { name: recipe.name.clone(), steps: recipe.steps.iter().filter_map(suit).collect() }
    }
}

impl Config {
    /// The same run, with a recipe that `toolchain` can follow. A search plans its own.
    pub(crate) fn suited_to(&self, toolchain: &dyn Toolchain) -> Self {
        let mut config = self.clone();
        if let Method::Recipe(recipe) = &mut config.method {
            *recipe = Reach::of(toolchain).suit(recipe);
        }
        config
    }
}
