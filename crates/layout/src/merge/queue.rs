//! Candidate merges by gain, then by the smaller id of the split chain, then of the whole one.
//!
//! There is a heap per split chain and one over their tops, so that a chain's id can change
//! without touching its candidates. Outdated entries stay until they surface.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{NodeId, Slot};

/// Positive floats order as their bits do.
type Key = (u64, Reverse<NodeId>);

#[derive(Default)]
struct Offers {
    id: NodeId,
    current: FxHashMap<Slot, Key>,
    heap: BinaryHeap<(Key, Slot)>,
    /// At least as good as its best offer.
    published: Option<Key>,
}

pub(super) struct Queue {
    chains: Vec<Offers>,
    tops: BinaryHeap<(Key, Slot)>,
}

impl Offers {
    fn best(&mut self) -> Option<(u64, Slot)> {
        while let Some(&(key, whole)) = self.heap.peek() {
            if self.current.get(&whole) == Some(&key) {
                return Some((key.0, whole));
            }
            self.heap.pop();
        }
        None
    }
}

impl Queue {
    pub(super) fn new(ids: impl Iterator<Item = NodeId>) -> Self {
        Self {
            chains: ids.map(|id| Offers { id, ..Offers::default() }).collect(),
            tops: BinaryHeap::new(),
        }
    }

    /// Sets or withdraws the gain of merging `whole` into `split`.
    pub(super) fn offer(&mut self, split: Slot, whole: Slot, gain: Option<f64>) {
        let id = Reverse(self.chains[whole as usize].id);
        let offers = &mut self.chains[split as usize];
        let Some(key) = gain.map(|gain| (gain.to_bits(), id)) else {
            offers.current.remove(&whole);
            return;
        };
        if offers.current.insert(whole, key) == Some(key) {
            return;
        }
        offers.heap.push((key, whole));
        if offers.heap.len() > 4 * offers.current.len() + 16 {
            offers.heap = offers.current.iter().map(|(&whole, &key)| (key, whole)).collect();
        }
        if offers.published.is_none_or(|published| published.0 < key.0) {
            self.publish(split, Some(key.0));
        }
    }

    fn publish(&mut self, split: Slot, gain: Option<u64>) {
        let offers = &mut self.chains[split as usize];
        offers.published = gain.map(|gain| (gain, Reverse(offers.id)));
        self.tops.extend(offers.published.map(|key| (key, split)));
    }

    /// Forgets `gone`, which has become part of `kept`.
    pub(super) fn absorb(&mut self, kept: Slot, gone: Slot, id: NodeId) {
        self.chains[gone as usize] = Offers::default();
        let offers = &mut self.chains[kept as usize];
        offers.current.remove(&gone);
        offers.id = id;
        let gain = offers.best().map(|(gain, _)| gain);
        self.publish(kept, gain);
    }

    /// The split chain, the whole chain and the gain of the best candidate.
    pub(super) fn best(&mut self) -> Option<(Slot, Slot, f64)> {
        loop {
            let &(key, split) = self.tops.peek()?;
            let offers = &mut self.chains[split as usize];
            let is_latest = offers.published == Some(key);
            let best = offers.best();
            if let Some((gain, whole)) = best.filter(|&(gain, _)| is_latest && gain == key.0) {
                return Some((split, whole, f64::from_bits(gain)));
            }
            self.tops.pop();
            if is_latest {
                self.publish(split, best.map(|(gain, _)| gain));
            }
        }
    }
}
