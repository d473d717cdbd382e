//! Works out how much of the recorded execution the layout does not reach, and where that is.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use updraft_binary::{Binary, demangle};
use updraft_generator::{Outline, Profiles};
use updraft_io::printable;
use updraft_toolchain::{Project, shown};

/// A share below this is not worth the user's time.
const NOTABLE_SHARE: f64 = 0.05;
const NAMED_AT_MOST: usize = 3;

/// Hot code of the optimized file that does not follow the layout.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Missed {
    /// The functions, with the hottest first.
    pub functions: Vec<MissedFunction>,
}

/// A function that ran, and was not laid out.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MissedFunction {
    /// Its symbol.
    pub name: Box<[u8]>,
    /// Its estimated share of the execution in this file, from 0 to 1.
    pub share: f64,
    /// Why it was missed.
    pub cause: Cause,
    /// The object or archive that it was linked from, if that is known.
    pub origin: Option<PathBuf>,
}

/// Why a function was not laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The recorded build has no block map for it.
    NoBlockMap,
    /// It has a block map, but no layout can be given for it, as when another has its name.
    Unnameable,
    /// It has a layout, which the result does not follow.
    NotApplied,
}

/// The functions that ran, each with the cause that would hold if the result does not place it.
#[derive(Default)]
pub(crate) struct Heat(Vec<MissedFunction>);

impl Heat {
    /// Code without a graph is weighed by the branches and samples that reach it. The rest of the
    /// execution is shared among the functions with a graph, by the bytes that each executed.
    pub(crate) fn of(binary: &Binary, outline: &Outline, profiles: &Profiles) -> Self {
        let map = binary.block_map();
        let all = profiles.report.branches.saturating_add(profiles.report.hits).max(1) as f64;
        let mut without_graph = BTreeMap::new();
        let mut rest = 1.0;
        for &(address, count) in &outline.left_out {
            rest -= count as f64 / all;
            // The stubs of the PLT have no symbol, and nothing can be done about them.
            let Some(symbol) = binary.function_at(address) else { continue };
            let is_mapped = map.source_block(symbol.address).is_some();
            *without_graph.entry((&symbol.name, is_mapped)).or_insert(0.0) += count as f64 / all;
        }
        let function = |name: &[u8], share, cause| MissedFunction {
            name: name.into(),
            share,
            cause,
            origin: None,
        };
        let mut functions = Vec::new();
        for ((name, is_mapped), share) in without_graph {
            let cause = if is_mapped { Cause::Unnameable } else { Cause::NoBlockMap };
            functions.push(function(name, share, cause));
        }

        let bytes = outline.program.functions.iter().map(|graph| {
            graph.blocks.iter().map(|it| f64::from(it.size) * it.frequency as f64).sum::<f64>()
        });
        let share_per_byte = f64::max(rest, 0.0) / bytes.clone().sum::<f64>().max(1.0);
        let listed: HashSet<_> = profiles
            .cc
            .functions
            .iter()
            .filter_map(|it| it.names.first().map(|it| &**it))
            .collect();
        for (bytes, &origin) in bytes.zip(&outline.origins) {
            if let Some(name) = binary.names(&map[origin]).find(|name| listed.contains(name)) {
                functions.push(function(name, bytes * share_per_byte, Cause::NotApplied));
            }
        }
        Self(functions)
    }

    /// The functions of an order, with their shares of the execution.
    pub(crate) fn of_ordered(shares: Vec<(Box<[u8]>, f64)>) -> Self {
        let function =
            |(name, share)| MissedFunction { name, share, cause: Cause::NotApplied, origin: None };
        Self(shares.into_iter().map(function).collect())
    }

    /// Each function's share of the execution, times `factor`.
    pub(crate) fn weights(&self, factor: f64) -> HashMap<Box<[u8]>, f64> {
        self.0.iter().map(|it| (it.name.clone(), it.share * factor)).collect()
    }

    /// Adds the functions of one of several binaries, which has `share` of their execution.
    pub(crate) fn absorb(&mut self, other: Self, share: f64) {
        self.0
            .extend(other.0.into_iter().map(|it| MissedFunction { share: it.share * share, ..it }));
    }

    /// Notes that no layout can name these functions.
    pub(crate) fn mark_unnameable(&mut self, names: &[Box<[u8]>]) {
        let names: HashSet<_> = names.iter().collect();
        let named = self.0.iter_mut().filter(|it| names.contains(&it.name));
        named.for_each(|function| function.cause = Cause::Unnameable);
    }

    /// `placed` names the functions of `results` that follow the layout. If `has_renamed`, one that
    /// is absent is taken to be among those that the layout found under a new name.
    pub(crate) fn missed_in(
        self,
        results: &[Binary],
        placed: &[&[u8]],
        has_renamed: bool,
        project: &dyn Project,
    ) -> Missed {
        let placed: HashSet<_> = placed.iter().copied().collect();
        let present: HashSet<_> =
            results.iter().flat_map(Binary::symbols).map(|symbol| &*symbol.name).collect();
        let mut functions = self.0;
        functions.retain(|it| {
            let is_placed =
                placed.contains(&*it.name) || has_renamed && !present.contains(&*it.name);
            it.share > 0.0 && (it.cause != Cause::NotApplied || !is_placed)
        });
        functions.sort_by(|one, other| other.share.total_cmp(&one.share));
        let mut missed = Missed { functions };
        if missed.share() >= NOTABLE_SHARE {
            let names: Vec<_> = missed.functions.iter().map(|it| &*it.name).collect();
            let origins = project.origins(&names);
            for (function, origin) in missed.functions.iter_mut().zip(origins) {
                function.origin = origin;
            }
        }
        missed
    }
}

impl Missed {
    /// Their share of the execution in this file, from 0 to 1.
    pub fn share(&self) -> f64 {
        // An empty `sum` would be -0.
        self.functions.iter().fold(0.0, |sum, function| sum + function.share).min(1.0)
    }

    /// Gives a warning for each cause with a notable share. If only the sum of all causes is
    /// notable, it gives one for the largest.
    pub(crate) fn warnings(&self, project: &dyn Project) -> Vec<String> {
        let mut parts = [Cause::NoBlockMap, Cause::NotApplied, Cause::Unnameable].map(|cause| {
            let functions = self.functions.iter().filter(|it| it.cause == cause).cloned().collect();
            (cause, Self { functions })
        });
        parts.sort_by(|one, other| other.1.share().total_cmp(&one.1.share()));
        let notable = parts.iter().filter(|part| part.1.share() >= NOTABLE_SHARE).count();
        let count = notable.max(usize::from(self.share() >= NOTABLE_SHARE));
        let describe = |(cause, part): &(Cause, Self)| {
            let (why, remedy) = match cause {
                Cause::NoBlockMap => ("has no block map", project.remedy_for_missed_code()),
                Cause::NotApplied => (
                    "has changed since it was recorded, or was not compiled again with the layout",
                    format!("If it has changed, train again. {}", project.remedy_for_missed_code()),
                ),
                Cause::Unnameable => (
                    "has no name of its own that a layout could use",
                    "Give its functions distinct names".to_owned(),
                ),
            };
            format!(
                "{} of the execution in this file is not laid out, as that code {why}: {}. {remedy}",
                percent(part.share()),
                part.whereabouts()
            )
        };
        parts[..count].iter().map(describe).collect()
    }

    /// Names the hottest functions and their files, as in "luaV_execute (31%), from liblua.a (40%)".
    fn whereabouts(&self) -> String {
        let functions = self.functions.iter().map(|function| {
            let symbol = String::from_utf8_lossy(&function.name);
            (format!("{:.80}", printable(&*demangle(&symbol)).to_string()), function.share)
        });
        let mut origins = BTreeMap::new();
        for function in &self.functions {
            if let Some(origin) = &function.origin {
                *origins.entry(shown(origin).to_string()).or_insert(0.0) += function.share;
            }
        }
        let functions = hottest(functions.collect());
        if origins.is_empty() {
            return functions;
        }
        format!("{functions}, from {}", hottest(origins.into_iter().collect()))
    }
}

pub(crate) fn hottest(mut shares: Vec<(String, f64)>) -> String {
    shares.sort_by(|one, other| other.1.total_cmp(&one.1));
    // A share that would be printed as 0% is only counted, unless it is the largest.
    let visible = shares.iter().filter(|it| it.1 >= 0.005).count().clamp(1, NAMED_AT_MOST);
    let named = shares.iter().take(visible).map(|it| format!("{} ({})", it.0, percent(it.1)));
    let list = named.collect::<Vec<_>>().join(", ");
    match shares.len().saturating_sub(visible) {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_share_that_rounds_to_nothing_is_only_counted() {
        let shares = vec![("tiny.a".into(), 0.001), ("liblua.a".into(), 0.9)];
        assert_eq!(super::hottest(shares), "liblua.a (90%) and 1 more");
    }
}
