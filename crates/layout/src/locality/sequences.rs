//! Nodes in runs that grow end to end.

use std::iter::successors;

use super::Model;

pub(super) struct Sequences {
    next: Vec<Option<u32>>,
    previous: Vec<Option<u32>>,
    /// For a sequence's first and last node, the other one, and the sequence's size.
    ends: Vec<(u32, u64)>,
}

impl Sequences {
    pub(super) fn new(model: &Model) -> Self {
        let ends =
            (0..).zip(&model.nodes).map(|(number, node)| (number, node.size.into())).collect();
        Self { next: vec![None; model.nodes.len()], previous: vec![None; model.nodes.len()], ends }
    }

    /// The first and last node of each sequence.
    pub(super) fn all(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.next.len() as u32)
            .filter(|&it| self.previous[it as usize].is_none())
            .map(|it| (it, self.ends[it as usize].0))
    }

    pub(super) fn size_at_end(&self, node: u32) -> u64 {
        self.ends[node as usize].1
    }

    /// Puts the sequence that starts at `first` after the one that ends at `last`, if both exist and differ.
    pub(super) fn join(&mut self, last: u32, first: u32) {
        let ((start, one_size), (end, other_size)) =
            (self.ends[last as usize], self.ends[first as usize]);
        if self.next[last as usize].is_none()
            && self.previous[first as usize].is_none()
            && start != first
        {
            self.next[last as usize] = Some(first);
            self.previous[first as usize] = Some(last);
            self.ends[start as usize] = (end, one_size + other_size);
            self.ends[end as usize] = (start, one_size + other_size);
        }
    }

    pub(super) fn forward(&self, node: u32) -> impl Iterator<Item = u32> + Clone {
        successors(Some(node), |&node| self.next[node as usize])
    }

    pub(super) fn backward(&self, node: u32) -> impl Iterator<Item = u32> + Clone {
        successors(Some(node), |&node| self.previous[node as usize])
    }
}
