//! Notices the functions that have changed since a layout was made.

use std::collections::{BTreeSet, HashMap, HashSet};

use updraft_binary::Binary;
use updraft_layout_formats::FunctionProfile;

use super::{Functions, Layout, Mapped, unwinding};

/// How a build differs from the one that a layout was made for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drift {
    /// The functions that the layout had.
    pub functions: usize,
    /// Those whose blocks are no longer the same. They now keep the compiler's block order.
    pub changed: usize,
    /// Those that the build does not have.
    pub gone: usize,
    /// Those found again under another hash, as after a move of the sources or a crate's new version.
    pub renamed: usize,
    /// Those through which an exception could not pass in this build. They now keep the compiler's
    /// block order.
    pub unsafe_functions: usize,
}

impl Drift {
    /// Whether the build followed directives that have now been corrected.
    pub fn needs_rebuild(&self) -> bool {
        self.changed + self.renamed + self.unsafe_functions > 0
    }
}

/// A hash of what a layout cannot alter: the blocks' IDs, landing pads and calls. Jumps come and go,
/// which changes sizes, and the flags of a block with a conditional tail call. The value is stored,
/// so it must never change.
pub(super) fn shape((map, function): Mapped<'_>) -> u64 {
    let blocks = function.block_ids().map(|id| {
        let calls = map.call_offsets(id).map_or(0, |calls| calls.len() as u32);
        [map[id].number, map[id].flags.is_landing_pad().into(), calls]
    });
    // Clones repeat their original.
    let bytes = BTreeSet::from_iter(blocks).into_iter().flatten().flat_map(u32::to_le_bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |fnv, byte| {
        (fnv ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// A name less its hashes: of a source path, of a module, or of a crate's version and settings.
fn stem(name: &[u8]) -> Vec<u8> {
    let is_suffix = |rest: &[u8]| {
        let digits = rest.strip_prefix(b".__uniq.").or_else(|| rest.strip_prefix(b".llvm."));
        digits.is_some_and(|digits| digits.first().is_some_and(u8::is_ascii_digit))
    };
    let name = &name[..(0..name.len()).find(|&at| is_suffix(&name[at..])).unwrap_or(name.len())];
    let rust_name = str::from_utf8(name).ok().and_then(|it| rustc_demangle::try_demangle(it).ok());
    rust_name.map_or_else(|| name.to_vec(), |path| format!("{path:#}").into_bytes())
}

/// The symbols that the compiler gives the parts of a function.
fn part_suffixes(profile: &FunctionProfile) -> impl Iterator<Item = String> {
    let numbered = (0..profile.clusters.len()).map(|part| format!(".__part.{part}"));
    ["", ".cold", ".eh"].map(String::from).into_iter().chain(numbered)
}

impl Layout {
    /// Compares the layout with a mapped build, and corrects or drops what no longer fits, and what
    /// has broken a function's unwinding.
    pub fn adapt_to(&mut self, binary: &Binary) -> Drift {
        self.adapt_to_all(std::slice::from_ref(binary))
    }

    /// Does the same as [`adapt_to`](Self::adapt_to) for several binaries of one build.
    pub fn adapt_to_all(&mut self, binaries: &[Binary]) -> Drift {
        let functions = Functions::of(binaries);
        let listed: HashSet<_> = self.cc.functions.iter().flat_map(|it| it.names.clone()).collect();
        let mut unlisted = HashMap::<_, Vec<_>>::new();
        for (&name, &function) in functions.0.iter().filter(|(name, _)| !listed.contains(**name)) {
            unlisted.entry(stem(name)).or_default().push((name, function));
        }
        let mut drift = Drift { functions: self.cc.functions.len(), ..Drift::default() };
        let mut new_symbols = HashMap::new();
        self.cc.functions.retain_mut(|profile| {
            let Some(first) = profile.names.first().cloned() else { return false };
            let expected = self.shapes.get(&first).copied();
            let fits = |(map, function): Mapped<'_>| match expected {
                Some(expected) => shape((map, function)) == expected,
                None => {
                    let ids: HashSet<_> =
                        map.blocks_of(function).iter().map(|it| it.number).collect();
                    profile.clusters.iter().flatten().all(|block| ids.contains(&block.id))
                }
            };
            if let Some(function) = functions.find(&profile.names) {
                let is_same = fits(function);
                drift.changed += usize::from(!is_same);
                return is_same;
            }
            let namesakes = unlisted.get_mut(&stem(&first));
            let only_fit = namesakes.and_then(|namesakes| {
                let mut fitting = (0..namesakes.len()).filter(|&at| fits(namesakes[at].1));
                let at = fitting.next().filter(|_| fitting.next().is_none())?;
                Some(namesakes.swap_remove(at).0)
            });
            let Some(name) = only_fit else {
                drift.gone += 1;
                return false;
            };
            drift.renamed += 1;
            for suffix in part_suffixes(profile) {
                let with_suffix =
                    |name: &[u8]| Box::<[u8]>::from([name, suffix.as_bytes()].concat());
                new_symbols.insert(with_suffix(&first), with_suffix(name));
            }
            profile.names = vec![name.into()];
            self.shapes.extend(expected.map(|shape| (name.into(), shape)));
            true
        });
        let broken: HashSet<_> = binaries.iter().flat_map(unwinding::broken_functions).collect();
        // A function that was renamed has not been built with its directives yet.
        let is_broken = |profile: &mut FunctionProfile| {
            profile.names.iter().any(|name| listed.contains(name) && broken.contains(&**name))
        };
        drift.unsafe_functions = self.cc.functions.extract_if(.., is_broken).count();
        for symbol in &mut self.ld.symbols {
            if let Some(new) = new_symbols.remove(symbol) {
                *symbol = new;
            }
        }
        drift
    }
}

#[cfg(test)]
mod tests {
    use super::stem;

    #[test]
    fn only_hashes_are_dropped() {
        assert_eq!(stem(b"_ZL4stepi.__uniq.123.llvm.45"), b"_ZL4stepi");
        assert_eq!(stem(b"step.llvm.45"), b"step");
        assert_eq!(stem(b"a.llvm.b.cold"), b"a.llvm.b.cold");
        assert_eq!(stem(b"_ZN6engine7advance17hfc4fe93004c48e59E.llvm.1"), b"engine::advance");
        assert_eq!(stem(b"_RNvCs1234_6engine7advance"), b"engine::advance");
    }
}
