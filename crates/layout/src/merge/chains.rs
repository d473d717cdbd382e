//! Chains as linked lists with signed offsets, so that a merge moves only its smaller pieces.

use std::iter::successors;

use super::arrangement::{Arrangement, Piece};
use super::{Chain, Link, NodeId, Problem, Slot};
use crate::Params;

#[derive(Debug, Clone)]
pub(super) struct ChainState {
    pub(super) id: NodeId,
    pub(super) first: NodeId,
    pub(super) last: NodeId,
    pub(super) bundles: u32,
    /// Differs between any two chains that ever existed, so it can key a cache.
    pub(super) version: u32,
    /// Nodes plus links: the cost of moving the chain to another slot.
    bulk: usize,
    /// `None` once it spans functions.
    function: Option<u32>,
    is_fused: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) offset: i64,
    /// Orders nodes where empty ones share an offset.
    pub(super) rank: i32,
    pub(super) slot: Slot,
    pub(super) starts_bundle: bool,
    previous: Option<NodeId>,
    pub(super) next: Option<NodeId>,
}

pub(super) struct Chains<'a> {
    problem: &'a Problem,
    params: &'a Params,
    /// Beyond this many bytes, nothing scores.
    pub(super) reach: i64,
    places: Vec<Place>,
    states: Vec<ChainState>,
    next_version: u32,
    /// The links at each node are `incident[link_starts[node]..link_starts[node + 1]]`.
    link_starts: Vec<usize>,
    incident: Vec<u32>,
}

impl std::ops::Index<Slot> for Chains<'_> {
    type Output = ChainState;

    fn index(&self, slot: Slot) -> &ChainState {
        &self.states[slot as usize]
    }
}

impl<'a> Chains<'a> {
    pub(super) fn new(problem: &'a Problem, params: &'a Params) -> Self {
        let links = (0..).zip(&problem.links).filter(|(_, link)| link.source != link.target);
        let mut ends: Vec<_> =
            links.flat_map(|(index, link)| [(link.source, index), (link.target, index)]).collect();
        ends.sort_unstable();
        let mut chains = Self {
            problem,
            params,
            reach: params.forward_jump_distance.max(params.backward_jump_distance).into(),
            places: vec![Place::default(); problem.nodes.len()],
            states: Vec::with_capacity(problem.bundles.len()),
            next_version: problem.bundles.len() as u32,
            link_starts: (0..=problem.nodes.len() as u32)
                .map(|node| ends.partition_point(|end| end.0 < node))
                .collect(),
            incident: ends.into_iter().map(|(_, link)| link).collect(),
        };
        problem.bundles.iter().for_each(|bundle| chains.add(bundle));
        chains
    }

    fn add(&mut self, bundle: &[NodeId]) {
        let (slot, mut offset) = (self.states.len() as Slot, 0);
        for (rank, &node) in bundle.iter().enumerate() {
            let (previous, next) =
                (rank.checked_sub(1).map(|before| bundle[before]), bundle.get(rank + 1).copied());
            self.places[node as usize] =
                Place { offset, rank: rank as i32, slot, starts_bundle: rank == 0, previous, next };
            offset = self.end(node);
        }
        self.states.push(ChainState {
            id: bundle[0],
            first: bundle[0],
            last: bundle[bundle.len() - 1],
            bundles: 1,
            version: slot,
            bulk: bundle.iter().map(|&node| 1 + self.links_at(node).len()).sum(),
            function: Some(self.problem.nodes[bundle[0] as usize].function),
            is_fused: true,
        });
    }

    #[inline]
    pub(super) fn place(&self, node: NodeId) -> &Place {
        &self.places[node as usize]
    }

    #[inline]
    pub(super) fn slot_of(&self, node: NodeId) -> Slot {
        self.place(node).slot
    }

    #[inline]
    pub(super) fn end(&self, node: NodeId) -> i64 {
        self.place(node).offset + i64::from(self.problem.nodes[node as usize].size)
    }

    pub(super) fn links_at(&self, node: NodeId) -> impl ExactSizeIterator<Item = (u32, &'a Link)> {
        let indices =
            &self.incident[self.link_starts[node as usize]..self.link_starts[node as usize + 1]];
        indices.iter().map(|&index| (index, &self.problem.links[index as usize]))
    }

    pub(super) fn linked_chains(&self, node: NodeId) -> impl Iterator<Item = Slot> {
        self.links_at(node).map(move |(_, link)| self.slot_of(link.source ^ link.target ^ node))
    }

    pub(super) fn walk(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(node), |&node| self.place(node).next)
    }

    /// `node`, and those after it that are within reach of its start.
    pub(super) fn from(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let limit = self.place(node).offset + self.reach;
        self.walk(node).take_while(move |&node| self.place(node).offset <= limit)
    }

    /// `node`, and those before it that are within reach of its end.
    pub(super) fn back_from(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let limit = self.end(node) - self.reach;
        successors(Some(node), |&node| self.place(node).previous)
            .take_while(move |&node| self.end(node) >= limit)
    }

    /// The nodes before `node` that are within reach of its start.
    pub(super) fn before(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.place(node).previous.into_iter().flat_map(|previous| self.back_from(previous))
    }

    pub(super) fn larger_first(&self, one: Slot, other: Slot) -> (Slot, Slot) {
        if self[one].bulk >= self[other].bulk { (one, other) } else { (other, one) }
    }

    /// Merges two chains into the slot `kept`, and returns the nodes that follow a seam.
    pub(super) fn join(
        &mut self,
        split: Slot,
        whole: Slot,
        arrangement: Arrangement,
        kept: Slot,
    ) -> Vec<NodeId> {
        let (s, u) = (self[split].clone(), self[whole].clone());
        let ends_of = |piece| match (piece, arrangement.cut) {
            (Piece::U, _) => Some((u.first, u.last)),
            (Piece::S1, cut) => {
                Some((s.first, cut.and_then(|cut| self.place(cut).previous).unwrap_or(s.last)))
            }
            (Piece::S2, cut) => cut.map(|cut| (cut, s.last)),
        };
        let pieces: Vec<_> = arrangement.order.pieces().into_iter().filter_map(ends_of).collect();
        self.move_together(&pieces, kept);
        let (first, last) = (pieces[0].0, pieces[pieces.len() - 1].1);
        self.places[first as usize].previous = None;
        self.places[last as usize].next = None;
        for (&(_, before), &(after, _)) in pieces.iter().zip(&pieces[1..]) {
            self.places[before as usize].next = Some(after);
            self.places[after as usize].previous = Some(before);
        }
        let mut joined = ChainState {
            id: s.id,
            first,
            last,
            bundles: s.bundles + u.bundles,
            version: self.next_version,
            bulk: s.bulk + u.bulk,
            function: s.function.filter(|_| s.function == u.function),
            is_fused: false,
        };
        self.next_version += 1;
        if joined.function.is_none()
            && self.params.chain_split
            && joined.bundles > self.params.chain_split_threshold
        {
            for &(start, end) in &pieces {
                let inside_is_fused = if start == u.first { u.is_fused } else { s.is_fused };
                joined.bundles -= self.fuse(start, if inside_is_fused { start } else { end });
            }
            joined.is_fused = true;
        }
        self.states[split as usize].bundles = 0;
        self.states[whole as usize].bundles = 0;
        self.states[kept as usize] = joined;
        pieces[1..].iter().map(|&(start, _)| start).collect()
    }

    /// Renumbers the pieces around the longest one that is already in `slot`.
    fn move_together(&mut self, pieces: &[(NodeId, NodeId)], slot: Slot) {
        let extent = |&(first, last): &(NodeId, NodeId)| {
            (
                self.end(last) - self.place(first).offset,
                self.place(last).rank - self.place(first).rank + 1,
            )
        };
        let extents: Vec<_> = pieces.iter().map(extent).collect();
        let fixed = (0..pieces.len())
            .max_by_key(|&it| (self.slot_of(pieces[it].0) == slot, extents[it].1))
            .unwrap_or(0);
        let Place { mut offset, mut rank, .. } = *self.place(pieces[fixed].0);
        for (size, count) in &extents[..fixed] {
            (offset, rank) = (offset - size, rank - count);
        }
        for (index, (&(first, _), (size, count))) in pieces.iter().zip(extents).enumerate() {
            let (shift, rank_shift) =
                (offset - self.place(first).offset, rank - self.place(first).rank);
            let mut node = first;
            for _ in 0..if index == fixed { 0 } else { count } {
                let place = &mut self.places[node as usize];
                (place.offset, place.rank, place.slot) =
                    (place.offset + shift, place.rank + rank_shift, slot);
                node = place.next.unwrap_or(node);
            }
            (offset, rank) = (offset + size, rank + count);
        }
    }

    /// Joins each bundle that starts in `first..=last` to the one before it, if they share a
    /// function. Returns how many did.
    fn fuse(&mut self, first: NodeId, last: NodeId) -> u32 {
        let function = |node: NodeId| self.problem.nodes[node as usize].function;
        let (mut fused, mut cursor) = (0, Some(first));
        while let Some(node) = cursor {
            let place = &mut self.places[node as usize];
            if place.starts_bundle && place.previous.map(function) == Some(function(node)) {
                place.starts_bundle = false;
                fused += 1;
            }
            cursor = place.next.filter(|_| node != last);
        }
        fused
    }

    pub(super) fn finish(self) -> Vec<Chain> {
        let alive = self.states.iter().filter(|state| state.bundles > 0);
        let mut chains: Vec<_> = alive
            .map(|state| Chain { id: state.id, nodes: self.walk(state.first).collect() })
            .collect();
        chains.sort_by_key(|chain| chain.id);
        chains
    }
}
