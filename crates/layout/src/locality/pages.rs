//! Orders sequences so that what runs together shares pages, and spreads over the cache's sets.

use super::Model;
use super::sequences::Sequences;
use super::usage::{self, Usage};
use crate::Program;

/// The next sequence is sought among this many of the densest that remain.
const CANDIDATES: usize = 128;

pub(super) fn order(program: &Program, model: &Model, sequences: &Sequences) -> Vec<u32> {
    let describe = |(first, _)| {
        let nodes = || sequences.forward(first).map(|node| &model.nodes[node as usize]);
        let touched: f64 = nodes().map(|node| f64::from(node.size) * f64::from(node.windows)).sum();
        let ran: f64 =
            nodes().map(|node| f64::from(node.size) * program[node.block].frequency as f64).sum();
        let size = sequences.size_at_end(first) as f64;
        (touched / size, ran / size, first)
    };
    let (mut traced, untraced): (Vec<_>, Vec<_>) =
        sequences.all().map(describe).partition(|it| it.0 > 0.0);
    traced.sort_by(|one, other| {
        one.0.total_cmp(&other.0).then(one.1.total_cmp(&other.1)).then(other.2.cmp(&one.2))
    });

    let mut windows = Usage::empty(traced.len(), model.usage.words);
    let mut waiting = Vec::new();
    for (row, &(.., first)) in traced.iter().enumerate() {
        sequences
            .forward(first)
            .for_each(|node| usage::include(windows.row_mut(row), model.usage.row(node as usize)));
        waiting.push((row, usage::count(windows.row(row))));
    }
    let mut order = Vec::with_capacity(model.nodes.len());
    let mut current = waiting.pop();
    while let Some((row, count)) = current {
        order.extend(sequences.forward(traced[row].2));
        let likeness = |&position: &usize| {
            let (other, other_count) = waiting[position];
            let shared = usage::shared(windows.row(row), windows.row(other));
            (u64::from(shared) << 16) / u64::from(count + other_count - shared)
        };
        let next = (waiting.len().saturating_sub(CANDIDATES)..waiting.len()).max_by_key(likeness);
        current = next.map(|position| waiting.remove(position));
    }
    // What the trace never saw stays in the original order, and so with its function.
    order.extend(untraced.into_iter().flat_map(|(.., first)| sequences.forward(first)));
    order
}
