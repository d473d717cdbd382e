//! Keeps an earlier layout wherever new counts cannot tell it from a fresh one.
//!
//! Two recordings of the same work differ by chance, and a layout turns each near tie into another
//! order. So a function changes only for a gain beyond that noise, and the order of all parts only
//! if the cache model clearly prefers the fresh one.

mod gain;
mod spread;

use rustc_hash::FxHashMap;

use crate::assemble::assemble;
use crate::ids::{FunctionId, Id, IdVec};
use crate::predict::{misses_of_paths, taken_branches};
use crate::{BlockRef, Cluster, Encoding, Layout, Program, Trace};
use gain::Judge;
pub use spread::Spread;

/// A difference counts from this many standard deviations. A program has thousands of decisions,
/// and none of them should change by chance.
const DEVIATIONS: f64 = 4.0;
/// Fresh layouts of the same work differ by about this share of their misses.
const MISSES_TOLERATED: f64 = 0.03;
/// Fewer misses than this for each taken branch do not show in the time.
const NEGLIGIBLE_MISSES: f64 = 0.001;

/// A layout that was made from other counts.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Earlier {
    /// Its clusters, for the functions whose blocks are still the same.
    pub layout: Layout,
    /// The positions of the functions that it placed, and whose blocks have changed since.
    pub changed: Vec<u32>,
}

/// A layout that is as close to an earlier one as the counts allow.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Steadied {
    /// The earlier clusters of the kept functions in their order, and fresh ones for the others.
    pub layout: Layout,
    /// For each function, whether it stays as it was. One that had no place then still has none.
    pub is_kept: Vec<bool>,
}

impl Earlier {
    /// Adds a cluster after the others. `blocks` must be positions in the function, each of which
    /// has no place yet.
    pub fn push(&mut self, function: u32, blocks: Vec<u32>) {
        self.layout.clusters.push(Cluster { function, blocks });
    }

    /// Combines this layout with a `fresh` one, or returns `None` if that is better as a whole.
    ///
    /// The paths of `held_out` must have played no part in making `fresh`.
    pub fn steady(
        &self,
        program: &Program,
        fresh: &Layout,
        spread: &Spread,
        held_out: &Trace,
        encoding: Encoding,
    ) -> Option<Steadied> {
        let [before, after] = [&self.layout, fresh].map(|it| assemble(program, it, encoding));
        let taken = taken_branches(program, &after);
        let judge = Judge::new(program, &self.layout, [&before, &after], spread, taken);
        let mut is_kept: IdVec<FunctionId, bool> =
            program.functions_with_ids().map(|(id, _)| !judge.gains_clearly(id)).collect();
        self.changed.iter().for_each(|&function| is_kept[FunctionId(function)] = false);

        let layout = self.merged_with(program, fresh, &is_kept);
        let kept_parts = layout.clusters.iter().filter(|it| is_kept[it.function_id()]).count();
        let misses = misses_of_paths(held_out, &assemble(program, &layout, encoding));
        let is_close = kept_parts > 0
            && !has_clearly_more(&misses, &misses_of_paths(held_out, &after), held_out.steps());
        is_close.then(|| Steadied { layout, is_kept: is_kept.into_values() })
    }

    /// Each fresh cluster goes after the kept one that holds its nearest forerunner in `fresh`.
    fn merged_with(
        &self,
        program: &Program,
        fresh: &Layout,
        is_kept: &IdVec<FunctionId, bool>,
    ) -> Layout {
        let kept = self.layout.clusters.iter().filter(|it| is_kept[it.function_id()]);
        let mut ranked: Vec<(usize, &Cluster)> = (1..).zip(kept).collect();
        let blocks_of = |&(rank, cluster): &(usize, &Cluster)| {
            let function = cluster.function;
            Vec::from_iter(cluster.blocks.iter().map(|&block| (BlockRef { function, block }, rank)))
        };
        let ranks: FxHashMap<_, _> = ranked.iter().flat_map(blocks_of).collect();
        let mut forerunner = 0;
        for cluster @ &Cluster { function, .. } in &fresh.clusters {
            if is_kept[FunctionId::new(function as usize)] {
                let mut blocks = cluster.blocks.iter().rev();
                let rank = blocks.find_map(|&block| ranks.get(&BlockRef { function, block }));
                forerunner = rank.copied().unwrap_or(forerunner);
            } else {
                ranked.push((forerunner, cluster));
            }
        }
        ranked.sort_by_key(|&(rank, it)| (program.function(it.function_id()).section, rank));
        Layout { clusters: ranked.into_iter().map(|(_, cluster)| cluster.clone()).collect() }
    }
}

/// Compares the misses of two layouts, path by path.
fn has_clearly_more(misses: &[u64], fresh: &[u64], steps: usize) -> bool {
    let differences = || misses.iter().zip(fresh).map(|(&one, &other)| one as f64 - other as f64);
    let excess: f64 = differences().sum();
    let paths = misses.len().max(1) as f64;
    let variance: f64 = differences().map(|it| (it - excess / paths).powi(2)).sum();
    let tolerated =
        (MISSES_TOLERATED * fresh.iter().sum::<u64>() as f64).max(NEGLIGIBLE_MISSES * steps as f64);
    excess > tolerated.max(DEVIATIONS * variance.sqrt())
}
