//! What a path would show of each block of the next build.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Name;
use super::source::{Position, Source};
use crate::graphs::{CompilerCounts, Graphs};

/// A block's first few marks tell whether it ran, and more would only take time.
const MOST_EXPECTED: usize = 8;

/// Something that happens in one function of the next build.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    /// It passes a position of the function itself, whose context is 0, or of an inlined call.
    At {
        context: u32,
        position: Position,
    },
    /// It calls the function of this graph directly.
    Calls(u32),
    /// It calls through a pointer.
    CallsUnknown,
    Entry,
    Exit,
}

/// The number of a [`Mark`] within its function.
pub(super) type MarkId = u32;

#[derive(Default)]
pub(super) struct MarkedBlock {
    /// In rising order.
    pub(super) marks: Vec<MarkId>,
    /// The marks that the recorded build would have shown if the block had run.
    pub(super) expected: Vec<MarkId>,
    /// Each with the probability that the compiler gives it.
    pub(super) successors: Vec<(u32, f64)>,
    pub(super) returns: bool,
}

#[derive(Default)]
pub(super) struct MarkedFunction {
    pub(super) blocks: Vec<MarkedBlock>,
    /// The blocks that have each mark, with the one that the compiler takes for the hottest first.
    pub(super) bearers: Vec<Vec<u32>>,
    is_position: Vec<bool>,
    ids: FxHashMap<Mark, MarkId>,
    /// The context of each inlined call. Copies of one call share it.
    contexts: FxHashMap<(u32, Option<Position>, Name), u32>,
}

pub(super) struct NextBuild {
    /// One for each graph.
    pub(super) functions: Vec<MarkedFunction>,
    /// The graph of each name, or `None` if several have it.
    by_name: FxHashMap<Name, Option<u32>>,
}

impl MarkedBlock {
    pub(super) fn has(&self, mark: MarkId) -> bool {
        self.marks.binary_search(&mark).is_ok()
    }
}

impl MarkedFunction {
    pub(super) fn id_of(&self, mark: Mark) -> Option<MarkId> {
        self.ids.get(&mark).copied()
    }

    /// The context of a call, if it was inlined here.
    pub(super) fn inlined(&self, caller: u32, call: Option<Position>, callee: Name) -> Option<u32> {
        self.contexts.get(&(caller, call, callee)).copied()
    }

    /// How many of `marks` are source positions of `block`.
    pub(super) fn positions_in(&self, block: u32, marks: &[MarkId]) -> u64 {
        let block = &self.blocks[block as usize];
        marks.iter().filter(|&&it| self.is_position[it as usize] && block.has(it)).count() as u64
    }

    pub(super) fn add(&mut self, block: u32, mark: Mark, is_expected: bool) {
        let id = *self.ids.entry(mark).or_insert_with(|| {
            self.bearers.push(Vec::new());
            self.is_position.push(matches!(mark, Mark::At { .. }));
            self.bearers.len() as MarkId - 1
        });
        let MarkedBlock { marks, expected, .. } = &mut self.blocks[block as usize];
        if let Err(at) = marks.binary_search(&id) {
            marks.insert(at, id);
            expected.extend((is_expected && expected.len() < MOST_EXPECTED).then_some(id));
            self.bearers[id as usize].push(block);
        }
    }
}

impl NextBuild {
    pub(super) fn new(
        source: &Source,
        recorded: &Source,
        graphs: &Graphs,
        counts: &CompilerCounts,
    ) -> Self {
        let visible = Visible::in_build(recorded);
        let mut next = Self { functions: Vec::new(), by_name: FxHashMap::default() };
        let by_entry: FxHashMap<_, _> = source.functions.iter().map(|it| (it.entry, it)).collect();
        for ((number, graph), counts) in (0..).zip(&graphs.program.functions).zip(&counts.0) {
            let mut marked = MarkedFunction::default();
            marked.blocks.resize_with(graph.blocks.len(), MarkedBlock::default);
            let scopes = by_entry.get(&graph.blocks[0].address).map_or(&[][..], |it| &it.scopes);
            if let Some(own) = scopes.first() {
                next.by_name.entry(own.name).and_modify(|it| *it = None).or_insert(Some(number));
            }
            let mut contexts = Vec::new();
            for (index, scope) in (0..).zip(scopes) {
                contexts.push(scope.caller.map_or(0, |(caller, call)| {
                    let key = (contexts[caller as usize], call, scope.name);
                    *marked.contexts.entry(key).or_insert(index)
                }));
            }

            marked.add(0, Mark::Entry, false);
            for (at, block) in (0..).zip(&graph.blocks).filter(|(_, block)| block.size > 0) {
                let last = block.address.saturating_add(u64::from(block.size) - 1);
                for stretch in &source.stretches[source.stretches_in(block.address, last)] {
                    let scope = stretch.scope as usize;
                    if let Some((position, &context)) = stretch.position.zip(contexts.get(scope)) {
                        let is_expected = visible.would_show(scopes[scope].name, position);
                        marked.add(at, Mark::At { context, position }, is_expected);
                    }
                }
                marked.blocks[at as usize].returns = block.returns;
                let ways_out =
                    [(block.calls_unknown, Mark::CallsUnknown), (block.returns, Mark::Exit)];
                ways_out.into_iter().filter(|it| it.0).for_each(|it| marked.add(at, it.1, false));
            }
            for &(block, callee) in &counts.calls {
                marked.add(block, Mark::Calls(callee), true);
            }
            for branch in &counts.branches {
                let successors = &mut marked.blocks[branch.source as usize].successors;
                successors.push((branch.target, branch.probability));
            }
            for bearers in &mut marked.bearers {
                let count = |&block: &u32| counts.blocks[block as usize];
                bearers.sort_by(|one, other| count(other).total_cmp(&count(one)));
            }
            next.functions.push(marked);
        }
        next
    }

    /// The graph of the function that a call of `name` enters, unless it is inlined.
    pub(super) fn function_named(&self, name: Name) -> Option<u32> {
        *self.by_name.get(&name)?
    }
}

/// The positions for which the recorded build has code, in the functions that ran.
struct Visible {
    names: FxHashSet<Name>,
    positions: FxHashSet<(Name, Position)>,
}

impl Visible {
    fn in_build(source: &Source) -> Self {
        let positions = source.stretches.iter().filter_map(|it| {
            let scope = &source.functions[it.function as usize].scopes[it.scope as usize];
            Some((scope.name, it.position?))
        });
        let positions: FxHashSet<_> = positions.collect();
        Self { names: positions.iter().map(|it| it.0).collect(), positions }
    }

    /// A function that never ran would have been seen, had it run.
    fn would_show(&self, name: Name, position: Position) -> bool {
        self.positions.contains(&(name, position)) || !self.names.contains(&name)
    }
}
