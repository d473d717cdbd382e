//! Judges a layout by the definitions alone, with none of the crate's logic.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use updraft_layout::{BlockRef, EdgeKind, Layout, Program, Run, Trace};

/// The compiler must accept it, and it must leave no block that ran in a cold part.
pub(crate) fn assert_legal(program: &Program, layout: &Layout) {
    let mut cluster_of = BTreeMap::new();
    for (number, cluster) in layout.clusters.iter().enumerate() {
        assert!(!cluster.blocks[1..].contains(&0), "an entry inside a cluster");
        for &block in &cluster.blocks {
            assert!(
                cluster_of.insert(BlockRef { function: cluster.function, block }, number).is_none(),
                "a block placed twice"
            );
        }
    }
    for (function, graph) in (0..).zip(&program.functions) {
        let mut pad_clusters = BTreeSet::new();
        for (block, facts) in (0..).zip(&graph.blocks) {
            let cluster = cluster_of.get(&BlockRef { function, block });
            assert!(facts.frequency == 0 || cluster.is_some(), "a hot block without a place");
            pad_clusters.extend(facts.is_landing_pad.then_some(cluster));
        }
        assert!(pad_clusters.len() <= 1, "landing pads in two sections");
    }
}

/// The Ext-TSP score with the default weights.
pub(crate) fn score(program: &Program, layout: &Layout) -> f64 {
    let (mut starts, mut next) = (BTreeMap::new(), 0.0);
    for block in layout.blocks() {
        starts.insert(block, next);
        next += f64::from(program[block].size);
    }
    let of_edge = |(source, edge): (BlockRef, &updraft_layout::Edge)| {
        let size = program[source].size;
        let middle = if edge.kind == EdgeKind::Call { f64::from(size / 2) } else { 0.0 };
        let distance: f64 = starts[&edge.target] - starts[&source] - f64::from(size) + middle;
        let factor = match distance {
            0.0 if edge.kind == EdgeKind::Branch => 10.0,
            0.0.. => 1.0 - distance / 1024.0,
            _ => 1.0 + distance / 680.0,
        };
        edge.weight as f64 * f64::max(factor, 0.0)
    };
    program.edges().map(of_edge).sum()
}

pub(crate) fn taken_branches(program: &Program, layout: &Layout) -> u64 {
    let pairs = layout
        .clusters
        .iter()
        .flat_map(|it| it.blocks.windows(2).map(|pair| (it.function, pair[0], pair[1])));
    let neighbours: BTreeSet<_> = pairs.collect();
    let falls_through = |source: BlockRef, target: BlockRef| {
        program[source].successors.contains(&Some(target.block))
            && neighbours.contains(&(source.function, source.block, target.block))
    };
    let taken = program.edges().filter(|(source, edge)| {
        edge.kind == EdgeKind::Call || !falls_through(*source, edge.target)
    });
    taken.map(|(_, edge)| edge.weight).sum()
}

/// Each block's address and size on x86, when functions start at multiples of 16.
pub(crate) fn assemble(program: &Program, layout: &Layout) -> BTreeMap<BlockRef, (u64, u64)> {
    let (mut places, mut address) = (BTreeMap::new(), 0u64);
    for cluster in &layout.clusters {
        address = if cluster.blocks[0] == 0 { address.next_multiple_of(16) } else { address };
        let at = |position: usize| BlockRef {
            function: cluster.function,
            block: cluster.blocks[position],
        };
        let mut jumps = Vec::new();
        for position in 0..cluster.blocks.len() {
            let successors = program[at(position)].successors;
            let targets = successors
                .iter()
                .flatten()
                .filter(|&it| cluster.blocks.get(position + 1) != Some(it));
            for (rank, target) in targets.enumerate() {
                let long_size = if rank == 0 && successors[1].is_some() { 6 } else { 5 };
                jumps.push((
                    position,
                    cluster.blocks.iter().position(|it| it == target),
                    2,
                    long_size,
                ));
            }
        }
        loop {
            let mut starts = vec![address];
            for position in 0..cluster.blocks.len() {
                let own: u64 =
                    jumps.iter().filter(|jump| jump.0 == position).map(|jump| jump.2).sum();
                starts.push(
                    starts[position]
                        + u64::from(
                            program[at(position)].size
                                - u32::from(program[at(position)].jump_bytes),
                        )
                        + own,
                );
            }
            let is_far = |from: usize, to: Option<usize>| {
                to.is_none_or(|to| starts[to].abs_diff(starts[from + 1]) > 127)
            };
            if let Some(jump) = jumps.iter_mut().find(|jump| jump.2 == 2 && is_far(jump.0, jump.1))
            {
                jump.2 = jump.3;
                continue;
            }
            places.extend(
                starts
                    .windows(2)
                    .enumerate()
                    .map(|(position, ends)| (at(position), (ends[0], ends[1] - ends[0]))),
            );
            address = starts[cluster.blocks.len()];
            break;
        }
    }
    places
}

/// Misses in the last third of each path, for a trace of whole blocks.
pub(crate) fn cache_misses(trace: &Trace, place: impl Fn(BlockRef) -> (u64, u64)) -> u64 {
    let (mut sets, mut misses) = (vec![VecDeque::new(); 64], 0);
    for path in &trace.paths {
        for (step, &run) in path.iter().enumerate() {
            let Run::Blocks { first, .. } = trace.runs[run as usize] else {
                panic!("a run of fixed code")
            };
            let (start, size) = place(first);
            for line in (start / 64..(start + size).div_ceil(64)).filter(|_| size > 0) {
                let set = &mut sets[line as usize % 64];
                misses += u64::from(!set.contains(&line) && step >= path.len() * 2 / 3);
                set.retain(|&other| other != line);
                set.push_front(line);
                set.truncate(8);
            }
        }
    }
    misses
}
