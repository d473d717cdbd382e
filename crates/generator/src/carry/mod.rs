//! Carries the recorded paths of one build over to the blocks of the next.
//!
//! The two builds inline different calls, so they share no blocks. They do share the source. Each
//! path is read as the source positions that it passed, under the calls that led there, and then
//! followed through the next build's graphs.

mod calls;
mod follow;
mod marks;
mod names;
mod shifts;
mod source;
mod ties;

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use updraft_binary::Binary;
use updraft_layout::{BlockRef, Run, Trace};
use updraft_samples::{Path, Paths};

use crate::Error;
use crate::graphs::{CompilerCounts, Graphs};
use calls::RecordedCode;
use follow::Follower;
use marks::NextBuild;
use source::Source;

/// What the recorded paths would have been in the next build.
#[derive(Default)]
pub(crate) struct Carried {
    /// Each of its runs is one block.
    pub(crate) trace: Trace,
    /// How often each branch was taken, by its source and the position of its target.
    pub(crate) branches: FxHashMap<(BlockRef, u32), u64>,
    /// The source positions that the paths passed.
    pub(crate) positions: u64,
    /// Those of them that lie in the block which the path was followed through at that time.
    pub(crate) found: u64,
}

/// `paths` are of `recorded`, and `graphs` and `counts` of `binary`.
pub(crate) fn carry(
    recorded: &Binary,
    paths: &Paths,
    binary: &Binary,
    graphs: &Graphs,
    counts: &CompilerCounts,
) -> Result<Carried, Error> {
    let mut entries: Vec<_> =
        graphs.origins.iter().map(|&it| binary.block_map()[it].address.0).collect();
    entries.sort_unstable();
    let [before, after] =
        Source::of_builds([(recorded, &calls::starts(paths)), (binary, &entries)])?;
    let next = NextBuild::new(&after, &before, graphs, counts);
    let code = RecordedCode::new(recorded, &before, paths)?;

    // Each share of the paths has its own cache of routes.
    let share = paths.as_slice().len().div_ceil(rayon::current_num_threads()).max(1);
    let follow_all = |paths: &[Path]| {
        let mut follower = Follower::new(&next.functions);
        let mut carried = Carried::default();
        let blocks: Vec<_> =
            paths.iter().map(|it| carried.add(it, &code, &next, &mut follower)).collect();
        (carried, blocks)
    };
    let shares: Vec<_> = paths.as_slice().par_chunks(share).map(follow_all).collect();

    let (mut whole, mut numbers) = (Carried::default(), FxHashMap::default());
    for (carried, paths) in shares {
        whole.positions += carried.positions;
        whole.found += carried.found;
        for (branch, count) in carried.branches {
            *whole.branches.entry(branch).or_default() += count;
        }
        let Trace { runs, paths: numbered, .. } = &mut whole.trace;
        let mut number = |first: BlockRef| {
            *numbers.entry(first).or_insert_with(|| {
                runs.push(Run::Blocks { first, skipped: 0, last: first.block, until: None });
                runs.len() as u32 - 1
            })
        };
        numbered.extend(paths.into_iter().map(|it| it.into_iter().map(&mut number).collect()));
    }
    Ok(whole)
}

impl Carried {
    /// Counts one path, and returns its blocks in the order of time.
    fn add(
        &mut self,
        path: &Path,
        code: &RecordedCode,
        next: &NextBuild,
        follower: &mut Follower,
    ) -> Vec<BlockRef> {
        let (activations, positions) = code.replay(path, next);
        self.positions += positions;
        let (mut visits, mut random) = (Vec::new(), Rng::with_seed(positions));
        for activation in activations {
            let function = activation.function;
            let steps = follower.follow(function, &activation.marks, &activation.origins);
            let steps =
                ties::redraw(&next.functions[function as usize].blocks, &steps, &mut random);
            let mut previous = None;
            for (at, step) in steps.iter().enumerate() {
                let block = BlockRef { function, block: step.block };
                if let Some(source) = previous.replace(block).filter(|_| step.is_branch) {
                    *self.branches.entry((source, step.block)).or_default() += 1;
                }
                visits.push((activation.times[step.since], block));
                let until = steps.get(at + 1).map_or(activation.marks.len(), |it| it.since);
                let marks = &activation.marks[step.since..until];
                self.found += next.functions[function as usize].positions_in(step.block, marks);
            }
        }
        visits.sort_by_key(|&(time, _)| time);
        visits.into_iter().map(|(_, block)| block).collect()
    }
}
