//! Reads a finished binary, to see whether the compiler and the linker did as they were asked.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::slice;

use updraft_binary::{Binary, LinkAddress};
use updraft_layout_formats::FunctionProfile;

use super::{Functions, Layout, Mapped};
use crate::Error;
use crate::error::fail;

/// How many things are where they were asked to be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Those that are.
    pub placed: usize,
    /// All of them.
    pub asked: usize,
}

impl Tally {
    fn add(&mut self, placed: usize, asked: usize) {
        self.placed += placed;
        self.asked += asked;
    }
}

/// What a binary shows of a layout.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Verification {
    /// Functions with every block in place.
    pub functions: Tally,
    /// Blocks that follow the block that they should.
    pub blocks: Tally,
    /// Functions and their parts that are in the linker's order.
    pub symbols: Tally,
    /// The functions that were to be split, which cannot be in place by chance.
    split_functions: Tally,
}

impl Verification {
    /// An error if the compiler or the linker ignored its profile.
    pub fn require_applied(&self) -> Result<(), Error> {
        let Tally { placed, asked } =
            if self.split_functions.asked > 0 { self.split_functions } else { self.functions };
        if placed * 2 < asked {
            fail!(
                Verification,
                "the layout was ignored: only {placed} of {asked} hot functions have their blocks in the \
                 order asked for. The build reused older objects or overrode LLVM's option \
                 basic-block-sections. Start from a clean build, and turn off compiler caches"
            );
        }
        let Tally { placed, asked } = self.symbols;
        if asked > 1 && placed * 2 <= asked {
            fail!(
                Verification,
                "the function order was ignored: only {placed} of {asked} symbols are in the order asked \
                 for. Let the build link through the compiler, with no linker script that sorts .text"
            );
        }
        Ok(())
    }
}

impl Layout {
    /// Compares the layout with a binary that was built from it.
    pub fn verify(&self, binary: &Binary) -> Verification {
        self.verify_all(slice::from_ref(binary))
    }

    /// Compares the layout with several binaries of one build.
    pub fn verify_all(&self, binaries: &[Binary]) -> Verification {
        let (functions, mut result) = (Functions::of(binaries), Verification::default());
        for Tally { placed, asked } in binaries.iter().map(|it| self.ordered_symbols(it)) {
            result.symbols.add(placed, asked);
        }
        for profile in &self.cc.functions {
            let function = functions.find(&profile.names);
            let asked = profile.clusters.iter().map(Vec::len).sum();
            let placed = function.map_or(0, |function| placed_blocks(function, profile));
            result.blocks.add(placed, asked);
            result.functions.add(usize::from(placed == asked), 1);
            let has_cold_part =
                function.is_none_or(|(_, function)| function.block_ids().len() > asked);
            if has_cold_part || profile.clusters.len() > 1 {
                result.split_functions.add(usize::from(placed == asked), 1);
            }
        }
        result
    }

    /// The first name of each function that has all its blocks in place in `binary`.
    pub fn placed_functions(&self, binary: &Binary) -> Vec<&[u8]> {
        let functions = Functions::of(slice::from_ref(binary));
        let is_placed = |profile: &&FunctionProfile| {
            let asked: usize = profile.clusters.iter().map(Vec::len).sum();
            let function = functions.find(&profile.names);
            function.is_some_and(|it| placed_blocks(it, profile) == asked)
        };
        self.cc.functions.iter().filter(is_placed).map(|profile| &*profile.names[0]).collect()
    }

    /// The linker keeps an order only within an output section.
    fn ordered_symbols(&self, binary: &Binary) -> Tally {
        let (mut sections, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new());
        let listed = self.symbols_in(binary).into_iter().map(|it| it.1);
        for address in listed.filter(|&address| seen.insert(address)) {
            // Whole functions are asked to be in one section, so any that is not has stayed behind.
            let section = binary.section_at(address).filter(|_| !self.orders_only_functions);
            sections.entry(section.map(|it| it.addresses.start)).or_default().push(address);
        }
        Tally {
            placed: sections.values().map(|it| longest_rise(it).len()).sum(),
            asked: seen.len(),
        }
    }

    /// The symbols of the linker's order that `binary` has, with their addresses.
    pub(super) fn symbols_in(&self, binary: &Binary) -> Vec<(&[u8], LinkAddress)> {
        let mut addresses = HashMap::new();
        for symbol in binary.symbols() {
            addresses.entry(&*symbol.name).or_insert(symbol.address);
        }
        self.ld.symbols.iter().filter_map(|it| Some((&**it, *addresses.get(&**it)?))).collect()
    }
}

/// The compiler gathers landing pads into one section if they would be in several, so they are
/// in place wherever they are, and do not separate their neighbours.
fn placed_blocks((map, function): Mapped<'_>, profile: &FunctionProfile) -> usize {
    let pads = map.blocks_of(function).iter().filter(|block| block.flags.is_landing_pad());
    let pads: HashSet<_> = pads.map(|block| block.number).collect();
    // Each block with the one before it, and whether it ends its section.
    let links = |ids: Vec<u32>| -> Vec<_> {
        let ids: Vec<_> = ids.into_iter().filter(|id| !pads.contains(id)).collect();
        let link = |at: usize| (at.checked_sub(1).map(|it| ids[it]), ids[at], at + 1 == ids.len());
        (0..ids.len()).map(link).collect()
    };
    let ranges = map.ranges_of(function).iter();
    let actual: HashSet<_> = ranges
        .flat_map(|range| links(range.block_ids().map(|id| map[id].number).collect()))
        .collect();
    let clusters = profile.clusters.iter();
    let asked = clusters.flat_map(|cluster| links(cluster.iter().map(|block| block.id).collect()));
    let asked_pads = profile.clusters.iter().flatten().filter(|block| pads.contains(&block.id));
    asked.filter(|link| actual.contains(link)).count() + asked_pads.count()
}

/// The longest increasing subsequence, so that one stray item counts once.
pub(super) fn longest_rise<T: Ord + Copy>(items: &[T]) -> Vec<T> {
    // For each length, the place of the lowest item that ends a rise so long.
    let (mut ends, mut previous) = (Vec::<usize>::new(), Vec::new());
    for (place, item) in items.iter().enumerate() {
        let length = ends.partition_point(|&end| items[end] < *item);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = place,
            None => ends.push(place),
        }
    }
    let places = std::iter::successors(ends.last().copied(), |&place| previous[place]);
    let mut rise: Vec<_> = places.map(|place| items[place]).collect();
    rise.reverse();
    rise
}

#[cfg(test)]
mod tests {
    use super::longest_rise;

    #[test]
    fn a_stray_symbol_does_not_condemn_those_after_it() {
        assert_eq!(longest_rise(&[9, 1, 2, 3]), [1, 2, 3]);
        assert_eq!(longest_rise(&[4, 3, 2, 1]), [1]);
        assert_eq!(longest_rise::<u8>(&[]), [0; 0]);
    }
}
