use std::cmp::Reverse;
use std::io::{self, Write};

use updraft_ark::dynamic_ap::{Access, Method, Mode, Profile, RecordId};
use updraft_io::counted;

use super::bytecode::Pairing;
use super::names::{TypeNames, method_name, module_name};
use crate::commands::profiles::abc::{site, source};
use crate::commands::profiles::table::{self, Top, bias};

type Located<'a> = (&'a RecordId, u32, &'a Method);

pub(super) fn print(
    profile: &Profile,
    pairing: &Pairing,
    top: Top,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut methods: Vec<Located> = profile.methods().collect();
    methods.sort_by_key(|(_, _, method)| Reverse((method.count, method.mode == Mode::Hotness)));
    let accesses =
        methods.iter().flat_map(|&at| at.2.accesses().iter().map(move |access| (at, access)));
    let total = accesses.clone().count();
    let unstable = accesses.filter(|(_, access)| access.slots.len() > 1 || access.is_megamorphic());
    let (megamorphic, mut polymorphic): (Vec<_>, Vec<_>) =
        unstable.partition(|(_, access)| access.is_megamorphic());
    polymorphic.sort_by_key(|((_, _, method), access)| Reverse((method.count, access.slots.len())));

    let hot = methods.iter().filter(|(_, _, method)| method.mode == Mode::Hotness).count();
    writeln!(
        out,
        "{}, of which {hot} turned hot. Counts are visits by the profiler, not calls.",
        super::content(profile)
    )?;
    write!(out, "{}: {} polymorphic", counted(total, "property access"), polymorphic.len())?;
    match profile.format.dialect.records_megamorphic_sites() {
        true => writeln!(out, ", {} megamorphic.", megamorphic.len())?,
        false => writeln!(out, ". This release does not record megamorphic ones.")?,
    }

    let code = |&(record, id, method): &Located| pairing.code(record, id, method);
    table::print(
        out,
        "Hottest methods",
        [">visits", "hot", "method", "source", "module"],
        &methods,
        top,
        |at| {
            let &(record, id, method) = at;
            let source = code(at).map(|(file, item)| source(file, item, None)).unwrap_or_default();
            let hot = if method.mode == Mode::Hotness { "yes" } else { "no" };
            [
                method.count.to_string(),
                hot.into(),
                method_name(id, method),
                source,
                module_name(profile, record),
            ]
        },
    )?;
    print_modules(profile, top, out)?;

    let site_row = |count: u32, at: &Located, pc: u32, seen: String| {
        let [instruction, source] = site(code(at), pc);
        [
            count.to_string(),
            method_name(at.1, at.2),
            pc.to_string(),
            seen,
            instruction,
            source,
            module_name(profile, at.0),
        ]
    };
    let headings = |count, seen| [count, "method", ">pc", seen, "instruction", "source", "module"];
    let names = TypeNames::new(profile, pairing);
    let access_row = |(at, access): &(Located, &Access)| {
        let shapes = if access.is_megamorphic() { String::new() } else { names.shapes(access) };
        site_row(at.2.count, at, access.offset, shapes)
    };
    table::print(out, "Megamorphic sites", headings(">visits", ""), &megamorphic, top, access_row)?;
    table::print(
        out,
        "Polymorphic sites",
        headings(">visits", "shapes"),
        &polymorphic,
        top,
        access_row,
    )?;

    let scalars =
        methods.iter().flat_map(|at| at.2.scalars().iter().map(move |scalar| (at, scalar)));
    let branches = scalars.filter_map(|(at, scalar)| {
        let (when_true, when_false) = scalar.sample.branch_weights(profile.format.dialect)?;
        let bias = bias([("true", when_true.into()), ("false", when_false.into())])?;
        Some((when_true + when_false, at, scalar.offset, bias))
    });
    let mut branches: Vec<_> = branches.collect();
    branches.sort_by_key(|&(runs, ..)| Reverse(runs));
    table::print(
        out,
        "Biased branches",
        headings(">runs", "bias"),
        &branches,
        top,
        |(runs, at, pc, bias)| site_row(*runs, at, *pc, bias.clone()),
    )
}

fn print_modules(profile: &Profile, top: Top, out: &mut dyn Write) -> io::Result<()> {
    let modules = profile.records.iter().map(|(id, record)| {
        let visits: u64 = record.methods.values().map(|method| u64::from(method.count)).sum();
        (visits, record.methods.len(), id)
    });
    let mut modules: Vec<_> = modules.collect();
    modules.sort_by_key(|&(visits, ..)| Reverse(visits));
    table::print(
        out,
        "Hottest modules",
        [">visits", ">methods", "module"],
        &modules,
        top,
        |&(visits, methods, id)| {
            [visits.to_string(), methods.to_string(), module_name(profile, id)]
        },
    )
}
