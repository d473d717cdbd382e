//! The model that the sample profiles of LLVM and gcc share.

use std::collections::BTreeMap;

use litemap::LiteMap;

use crate::names::Name;

/// Functions by name.
pub(crate) type Functions = BTreeMap<Name, Node>;

/// A place in a function.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Location {
    /// Lines from the function's start, or the number of a probe.
    pub(crate) offset: u32,
    pub(crate) discriminator: u32,
}

/// How often a place ran, and what it called.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) count: u64,
    pub(crate) targets: LiteMap<Name, u64>,
}

/// A function, or one inlined copy of it. Its maps are sorted vectors, since there can be millions
/// of nodes, and most have only a few entries.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Node {
    /// Its weight, with that of its children.
    pub(crate) total: u64,
    /// How often it was entered.
    pub(crate) head: u64,
    /// A count of 0 says that the code did not run. An absent location says nothing.
    pub(crate) body: LiteMap<Location, Record>,
    pub(crate) children: LiteMap<(Location, Name), Node>,
    /// The shape of its graph, by which probes are known to be current.
    pub(crate) checksum: Option<u64>,
    pub(crate) was_inlined: bool,
    pub(crate) should_be_inlined: bool,
}

pub(crate) fn add(total: &mut u64, count: u64) {
    *total = total.saturating_add(count);
}

pub(crate) fn sum(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

/// Adds the counts of another binary's functions.
pub(crate) fn absorb(functions: &mut Functions, others: Functions) {
    for (name, node) in others {
        functions.entry(name).or_default().absorb(node);
    }
}

impl Location {
    pub(crate) fn probe(number: u32) -> Self {
        Self { offset: number, discriminator: 0 }
    }
}

impl Record {
    pub(crate) fn add_target(&mut self, name: &Name, count: u64) {
        add(self.targets.entry(name.clone()).or_default(), count);
    }
}

impl Node {
    pub(crate) fn at(&mut self, location: Location) -> &mut Record {
        self.body.entry(location).or_default()
    }

    /// Adds to a place and to the total.
    pub(crate) fn count(&mut self, location: Location, count: u64) {
        add(&mut self.at(location).count, count);
        add(&mut self.total, count);
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        add(&mut self.total, other.total);
        add(&mut self.head, other.head);
        self.checksum = self.checksum.or(other.checksum);
        self.was_inlined |= other.was_inlined;
        for (location, record) in other.body {
            let own = self.at(location);
            add(&mut own.count, record.count);
            record.targets.iter().for_each(|(name, &count)| own.add_target(name, count));
        }
        for (key, child) in other.children {
            self.children.entry(key).or_default().absorb(child);
        }
    }

    /// Takes in an inlined callee, whose total then counts here too.
    pub(crate) fn adopt(&mut self, call: Location, name: Name, child: Self) {
        add(&mut self.total, child.total);
        self.children.entry((call, name)).or_default().absorb(child);
    }

    /// A place ran at least as often as it called.
    pub(crate) fn cover_targets(&mut self) {
        for (_, record) in self.body.iter_mut() {
            record.count = record.count.max(sum(record.targets.values().copied()));
        }
        self.children.iter_mut().for_each(|(_, child)| child.cover_targets());
    }

    /// Visits this node and all below it.
    pub(crate) fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.children.values().for_each(|child| child.visit(visit));
    }
}
