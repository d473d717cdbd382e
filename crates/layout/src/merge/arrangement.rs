//! Finds the best way to put a chain U together with a chain S, which may be cut into S1 and S2.

use super::chains::Chains;
use super::{Link, NodeId, Problem, Slot};
use crate::Params;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Piece {
    S1,
    S2,
    U,
}

/// Later orders win ties.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    Append,
    RotateAndAppend,
    Insert,
    RotateAndPrepend,
    RotateAndInsert,
}

impl Order {
    pub(super) fn pieces(self) -> [Piece; 3] {
        use Piece::{S1, S2, U};
        match self {
            Self::Append => [S1, S2, U],
            Self::RotateAndAppend => [S2, S1, U],
            Self::Insert => [S1, U, S2],
            Self::RotateAndPrepend => [U, S2, S1],
            Self::RotateAndInsert => [S2, U, S1],
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Arrangement {
    pub(super) order: Order,
    /// The first node of S2.
    pub(super) cut: Option<NodeId>,
    pub(super) gain: f64,
}

/// Something derived from one version of a chain.
#[derive(Clone, Default)]
struct Cached<T> {
    version: Option<u32>,
    value: T,
}

/// The links across one cut that score now.
#[derive(Clone, Default)]
struct Crossing {
    /// Each with its span, and whether it points forward.
    links: Vec<(u32, i64, bool)>,
    score: f64,
    /// The share of `score` that is lost when anything comes between the two sides.
    fallthrough_premium: f64,
}

/// A link from one end of a chain to the other, and its span if the chain were a ring.
type WrappingLink = (u32, i64);

pub(super) struct Scorer<'a> {
    problem: &'a Problem,
    params: &'a Params,
    crossings: Vec<Cached<Crossing>>,
    wrapping: Vec<Cached<Vec<WrappingLink>>>,
    candidates: Vec<(Order, NodeId)>,
}

impl<'a> Scorer<'a> {
    pub(super) fn new(problem: &'a Problem, params: &'a Params) -> Self {
        let (crossings, wrapping) = (
            vec![Cached::default(); problem.nodes.len()],
            vec![Cached::default(); problem.bundles.len()],
        );
        Self { problem, params, crossings, wrapping, candidates: Vec::new() }
    }

    /// The arrangement with the highest positive gain. `links` are those between the two chains.
    pub(super) fn best(
        &mut self,
        chains: &Chains<'_>,
        split: Slot,
        whole: Slot,
        links: &[Link],
    ) -> Option<Arrangement> {
        let mut best = self.attempt(chains, (split, whole), links, Order::Append, None, 0.0);
        if !self.params.chain_split || chains[split].bundles == 1 {
            return best;
        }
        let mut candidates = std::mem::take(&mut self.candidates);
        self.list_cuts(chains, (split, whole), links, &mut candidates);
        let key = |it: &Arrangement| (it.gain, it.order, it.cut.map(|cut| chains.place(cut).rank));
        for (order, cut) in candidates.drain(..) {
            let floor = best.map_or(0.0, |best| best.gain);
            let found = self.attempt(chains, (split, whole), links, order, Some(cut), floor);
            if found.as_ref().map(key) > best.as_ref().map(key) {
                best = found;
            }
        }
        self.candidates = candidates;
        best
    }

    fn list_cuts(
        &self,
        chains: &Chains<'_>,
        (split, whole): (Slot, Slot),
        links: &[Link],
        cuts: &mut Vec<(Order, NodeId)>,
    ) {
        let can_cut =
            |&node: &NodeId| chains.place(node).starts_bundle && node != chains[split].first;
        if chains[split].bundles <= self.params.chain_split_threshold {
            let orders = [
                Order::RotateAndAppend,
                Order::Insert,
                Order::RotateAndPrepend,
                Order::RotateAndInsert,
            ];
            cuts.extend(
                chains
                    .walk(chains[split].first)
                    .filter(can_cut)
                    .flat_map(|cut| orders.map(|order| (order, cut))),
            );
            return;
        }
        for link in links {
            if link.target == chains[whole].first
                && let Some(cut) = chains.place(link.source).next.filter(can_cut)
            {
                cuts.extend([(Order::RotateAndAppend, cut), (Order::Insert, cut)]);
            }
            if link.source == chains[whole].last && can_cut(&link.target) {
                cuts.extend([(Order::Insert, link.target), (Order::RotateAndPrepend, link.target)]);
            }
        }
    }

    /// Scores one arrangement. It may give up on one that cannot reach `floor`.
    fn attempt(
        &mut self,
        chains: &Chains<'_>,
        (split, whole): (Slot, Slot),
        links: &[Link],
        order: Order,
        cut: Option<NodeId>,
        floor: f64,
    ) -> Option<Arrangement> {
        let (s, u, pieces) = (&chains[split], &chains[whole], order.pieces());
        let holds_entry = |first| self.problem.entry == Some(first);
        if holds_entry(s.first) && pieces[0] != Piece::S1
            || holds_entry(u.first) && pieces[0] != Piece::U
        {
            return None;
        }
        let (s_start, s_end) = (chains.place(s.first).offset, chains.end(s.last));
        let (cut_offset, cut_rank) =
            cut.map_or((s_end, i32::MAX), |cut| (chains.place(cut).offset, chains.place(cut).rank));
        let extents = [
            (s_start, cut_offset),
            (cut_offset, s_end),
            (chains.place(u.first).offset, chains.end(u.last)),
        ];
        let (mut shifts, mut next) = ([0; 3], 0);
        for piece in pieces {
            let (start, end) = extents[piece as usize];
            shifts[piece as usize] = next - start;
            next += end - start;
        }
        let position = |node| {
            let place = chains.place(node);
            let piece = if place.slot == whole {
                Piece::U
            } else if place.rank < cut_rank {
                Piece::S1
            } else {
                Piece::S2
            };
            place.offset + shifts[piece as usize]
        };
        let params = self.params;
        let score =
            |link: &Link| link.pull.score(position(link.target) - position(link.source), params);
        let mut gain: f64 =
            links.iter().map(|link| score(link) + link.pull.constant_score(params)).sum();
        if gain == 0.0 {
            return None;
        }
        if let Some(cut) = cut {
            let all_links = &self.problem.links;
            let inserted = extents[Piece::U as usize].1 - extents[Piece::U as usize].0;
            let crossing = self.crossing(chains, cut);
            let before = crossing.score;
            let after: f64 = if order == Order::Insert {
                // The margin keeps rounding from dropping a tie.
                if inserted > 0 && gain - crossing.fallthrough_premium < floor - 1e-9 * gain {
                    return None;
                }
                let stretched = |&(link, span, is_forward): &(u32, i64, bool)| {
                    all_links[link as usize]
                        .pull
                        .score(if is_forward { span + inserted } else { span - inserted }, params)
                };
                crossing.links.iter().map(stretched).sum()
            } else {
                let wrapping = self
                    .wrapping_links(chains, split)
                    .iter()
                    .map(|&(link, _)| &all_links[link as usize]);
                let in_s1 = |node| chains.place(node).rank < cut_rank;
                wrapping.filter(|link| in_s1(link.source) != in_s1(link.target)).map(score).sum()
            };
            gain += after - before;
        }
        (gain > 0.0).then_some(Arrangement { order, cut, gain })
    }

    fn crossing(&mut self, chains: &Chains<'_>, cut: NodeId) -> &Crossing {
        let (at, params) = (chains.place(cut), self.params);
        let Cached { version, value: crossing } = &mut self.crossings[cut as usize];
        if version.replace(chains[at.slot].version) == Some(chains[at.slot].version) {
            return crossing;
        }
        crossing.links.clear();
        (crossing.score, crossing.fallthrough_premium) = (0.0, 0.0);
        let best_jump = f64::from(params.forward_jump_weight.max(params.backward_jump_weight));
        for node in chains.before(cut) {
            for (index, link) in chains.links_at(node) {
                let other = chains.place(link.source ^ link.target ^ node);
                if other.slot == at.slot
                    && other.rank >= at.rank
                    && other.offset <= at.offset + chains.reach
                {
                    let span = chains.place(link.target).offset - chains.place(link.source).offset;
                    let score = link.pull.score(span, params);
                    crossing.links.push((index, span, link.source == node));
                    crossing.score += score;
                    // Any other link only loses by getting longer.
                    if span == i64::from(link.pull.exit) {
                        crossing.fallthrough_premium += score - best_jump * link.pull.weight;
                    }
                }
            }
        }
        crossing
    }

    /// The links that could score if the chain's end came before its start.
    pub(super) fn wrapping_links(&mut self, chains: &Chains<'_>, slot: Slot) -> &[WrappingLink] {
        let chain = &chains[slot];
        let Cached { version, value: links } = &mut self.wrapping[slot as usize];
        if version.replace(chain.version) == Some(chain.version) {
            return links;
        }
        links.clear();
        if self.problem.entry == Some(chain.first) || !self.params.chain_split {
            return links;
        }
        let (start, end) = (chains.place(chain.first).offset, chains.end(chain.last));
        for node in chains.back_from(chain.last) {
            for (index, link) in chains.links_at(node) {
                let other = chains.place(link.source ^ link.target ^ node);
                let gap = (end - chains.end(node)) + (other.offset - start);
                if other.slot == slot && other.rank < chains.place(node).rank && gap <= chains.reach
                {
                    links.push((index, gap));
                }
            }
        }
        links
    }
}
