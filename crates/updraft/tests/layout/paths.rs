//! Joining samples into paths, and independence from the threads.

use updraft_binary::LinkAddress;
use updraft_samples::{ReadOptions, RunSpan, Samples};
use updraft_testkit::run;

use crate::support::recording::Recording;
use crate::support::*;

fn read(bench: &Bench, recording: &Recording, path_budget: u64) -> Samples {
    let mut options = ReadOptions::default();
    options.path_budget = path_budget;
    bench.read_with(&recording.file(), &options).unwrap()
}

fn lengths(samples: &Samples) -> Vec<usize> {
    samples.paths.as_slice().iter().map(|path| path.runs.len()).collect()
}

/// Adds samples that are 1 ns apart, as the recorder writes one long burst.
fn burst(recording: &mut Recording, pid: u32, branches: &[(u64, u64)]) {
    for part in branches.chunks(999) {
        recording.sample(pid, part).time -= 9;
    }
}

#[test]
fn a_burst_is_one_path_across_samples_and_pieces_of_the_file() {
    let (bench, mut recording) = (Bench::new(), started());
    burst(&mut recording, PID, &turns(BASE, 25_000));
    for form in [recording.compressed(81, 60_000), recording] {
        let samples = read(&bench, &form, u64::MAX);
        assert_eq!(lengths(&samples), [99_999]);
        for (step, &run) in samples.paths.as_slice()[0].runs.iter().enumerate() {
            let (start, end) = (TURN[step % 4].1, TURN[(step + 1) % 4].0);
            assert_eq!(
                samples.paths.locate(run),
                RunSpan::Own(LinkAddress(start), LinkAddress(end))
            );
        }
    }
}

#[test]
fn a_gap_in_time_or_another_thread_starts_a_new_path() {
    let mut recording = started();
    recording.fork(PID, 8, 8);
    burst(&mut recording, PID, &turns(BASE, 1));
    burst(&mut recording, 8, &turns(BASE, 2));
    recording.time += 1;
    burst(&mut recording, 8, &[(BASE + 0x1014, 0x7000_0100), (0x7000_0120, BASE + 0x1019)]);
    let samples = read(&Bench::new(), &recording, u64::MAX);
    assert_eq!(lengths(&samples), [3, 7, 1]);
    let foreign = samples.paths.locate(samples.paths.as_slice()[2].runs[0]);
    assert_eq!(foreign, RunSpan::Foreign { start: 0x7000_0100, length: 0x20 });
}

#[test]
fn the_budget_limits_paths_and_leaves_counts_whole() {
    let (bench, mut recording) = (Bench::new(), started());
    for _ in 0..400 {
        recording.sample(PID, &turns(BASE, 250));
    }
    let samples = read(&bench, &recording, 100_000);
    assert_turns(&samples, 100_000);
    assert!((50_000..150_000).contains(&lengths(&samples).iter().sum::<usize>()));
    assert!(lengths(&read(&bench, &recording, 0)).is_empty());
}

/// Forty functions in which a seeded walk jumps ahead and calls the next one.
fn wandering() -> (Bench, Recording) {
    let blocks: String = (0..8).map(|id| format!("block {id} {} 8 8\n", 8 * id)).collect();
    let function =
        |number| format!("function {:x} .text f{number}\n{blocks}", 0x1000 + 64 * number);
    let bench = Bench::with(&elf::Elf::new(&(0..40).map(function).collect::<String>()));
    let (mut recording, mut random) = (started(), fastrand::Rng::with_seed(4));
    for _ in 0..60 {
        let mut at = 0x1000;
        let step = |_| {
            let (function, from) = (at & !63, random.u64(at / 8 % 8..8));
            let callee = 0x1000 + 64 * random.u64(..40);
            at = if from == 7 { callee } else { function + 8 * random.u64(from + 1..8) };
            (BASE + function + 8 * from + 6, BASE + at)
        };
        burst(&mut recording, PID, &(0..2000).map(step).collect::<Vec<_>>());
        recording.time += 5;
    }
    (bench, recording)
}

#[test]
fn results_are_the_same_for_any_number_of_threads() {
    let (bench, recording) = wandering();
    let read_on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let samples = pool.install(|| read(&bench, &recording, 80_000));
        (samples.counts, samples.paths, samples.stats)
    };
    assert!(read_on(1) == read_on(5));
    for flags in ["--preset propeller", "--preset best", "--clone-paths"] {
        let results = ["1", "7"].map(|threads| {
            let mut command = bench.layout(&format!("{flags} perf.data"));
            (run(command.env("RAYON_NUM_THREADS", threads)), bench.profiles())
        });
        assert_eq!(results[0], results[1], "{flags}");
    }
}
