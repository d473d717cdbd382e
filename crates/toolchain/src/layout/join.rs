//! Makes one layout for several binaries of a build.
//!
//! An object that two of them share is compiled once, and the compiler finds a function's
//! directives by its name alone. So each name gets one block order for the whole build.

use std::collections::{HashMap, HashSet};
use std::slice;

use updraft_binary::Binary;

use super::{Functions, Layout, drift};

/// The layout that one binary would get alone.
#[derive(Debug)]
#[non_exhaustive]
pub struct Part {
    /// That layout.
    pub layout: Layout,
    /// How much each function ran in this binary, by its first name, in one unit for all parts.
    pub weights: HashMap<Box<[u8]>, f64>,
}

impl Part {
    /// A part whose functions have no weights yet.
    pub fn new(layout: Layout) -> Self {
        Self { layout, weights: HashMap::new() }
    }
}

impl Layout {
    /// Joins `parts`, of which the first decides the compiler's options and the order of shared
    /// functions. `binaries` are all that get the layout, also those without a part.
    ///
    /// A shared function gets the block order of the part in which it ran most. A name that stands
    /// for different code in two binaries gets none, and is returned beside the layout. There is no
    /// layout if the parts have only functions that those binaries lack.
    pub fn join(parts: Vec<Part>, binaries: &[Binary]) -> Option<(Self, Vec<Box<[u8]>>)> {
        let built: Vec<_> = binaries.iter().map(|it| Functions::of(slice::from_ref(it))).collect();
        let mut joined = parts.first()?.layout.clone();
        joined.cc.functions.clear();
        joined.ld.symbols.clear();
        joined.shapes.clear();

        let mut offers = Vec::new();
        let mut listed = HashSet::new();
        for Part { layout, weights } in parts {
            joined.has_large_code |= layout.has_large_code;
            let symbols = layout.ld.symbols.into_iter();
            joined.ld.symbols.extend(symbols.filter(|symbol| listed.insert(symbol.clone())));
            for profile in layout.cc.functions {
                let first = profile.names.first();
                let weight = first.and_then(|name| weights.get(name)).copied().unwrap_or(0.0);
                let shape = first.and_then(|name| layout.shapes.get(name)).copied();
                offers.push((offers.len(), weight, shape, profile));
            }
        }

        offers.sort_by(|one, other| other.1.total_cmp(&one.1));
        let has_offers = !offers.is_empty();
        let (mut taken, mut clashing) = (HashSet::new(), Vec::new());
        offers.retain(|(_, _, shape, profile)| {
            if profile.names.iter().any(|name| taken.contains(name)) {
                return false;
            }
            taken.extend(profile.names.iter().cloned());
            let mut namesakes = built.iter().filter_map(|it| it.find(&profile.names)).peekable();
            if namesakes.peek().is_none() {
                return false;
            }
            let is_one_function = namesakes.all(|it| Some(drift::shape(it)) == *shape);
            if !is_one_function {
                clashing.extend(profile.names.first().cloned());
            }
            is_one_function
        });
        if has_offers && offers.is_empty() {
            return None;
        }
        offers.sort_by_key(|offer| offer.0);
        for (_, _, shape, profile) in offers {
            joined.shapes.extend(profile.names.first().cloned().zip(shape));
            joined.cc.functions.push(profile);
        }
        Some((joined, clashing))
    }
}
