//! Orders whole functions from samples and symbols, for a binary that has no block map.

use std::collections::BTreeMap;
use std::path::PathBuf;

use updraft_binary::{Binary, LinkAddress, Symbol};
use updraft_layout::{Block, BlockRef, Edge, EdgeKind, Function, Params, Program, ext_tsp};
use updraft_samples::Counts;

use crate::error::Failure;
use crate::{Error, Options, Report, generate};

/// What glibc and musl link into every program to start it. No order can move these prebuilt
/// functions, and they run once, so only chance puts them in a recording.
const START_UP: [&[u8]; 5] =
    [b"_start", b"_start_c", b"__libc_csu_init", b"__libc_csu_fini", b"_dl_relocate_static_pie"];

/// The functions that ran, in their new order.
#[derive(Debug)]
#[non_exhaustive]
pub struct FunctionOrder {
    /// The address of each, and its branches or timer samples.
    pub functions: Vec<(LinkAddress, u64)>,
    /// What went in, and what came of it.
    pub report: Report,
}

/// Puts each function after the caller that calls it most, and the densest of these groups first.
pub fn order_functions(
    binary: &Binary,
    recordings: &[PathBuf],
    options: &Options,
) -> Result<FunctionOrder, Error> {
    let mut read_options = generate::read_options(options);
    // Only a layout of blocks follows paths.
    read_options.path_budget = 0;
    let samples = updraft_samples::read(binary, recordings, &read_options, &|_| {})?;
    let ran = functions_that_ran(binary, &samples.counts);
    if ran.is_empty() {
        let stages = format!(
            "The recordings have {} samples, and none in its functions",
            samples.stats.samples
        );
        let advice = match binary.symbols() {
            [] => "Use the file from before it was stripped".to_owned(),
            _ => format!(
                "Record a longer run that exercises it. They have {}",
                samples.binaries_present()
            ),
        };
        return Err(Failure::Empty { binary: binary.path().to_owned(), stages, advice }.into());
    }
    let mut params = Params::default();
    params.reorder_hot_blocks = false;
    let (layout, _) = ext_tsp(&call_graph(binary, &samples.counts, &ran), &params);
    let placed = layout.clusters.iter().map(|cluster| ran[cluster.function as usize]);
    let functions = placed.map(|(symbol, events)| (symbol.address, events)).collect();

    let mut all: Vec<_> = binary.symbols().iter().filter(|it| it.is_function).collect();
    all.dedup_by_key(|symbol| symbol.address);
    let mut report = Report {
        hot_functions: ran.len() as u64,
        hot_bytes: ran.iter().map(|it| it.0.size).fold(0, u64::saturating_add),
        mapped_bytes: all.iter().map(|it| it.size).fold(0, u64::saturating_add),
        ..Report::default()
    };
    report.describe_order(binary, samples, options);
    Ok(FunctionOrder { functions, report })
}

/// By address, each with the branches that reach it and the timer samples that fell in it.
fn functions_that_ran<'a>(binary: &'a Binary, counts: &Counts) -> Vec<(&'a Symbol, u64)> {
    let targets = counts.branches.iter().filter_map(|(&(_, to), &count)| Some((to?, count)));
    let mut ran = BTreeMap::new();
    for (address, count) in targets.chain(counts.hits.iter().map(|(&at, &count)| (at, count))) {
        if let Some(symbol) = binary.function_at(address).filter(|it| it.is_function && count > 0) {
            let (_, events) = ran.entry(symbol.address).or_insert((symbol, 0_u64));
            *events = events.saturating_add(count);
        }
    }
    ran.into_values().filter(|it| !START_UP.contains(&&*it.0.name)).collect()
}

/// Each function has two blocks: its entry, which counts its calls, and all the rest.
fn call_graph(binary: &Binary, counts: &Counts, ran: &[(&Symbol, u64)]) -> Program {
    let index_at = |entry| ran.binary_search_by_key(&entry, |it| it.0.address).ok();
    let mut calls = BTreeMap::<_, u64>::new();
    for (&(from, to), &count) in &counts.branches {
        let caller = from.and_then(|from| index_at(binary.function_at(from)?.address));
        if let Some(pair) = caller.zip(to.and_then(index_at)).filter(|pair| pair.0 != pair.1) {
            let total = calls.entry(pair).or_default();
            *total = total.saturating_add(count);
        }
    }
    let function = |&(symbol, events): &(&Symbol, u64)| {
        let size = u32::try_from(symbol.size).unwrap_or(u32::MAX);
        let mut blocks = [0, size].map(|size| Block::new(symbol.address.0, size));
        blocks[1].frequency = events;
        Function::new(blocks.into())
    };
    let mut functions: Vec<_> = ran.iter().map(function).collect();
    for ((caller, callee), count) in calls {
        let entry = &mut functions[callee].blocks[0];
        entry.frequency = entry.frequency.saturating_add(count);
        let target = BlockRef { function: callee as u32, block: 0 };
        functions[caller].edges.push(Edge::new(1, target, EdgeKind::Call, count));
    }
    Program::new(functions)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_in_the_start_up_code_asks_for_no_place() {
        let binary = Binary::open(&std::env::current_exe().unwrap()).unwrap();
        let mut counts = Counts::default();
        for name in ["_start", "main"] {
            let symbol = binary.symbols().iter().find(|it| &*it.name == name.as_bytes()).unwrap();
            counts.hits.insert(symbol.address, 1);
        }
        let ran = functions_that_ran(&binary, &counts);
        assert_eq!(Vec::from_iter(ran.iter().map(|it| &*it.0.name)), [b"main"]);
    }
}
