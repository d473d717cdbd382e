//! Every algorithm on seeded random programs, against the independent checker.

use fastrand::Rng;
use updraft_layout::{
    BlockRef, Encoding, Layout, Params, Program, Trace, by_locality, duplicate_tails, ext_tsp,
    predict,
};

use crate::checker;
use crate::machine::Machine;

fn all_layouts(program: &Program, trace: &Trace) -> Vec<Layout> {
    let mut interleaved = Params::default();
    interleaved.inter_function_reordering = true;
    vec![
        by_locality(program, trace, Encoding::X86),
        by_locality(program, &Trace::random_walk(program, 5000, 1), Encoding::AARCH64),
        by_locality(program, &Trace::default(), Encoding::X86),
        ext_tsp(program, &Params::default()).0,
        ext_tsp(program, &interleaved).0,
    ]
}

#[test]
fn layouts_are_legal_and_report_their_true_scores() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let mut machine = Machine::random(&mut random, 1 + seed as u32 % 12, 30);
        let (trace, program) = (machine.run(&mut random, 20 << (seed % 8)), &machine.program);
        for layout in all_layouts(program, &trace) {
            checker::assert_legal(program, &layout);
            let reported: f64 = layout
                .scores(program, &Params::default())
                .iter()
                .map(|it| it.intra + it.inter)
                .sum();
            assert!(
                (reported - checker::score(program, &layout)).abs() <= 1e-9 * reported,
                "seed {seed}"
            );
            let taken = predict(program, &layout, &trace, Encoding::X86).after.taken_branches;
            assert_eq!(taken, checker::taken_branches(program, &layout), "seed {seed}");
        }
    }
}

#[test]
fn predicted_misses_are_right_and_locality_has_the_fewest() {
    for seed in 0..3 {
        let mut random = Rng::with_seed(seed);
        let mut machine = Machine::random(&mut random, 300, 30);
        let (trace, program) = (machine.run(&mut random, 40_000), &machine.program);
        let before = checker::cache_misses(&trace, |block| {
            (program[block].address, program[block].size.into())
        });
        let [ours, googles] =
            [by_locality(program, &trace, Encoding::X86), ext_tsp(program, &Params::default()).0]
                .map(|layout| {
                    let places = checker::assemble(program, &layout);
                    let (prediction, after) = (
                        predict(program, &layout, &trace, Encoding::X86),
                        checker::cache_misses(&trace, |it| places[&it]),
                    );
                    assert_eq!(
                        (prediction.before.cache_misses, prediction.after.cache_misses),
                        (before, after),
                        "seed {seed}"
                    );
                    after
                });
        assert!(ours < googles && googles < before, "seed {seed}: {ours}, {googles}, {before}");
    }
}

fn fewest_taken(program: &Program, order: &mut Vec<u32>, placed: usize) -> u64 {
    if placed == order.len() {
        return checker::taken_branches(
            program,
            &Layout::from_sequence(order.iter().map(|&block| BlockRef { function: 0, block })),
        );
    }
    let with_next = |choice| {
        order.swap(placed, choice);
        let taken = fewest_taken(program, order, placed + 1);
        order.swap(placed, choice);
        taken
    };
    (placed..program.functions[0].blocks.len()).map(with_next).min().unwrap()
}

#[test]
fn small_functions_take_as_few_branches_as_any_order() {
    let (mut ours, mut fewest, mut googles) = (0, 0, 0);
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let mut machine = Machine::random(&mut random, 1, 7);
        machine.run(&mut random, 500);
        let blocks = &mut machine.program.functions[0].blocks;
        blocks.iter_mut().for_each(|block| block.is_landing_pad = false);
        let (mut order, program) = ((0..blocks.len() as u32).collect(), &machine.program);
        ours += checker::taken_branches(
            program,
            &by_locality(program, &Trace::default(), Encoding::X86),
        );
        googles += checker::taken_branches(program, &ext_tsp(program, &Params::default()).0);
        fewest += fewest_taken(program, &mut order, 1);
    }
    assert!(ours <= fewest + fewest / 500 && ours < googles, "{ours}, {fewest}, {googles}");
}

#[test]
fn the_thread_count_changes_nothing() {
    let mut random = Rng::with_seed(7);
    let mut machine = Machine::random(&mut random, 60, 30);
    let trace = machine.run(&mut random, 10_000);
    let [one, many] = [1, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| all_layouts(&machine.program, &trace))
    });
    assert_eq!(one, many);
}

#[test]
fn weights_beyond_32_bits_give_the_same_order() {
    let mut random = Rng::with_seed(9);
    let mut machine = Machine::random(&mut random, 1, 40);
    machine.run(&mut random, 2000);
    let light = ext_tsp(&machine.program, &Params::default()).0;
    for shift in [40, 23] {
        let function = &mut machine.program.functions[0];
        function
            .edges
            .iter_mut()
            .for_each(|edge| edge.weight = edge.weight.saturating_mul(1 << shift));
        function
            .blocks
            .iter_mut()
            .for_each(|block| block.frequency = block.frequency.saturating_mul(1 << shift));
        let layouts = all_layouts(&machine.program, &Trace::default());
        layouts.iter().for_each(|layout| checker::assert_legal(&machine.program, layout));
        // The second shift saturates the weights, so only legality remains.
        assert!(shift == 23 || layouts[3] == light);
    }
}

#[test]
fn duplicated_tails_keep_the_program_and_save_what_they_claim() {
    let mut all_saved = 0.0;
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let mut machine = Machine::random(&mut random, 4, 30);
        let (trace, before) = (machine.run(&mut random, 5000), &machine.program);
        let (mut after, mut layout) = (before.clone(), by_locality(before, &trace, Encoding::X86));
        let taken_before = checker::taken_branches(before, &layout);
        let cloned = duplicate_tails(&mut after, &mut layout, |it| !before[it].is_landing_pad);
        checker::assert_legal(&after, &layout);
        for ((old, new), paths) in before.functions.iter().zip(&after.functions).zip(&cloned) {
            // The compiler's steps: copy each block as it then is, and point the one before at the copy.
            let mut successors: Vec<_> = old.blocks.iter().map(|block| block.successors).collect();
            for path in paths {
                let mut previous = path.predecessor as usize;
                for &block in &path.blocks {
                    let clone = successors.len();
                    successors.push(successors[block as usize]);
                    *successors[previous]
                        .iter_mut()
                        .find(|it| **it == Some(block))
                        .expect("a valid path") = Some(clone as u32);
                    previous = clone;
                }
            }
            assert_eq!(
                new.blocks.iter().map(|block| block.successors).collect::<Vec<_>>(),
                successors
            );
        }
        // A last copy can happen to fall through too, which saves more.
        let claimed: f64 = cloned.iter().flatten().map(|path| path.gain).sum();
        let saved = taken_before as f64 - checker::taken_branches(&after, &layout) as f64;
        assert!(saved >= 0.98 * claimed - 3.0, "seed {seed}: {saved}, {claimed}");
        all_saved += saved;
    }
    assert!(all_saved > 1000.0, "{all_saved}");
}
