//! Finds the way through a function's blocks that best explains a sequence of marks.
//!
//! The compiler moves, copies and drops instructions, so no single mark can be trusted. This is
//! Viterbi's algorithm with a beam. A way pays for each mark that lies outside its present block,
//! and for each mark of its blocks that the sequence does not have at about that time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::marks::{MarkId, MarkedBlock, MarkedFunction};

/// The price of a mark that lies outside the present block.
const STRAY: u32 = 100;
/// The price of staying in a block while the recorded build runs the same code again.
const REPEAT: u32 = 60;
/// The price of a block's mark that the sequence lacks, and the most that one block pays for those.
const MISSING: u32 = 70;
const MOST_MISSING: u32 = 3 * MISSING;
/// The price of each halving of a branch's probability. Up to the price of one mark, it settles ties.
const HALVING: f64 = 15.0;
/// The price of going on in a block that no route leads to, as after an edit of the source.
const LEAP: u32 = 500;
/// A way is dropped once it costs this much more than the best, or is not among the best few.
const BEAM: u32 = 600;
const MOST_WAYS: usize = 8;
/// The limits of a search for routes to a mark: their number, their price and the blocks to visit.
const MOST_ROUTES: usize = 4;
const DEAREST_ROUTE: u32 = 800;
const MOST_SEARCHED: usize = 2000;
/// A mark counts for a block if it is this near in the sequence, since instructions move.
const NEAR: usize = 14;

/// A way enters a block.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Step {
    pub(super) block: u32,
    /// The position in the sequence at which it does so.
    pub(super) since: usize,
    /// Whether a branch leads there from the step before.
    pub(super) is_branch: bool,
}

/// The blocks that lead from one block to a mark, each with whether a branch enters it.
struct Route {
    blocks: Range<usize>,
    /// What its branches cost.
    price: u32,
}

#[derive(Clone)]
struct Way {
    price: u32,
    block: u32,
    /// Its latest step in the trail.
    step: Option<usize>,
    /// The blocks that it has entered since, in [`Follower::route_blocks`].
    entered: Range<usize>,
}

pub(super) struct Follower<'a> {
    functions: &'a [MarkedFunction],
    /// By function, block and mark. Without a block, they are the leaps to the mark.
    routes: FxHashMap<(u32, Option<u32>, MarkId), Vec<Route>>,
    route_blocks: Vec<(u32, bool)>,
}

impl<'a> Follower<'a> {
    pub(super) fn new(functions: &'a [MarkedFunction]) -> Self {
        Self { functions, routes: FxHashMap::default(), route_blocks: Vec::new() }
    }

    /// `origins` tell which of the recorded build's code showed each mark.
    pub(super) fn follow(&mut self, function: u32, marks: &[MarkId], origins: &[u32]) -> Vec<Step> {
        let blocks = &self.functions[function as usize].blocks;
        // Each step, with the position of the one before it.
        let mut trail = Vec::<(Step, Option<usize>)>::new();
        let (mut ways, mut next) = (Vec::<Way>::new(), Vec::new());
        for (since, &mark) in marks.iter().enumerate() {
            let start = Way { price: 0, block: 0, step: None, entered: 0..0 };
            let is_same = |&it: &usize| (marks[it], origins[it]) == (mark, origins[since]);
            let last_time = (since.saturating_sub(2 * NEAR)..since).rfind(is_same);
            for way in &ways {
                let is_repeat =
                    last_time.zip(way.step).is_some_and(|(at, it)| trail[it].0.since <= at);
                let is_here = blocks[way.block as usize].has(mark);
                let price = way.price + if is_here { REPEAT * u32::from(is_repeat) } else { STRAY };
                next.push(Way { price, entered: 0..0, ..*way });
                self.go_on(function, way, Some(way.block), (marks, since), &mut next);
            }
            if next.iter().all(|way| way.price >= STRAY) {
                self.go_on(
                    function,
                    ways.first().unwrap_or(&start),
                    None,
                    (marks, since),
                    &mut next,
                );
            }

            next.sort_by_key(|way| way.price);
            let best = next.first().map_or(0, |way| way.price);
            ways.clear();
            for mut way in next.drain(..).take_while(|way| way.price <= best + BEAM) {
                if ways.len() < MOST_WAYS && ways.iter().all(|it| it.block != way.block) {
                    for &(block, is_branch) in &self.route_blocks[way.entered.clone()] {
                        trail.push((Step { block, since, is_branch }, way.step));
                        way.step = Some(trail.len() - 1);
                    }
                    ways.push(Way { price: way.price - best, ..way });
                }
            }
        }
        let backwards =
            std::iter::successors(ways.first().and_then(|it| it.step), |&it| trail[it].1);
        let mut steps: Vec<_> = backwards.map(|it| trail[it].0).collect();
        steps.reverse();
        steps
    }

    /// Adds a way for each route from the block `from` to the mark at position `since`.
    fn go_on(
        &mut self,
        function: u32,
        way: &Way,
        from: Option<u32>,
        (marks, since): (&[MarkId], usize),
        next: &mut Vec<Way>,
    ) {
        let (graph, mark) = (&self.functions[function as usize], marks[since]);
        let routes = self.routes.entry((function, from, mark)).or_insert_with(|| match from {
            Some(from) => routes(graph, from, mark, &mut self.route_blocks),
            None => leaps(graph, mark, &mut self.route_blocks),
        });
        for Route { blocks, price } in routes {
            let entered = &self.route_blocks[blocks.clone()];
            let missing = |&(block, _): &(u32, bool)| {
                let block = &graph.blocks[block as usize];
                let end = marks.len().min(since + NEAR + 2 * block.marks.len());
                let near = &marks[since.saturating_sub(NEAR)..end];
                price_of_missing(block.expected.iter().filter(|it| !near.contains(it)).count())
            };
            next.push(Way {
                price: way.price + *price + entered.iter().map(missing).sum::<u32>(),
                block: entered[entered.len() - 1].0,
                step: way.step,
                entered: blocks.clone(),
            });
        }
    }
}

fn price_of_missing(marks: usize) -> u32 {
    MOST_MISSING.min(MISSING * marks as u32)
}

fn leaps(function: &MarkedFunction, mark: MarkId, all: &mut Vec<(u32, bool)>) -> Vec<Route> {
    let leap = |&block| {
        all.push((block, false));
        Route { blocks: all.len() - 1..all.len(), price: LEAP }
    };
    function.bearers[mark as usize].iter().take(MOST_WAYS).map(leap).collect()
}

/// The ways on from a block, with their prices and whether they are branches. The recorded build may
/// have inlined this function into a loop, and then one sequence has many calls of it.
fn exits(block: &MarkedBlock) -> impl Iterator<Item = (u32, u32, bool)> {
    let price = |probability: f64| (1.0 - HALVING * probability.log2()).min(STRAY.into()) as u32;
    let branches = block.successors.iter().map(move |&(to, it)| (to, price(it).max(1), true));
    branches.chain(block.returns.then_some((0, 2 * STRAY, false)))
}

/// The cheapest routes to blocks with `mark`, if no mark of the blocks between is seen. This is
/// Dijkstra's algorithm.
fn routes(
    function: &MarkedFunction,
    from: u32,
    mark: MarkId,
    all: &mut Vec<(u32, bool)>,
) -> Vec<Route> {
    // Each visited block, whether a branch enters it, and the position of the one before it.
    let mut visited = Vec::<(u32, bool, Option<usize>)>::new();
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    let wanted = function.bearers[mark as usize].len().min(MOST_ROUTES);
    let first = exits(&function.blocks[from as usize]);
    let mut frontier: BinaryHeap<_> =
        first.map(|(to, price, is_branch)| Reverse((price, price, to, is_branch, None))).collect();
    while let Some(Reverse((total, price, block, is_branch, previous))) = frontier.pop()
        && total <= DEAREST_ROUTE
        && found.len() < wanted
        && visited.len() < MOST_SEARCHED
    {
        if !seen.insert(block) {
            continue;
        }
        let (here, marked) = (visited.len(), &function.blocks[block as usize]);
        visited.push((block, is_branch, previous));
        if marked.has(mark) {
            let start = all.len();
            let backwards = std::iter::successors(Some(here), |&it| visited[it].2);
            all.extend(backwards.map(|it| (visited[it].0, visited[it].1)));
            all[start..].reverse();
            found.push(Route { blocks: start..all.len(), price });
        } else {
            let total = total + price_of_missing(marked.expected.len());
            frontier.extend(exits(marked).map(|(to, more, is_branch)| {
                Reverse((total + more, price + more, to, is_branch, Some(here)))
            }));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::marks::Mark;
    use super::*;

    const BLOCKS: u32 = 60;

    /// Some blocks have no marks, and some share one with another block, as after copying.
    fn random_function(random: &mut Rng) -> MarkedFunction {
        let mut function = MarkedFunction::default();
        function.blocks.resize_with(BLOCKS as usize, MarkedBlock::default);
        for block in 0..BLOCKS {
            let is_empty = block % 7 == 3;
            let targets = [block + 1, block + random.u32(2..9)].map(|it| (it % BLOCKS, 0.5));
            function.blocks[block as usize].successors =
                targets[..2 - usize::from(is_empty)].into();
            let copied = (random.u8(..4) == 0).then(|| 4 * random.u32(..BLOCKS));
            for mark in (4 * block..4 * block + 3).chain(copied).filter(|_| !is_empty) {
                function.add(block, Mark::Calls(mark), true);
            }
        }
        function
    }

    #[test]
    fn a_walk_is_found_again_although_marks_are_lost_moved_and_added() {
        for seed in 0..10 {
            let random = &mut Rng::with_seed(seed);
            let functions = [random_function(random)];
            let blocks = &functions[0].blocks;
            let onward = |&it: &u32| Some(random.choice(&blocks[it as usize].successors)?.0);
            let walk: Vec<_> = std::iter::successors(Some(0), onward).take(500).collect();
            let mut marks: Vec<_> =
                walk.iter().flat_map(|&it| blocks[it as usize].marks.clone()).collect();
            marks.retain(|_| random.u8(..12) > 0);
            for _ in 0..marks.len() / 25 {
                let at = random.usize(2..marks.len());
                marks.swap(at, at - random.usize(1..=2));
                marks.insert(random.usize(..marks.len()), random.u32(..100));
            }

            let steps =
                Follower::new(&functions).follow(0, &marks, &Vec::from_iter(0..marks.len() as u32));
            let mut balance = FxHashMap::<_, i32>::default();
            for pair in walk.windows(2) {
                *balance.entry((pair[0], pair[1])).or_default() += 1;
            }
            for pair in steps.windows(2).filter(|pair| pair[1].is_branch) {
                let successors = &blocks[pair[0].block as usize].successors;
                assert!(successors.iter().any(|it| it.0 == pair[1].block), "seed {seed}");
                *balance.entry((pair[0].block, pair[1].block)).or_default() -= 1;
            }
            let wrong: i32 = balance.values().map(|it| it.abs()).sum();
            assert!(wrong <= 50, "seed {seed}: {wrong}");
        }
    }
}
