//! LLVM's extensible binary form.

use std::collections::{BTreeMap, BTreeSet};

use super::{Profile, Summary, attributes};
use crate::names::Name;
use crate::profile::{Location, Node};

const MAGIC: u64 = 0x5350_524f_4634_3204;
const VERSION: u64 = 103;

const SUMMARY: u64 = 1;
const NAMES: u64 = 2;
const SYMBOLS: u64 = 3;
const OFFSETS: u64 = 4;
const METADATA: u64 = 5;
const PROFILES: u64 = 32;

const IS_FLOW_SENSITIVE: u32 = 34;
const IS_PREINLINED: u32 = 36;
const HAS_UNIQUE_NAMES: u32 = 34;
const HAS_PROBES: u32 = 32;
const HAS_ATTRIBUTES: u32 = 33;

#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn numbers<const N: usize>(&mut self, numbers: [u64; N]) {
        for number in numbers {
            leb128::write::unsigned(&mut self.0, number).expect("a vector takes any bytes");
        }
    }

    fn count(&mut self, count: usize) {
        self.numbers([count as u64]);
    }

    fn location(&mut self, location: Location) {
        self.numbers([location.offset.into(), location.discriminator.into()]);
    }

    fn strings<'a>(&mut self, names: impl IntoIterator<Item = &'a Name>) {
        names.into_iter().for_each(|name| self.0.extend(name.bytes().chain([0])));
    }
}

pub(super) fn encode(profile: &Profile) -> Vec<u8> {
    let writer = Writer { profile, names: name_table(profile) };
    let [mut names, mut offsets, mut nodes, mut symbols, mut metadata] = <[Bytes; 5]>::default();
    names.count(writer.names.len());
    names.strings(writer.names.keys().copied());
    offsets.count(profile.functions.len());
    for (name, node) in &profile.functions {
        offsets.numbers([writer.names[name], nodes.0.len() as u64]);
        nodes.numbers([node.head]);
        writer.node(&mut nodes, name, node);
        if profile.has_probes {
            writer.metadata(&mut metadata, name, node);
        }
    }
    symbols.strings(&profile.cold_symbols);

    let bit = |is_set: bool, position: u32| u64::from(is_set) << position;
    let traits = bit(profile.is_flow_sensitive, IS_FLOW_SENSITIVE)
        | bit(profile.is_preinlined, IS_PREINLINED);
    let has_unique_names = writer
        .names
        .keys()
        .copied()
        .chain(&profile.cold_symbols)
        .any(|it| updraft_binary::is_made_unique(it.as_bytes()));
    let parts = bit(profile.has_probes, HAS_PROBES) | bit(profile.is_preinlined, HAS_ATTRIBUTES);
    // LLVM reads the sections in this order, and each needs the ones before it.
    assemble([
        (
            SUMMARY,
            traits,
            summary(&Summary::with_hot_share(profile.functions.values(), profile.hot_share)),
        ),
        (NAMES, bit(has_unique_names, HAS_UNIQUE_NAMES), names),
        (OFFSETS, 0, offsets),
        (PROFILES, 0, nodes),
        (SYMBOLS, 0, symbols),
        (METADATA, parts, metadata),
    ])
}

fn assemble<const N: usize>(sections: [(u64, u64, Bytes); N]) -> Vec<u8> {
    let mut file = Bytes::default();
    file.numbers([MAGIC, VERSION]);
    file.0.extend((N as u64).to_le_bytes());
    let mut offset = (file.0.len() + N * 4 * size_of::<u64>()) as u64;
    for (kind, flags, content) in &sections {
        let size = content.0.len() as u64;
        file.0.extend([*kind, *flags, offset, size].into_iter().flat_map(u64::to_le_bytes));
        offset += size;
    }
    file.0.extend(sections.into_iter().flat_map(|(_, _, content)| content.0));
    file.0
}

fn summary(summary: &Summary) -> Bytes {
    let Summary { total, largest, largest_head, counts, functions, entries } = *summary;
    let mut out = Bytes::default();
    out.numbers([total, largest, largest_head, counts, functions, entries.len() as u64]);
    entries.iter().for_each(|it| out.numbers([it.cutoff.into(), it.least_count, it.counts]));
    out
}

fn name_table(profile: &Profile) -> BTreeMap<&Name, u64> {
    let mut names = BTreeSet::from_iter(profile.functions.keys());
    for function in profile.functions.values() {
        function.visit(&mut |node| {
            names.extend(node.children.keys().map(|(_, name)| name));
            names.extend(node.body.values().flat_map(|record| record.targets.keys()));
        });
    }
    names.into_iter().zip(0..).collect()
}

struct Writer<'a> {
    profile: &'a Profile,
    names: BTreeMap<&'a Name, u64>,
}

impl Writer<'_> {
    fn node(&self, out: &mut Bytes, name: &Name, node: &Node) {
        out.numbers([self.names[name], node.total, node.body.len() as u64]);
        for (&location, record) in &node.body {
            out.location(location);
            out.numbers([record.count, record.targets.len() as u64]);
            record.targets.iter().for_each(|(name, &count)| out.numbers([self.names[name], count]));
        }
        self.children(out, node, Self::node);
    }

    fn metadata(&self, out: &mut Bytes, name: &Name, node: &Node) {
        out.numbers([self.names[name], node.checksum.unwrap_or(0)]);
        if self.profile.is_preinlined {
            out.numbers([attributes(node)]);
        }
        self.children(out, node, Self::metadata);
    }

    fn children(&self, out: &mut Bytes, node: &Node, write: fn(&Self, &mut Bytes, &Name, &Node)) {
        out.count(node.children.len());
        for ((location, name), child) in &node.children {
            out.location(*location);
            write(self, out, name, child);
        }
    }
}
