//! Call-chain clustering: each chain follows the group that enters it most.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::graph::PerBlock;
use crate::merge::Chain;
use crate::sets::DisjointSets;
use crate::{BlockRef, EdgeKind, Params, Program};

/// Chains with fewer samples per byte are not worth a place near their callers.
const LEAST_DENSITY: f64 = 0.005;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Mass {
    size: u64,
    frequency: u64,
}

impl Mass {
    pub(crate) fn of(program: &Program, blocks: &[BlockRef]) -> Self {
        let masses = blocks
            .iter()
            .map(|&it| Self { size: program[it].size.into(), frequency: program[it].frequency });
        masses.fold(Self { size: 0, frequency: 0 }, Self::plus)
    }

    fn plus(self, other: Self) -> Self {
        Self {
            size: self.size + other.size,
            frequency: self.frequency.saturating_add(other.frequency),
        }
    }

    pub(crate) fn density(self) -> f64 {
        self.frequency as f64 / self.size.max(1) as f64
    }

    /// Whether adding `other` would cut the density to under an eighth.
    fn is_diluted_by(self, other: Self) -> bool {
        let both = self.plus(other);
        8 * u128::from(self.size) * u128::from(both.frequency)
            < u128::from(self.frequency) * u128::from(both.size)
    }
}

/// Orders `chains`, which are sorted by id, and returns their positions.
pub(crate) fn order(program: &Program, chains: &[Chain<BlockRef>], params: &Params) -> Vec<usize> {
    let mut chain_of = PerBlock::new(program, None);
    for (index, chain) in chains.iter().enumerate() {
        chain.nodes.iter().for_each(|&block| chain_of[block] = Some(index));
    }
    let (mut inflow, mut callers) = (vec![0u64; chains.len()], vec![Vec::new(); chains.len()]);
    for (source, edge) in
        program.edges().filter(|(_, edge)| edge.kind != EdgeKind::Return && edge.weight > 0)
    {
        let Some((from, to)) =
            chain_of[source].zip(chain_of[edge.target]).filter(|(from, to)| from != to)
        else {
            continue;
        };
        inflow[to] = inflow[to].saturating_add(edge.weight);
        let is_major = edge.weight.saturating_mul(10) >= program[edge.target].frequency;
        if is_major && (params.inter_function_reordering || edge.target == chains[to].nodes[0]) {
            callers[to].push((from, edge.weight));
        }
    }

    let mut groups =
        Groups::new(chains.iter().map(|chain| Mass::of(program, &chain.nodes)).collect());
    let mut visits: Vec<_> = (0..chains.len())
        .filter(|&it| inflow[it] > 0 && groups.masses[it].density() >= LEAST_DENSITY)
        .collect();
    visits.sort_by_key(|&chain| Reverse(inflow[chain]));
    for chain in visits {
        let own = groups.sets.leader(chain);
        let mut weights = BTreeMap::<usize, u64>::new();
        for &(caller, weight) in &callers[chain] {
            let total = weights.entry(groups.sets.leader(caller)).or_default();
            *total = total.saturating_add(weight);
        }
        let has_room =
            |group: usize| groups.masses[group].size <= params.cluster_merge_size_threshold.into();
        let suits = |group| {
            group != own
                && has_room(own)
                && has_room(group)
                && !groups.masses[group].is_diluted_by(groups.masses[own])
        };
        if let Some((host, _)) = weights
            .into_iter()
            .filter(|&(group, _)| suits(group))
            .max_by_key(|&(group, weight)| (weight, group))
        {
            groups.append(host, own);
        }
    }
    groups.by_density()
}

/// Lists of chains. Each is known by its first chain, the leader.
struct Groups {
    masses: Vec<Mass>,
    sets: DisjointSets,
    next: Vec<Option<usize>>,
    last: Vec<usize>,
}

impl Groups {
    fn new(masses: Vec<Mass>) -> Self {
        let all = 0..masses.len();
        Self {
            sets: DisjointSets::new(masses.len()),
            next: vec![None; masses.len()],
            last: all.collect(),
            masses,
        }
    }

    fn append(&mut self, host: usize, guest: usize) {
        self.sets.absorb(host, guest);
        self.next[self.last[host]] = Some(guest);
        self.last[host] = self.last[guest];
        self.masses[host] = self.masses[host].plus(self.masses[guest]);
    }

    fn by_density(mut self) -> Vec<usize> {
        let mut leaders: Vec<_> =
            (0..self.masses.len()).filter(|&chain| self.sets.leader(chain) == chain).collect();
        leaders.sort_by(|&one, &other| {
            self.masses[other].density().total_cmp(&self.masses[one].density())
        });
        leaders
            .into_iter()
            .flat_map(|leader| std::iter::successors(Some(leader), |&chain| self.next[chain]))
            .collect()
    }
}
