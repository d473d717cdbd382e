//! Joins sequences end to end, the best matches first.

use rayon::prelude::*;

use super::sequences::Sequences;
use super::usage::{self, Usage};
use super::{LINE_BYTES, Model};
use crate::assemble::{CONDITIONAL, PLAIN};

/// An end is described at this many depths, as what lies deeper shares less of a line.
const DEPTHS: usize = 3;
const DEPTH_BYTES: u32 = LINE_BYTES / DEPTHS as u32;
/// Jumps are looked for this far from a joint, however far they reach.
const JUMP_SEARCH_BYTES: u32 = 127;

/// Each round settles for less of a perfect match, and looks again at the ends that are left.
const DEMANDS: [f32; 9] = [1.0, 0.95, 0.88, 0.8, 0.7, 0.58, 0.45, 0.3, 0.1];
/// An end is compared with this many neighbours in each of this many sort orders, not with all.
const NEIGHBOURS: usize = 16;
const ORDERS: usize = 4;

/// One end of every sequence.
struct Ends {
    nodes: Vec<u32>,
    /// For each end and depth, the windows that touch something so near the end.
    usage: Usage,
    outlines: Vec<Outline>,
    /// The nodes that would share a cluster with what is joined, and the bytes that lie further out.
    cluster: Vec<Vec<(u32, u32)>>,
}

/// Enough of an end to turn most partners down, without the cache misses of looking further.
struct Outline {
    /// The number of windows at each depth.
    windows: [u32; DEPTHS],
    /// That of its cluster, if it has one.
    function: Option<u32>,
}

impl Outline {
    /// What the end would gain from its perfect match.
    fn potential(&self) -> f32 {
        (self.windows.iter().sum::<u32>() * DEPTH_BYTES) as f32
    }
}

impl Ends {
    fn describe<I: Iterator<Item = u32> + Clone>(
        model: &Model,
        nodes: Vec<u32>,
        inward: impl Fn(u32) -> I,
        is_tail: bool,
    ) -> Self {
        let mut usage = Usage::empty(nodes.len() * DEPTHS, model.usage.words);
        let (mut outlines, mut cluster) = (Vec::new(), Vec::new());
        for (end, &outermost) in nodes.iter().enumerate() {
            let with_depth = inward(outermost).scan(0, |depth, node| {
                Some((node, std::mem::replace(depth, *depth + model.nodes[node as usize].size)))
            });
            let windows = std::array::from_fn(|level| {
                let row = usage.row_mut(end * DEPTHS + level);
                let near = with_depth.clone().take_while(|&(_, depth)| {
                    depth <= level as u32 * DEPTH_BYTES + DEPTH_BYTES / 2
                });
                near.for_each(|(node, _)| usage::include(row, model.usage.row(node as usize)));
                usage::count(row)
            });

            let (function, mut has_passed_entry) =
                (model.nodes[outermost as usize].block.function, false);
            let in_cluster = |&(node, depth): &(u32, u32)| {
                let block = model.nodes[node as usize].block;
                let is_inside = block.function == function
                    && !has_passed_entry
                    && (is_tail || block.block != 0);
                has_passed_entry = block.block == 0;
                is_inside && depth <= JUMP_SEARCH_BYTES
            };
            let members: Vec<_> = with_depth.take_while(in_cluster).collect();
            outlines.push(Outline { windows, function: members.first().map(|_| function) });
            cluster.push(members);
        }
        Self { nodes, usage, outlines, cluster }
    }

    fn windows(&self, end: usize, level: usize) -> &[u64] {
        self.usage.row(end * DEPTHS + level)
    }
}

struct Round<'a> {
    model: &'a Model,
    tails: Ends,
    heads: Ends,
}

pub(super) fn join(model: &Model, sequences: &mut Sequences) {
    for demand in DEMANDS {
        let (firsts, lasts): (Vec<_>, Vec<_>) = sequences.all().unzip();
        let (tails, heads) = rayon::join(
            || Ends::describe(model, lasts, |node| sequences.backward(node), true),
            || Ends::describe(model, firsts, |node| sequences.forward(node), false),
        );
        let round = Round { model, tails, heads };
        for (_, tail, head) in round.joints(demand) {
            sequences.join(round.tails.nodes[tail as usize], round.heads.nodes[head as usize]);
        }
    }
}

impl Round<'_> {
    /// The joints that realize at least the share `demand` of their ends' potential, best first.
    fn joints(&self, demand: f32) -> Vec<(f32, u32, u32)> {
        let mut pairs = self.linked_pairs();
        let words = self.model.usage.words;
        pairs.par_extend(
            (0..ORDERS)
                .into_par_iter()
                .flat_map_iter(|order| self.similar_pairs(order * words / ORDERS)),
        );
        pairs.par_sort_unstable();
        pairs.dedup();
        let rate = |&(tail, head): &(u32, u32)| {
            Some((self.gain(tail as usize, head as usize, demand)?, tail, head))
        };
        let mut joints: Vec<_> =
            pairs.par_iter().filter(|(tail, head)| tail != head).filter_map(rate).collect();
        joints.sort_by(|one, other| other.0.total_cmp(&one.0));
        joints
    }

    /// Ends with a jump between them.
    fn linked_pairs(&self) -> Vec<(u32, u32)> {
        let mut pairs = Vec::new();
        for (from, to, is_forward) in
            [(&self.tails, &self.heads, true), (&self.heads, &self.tails, false)]
        {
            let mut end_of = vec![None; self.model.nodes.len()];
            for (end, cluster) in (0..).zip(&to.cluster) {
                cluster.iter().for_each(|&(node, _)| end_of[node as usize] = Some(end));
            }
            for (end, cluster) in (0..).zip(&from.cluster) {
                let targets = cluster
                    .iter()
                    .flat_map(|&(node, _)| self.model.nodes[node as usize].successors)
                    .flatten();
                let others = targets.filter_map(|(target, _)| end_of[target as usize]);
                pairs.extend(
                    others.map(|other| if is_forward { (end, other) } else { (other, end) }),
                );
            }
        }
        pairs
    }

    /// Ends that sort next to each other by their windows, read from `first_word` on.
    fn similar_pairs(&self, first_word: usize) -> Vec<(u32, u32)> {
        let count = self.tails.nodes.len();
        let windows = |end: usize| {
            if end.is_multiple_of(2) { &self.tails } else { &self.heads }
                .windows(end / 2, DEPTHS / 2)
        };
        let mut ends: Vec<_> =
            (0..2 * count).filter(|&end| windows(end).iter().any(|&word| word != 0)).collect();
        ends.sort_by_key(|&end| (&windows(end)[first_word..], &windows(end)[..first_word]));
        let mut pairs = Vec::new();
        for (position, &one) in ends.iter().enumerate() {
            let others =
                ends[position + 1..].iter().take(NEIGHBOURS).filter(|&&other| other % 2 != one % 2);
            pairs.extend(
                others.map(|&other| if one % 2 == 0 { (one, other) } else { (other, one) }),
            );
        }
        pairs.into_iter().map(|(tail, head)| (tail as u32 / 2, head as u32 / 2)).collect()
    }

    /// The worth of a joint, if that meets the demand.
    ///
    /// A window that touches both sides of it saves a line, less the gap between the two.
    fn gain(&self, tail: usize, head: usize, demand: f32) -> Option<f32> {
        let (before, after) = (&self.tails.outlines[tail], &self.heads.outlines[head]);
        let needed = demand * (before.potential() + after.potential()) / 2.0;
        let control =
            if before.function == after.function { self.control_gain(tail, head) } else { 0.0 };
        let worth = |shared: [u32; DEPTHS]| {
            let gain = control + (shared.iter().sum::<u32>() * DEPTH_BYTES) as f32;
            (gain > 0.0 && gain >= needed).then_some(gain)
        };
        // Each bound gives way to the true count, for as long as the joint can still do.
        let opposite = |level| DEPTHS - 1 - level;
        let mut shared =
            std::array::from_fn(|level| before.windows[level].min(after.windows[opposite(level)]));
        for level in 0..DEPTHS {
            worth(shared)?;
            let sides =
                (self.tails.windows(tail, level), self.heads.windows(head, opposite(level)));
            shared[level] = usage::shared(sides.0, sides.1);
        }
        worth(shared)
    }

    /// The worth of a fallthrough across a joint within a function, and of the jumps that become short.
    fn control_gain(&self, tail: usize, head: usize) -> f32 {
        let (nodes, encoding) = (&self.model.nodes, self.model.encoding);
        let (before, after) = (&self.tails.cluster[tail], &self.heads.cluster[head]);
        let mut gain = 0.0;
        for (&(one, one_depth), &(other, other_depth)) in
            before.iter().flat_map(|one| after.iter().map(move |other| (one, other)))
        {
            let (gap, one_node, other_node) =
                (one_depth + other_depth, &nodes[one as usize], &nodes[other as usize]);
            for (source, target, distance) in
                [(one_node, other, gap), (other_node, one, gap + one_node.size + other_node.size)]
            {
                let Some(&(_, worth)) =
                    source.successors.iter().flatten().find(|it| it.0 == target)
                else {
                    continue;
                };
                let kind = if source.is_conditional { CONDITIONAL } else { PLAIN };
                if distance == 0 {
                    gain += worth + (source.windows * encoding.long[PLAIN]) as f32;
                } else if distance <= encoding.short_reach {
                    gain += (source.windows * (encoding.long[kind] - encoding.short[kind])) as f32;
                }
            }
        }
        gain
    }
}
