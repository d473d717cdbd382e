//! Makes a line profile that suits one release of gcc.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use updraft_binary::{Binary, LinkAddress, TransferKind};
use updraft_frames::{DebugInfo, Function};

use super::encode::encode;
use super::names;
use super::release::Release;
use crate::code::Instruction;
use crate::compiler::{self, Compiler};
use crate::error::Problem;
use crate::executed::Executed;
use crate::export::made_of_each;
use crate::lines::{self, Lines};
use crate::marks::Marks;
use crate::profile::{Functions, Location, Node, absorb, add};
use crate::recorded::Recorded;
use crate::{Error, Exported, Kind, Options, Report, Unsampled};

const ADVICE: &str = "Build it with gcc's `-g1` or `-g`, do not strip it, and record it again";
/// If several releases built the code, this many of the hottest addresses choose among them.
const VOTERS: usize = 32;

pub(crate) fn export(inputs: &[(&Binary, Recorded)], options: &Options) -> Result<Exported, Error> {
    let make = |(binary, recorded): &(&Binary, Recorded)| profile_of(binary, recorded, options);
    let ((mut profile, release, mut report), others) = made_of_each(inputs, make)?;
    for (other, _, other_report) in others {
        absorb(&mut profile, other);
        report.absorb(other_report);
    }
    report.functions = profile.len() as u64;
    Ok(Exported { bytes: encode(&profile, release.version()), report })
}

fn profile_of(
    binary: &Binary,
    recorded: &Recorded,
    options: &Options,
) -> Result<(Functions, Release, Report), Error> {
    let compiler = Marks::read(binary)?.compiler.filter(|&it| it != Compiler::Gcc);
    let advice = match compiler {
        Some(Compiler::Go) => compiler::advice(compiler, Kind::Line),
        Some(_) => "LLVM built it, so use --to llvm".into(),
        None => ADVICE.into(),
    };
    let debug_info = lines::debug_info(binary, &advice)?;
    let addresses = recorded.addresses();
    let mut functions = debug_info.functions_at(&addresses)?;
    let builders = builders(&debug_info, recorded, &addresses);
    let builder = builders.first().copied();
    let release = options.gcc.resolve(builder);
    for function in &mut functions {
        names::name_by_symbol(binary, function);
        rejoin_parts(function);
    }
    if release.is_some_and(Release::is_reworked) {
        functions.iter_mut().for_each(names::name_inlined_constructors);
        names::tell_apart(&mut functions);
    }
    let mut lines = Lines::new(binary, functions, &addresses)?;
    // Functions without DWARF are still the targets of calls.
    for routine in &mut lines.code.routines[lines.functions.len()..] {
        routine.name = names::original(&routine.name).into();
    }
    let mut report = Report::new(binary, recorded, |it| lines.has_place(it), &advice)?;
    let Some(release) = release else {
        let what = "sampled code that gcc compiled with debug information";
        return Err(Error::new(binary.path(), Problem::Lacks { what, advice }));
    };

    let mut executed = Executed::new(&lines.code, &recorded.samples.counts, options.literal);
    drop_calls_of_own_parts(binary, &lines, &mut executed);
    keep_indirect_targets(&lines, release, &mut executed);
    // The builder's discriminators are decoded as it wrote them, and then reduced for the reader.
    let counted = lines.profile(&executed, &builder.unwrap_or(release));
    let mut profile = Functions::new();
    for (name, node) in counted.into_iter().filter(|(name, _)| !name.is_empty()) {
        let reduce = |raw| release.looked_up(builder.unwrap_or(release).looked_up(raw));
        let node = add_up_copies(node, &reduce);
        // A function that ran was entered, if only before the recording. gcc 12 takes one that was
        // not for cold.
        profile.insert(name, Node { head: node.head.max(1), ..node });
    }

    report.warnings.extend(lines::missing_files(&debug_info));
    report.warnings.extend(mismatch(release, &builders));
    describe_use(&mut report, release, recorded, options)?;
    Ok((profile, release, report))
}

/// The releases that built the sampled code, with that of the hottest code first.
fn builders(debug_info: &DebugInfo, recorded: &Recorded, addresses: &[u64]) -> Vec<Release> {
    let at = |addresses: &[u64]| -> BTreeSet<_> {
        debug_info.producers_at(addresses).iter().filter_map(|it| Release::named_in(it)).collect()
    };
    let mut releases = Vec::from_iter(at(addresses));
    if releases.len() > 1 {
        let mut hottest: Vec<_> = recorded.observations().collect();
        hottest.sort_unstable_by_key(|&(address, count)| (Reverse(count), address));
        let mut votes = BTreeMap::new();
        for &(address, count) in hottest.iter().take(VOTERS) {
            at(&[address]).into_iter().for_each(|it| add(votes.entry(it).or_default(), count));
        }
        releases.sort_by_key(|release| Reverse((votes.get(release).copied(), *release)));
    }
    releases
}

/// gcc splits a function, and may inline the part into it again. DWARF then shows a call of the
/// function to itself on its first line. A build with a profile splits only after reading it.
fn rejoin_parts(function: &mut Function) {
    let mut owners = Vec::with_capacity(function.scopes.len());
    for index in 0..function.scopes.len() {
        let scope = &function.scopes[index];
        let parent = scope.parent.map(|parent| owners[parent as usize]);
        let whole = parent.filter(|&parent: &u32| {
            function.scopes[parent as usize].name == scope.name
                && scope.start_line == Some(scope.call_line)
        });
        owners.push(whole.unwrap_or(index as u32));
        function.scopes[index].parent = parent;
    }
    function.rows.iter_mut().for_each(|row| row.scope = owners[row.scope as usize]);
}

/// A function and its part share a node, so a call from one to the other enters nothing.
fn drop_calls_of_own_parts(binary: &Binary, lines: &Lines, executed: &mut Executed) {
    let code = &lines.code;
    executed.calls.retain(|call| {
        let callee = &code.routines[call.callee as usize];
        let caller = call.source.map(|it| &code.routines[code.instructions[it].routine as usize]);
        let mut symbols = binary.symbols_at(LinkAddress(callee.entry)).iter();
        !(caller.is_some_and(|it| it.name == callee.name && it.entry != callee.entry)
            && symbols.any(|symbol| String::from_utf8_lossy(&symbol.name).contains(".part.")))
    });
}

/// gcc wants targets only for indirect calls. A direct call in the same place is one that an earlier
/// profile promoted, so it counts too. All other calls add only to their callees' heads.
fn keep_indirect_targets(lines: &Lines, release: Release, executed: &mut Executed) {
    let place = |instruction: &Instruction| {
        let row = lines.functions.get(instruction.routine as usize)?.row_at(instruction.address)?;
        Some((instruction.routine, row.scope, row.line, row.discriminator))
    };
    let indirect = lines.code.instructions.iter().filter(|it| {
        it.target.is_none() && (it.is(TransferKind::Call) || it.is(TransferKind::Jump))
    });
    let places: FxHashSet<_> = indirect.filter_map(place).collect();
    for call in &mut executed.calls {
        let place = call.source.and_then(|source| place(&lines.code.instructions[source]));
        if !release.reads_targets() || !place.is_some_and(|it| places.contains(&it)) {
            call.source = None;
        }
    }
}

/// Adds up the places whose discriminators `reduce` to the same.
fn add_up_copies(node: Node, reduce: &impl Fn(u32) -> u32) -> Node {
    let reduced = |it: Location| Location { discriminator: reduce(it.discriminator), ..it };
    let mut sum = Node { total: node.total, head: node.head, ..Node::default() };
    for (location, record) in node.body {
        let own = sum.at(reduced(location));
        add(&mut own.count, record.count);
        let named = record.targets.iter().filter(|(name, _)| !name.is_empty());
        named.for_each(|(name, &count)| own.add_target(name, count));
    }
    for ((location, name), child) in node.children.into_iter().filter(|it| !it.0.1.is_empty()) {
        let own = sum.children.entry((reduced(location), name)).or_default();
        own.absorb(add_up_copies(child, reduce));
    }
    sum
}

fn mismatch(release: Release, builders: &[Release]) -> Option<String> {
    let Release(major) = release;
    if release > Release::NEWEST {
        let Release(newest) = Release::NEWEST;
        return Some(format!(
            "gcc {major} is newer than this updraft, which wrote the format of gcc {newest}. If gcc \
             refuses the profile, update updraft"
        ));
    }
    match builders.iter().find(|&&builder| builder != release) {
        Some(Release(other)) => Some(format!(
            "the profile is for gcc {major}, but gcc {other} built sampled code, and releases number \
             the blocks of a line differently. Choose the release with --gcc, and record its build"
        )),
        None if builders.is_empty() => Some(format!(
            "gcc built none of the sampled code, so little of the profile will match. Record a build \
             of gcc {major}"
        )),
        None => None,
    }
}

fn describe_use(
    report: &mut Report,
    release: Release,
    recorded: &Recorded,
    options: &Options,
) -> Result<(), Error> {
    let (unsampled, flags) = match options.unsampled {
        Some(Unsampled::Cold) if !release.is_reworked() => {
            return Err(Error::usage("--unsampled cold needs gcc 16 or newer"));
        }
        _ if !release.is_reworked() => (Unsampled::Unknown, ""),
        Some(Unsampled::Cold) => (Unsampled::Cold, ""),
        None if recorded.is_dense() => (Unsampled::Cold, ""),
        _ => (Unsampled::Unknown, " -fprofile-partial-training"),
    };
    report.unsampled = Some(unsampled);
    report.flags = Some(format!("-fauto-profile=FILE{flags} (gcc {})", release.0));
    Ok(())
}
