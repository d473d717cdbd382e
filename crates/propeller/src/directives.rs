//! Says a layout in the compiler's and the linker's terms.

use rustc_hash::FxHashSet;
use updraft_binary::Binary;
use updraft_layout::{Cluster, Layout};

use crate::graphs::Graphs;
use crate::{CcProfile, FunctionProfile, LdProfile};

pub(crate) fn write(binary: &Binary, graphs: &Graphs, layout: &Layout) -> (CcProfile, LdProfile) {
    let map = binary.block_map();
    let mut clusters_of = vec![Vec::new(); graphs.origins.len()];
    for cluster in &layout.clusters {
        clusters_of[cluster.function as usize].push(cluster);
    }
    let describe = |(origin, clusters): (&_, &mut Vec<&Cluster>)| {
        let blocks = map.blocks_of(&map[*origin]);
        clusters.sort_by_key(|cluster| blocks[cluster.blocks[0] as usize].number);
        let ids = |cluster: &&Cluster| {
            cluster.blocks.iter().map(|&block| blocks[block as usize].number.into()).collect()
        };
        FunctionProfile {
            names: graphs.names(binary, *origin),
            clusters: clusters.iter().map(ids).collect(),
            ..FunctionProfile::default()
        }
    };
    let mut functions: Vec<_> = graphs.origins.iter().zip(&mut clusters_of).map(describe).collect();

    let section_of = |function: u32| graphs.program.functions[function as usize].section;
    let (mut ld, mut listed) = (LdProfile::default(), FxHashSet::default());
    let mut list = |function: usize, suffix: &str| {
        let symbols = functions[function]
            .names
            .iter()
            .map(|name| Box::<[u8]>::from([name, suffix.as_bytes()].concat()));
        ld.symbols.extend(symbols.filter(|symbol| listed.insert(symbol.clone())));
    };
    for section in layout
        .clusters
        .chunk_by(|one, other| section_of(one.function) == section_of(other.function))
    {
        for cluster in section {
            let function = cluster.function as usize;
            let blocks = map.blocks_of(&map[graphs.origins[function]]);
            let first_id = blocks[cluster.blocks[0] as usize].number;
            let part = functions[function].clusters.partition_point(|other| other[0].id < first_id);
            list(
                function,
                &if cluster.blocks[0] == 0 { String::new() } else { format!(".__part.{part}") },
            );
        }
        let mut seen = FxHashSet::default();
        for function in
            section.iter().map(|cluster| cluster.function as usize).filter(|&it| seen.insert(it))
        {
            let clusters = &clusters_of[function];
            let placed: usize = clusters.iter().map(|cluster| cluster.blocks.len()).sum();
            if placed < graphs.program.functions[function].blocks.len() {
                // The part with the entry has the function's own name, even if it is the cold one.
                list(
                    function,
                    if clusters.iter().any(|cluster| cluster.blocks[0] == 0) {
                        ".cold"
                    } else {
                        ""
                    },
                );
            }
        }
    }

    let mut order: Vec<_> =
        (0..functions.len() as u32).filter(|&it| !clusters_of[it as usize].is_empty()).collect();
    order.sort_by_key(|&function| section_of(function));
    (
        CcProfile {
            functions: order
                .into_iter()
                .map(|it| std::mem::take(&mut functions[it as usize]))
                .collect(),
            comments: Vec::new(),
        },
        ld,
    )
}
