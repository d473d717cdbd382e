//! An earlier layout against the counts of another run, on seeded random programs.

use fastrand::Rng;
use updraft_layout::{
    Earlier, Encoding, Layout, Program, Spread, Steadied, Trace, by_locality, duplicate_tails,
    predict, repeat_tails,
};

use crate::checker;
use crate::machine::Machine;

const STEPS: usize = 90_000;

/// One training of a program, and the layout that it gives by itself.
struct Training {
    program: Program,
    spread: Spread,
    held_out: Trace,
    fresh: Layout,
}

impl Training {
    /// `seed` chooses the program, and `run` what happens by chance.
    fn new(seed: u64, run: u64, edit: impl Fn(&mut Machine)) -> Self {
        let mut machine = Machine::random(&mut Rng::with_seed(seed), 120, 30);
        edit(&mut machine);
        let mut trace = machine.run(&mut Rng::with_seed(1000 * seed + run), STEPS);
        let spread = Spread::new(&machine.program, &trace, 1.0);
        let mut held_out = trace.clone();
        held_out.paths = trace.paths.split_off(trace.paths.len() * 4 / 5);
        let fresh = by_locality(&machine.program, &trace, Encoding::X86);
        Self { program: machine.program, spread, held_out, fresh }
    }

    fn after(&self, earlier: &Layout, changed: &[u32]) -> Option<Steadied> {
        let mut given = Earlier::default();
        for cluster in earlier.clusters.iter().filter(|it| !changed.contains(&it.function)) {
            given.push(cluster.function, cluster.blocks.clone());
        }
        given.changed = changed.to_vec();
        given.steady(&self.program, &self.fresh, &self.spread, &self.held_out, Encoding::X86)
    }

    fn taken_branches(&self, layout: &Layout) -> f64 {
        checker::taken_branches(&self.program, layout) as f64
    }
}

fn parts(layout: &Layout, function: u32) -> Vec<&[u32]> {
    let own = layout.clusters.iter().filter(|it| it.function == function);
    let mut parts: Vec<_> = own.map(|it| &it.blocks[..]).collect();
    parts.sort_unstable();
    parts
}

#[test]
fn the_same_work_keeps_the_layout_and_loses_next_to_nothing() {
    for seed in 0..2 {
        let [first, second, third] = [0, 1, 2].map(|run| Training::new(seed, run, |_| {}));
        let changed = |layout: &Layout| {
            (0..120).filter(|&it| parts(layout, it) != parts(&first.fresh, it)).count()
        };
        let kept = second.after(&first.fresh, &[]).expect("the order stays").layout;
        let counts = [changed(&kept), changed(&second.fresh)];
        assert!(counts[0] <= 6 && counts[1] >= 60, "seed {seed}: {counts:?}");
        // A third run is fair to both.
        let ratio = third.taken_branches(&kept) / third.taken_branches(&second.fresh);
        assert!(ratio < 1.01, "seed {seed}: {ratio}");
        assert_eq!(first.after(&first.fresh, &[]).unwrap().layout, first.fresh, "seed {seed}");
    }
}

#[test]
fn other_work_or_code_changes_its_functions_and_leaves_the_rest_in_order() {
    for seed in 0..2 {
        let first = Training::new(seed, 0, |_| {});
        let second = Training::new(seed, 1, |machine| machine.reverse_biases(100..110));
        let Steadied { layout, is_kept, .. } = second.after(&first.fresh, &[7]).unwrap();
        let ratio = |layout| second.taken_branches(layout) / second.taken_branches(&second.fresh);
        let ratios = [ratio(&layout), ratio(&first.fresh)];
        assert!(ratios[0] < 1.025 && ratios[1] > 1.04, "seed {seed}: {ratios:?}");
        assert!(!is_kept[7] && is_kept.iter().filter(|&&it| it).count() > 90, "seed {seed}");
        for (function, &is_kept) in (0..).zip(&is_kept) {
            let source = if is_kept { &first.fresh } else { &second.fresh };
            assert_eq!(parts(&layout, function), parts(source, function), "seed {seed}");
        }
        let [old, new] = [&first.fresh, &layout].map(|layout| {
            Vec::from_iter(layout.clusters.iter().filter(|it| is_kept[it.function as usize]))
        });
        assert_eq!(old, new, "seed {seed}");
    }
}

#[test]
fn an_order_that_misses_the_cache_goes_although_its_branches_are_right() {
    let mut random = Rng::with_seed(0);
    let training =
        Training::new(0, 0, |machine| *machine = Machine::random(&mut Rng::with_seed(0), 400, 30));
    let mut shuffled = training.fresh.clone();
    random.shuffle(&mut shuffled.clusters);
    let [ordered, scattered] = [&training.fresh, &shuffled].map(|layout| {
        predict(&training.program, layout, &training.held_out, Encoding::X86).after.cache_misses
    });
    assert!(scattered > ordered + ordered / 10, "{scattered}, {ordered}");
    assert!(training.after(&shuffled, &[]).is_none());
}

#[test]
fn repeated_tails_are_those_of_the_earlier_layout_whatever_the_counts() {
    for seed in 0..2 {
        let [mut first, mut second] = [0, 1].map(|run| Training::new(seed, run, |_| {}));
        let mut layout = first.fresh.clone();
        let paths = duplicate_tails(&mut first.program, &mut first.fresh, |_| true);
        assert!(paths.iter().flatten().count() > 10, "seed {seed}");
        let of = |function: u32| {
            let paths = paths[function as usize].iter();
            Some(paths.map(|it| [&[it.predecessor], &it.blocks[..]].concat()).collect())
        };
        repeat_tails(&mut second.program, &mut layout, |_| true, of);
        assert_eq!(layout, first.fresh, "seed {seed}");
    }
}
