//! The steps that make a candidate, as plain values.

use std::path::PathBuf;

use updraft_toolchain::{Capability, KeptHeap, Tuning};

use crate::Error;
use crate::error::fail;

/// The candidate that every other is timed against.
pub(crate) const BASELINE: &str = "ordinary";

/// One way to make the program.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recipe {
    /// The name of its candidate, and of that candidate's folder.
    pub name: String,
    /// The steps run in order. The program of the last build is the candidate.
    pub steps: Vec<Step>,
}

/// One thing to do. It reads what earlier steps have left in the candidate, and adds to that.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Sets what the later builds change in the compiler's settings.
    Tune(Tuning),
    /// Runs the project's build, with the compiler profile if there is one.
    Build(Build),
    /// Trains the instrumented build, and merges its counts into the compiler profile.
    Count,
    /// Records the training of the mapped build.
    Record,
    /// Derives the compiler's sample profile from the recordings.
    Export,
    /// Derives the layout from the recordings.
    LayOut,
    /// Derives the layout of the mapped build from the recordings that gave it its sample profile.
    CarryOver,
    /// Derives an order of whole functions from the recordings, as the layout.
    OrderFunctions,
    /// Makes the layout ask for huge pages.
    UseHugePages,
    /// Makes the layout hold on to the heap, or no longer.
    KeepHeap(Option<KeptHeap>),
    /// Checks the laid-out build. If some functions are stale, it builds again without them.
    Verify,
    /// Checks the ordered build. If the compiler has made new copies of functions, it builds again.
    VerifyOrder,
    /// Takes the compiler profile from this file.
    UseCompilerProfile(PathBuf),
    /// Takes the compiler's sample profile from this file.
    UseSampleProfile(PathBuf),
    /// Takes the recordings from these files.
    UseRecordings(Vec<PathBuf>),
    /// Takes these files, instead of a mapped build, as the ones that the recordings are of.
    UseRecordedBinary(Vec<PathBuf>),
    /// Takes the layout from this folder.
    UseLayout(PathBuf),
}

/// What a build is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Build {
    /// The compiler places the code.
    Ordinary,
    /// The program counts for the compiler's own profile.
    Instrumented,
    /// The program has a block map, so that it can be recorded.
    Mapped,
    /// The code follows the layout.
    LaidOut,
    /// The program can be recorded, though its compiler writes no block map.
    Recordable,
    /// The same, with the compiler's profile.
    Guided,
    /// The functions follow the layout, and their blocks the compiler.
    Ordered,
}

impl Build {
    /// The build that has its part in a recipe for a block layout.
    pub(crate) fn role(self) -> Self {
        match self {
            Self::Recordable | Self::Guided => Self::Mapped,
            Self::Ordered => Self::LaidOut,
            _ => self,
        }
    }
}

/// Where the compiler's own profile comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum CompilerProfile {
    /// The compiler gets none.
    None,
    /// From training an instrumented build.
    Instrumented,
    /// From this `.profdata` file, or for gcc this folder of `.gcda` files.
    Saved(PathBuf),
}

/// Where the layout comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayoutSource {
    /// From recording the training command.
    Training,
    /// From earlier recordings.
    Recordings {
        /// The recordings.
        files: Vec<PathBuf>,
        /// The files that ran, if they are not today's mapped build.
        binaries: Vec<PathBuf>,
    },
}

/// What steps hand to each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Product {
    /// The program in the project's tree, which the next build replaces.
    Program(Build),
    RecordedBinary,
    Recordings,
    Layout,
    SampleProfile,
}

impl Step {
    /// What the project's toolchain must be able to do for this step.
    pub(crate) fn capability(&self) -> Option<Capability> {
        match self {
            Self::Build(Build::Instrumented) => Some(Capability::Instrumentation),
            // Verification reads the result's own block map.
            Self::Build(Build::Mapped) | Self::Verify => Some(Capability::BlockMap),
            Self::Build(Build::LaidOut) => Some(Capability::BlockLayout),
            Self::Count | Self::UseCompilerProfile(_) => Some(Capability::CompilerProfile),
            Self::Export | Self::UseSampleProfile(_) => Some(Capability::SampleProfile),
            Self::Build(Build::Ordered) | Self::VerifyOrder => Some(Capability::FunctionOrder),
            Self::Build(Build::Ordinary | Build::Recordable | Build::Guided)
            | Self::OrderFunctions
            | Self::Tune(_)
            | Self::CarryOver
            | Self::UseHugePages
            | Self::KeepHeap(_)
            | Self::Record
            | Self::LayOut
            | Self::UseRecordings(_)
            | Self::UseRecordedBinary(_)
            | Self::UseLayout(_) => None,
        }
    }

    /// The user's files and folders that it reads.
    pub(crate) fn files(&self) -> &[PathBuf] {
        match self {
            Self::UseCompilerProfile(path)
            | Self::UseSampleProfile(path)
            | Self::UseLayout(path) => std::slice::from_ref(path),
            Self::UseRecordings(paths) | Self::UseRecordedBinary(paths) => paths,
            _ => &[],
        }
    }

    fn needs(&self) -> &'static [Product] {
        match self {
            Self::Build(Build::LaidOut | Build::Ordered)
            | Self::UseHugePages
            | Self::KeepHeap(_) => &[Product::Layout],
            Self::Count => &[Product::Program(Build::Instrumented)],
            Self::Record => &[Product::Program(Build::Mapped)],
            Self::CarryOver => &[Product::SampleProfile, Product::Program(Build::Mapped)],
            Self::LayOut | Self::OrderFunctions | Self::Export => {
                &[Product::RecordedBinary, Product::Recordings]
            }
            Self::Verify | Self::VerifyOrder => &[Product::Program(Build::LaidOut)],
            Self::Build(_)
            | Self::Tune(_)
            | Self::UseCompilerProfile(_)
            | Self::UseSampleProfile(_)
            | Self::UseRecordings(_)
            | Self::UseRecordedBinary(_)
            | Self::UseLayout(_) => &[],
        }
    }

    fn gives(&self) -> Vec<Product> {
        match self {
            Self::Build(build) if build.role() == Build::Mapped => {
                vec![Product::Program(Build::Mapped), Product::RecordedBinary]
            }
            Self::Build(build) => vec![Product::Program(build.role())],
            Self::Record | Self::UseRecordings(_) => vec![Product::Recordings],
            Self::UseRecordedBinary(_) => vec![Product::RecordedBinary],
            Self::LayOut | Self::CarryOver | Self::OrderFunctions | Self::UseLayout(_) => {
                vec![Product::Layout]
            }
            Self::Export => vec![Product::SampleProfile],
            Self::Tune(_)
            | Self::Count
            | Self::UseHugePages
            | Self::KeepHeap(_)
            | Self::Verify
            | Self::VerifyOrder
            | Self::UseCompilerProfile(_)
            | Self::UseSampleProfile(_) => Vec::new(),
        }
    }
}

impl Recipe {
    /// Builds the program with a layout, on top of any profile for the compiler.
    pub fn with_layout(profile: CompilerProfile, layout: LayoutSource) -> Self {
        let mut steps = match profile {
            CompilerProfile::None => Vec::new(),
            CompilerProfile::Instrumented => vec![Step::Build(Build::Instrumented), Step::Count],
            CompilerProfile::Saved(file) => vec![Step::UseCompilerProfile(file)],
        };
        let mapped = Step::Build(Build::Mapped);
        match layout {
            LayoutSource::Training => steps.extend([mapped, Step::Record, Step::LayOut]),
            LayoutSource::Recordings { files, binaries } => {
                let binary =
                    if binaries.is_empty() { mapped } else { Step::UseRecordedBinary(binaries) };
                steps.extend([binary, Step::UseRecordings(files), Step::LayOut]);
            }
        }
        steps.extend([Step::Build(Build::LaidOut), Step::Verify]);
        Self { name: "optimized".into(), steps }
    }

    /// The user's own build, with none of updraft's flags.
    pub(crate) fn baseline() -> Self {
        Self { name: BASELINE.into(), steps: vec![Step::Build(Build::Ordinary)] }
    }

    /// Fails unless each step has what it needs, and the last build is fit to deliver.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let name = &self.name;
        let is_plain = |it: char| it.is_ascii_alphanumeric() || "-_+".contains(it);
        if name.is_empty() || !name.chars().all(is_plain) || name == BASELINE {
            fail!(
                Config,
                "{name:?} cannot name a recipe. Use letters, digits, -, _ and +, but not {BASELINE:?}"
            );
        }
        let mut products = Vec::new();
        let mut is_deliverable = false;
        for step in &self.steps {
            if let Some(missing) = step.needs().iter().find(|it| !products.contains(*it)) {
                fail!(Config, "in the recipe {name}, {step:?} needs an earlier {missing:?}");
            }
            if let Step::Build(build) = step {
                products.retain(|product| !matches!(product, Product::Program(_)));
                is_deliverable = matches!(build.role(), Build::Ordinary | Build::Mapped);
            }
            is_deliverable |= matches!(step, Step::Verify | Step::VerifyOrder);
            products.extend(step.gives());
        }
        if !is_deliverable {
            fail!(
                Config,
                "the recipe {name} makes no program to deliver. End it with a build that is not \
                 instrumented, and verify one that is laid out"
            );
        }
        Ok(())
    }
}
