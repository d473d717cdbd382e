use std::cmp::Reverse;
use std::io::{self, Write};

use updraft_ark::static_ap::{InlineCache, Method, Profile};
use updraft_io::counted;

use super::bytecode::Pairing;
use super::events;
use crate::commands::profiles::abc::{site, source};
use crate::commands::profiles::table::{self, Top, bias};

/// A method with its file index, its offset and its events.
type Located<'a> = (i32, u32, &'a Method, u64);

pub(super) fn print(
    profile: &Profile,
    pairing: &Pairing,
    top: Top,
    out: &mut dyn Write,
) -> io::Result<()> {
    let located =
        profile.methods().map(|(index, offset, method)| (index, offset, method, events(method)));
    let mut methods: Vec<Located> = located.collect();
    methods.sort_by_key(|&(.., events)| Reverse(events));
    let calls =
        methods.iter().flat_map(|at| at.2.inline_caches.iter().map(move |cache| (at, cache)));
    let total = calls.clone().count();
    let unstable =
        calls.filter(|(_, cache)| cache.is_megamorphic() || cache.receivers().count() > 1);
    let (megamorphic, polymorphic): (Vec<_>, Vec<_>) =
        unstable.partition(|(_, cache)| cache.is_megamorphic());
    writeln!(
        out,
        "{}. A method's events are its jumps and throws; calls are not counted.",
        super::content(profile)
    )?;
    let (calls, many, too_many) =
        (counted(total, "virtual call"), polymorphic.len(), megamorphic.len());
    writeln!(out, "{calls}: {many} polymorphic, {too_many} megamorphic.")?;

    let code = |&(index, offset, ..): &Located| pairing.code(index, offset);
    table::print(
        out,
        "Hottest methods",
        [">events", "method", "source", "file"],
        &methods,
        top,
        |at| {
            let source = code(at).map(|(file, item)| source(file, item, None)).unwrap_or_default();
            [at.3.to_string(), pairing.method_name(at.0, at.1), source, pairing.file_name(at.0)]
        },
    )?;

    let site_row = |count: u64, at: &Located, pc: u32, seen: String| {
        let [instruction, source] = site(code(at), pc);
        [
            count.to_string(),
            pairing.method_name(at.0, at.1),
            pc.to_string(),
            seen,
            instruction,
            source,
            pairing.file_name(at.0),
        ]
    };
    let headings = |count, seen| [count, "method", ">pc", seen, "instruction", "source", "file"];
    let call_row = |&(at, cache): &(&Located, &InlineCache)| {
        site_row(
            at.3,
            at,
            cache.pc,
            if cache.is_megamorphic() { String::new() } else { pairing.receivers(cache) },
        )
    };
    table::print(out, "Megamorphic sites", headings(">events", ""), &megamorphic, top, call_row)?;
    table::print(
        out,
        "Polymorphic sites",
        headings(">events", "receivers"),
        &polymorphic,
        top,
        call_row,
    )?;

    let (mut branches, mut throws) = (Vec::new(), Vec::new());
    for at in &methods {
        // The runtime counts `jmp` too, whose bias says nothing.
        let instruction = |pc| code(at).and_then(|(file, item)| file.instruction_at(item, pc));
        let conditional =
            at.2.branches.iter().filter(|branch| {
                instruction(branch.pc).is_none_or(|jump| jump.mnemonic() != "jmp")
            });
        branches.extend(conditional.filter_map(|branch| {
            let bias = bias([("taken", branch.taken), ("not taken", branch.not_taken)])?;
            Some((branch.taken.saturating_add(branch.not_taken), at, branch.pc, bias))
        }));
        throws.extend(
            at.2.throws
                .iter()
                .filter(|throw| throw.count > 0)
                .map(|throw| (throw.count, at, throw.pc, String::new())),
        );
    }
    for (title, count, mut sites) in
        [("Biased branches", ">runs", branches), ("Frequent throws", ">throws", throws)]
    {
        sites.sort_by_key(|&(count, ..)| Reverse(count));
        table::print(out, title, headings(count, "bias"), &sites, top, |(count, at, pc, bias)| {
            site_row(*count, at, *pc, bias.clone())
        })?;
    }
    Ok(())
}
