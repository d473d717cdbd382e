//! A minimum-cost circulation with convex costs, by cancelling cycles.
//!
//! An arc costs `rate × flow − count × ln(flow)`: the negative log-likelihood of `count` events that
//! each unit of flow causes at `rate`. Linear costs would send everything down one path and call the
//! rest cold. These keep every arc positive, and smaller the more the evidence is against it.

#[derive(Debug, Clone, Copy)]
pub(super) struct Arc {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) rate: f64,
    pub(super) count: f64,
    pub(super) flow: f64,
}

impl Arc {
    pub(super) fn new(from: u32, to: u32) -> Self {
        Self { from, to, rate: 0.0, count: 0.0, flow: 0.0 }
    }
}

/// Smaller flows mean nothing, and would let rounding break conservation.
const SMALLEST_FLOW: f64 = 1e-7;

/// Each node's arc towards node 0, and the nodes in order of discovery.
struct Tree {
    arcs: Vec<u32>,
    order: Vec<u32>,
}

impl Tree {
    fn search(nodes: usize, links: impl Iterator<Item = (u32, u32, u32)>) -> Self {
        let mut links: Vec<_> = links.collect();
        links.sort_unstable();
        let mut tree = Self { arcs: vec![u32::MAX; nodes], order: vec![0] };
        let mut visited = 0;
        while let Some(&node) = tree.order.get(visited) {
            visited += 1;
            let own = links[links.partition_point(|link| link.0 < node)..]
                .iter()
                .take_while(|link| link.0 == node);
            for &(_, other, arc) in own {
                if other != 0 && tree.arcs[other as usize] == u32::MAX {
                    tree.arcs[other as usize] = arc;
                    tree.order.push(other);
                }
            }
        }
        tree
    }
}

/// Balances the arcs' flows, by routing each from node 0 and back. Every arc must lie on such a cycle.
pub(super) fn close_cycles(arcs: &mut [Arc], nodes: usize) {
    let seeds: Vec<_> = arcs.iter().map(|arc| arc.flow).collect();
    for is_outward in [true, false] {
        let ends = |arc: &Arc| if is_outward { (arc.from, arc.to) } else { (arc.to, arc.from) };
        let tree = Tree::search(
            nodes,
            (0..).zip(&*arcs).map(|(index, arc)| (ends(arc).0, ends(arc).1, index)),
        );
        let mut needed = vec![0.0; nodes];
        arcs.iter().zip(&seeds).for_each(|(arc, seed)| needed[ends(arc).0 as usize] += seed);
        for &node in tree.order[1..].iter().rev() {
            let arc = &mut arcs[tree.arcs[node as usize] as usize];
            arc.flow += needed[node as usize];
            needed[ends(arc).0 as usize] += needed[node as usize];
        }
    }
}

/// The cycles that the arcs outside a spanning tree close. Flow can move around each without
/// breaking conservation.
pub(super) struct Cycles {
    /// Arcs, and whether they point along the cycle.
    steps: Vec<(u32, bool)>,
    ends: Vec<usize>,
}

impl Cycles {
    /// The tree takes the arcs that resist change least, so that the cycles barely disturb each other.
    pub(super) fn new(arcs: &[Arc], nodes: usize) -> Self {
        let mut by_stiffness: Vec<_> = (0..)
            .zip(arcs)
            .map(|(index, arc): (u32, _)| ((arc.count / (arc.flow * arc.flow)).to_bits(), index))
            .collect();
        by_stiffness.sort_unstable();
        let (mut sets, mut links, mut chords) =
            (crate::sets::DisjointSets::new(nodes), Vec::new(), Vec::new());
        for (_, index) in by_stiffness {
            let Arc { from, to, .. } = arcs[index as usize];
            if sets.absorb(from as usize, to as usize) {
                links.extend([(from, to, index), (to, from, index)]);
            } else {
                chords.push(index);
            }
        }
        let tree = Tree::search(nodes, links.into_iter());
        let mut ranks = vec![0; nodes];
        tree.order.iter().enumerate().for_each(|(rank, &node)| ranks[node as usize] = rank);
        let mut cycles = Self { steps: Vec::new(), ends: Vec::new() };
        // Long cycles are rare, and all of them together could take quadratic time.
        let budget = 64 * arcs.len();
        for chord in chords {
            let (mut ahead, mut behind) = (arcs[chord as usize].to, arcs[chord as usize].from);
            cycles.steps.push((chord, true));
            while ahead != behind {
                let moves_ahead = ranks[ahead as usize] > ranks[behind as usize];
                let node = if moves_ahead { &mut ahead } else { &mut behind };
                let index = tree.arcs[*node as usize];
                let arc = &arcs[index as usize];
                cycles.steps.push((index, (arc.from == *node) == moves_ahead));
                *node ^= arc.from ^ arc.to;
            }
            cycles.ends.push(cycles.steps.len());
            if cycles.steps.len() > budget {
                break;
            }
        }
        cycles
    }

    /// Takes one Newton step around each cycle.
    pub(super) fn relax(&self, arcs: &mut [Arc]) {
        let mut start = 0;
        for &end in &self.ends {
            let cycle = &self.steps[std::mem::replace(&mut start, end)..end];
            let (mut slope, mut curvature, mut room) = (0.0, 0.0, [f64::INFINITY; 2]);
            for &(index, is_along) in cycle {
                let arc = &arcs[index as usize];
                let inverse = 1.0 / arc.flow;
                let pull = arc.count * inverse;
                slope += if is_along { arc.rate - pull } else { pull - arc.rate };
                curvature += pull * inverse;
                room[usize::from(is_along)] = room[usize::from(is_along)].min(arc.flow);
            }
            let [most, least] = room.map(|flow| 0.8 * (flow - SMALLEST_FLOW).max(0.0));
            let change = (-slope / curvature).clamp(-least, most);
            if change.is_finite() {
                for &(index, is_along) in cycle {
                    arcs[index as usize].flow += if is_along { change } else { -change };
                }
            }
        }
    }
}
