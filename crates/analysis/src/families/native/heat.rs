//! Shares out a profile's instruction fetches among its binaries, functions and lines.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use updraft_binary::{Binary, BuildId, FileOffset, Lack, LinkAddress, SourceLine};
use updraft_samples::{Kind, MergedBinary, Row, StoredSymbols};

use super::counts::{Counts, file_name_of};
use super::enough::Coverage;
use super::spots::{HotOutside, Scale, Spot};
use crate::code::Code;
use crate::context::Context;
use crate::warning::Warning;

/// Where the execution went. Each list has its hottest entry first, and shares are from 0 to 1.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Heat<'a> {
    /// Every binary that has samples.
    pub binaries: Vec<HotBinary<'a>>,
    /// The rest of the execution.
    pub outside: Vec<HotOutside>,
    /// The functions of the binaries whose names were at hand.
    pub functions: Vec<HotFunction>,
    /// The source lines of those that have debug information.
    pub lines: Vec<HotLine>,
    /// Whether the functions and lines are only those of the binary that the user named.
    pub is_restricted: bool,
}

/// A program or library that has samples.
#[derive(Debug)]
#[non_exhaustive]
pub struct HotBinary<'a> {
    /// Its identity and totals.
    pub part: MergedBinary<'a>,
    /// Its counts.
    pub rows: Vec<Row>,
    /// Its share of the execution.
    pub share: f64,
    /// The samples that were taken in it. Merged counts do not tell.
    pub samples: Option<u64>,
    /// Whether it has the samples for a layout.
    pub coverage: Coverage,
    /// Whether its ELF file was at hand.
    pub is_named: bool,
    /// Whether its functions have the names that the recording stores, for want of that file.
    pub has_stored_names: bool,
    /// Whether any of its samples has a source line.
    pub has_lines: bool,
    /// How to build it so that they have.
    pub(crate) way_to_lines: &'static str,
    /// Its code that ran, with shares that add up to its own.
    pub(crate) spots: Vec<Spot>,
}

/// A function, or the code of a section that has no symbol.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct HotFunction {
    /// Its demangled name, or else a description in brackets.
    pub name: String,
    /// Its name as the linker knows it.
    pub symbol: Option<String>,
    /// The file name of its binary.
    pub binary: String,
    /// Where it starts.
    pub source: Option<SourceLine>,
    /// Its share of the execution.
    pub share: f64,
    /// Taken branches to its entry.
    pub calls: u64,
    /// Taken branches from within it.
    pub branches: u64,
    /// Samples of the instruction pointer within it.
    pub hits: u64,
}

/// A line of source code.
#[derive(Debug)]
#[non_exhaustive]
pub struct HotLine {
    /// The line.
    pub source: SourceLine,
    /// The function that holds most of its heat, if it was inlined in several.
    pub function: String,
    /// Its share of the execution.
    pub share: f64,
}

pub(crate) fn is_taken(row: &Row) -> bool {
    matches!(row.kind, Kind::Branch | Kind::SampledBranch)
}

/// A binary's counts, and the code that they show to have run.
#[derive(Clone)]
struct Counted<'a> {
    part: MergedBinary<'a>,
    rows: Vec<Row>,
    spots: Vec<Spot>,
}

/// The file at a recorded path, if it is still the build that ran.
fn recorded_file(part: &MergedBinary<'_>, context: &Context<'_>) -> Option<Binary> {
    let id = part.build_id()?;
    let paths = part.paths().iter().map(Path::new).filter(|path| path.is_absolute());
    let mut same = paths.filter(|path| BuildId::of_file(path).is_some_and(|it| it.matches(id)));
    Binary::open(same.next()?).map_err(|cause| context.warn(Warning::UnreadableBinary(cause))).ok()
}

impl<'a> Heat<'a> {
    /// Functions are those of `only` if that ran, and else those of every file that is still there.
    pub(super) fn of(
        counts: &'a Counts,
        only: Option<&Binary>,
        with_lines: bool,
        context: &Context<'_>,
    ) -> Self {
        let Counts { merged, sampled, overview, .. } = counts;
        let chosen = only.map(|binary| merged.parts_of(binary)).unwrap_or_default();
        let parts = merged.binaries().into_iter().map(|part| (part.rows(), part));
        let parts: Vec<_> = parts.collect();
        let is_look_ahead = overview.as_ref().is_some_and(|it| it.is_look_ahead);
        let rows = parts.iter().flat_map(|it| &it.0);
        let scale = Scale::of(merged, rows, sampled.as_ref(), is_look_ahead);
        let is_restricted = !chosen.is_empty();
        let mut heat = Self { is_restricted, outside: scale.outside(), ..Self::default() };
        let mut of_only = Vec::new();
        for (rows, part) in parts {
            let is_chosen = chosen.contains(&part);
            let file = if is_restricted { None } else { recorded_file(&part, context) };
            let stored = sampled.as_ref().and_then(|it| it.symbols_of(&part));
            let stored = stored.filter(|_| !is_restricted && file.is_none());
            let counted = Counted { spots: scale.spots(&part, &rows), part, rows };
            let stored =
                stored.filter(|it| counted.spots.iter().any(|spot| it.at(spot.from).is_some()));
            let lines_before = heat.lines.len();
            if let Some(file) = &file {
                heat.add_code(
                    &Code::new(file, with_lines, context),
                    std::slice::from_ref(&counted),
                );
            } else if let Some(symbols) = stored {
                heat.add_stored(symbols, &counted);
            } else if is_chosen {
                of_only.push(counted.clone());
            }
            let Counted { part, rows, spots } = counted;
            heat.binaries.push(HotBinary {
                share: spots.iter().fold(0.0, |sum, spot| sum + spot.share),
                samples: scale.samples_in(&part),
                coverage: Coverage::of(&part),
                is_named: is_chosen || file.is_some(),
                has_stored_names: stored.is_some(),
                way_to_lines: file
                    .as_ref()
                    .or(only.filter(|_| is_chosen))
                    .map_or("", |it| it.remedy(Lack::SourceLines)),
                has_lines: heat.lines.len() > lines_before,
                part,
                rows,
                spots,
            });
        }
        if let Some(binary) = only
            && !of_only.is_empty()
        {
            heat.add_code(&Code::new(binary, with_lines, context), &of_only);
            let has_lines = !heat.lines.is_empty();
            heat.binaries.iter_mut().for_each(|it| it.has_lines = it.is_named && has_lines);
        }
        heat.binaries.sort_by(|one, other| other.share.total_cmp(&one.share));
        heat.functions.sort_by(|one, other| other.share.total_cmp(&one.share));
        heat.lines.sort_by(|one, other| other.share.total_cmp(&one.share));
        heat
    }

    fn add_stored(&mut self, symbols: &StoredSymbols, counted: &Counted<'_>) {
        let mut functions = BTreeMap::<Option<(FileOffset, &str)>, HotFunction>::new();
        for spot in &counted.spots {
            let function = functions.entry(symbols.at(spot.from)).or_default();
            function.share += spot.share;
            function.hits += spot.hits;
        }
        let binary = file_name_of(&counted.part);
        self.functions.extend(functions.into_iter().map(|(symbol, function)| HotFunction {
            name: symbol.map_or("[no symbol]".into(), |it| Code::readable(it.1.as_bytes())),
            symbol: symbol.map(|it| it.1.into()),
            binary: binary.clone(),
            ..function
        }));
    }

    fn add_code(&mut self, code: &Code<'_>, parts: &[Counted<'_>]) {
        let mut attribution =
            Attribution { code, functions: BTreeMap::new(), lines: HashMap::new() };
        for Counted { part, rows, spots } in parts {
            let link = part.translator(code.binary);
            for row in rows.iter().filter(|row| is_taken(row)) {
                attribution.add_branch(row.from.and_then(&link), row.to.and_then(&link), row.count);
            }
            for spot in spots {
                if let Some(from) = link(spot.from) {
                    attribution.add_spot(from, spot);
                }
            }
        }
        let Attribution { functions, lines, .. } = attribution;
        let mut lines: Vec<_> = lines.into_iter().collect();
        lines.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        for alike in lines.chunk_by(|one, other| one.0.0 == other.0.0) {
            let hottest = alike.iter().max_by(|one, other| one.1.total_cmp(&other.1));
            self.lines.extend(hottest.map(|((source, function), _)| HotLine {
                source: source.clone(),
                function: functions[function].name.clone(),
                share: alike.iter().map(|(_, share)| share).sum(),
            }));
        }
        let binary = file_name_of(&parts[0].part);
        self.functions
            .extend(functions.into_values().map(|it| HotFunction { binary: binary.clone(), ..it }));
    }
}

/// A function's entry, or for code without a symbol the start of its section.
type Key = (bool, LinkAddress);

/// The heat of one binary's functions and lines, as its rows are added.
struct Attribution<'a> {
    code: &'a Code<'a>,
    functions: BTreeMap<Key, HotFunction>,
    lines: HashMap<(SourceLine, Key), f64>,
}

impl Attribution<'_> {
    fn add_branch(&mut self, from: Option<LinkAddress>, to: Option<LinkAddress>, count: u64) {
        let grow = |total: &mut u64| *total = total.saturating_add(count);
        let is_entry = |to| self.code.function_at(to).is_some_and(|it| it.address == to);
        if let Some(entry) = to
            && is_entry(entry)
        {
            grow(&mut self.function_at(entry).1.calls);
        }
        if let Some(from) = from {
            grow(&mut self.function_at(from).1.branches);
        }
    }

    fn add_spot(&mut self, from: LinkAddress, spot: &Spot) {
        let (key, function) = self.function_at(from);
        function.hits = function.hits.saturating_add(spot.hits);
        function.share += spot.share;
        for (_, line, share) in spot.by_line(from, &self.code.lines) {
            *self.lines.entry((line, key)).or_default() += share;
        }
    }

    fn function_at(&mut self, address: LinkAddress) -> (Key, &mut HotFunction) {
        let code = self.code;
        let symbol = code.function_at(address);
        let section = code.binary.section_at(address);
        let start = symbol.map(|it| it.address).or(section.map(|it| it.addresses.start));
        let key = (symbol.is_some(), start.unwrap_or_default());
        let new = || match symbol {
            Some(symbol) => HotFunction {
                name: Code::readable(&symbol.name),
                symbol: Some(String::from_utf8_lossy(&symbol.name).into()),
                source: code.source_of(symbol.address),
                ..HotFunction::default()
            },
            None => {
                let section =
                    section.map_or("any section".into(), |it| String::from_utf8_lossy(&it.name));
                HotFunction { name: format!("[no symbol in {section}]"), ..HotFunction::default() }
            }
        };
        (key, self.functions.entry(key).or_insert_with(new))
    }
}
