//! The samples of a recording one by one, with their call chains, branches and periods.
//!
//! This folds call chains, as a flame graph needs them:
//!
//! ```no_run
//! use std::collections::BTreeMap;
//!
//! use updraft_samples::listen::Recording;
//!
//! let recording = Recording::open("perf.data".as_ref())?;
//! let mut stacks = BTreeMap::<Vec<_>, u64>::new();
//! recording.for_each_sample(|sample| {
//!     let frames = sample.call_chain().map(|address| sample.locate(address));
//!     *stacks.entry(frames.collect()).or_default() += sample.period().unwrap_or(1);
//! })?;
//! # Ok::<(), updraft_samples::Error>(())
//! ```

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use updraft_binary::{Binary, BuildId, FileOffset, LinkAddress, RuntimeAddress};

use crate::error::Problem;
use crate::input::Input;
use crate::numbering::{self, Numbered};
use crate::outside::Surroundings;
use crate::perf::{self, Mode, SharedStacks, StackEntry, Wanted};
use crate::perf_writer::{BranchEntry, BranchType};
use crate::window::{ELSEWHERE, Space, Translator};
use crate::{Accept, Error, Identify, InputKind, Outside, Overview, StoredSymbols, target};

/// A `perf.data` file whose mappings have been read.
pub struct Recording {
    numbered: Numbered,
    modules: Vec<Module>,
    shared_stacks: Option<SharedStacks>,
}

/// A program, a library, the kernel or one of its modules.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Module {
    /// The first path under which it was mapped, or a name such as `[vdso]`.
    pub path: Box<[u8]>,
    /// Its build id, if the recording has one.
    pub build_id: Option<BuildId>,
}

/// A place in the code that is the same in every process.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Location {
    /// An index into [`Recording::modules`].
    pub module: usize,
    /// In the kernel, it counts from the symbol that the mapping is named after.
    pub offset: FileOffset,
}

/// One sample.
///
/// A look-ahead burst of more than 1,000 branches is several adjacent samples of one thread, each
/// exactly 1 ns after the one before.
pub struct Sample<'a> {
    fields: &'a perf::Sample<'a>,
    space: Option<Space<'a>>,
    surroundings: Option<&'a Surroundings>,
    weight: u64,
}

impl Recording {
    /// Reads everything but the samples. Arm SPE, merged counts and frequencies have none to give.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_event(path, None)
    }

    /// Like [`open`](Self::open), for the samples of an [event](crate::ReadOptions::event) by name.
    pub fn open_event(path: &Path, event: Option<&str>) -> Result<Self, Error> {
        let wanted = Wanted { event, as_recorded: false };
        let other = |found| Problem::OtherKind { found, wanted: InputKind::Samples };
        let index = Input::open(path, None, wanted).and_then(|input| match input {
            Input::Perf(index) => {
                Accept::Only(InputKind::Samples).admit(index.kind())?;
                match index.overview.only_trace() {
                    Some(trace) => Err(Problem::Undecoded(trace)),
                    None => Ok((index.shared_stacks()?, index)),
                }
            }
            Input::Counts(_) => Err(other(InputKind::Frequencies)),
            Input::Merged(_) => Err(other(InputKind::Merged)),
        });
        let (shared_stacks, index) = index.map_err(|problem| Error::new(path, problem))?;
        let numbered = Numbered::new(*index)?;
        let unnamed = |owner: &numbering::Owner| Module {
            path: Box::default(),
            build_id: owner.build_id.clone(),
        };
        let mut modules: Vec<_> = numbered.binaries.iter().map(unnamed).collect();
        for (file, number) in numbered.recording.index.files.iter().zip(&numbered.numbers).rev() {
            if let Some(number) = *number {
                modules[number].path = target::plain_name(&file.name).into();
            }
        }
        Ok(Self { numbered, modules, shared_stacks })
    }

    /// Its events, and which of them gives the samples.
    pub fn overview(&self) -> &Overview {
        &self.numbered.recording.index.overview
    }

    /// The symbols that the file itself has, by [`Location::module`].
    pub fn stored_symbols(&self) -> BTreeMap<usize, StoredSymbols> {
        self.numbered.stored_symbols()
    }

    /// Everything that was mapped, whether it has samples or not.
    pub fn modules(&self) -> &[Module] {
        &self.modules
    }

    /// Whether the file ends early. The samples before that are still given.
    pub fn is_truncated(&self) -> bool {
        self.numbered.recording.index.is_truncated
    }

    /// Translates locations to the link-time addresses of `binary`. Those elsewhere have none.
    ///
    /// It is an error if the binary never ran, as it is for [`read`](crate::read).
    pub fn translator<'a>(
        &self,
        binary: &'a Binary,
        identify: &Identify,
    ) -> Result<impl Fn(Location) -> Option<LinkAddress> + use<'a>, Error> {
        let Numbered { recording, binaries, numbers, .. } = &self.numbered;
        let selection = target::select(binary, identify, &recording.index.files)
            .map_err(|problem| Error::new(recording.index.path(), problem))?;
        let mut translators: Vec<_> = binaries.iter().map(|_| None).collect();
        for (&number, is_selected) in numbers.iter().zip(selection.files) {
            if is_selected && let Some(number) = number {
                translators[number].get_or_insert_with(|| binaries[number].translator(binary));
            }
        }
        Ok(move |location: Location| translators.get(location.module)?.as_ref()?(location.offset))
    }

    /// Calls `listener` with each sample of the chosen event in the order of the file, in bounded memory.
    ///
    /// If the file is damaged, the listener has had the samples before the damage.
    pub fn for_each_sample(&self, mut listener: impl FnMut(&Sample<'_>)) -> Result<(), Error> {
        let recording = &self.numbered.recording;
        let (index, surroundings) = (&recording.index, recording.surroundings.as_ref());
        let (mut buffer, mut chain) = (Vec::new(), Vec::new());
        let listened = index.pieces().try_for_each(|piece| {
            piece?.for_each_sample(index, &mut buffer, |fields, moment| {
                let mut fields = *fields;
                if let Some(stacks) =
                    self.shared_stacks.as_ref().filter(|_| fields.call_chain.is_empty())
                {
                    stacks.restore(&fields, &mut chain);
                    fields.call_chain = &chain;
                }
                let (space, weight) =
                    (recording.space_of(&fields, moment), index.weights.of(&fields, moment));
                listener(&Sample { fields: &fields, space, surroundings, weight });
            })
        });
        listened.map_err(|problem| Error::new(index.path(), problem))
    }
}

impl<'a> Sample<'a> {
    /// The process, or `u32::MAX` if it was not recorded.
    pub fn pid(&self) -> u32 {
        self.fields.pid
    }

    /// The thread, or `u32::MAX` if it was not recorded.
    pub fn tid(&self) -> u32 {
        self.fields.tid
    }

    /// Nanoseconds, or 0 if they were not recorded.
    pub fn time(&self) -> u64 {
        self.fields.time
    }

    /// Where the thread was. For look-ahead, that is the target of the newest branch.
    pub fn address(&self) -> Option<RuntimeAddress> {
        self.fields.address
    }

    /// The cycles, nanoseconds or other events that the sample stands for, if it says so.
    pub fn period(&self) -> Option<u64> {
        self.fields.period
    }

    /// How many times [`read`](crate::read) counts it. That is 1 for look-ahead and for a fixed
    /// period, and otherwise follows the period. It can be 0.
    pub fn weight(&self) -> u64 {
        self.weight
    }

    /// The sampled address, then the return addresses from the innermost out. It is empty if the
    /// sample has no call chain.
    pub fn call_chain(&self) -> impl DoubleEndedIterator<Item = RuntimeAddress> + use<'a> {
        self.fields.call_chain()
    }

    /// The taken branches, oldest first, without padding and those on a wrong path. A stack that was
    /// filtered to some kinds of branch gives none.
    pub fn branches(&self) -> impl DoubleEndedIterator<Item = BranchEntry> + use<'a> {
        let entries = self.fields.branches().into_iter().flatten();
        entries.filter(|entry| !entry.is_padding()).map(|entry: StackEntry<'_>| {
            let (from, to) = entry.ends();
            BranchEntry { from, to, flags: entry.flags() }
        })
    }

    /// How many [branches](Self::branches) it has.
    pub fn branch_count(&self) -> usize {
        self.branches().count()
    }

    /// Where an address was in the sample's process at its time. Generated code is in no module.
    pub fn locate(&self, address: RuntimeAddress) -> Option<Location> {
        let position = Translator::new(self.space?).position(address);
        let (module, offset) = numbering::split(position);
        (position != ELSEWHERE).then_some(Location { module, offset: FileOffset(offset) })
    }

    /// What is at an address that [`locate`](Self::locate) cannot place.
    pub fn outside(&self, address: RuntimeAddress) -> Outside {
        let perf::Sample { pid, mode, .. } = *self.fields;
        let applies = mode == Mode::Guest || self.address() == Some(address);
        let mode = if applies { mode } else { Mode::Other };
        self.surroundings.map_or(Outside::Unmapped, |it| it.at(pid, mode, address))
    }
}

impl BranchEntry {
    /// The kind of branch, if it was recorded and is one within a program.
    pub fn kind(&self) -> Option<BranchType> {
        const CONDITIONAL_CALL: u64 = 9;
        const CONDITIONAL_RETURN: u64 = 10;
        Some(match self.flags >> 20 & 15 {
            1 => BranchType::Conditional,
            2 => BranchType::Jump,
            3 => BranchType::IndirectJump,
            4 | CONDITIONAL_CALL => BranchType::Call,
            5 => BranchType::IndirectCall,
            6 | CONDITIONAL_RETURN => BranchType::Return,
            _ => return None,
        })
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.numbered.recording.index.path();
        out.debug_struct("Recording").field("path", &path).finish_non_exhaustive()
    }
}

impl fmt::Debug for Sample<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = out.debug_struct("Sample");
        out.field("tid", &self.tid()).field("time", &self.time()).finish_non_exhaustive()
    }
}
