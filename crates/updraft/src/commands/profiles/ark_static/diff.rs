use anyhow::{Context, Result};
use updraft_ark::static_ap::{ClassContext, Merger, Method, Profile};
use updraft_io::counted;

use super::bytecode::Pairing;
use super::events;
use crate::commands::profiles::abc::Bytecode;
use crate::commands::profiles::diff::{Changes, Label, pair_up};
use crate::commands::profiles::input::{Input, shown};

/// Reads both profiles, sorted and with one file table, so that equal content is equal.
fn read_aligned(inputs: [Input; 2]) -> Result<[Profile; 2]> {
    let [before, after] =
        inputs.map(|input| (input.path().to_owned(), input.parse(Profile::from_bytes)));
    let sides = [(before.0, before.1?), (after.0, after.1?)];
    let mut all_names = Profile::default();
    all_names.file_names =
        sides.iter().flat_map(|(_, profile)| profile.file_names.clone()).collect();
    let [before, after] = sides.map(|(path, profile)| {
        let mut merger = Merger::default();
        let added = merger.add(&all_names).and_then(|()| merger.add(&profile));
        added.map(|()| merger.finish()).with_context(|| format!("cannot compare {}", shown(&path)))
    });
    Ok([before?, after?])
}

pub(super) fn compare(inputs: [Input; 2], bytecode: &[Bytecode]) -> Result<Changes> {
    let profiles = read_aligned(inputs)?;
    let mut changes = Changes::new("events");
    let [old, new] = profiles
        .each_ref()
        .map(|profile| ClassContext::parse(&profile.class_context).unwrap_or_default());
    match old.agrees_with(&new) {
        Err(conflict) => changes.others.push(format!(
            "They are of different builds: {conflict}.\nMethods are matched by offset, which a rebuild can change."
        )),
        Ok(()) if old != new => changes.others.push("They loaded different abc files.".into()),
        Ok(()) => {}
    }

    let pairings = profiles.each_ref().map(|profile| Pairing::new(profile, bytecode));
    let methods = profiles
        .each_ref()
        .map(|profile| profile.methods().map(|(index, offset, method)| ((index, offset), method)));
    let mut moved = 0;
    for ((index, offset), pair) in pair_up(methods) {
        let names = &pairings[usize::from(pair[1].is_some())];
        let label = || [names.method_name(index, offset), names.file_name(index)];
        changes.method(pair.map(|method| method.map(events)), label);
        if let [Some(old), Some(new)] = pair {
            moved += usize::from(old.class != new.class);
            compare_sites([old, new], &pairings, label, &mut changes);
        }
    }
    changes
        .others
        .extend((moved > 0).then(|| format!("{} changed class.", counted(moved, "method"))));
    Ok(changes)
}

fn compare_sites(
    methods: [&Method; 2],
    pairings: &[Pairing; 2],
    label: impl Fn() -> Label,
    changes: &mut Changes,
) {
    for (pc, caches) in
        pair_up(methods.map(|method| method.inline_caches.iter().map(|cache| (cache.pc, cache))))
    {
        if caches[0] != caches[1] {
            changes.types(
                label(),
                pc,
                [0, 1].map(|side| caches[side].map(|cache| pairings[side].receivers(cache))),
            );
        }
    }
    let counts = methods.map(|method| {
        let branches = method.branches.iter().map(|each| {
            ((each.pc, false), format!("{} taken, {} not", each.taken, each.not_taken))
        });
        branches.chain(
            method.throws.iter().map(|each| ((each.pc, true), format!("{} thrown", each.count))),
        )
    });
    for ((pc, _), states) in pair_up(counts).into_iter().filter(|(_, [old, new])| old != new) {
        changes.site_counts(label(), pc, states);
    }
}
