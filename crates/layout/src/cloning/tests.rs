use std::collections::BTreeMap;

use super::*;
use crate::Block;

/// A function of 4-byte blocks with the edges that `sequences` take. The last block returns.
fn profiled(count: u32, sequences: Vec<Vec<u32>>) -> (Program, PathProfile) {
    let mut weights = BTreeMap::new();
    for pair in sequences.iter().flat_map(|blocks| blocks.windows(2)) {
        *weights.entry((pair[0], pair[1])).or_default() += 1;
    }
    let mut function =
        Function::new((0..count).map(|it| Block::new(4 * u64::from(it), 4)).collect());
    function.edges.extend(weights.into_iter().map(|((source, block), weight)| {
        Edge::new(source, BlockRef { function: 0, block }, EdgeKind::Branch, weight)
    }));
    let mut program = Program { functions: vec![function] };
    program.derive_frequencies();
    let sequences = (0..).zip(sequences).collect();
    (program, PathProfile { sequences, returning: vec![count - 1], ..PathProfile::default() })
}

/// Block 3 goes on to 4 after 1, and to 5 after 2.
fn correlated(alternates: bool) -> (Program, PathProfile) {
    let ways = [vec![0, 1, 3, 4, 6], vec![0, 2, 3, 5, 6]];
    let way = |turn: usize| ways[if alternates { turn % 2 } else { turn / 100 }].clone();
    profiled(7, (0..200).map(way).collect())
}

fn cloned(
    (program, profile): &mut (Program, PathProfile),
    cloning: &CloningParams,
) -> Vec<ClonedPath> {
    clone_paths(program, std::slice::from_ref(profile), &Params::default(), cloning).remove(0)
}

fn score(program: &Program) -> f64 {
    ext_tsp(program, &Params::default()).0.scores(program, &Params::default())[0].intra
}

#[test]
fn a_correlated_join_is_cloned_with_its_calls() {
    let mut case = correlated(false);
    case.1.pinned.push(6);
    let call = Edge::new(3, BlockRef { function: 0, block: 0 }, EdgeKind::Call, 200);
    case.0.functions[0].edges.push(call);
    let before = score(&case.0);
    let paths = cloned(&mut case, &CloningParams::default());
    assert_eq!(paths.iter().map(|path| &path.blocks[..]).collect::<Vec<_>>(), [[3]]);
    assert!(score(&case.0) > before + 1000.0);
    for copy in [3, 7] {
        let leaving = case.0.functions[0].edges.iter().filter(|edge| edge.source == copy);
        let kinds: Vec<_> = leaving.map(|edge| (edge.kind, edge.weight)).collect();
        assert_eq!(kinds, [(EdgeKind::Call, 100), (EdgeKind::Branch, 100)]);
    }
}

#[test]
fn copies_that_would_share_the_cache_cost_more() {
    let costly = CloningParams { icache_penalty_factor: 5.0, ..CloningParams::default() };
    assert!(!cloned(&mut correlated(false), &costly).is_empty());
    assert!(cloned(&mut correlated(true), &costly).is_empty());
    let forgetful =
        CloningParams { max_icache_penalty_interval: Duration::from_nanos(1), ..costly };
    assert!(!cloned(&mut correlated(true), &forgetful).is_empty());
}

#[test]
fn an_indirect_branch_is_cloned_only_on_request() {
    for allowed in [false, true] {
        let mut case = correlated(false);
        case.0.functions[0].blocks[3].branches_indirectly = true;
        let params =
            CloningParams { clone_indirect_branch_blocks: allowed, ..CloningParams::default() };
        assert_eq!(cloned(&mut case, &params).iter().any(|path| path.blocks == [3]), allowed);
    }
}

/// Clones as the compiler does, and fails where it would reject a path.
fn replay(original: &Function, paths: &[ClonedPath]) -> (Vec<Vec<u32>>, Vec<u32>) {
    let mut origins: Vec<u32> = (0..original.blocks.len() as u32).collect();
    let mut successors = vec![Vec::new(); origins.len()];
    original.edges.iter().for_each(|edge| successors[edge.source as usize].push(edge.target.block));
    for path in paths {
        let mut previous = path.predecessor as usize;
        for &block in &path.blocks {
            let clone = origins.len();
            origins.push(block);
            successors.push(successors[block as usize].clone());
            *successors[previous].iter_mut().find(|it| **it == block).expect("an edge") =
                clone as u32;
            previous = clone;
        }
    }
    (successors, origins)
}

#[test]
fn random_clonings_keep_the_flow_and_match_the_compilers_graph() {
    let (mut random, mut total) = (fastrand::Rng::with_seed(6), 0);
    for _ in 0..60 {
        let count = random.u32(5..16);
        let ways: Vec<_> = (0..count)
            .map(|it| [random.u32(it..count).min(count - 2) + 1, random.u32(1..count)])
            .collect();
        let walk = |_| {
            let mut blocks = vec![0];
            while blocks.len() < 30 && blocks[blocks.len() - 1] != count - 1 {
                let habit = blocks[blocks.len().saturating_sub(2)] as usize
                    + usize::from(random.u8(..8) == 0);
                blocks.push(ways[blocks[blocks.len() - 1] as usize][habit % 2]);
            }
            blocks.split_off(random.usize(..2))
        };
        let mut case = profiled(count, (0..60).map(walk).collect());
        let original = case.0.functions[0].clone();
        let paths = cloned(
            &mut case,
            &CloningParams { hot_cutoff_percentile: 0, ..CloningParams::default() },
        );
        total += paths.len();

        let (successors, origins) = replay(&original, &paths);
        let mut folded = BTreeMap::<_, u64>::new();
        for edge in &case.0.functions[0].edges {
            assert!(successors[edge.source as usize].contains(&edge.target.block));
            let ends = [edge.source, edge.target.block].map(|it| origins[it as usize]);
            *folded.entry(ends).or_default() += edge.weight;
        }
        let expected =
            original.edges.iter().map(|edge| ([edge.source, edge.target.block], edge.weight));
        assert_eq!(folded, expected.collect());
    }
    assert!(total > 30, "{total}");
}
