use std::cmp::Reverse;
use std::io::{self, Write};

use serde_json::{Value, json};
use updraft_binary::SourceLine;
use updraft_propeller::{BlockName, CcProfile, CcVersion, FunctionProfile};

use super::pairing::{Pairing, profiled_build};
use super::{module_of, name_of, placed_blocks};
use crate::commands::profiles::native::{Code, name_cell, source_cell};
use crate::commands::profiles::table::{self, Top};

pub(super) struct Entry<'a> {
    function: &'a FunctionProfile,
    /// The sum of its blocks' counts, if the profile has them.
    executions: Option<u64>,
    source: Option<SourceLine>,
    /// The size of the blocks that are placed, and of all.
    bytes: Option<(u64, u64)>,
}

/// In the profile's order.
pub(super) fn entries<'a>(profile: &'a CcProfile, pairing: Option<&Pairing<'_>>) -> Vec<Entry<'a>> {
    let code = pairing.map(|pairing| Code::new(pairing.binary, true));
    let entry = |(position, function): (usize, &'a FunctionProfile)| {
        let found = pairing.and_then(|it| Some((it, it.matches[position].as_ref()?.function)));
        let bytes = found.map(|(pairing, found)| {
            let placed = function.clusters.iter().flatten().filter(|block| block.clone == 0);
            let all = pairing.binary.block_map().blocks_of(found).iter();
            (
                placed.filter_map(|it| pairing.size(position, it.id)).sum(),
                all.map(|it| u64::from(it.size)).sum(),
            )
        });
        Entry {
            function,
            executions: function.counts.iter().map(|it| it.count).reduce(u64::saturating_add),
            source: code.as_ref().zip(found).and_then(|(code, (_, it))| code.source_of(it.address)),
            bytes,
        }
    };
    profile.functions.iter().enumerate().map(entry).collect()
}

pub(super) fn print(entries: &[Entry<'_>], top: Top, out: &mut dyn Write) -> io::Result<()> {
    let has_counts = entries.iter().any(|entry| entry.executions.is_some());
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_key(|it| {
        Reverse((it.executions, it.bytes.map(|it| it.0), placed_blocks(it.function)))
    });
    if !has_counts && !entries.is_empty() {
        writeln!(
            out,
            "It has no counts. `updraft show` on the recording lists the hottest functions."
        )?;
    }
    let title = if has_counts { "Hottest functions" } else { "Functions with the most hot code" };
    let headings =
        [">blocks run", ">blocks", ">clusters", ">hot bytes", ">of", "in", "source", "function"];
    let cell = |number: Option<u64>| number.map_or_else(String::new, |it| it.to_string());
    table::print(out, title, headings, &entries, top, |entry| {
        [
            cell(entry.executions),
            placed_blocks(entry.function).to_string(),
            entry.function.clusters.len().to_string(),
            cell(entry.bytes.map(|it| it.0)),
            cell(entry.bytes.map(|it| it.1)),
            module_of(entry.function),
            source_cell(entry.source.as_ref()),
            name_cell(&name_of(entry.function)),
        ]
    })
}

pub(super) fn json(profile: &CcProfile, version: CcVersion, entries: &[Entry<'_>]) -> Value {
    json!({
        "version": u8::from(version != CcVersion::V0),
        "build_id": profiled_build(profile).map(|id| id.to_string()),
        "functions": entries.iter().map(function_json).collect::<Value>(),
    })
}

fn function_json(Entry { function, source, bytes, .. }: &Entry<'_>) -> Value {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let blocks =
        |cluster: &Vec<BlockName>| cluster.iter().map(ToString::to_string).collect::<Value>();
    let counts = function.counts.iter().map(|it| {
        let successors = it.successors.iter().map(|(block, count)| (block.to_string(), *count));
        json!({ "block": it.block.to_string(), "count": it.count, "successors": successors.collect::<Value>() })
    });
    let prefetches = function.prefetches.iter().map(|it| {
        json!({ "site": it.site.to_string(), "function": text(&it.target_function), "target": it.target.to_string() })
    });
    let hashes = function.hashes.iter().map(|(id, hash)| (id.to_string(), format!("{hash:x}")));
    let (file, line) = source.as_ref().map(|it| (&it.file, it.line)).unzip();
    json!({
        "name": name_of(function),
        "symbols": function.names.iter().map(|name| text(name)).collect::<Value>(),
        "module": function.module.as_deref().map(text),
        "guid": function.guid.map(|guid| format!("{guid:x}")),
        "file": file,
        "line": line,
        "hot_bytes": bytes.map(|it| it.0),
        "bytes": bytes.map(|it| it.1),
        "clusters": function.clusters.iter().map(blocks).collect::<Value>(),
        "clone_paths": function.clone_paths,
        "counts": counts.collect::<Value>(),
        "hashes": hashes.collect::<Value>(),
        "prefetches": prefetches.collect::<Value>(),
        "prefetch_targets": function.prefetch_targets.iter().map(ToString::to_string).collect::<Value>(),
    })
}
