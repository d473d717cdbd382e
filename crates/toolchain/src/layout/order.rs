//! A layout that only orders functions, for a compiler that takes no order of blocks.
//!
//! gcc puts each function into a section of its name, and the blocks that it takes for cold into a
//! second one, whose symbol ends in `.cold`. GNU ld and gold order sections, and lld symbols.

use std::collections::{HashMap, HashSet};

use updraft_binary::{Binary, Symbol};
use updraft_layout_formats::LdProfile;

use super::huge_pages::MARKERS;
use super::verify::longest_rise;
use super::{Drift, Layout};

/// A script that GNU ld adds to its default one, or to the project's.
pub(crate) const GNU_LD_ORDER: &str = "gnu-ld-order.lds";
pub(crate) const GOLD_ORDER: &str = "gold-order.txt";

const COLD: &[u8] = b".cold";
/// What gcc's opinion of a function puts between `.text.` and its name. `unlikely.` is one more.
const PREFIXES: [&str; 4] = ["", "hot.", "startup.", "exit."];

type Name = Box<[u8]>;

/// The name without the suffix of a copy or a part, such as `.constprop.0` or `.lto_priv.0`.
fn stem(name: &[u8]) -> &[u8] {
    name.split(|&byte| byte == b'.').next().unwrap_or(name)
}

fn functions(binary: &Binary) -> impl Iterator<Item = &Symbol> {
    binary.symbols().iter().filter(|symbol| symbol.is_function)
}

impl Layout {
    /// Puts these functions of `binaries` in this order, and leaves their blocks alone.
    pub fn of_functions(names: Vec<Box<[u8]>>, binaries: &[Binary]) -> Self {
        let mut layout = Self::with_order(names);
        layout.fit_order_to(binaries);
        layout
    }

    pub(super) fn with_order(names: Vec<Name>) -> Self {
        let (cc, mut ld, llvm_options, clang_options, shapes) =
            <(_, LdProfile, _, _, _)>::default();
        ld.symbols = names;
        let (has_large_code, has_huge_pages) = (false, false);
        Self {
            cc,
            ld,
            llvm_options,
            clang_options,
            has_large_code,
            has_huge_pages,
            kept_heap: String::new(),
            orders_only_functions: true,
            shapes,
        }
    }

    /// Whether it leaves the blocks of each function to the compiler.
    pub fn orders_only_functions(&self) -> bool {
        self.orders_only_functions
    }

    /// Drops the functions that `binaries` lack, and gives their places to any copies that the
    /// compiler has made instead. The cold parts of all go last.
    pub fn fit_order_to(&mut self, binaries: &[Binary]) -> Drift {
        let built = || binaries.iter().flat_map(functions).map(|symbol| &*symbol.name);
        let present: HashSet<_> = built().collect();
        let earlier = std::mem::take(&mut self.ld.symbols);
        let listed: HashSet<_> = earlier.iter().map(|name| &**name).collect();
        let mut copies = HashMap::<_, Vec<_>>::new();
        for name in built().filter(|name| !listed.contains(name) && !name.ends_with(COLD)) {
            copies.entry(stem(name)).or_default().push(name);
        }

        let (mut order, mut drift) = (Vec::<Name>::new(), Drift::default());
        for name in earlier.iter().filter(|it| !it.ends_with(COLD) && !MARKERS.contains(&&***it)) {
            drift.functions += 1;
            if present.contains(&**name) {
                order.push(name.clone());
            } else if let Some(copies) = copies.remove(stem(name)) {
                drift.renamed += 1;
                order.extend(copies.into_iter().map(Name::from));
            } else {
                drift.gone += 1;
            }
        }
        // The cold parts that were seen to run keep their lead.
        let parts = order.iter().map(|name| Name::from([name, COLD].concat()));
        let parts = earlier.iter().filter(|name| name.ends_with(COLD)).cloned().chain(parts);
        let parts: Vec<_> = parts.filter(|part| present.contains(&**part)).collect();
        let mut seen = HashSet::new();
        self.ld.symbols =
            order.into_iter().chain(parts).filter(|it| seen.insert(it.clone())).collect();
        if std::mem::take(&mut self.has_huge_pages) {
            self.use_huge_pages();
        }
        drift
    }

    /// The functions and their parts, in the order that the linker is asked for.
    pub fn symbols(&self) -> &[Box<[u8]>] {
        &self.ld.symbols
    }

    /// Drops the functions that the linker could not move, such as those of prebuilt libraries.
    pub fn keep_placed_in(&mut self, binaries: &[Binary]) {
        let mut placed = HashSet::<Name>::new();
        for binary in binaries {
            let listed = self.symbols_in(binary);
            let rise = longest_rise(&Vec::from_iter(listed.iter().map(|it| it.1)));
            placed.extend(
                listed.iter().filter(|it| rise.binary_search(&it.1).is_ok()).map(|it| it.0.into()),
            );
        }
        // Without its name in the list, a cold part would be put beside its function.
        let stays = |name: &[u8]| placed.contains(name.strip_suffix(COLD).unwrap_or(name));
        self.ld.symbols.retain(|name| stays(name) || MARKERS.contains(&&**name));
    }

    /// The files of GNU ld and gold, with their content. A layout of blocks has none.
    pub(super) fn linker_files(&self) -> [(&'static str, String); 2] {
        if !self.orders_only_functions {
            return [GNU_LD_ORDER, GOLD_ORDER].map(|name| (name, String::new()));
        }
        let (mut script, mut list) = (String::new(), String::new());
        for sections in self.sections() {
            script += &format!("    *({})\n", sections.join(" "));
            list += &(sections.join("\n") + "\n");
        }
        if self.has_huge_pages {
            // GNU ld maps no padding between two sections, and the last huge page must be mapped whole.
            script += "    *(.updraft_huge_pages)\n";
        }
        let script =
            format!("SECTIONS {{\n  .text.hot : {{\n{script}  }}\n}} INSERT BEFORE .text;\n");
        [(GNU_LD_ORDER, script), (GOLD_ORDER, list)]
    }

    /// For each symbol, the sections that it may be in.
    fn sections(&self) -> Vec<Vec<String>> {
        // Any other character would mean something in a script.
        let is_plain =
            |it: &&str| it.chars().all(|it| it.is_ascii_alphanumeric() || "_.$".contains(it));
        let names = self.ld.symbols.iter().flat_map(|name| str::from_utf8(name)).filter(is_plain);
        let split: HashSet<_> = names.clone().filter_map(|it| it.strip_suffix(".cold")).collect();
        let of_name = |name: &str| match name.strip_suffix(".cold") {
            Some(function) => vec![format!(".text.unlikely.{function}")],
            None => {
                let prefixes =
                    PREFIXES.into_iter().chain((!split.contains(name)).then_some("unlikely."));
                prefixes.map(|prefix| format!(".text.{prefix}{name}")).collect()
            }
        };
        let is_late = |name: &&str| name.ends_with(".cold") || name.as_bytes() == MARKERS[1];
        let (late, early): (Vec<_>, Vec<_>) = names.partition(is_late);
        // What gcc takes for hot stays near, even if it was never sampled.
        let others = [vec![".text.hot".into(), ".text.hot.*".into()]];
        early.into_iter().map(of_name).chain(others).chain(late.into_iter().map(of_name)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cold_part_stays_apart_and_a_name_cannot_end_the_script() {
        let names = ["split", "whole", "a) } INPUT(b", "split.cold"];
        let sections = Layout::with_order(names.map(|it| it.as_bytes().into()).into()).sections();
        let unlikely = |at: usize| sections[at].iter().any(|it| it.starts_with(".text.unlikely."));
        assert_eq!([0, 1, 2, 3].map(unlikely), [false, true, false, true]);
        assert_eq!(sections[3..], [[".text.unlikely.split"]]);
    }
}
