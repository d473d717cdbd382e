use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use updraft_jit::{Log, Summary};
use updraft_runtime::jit::{Compilation, Diagnostics, Event, Options, Sink, Tier};
use updraft_testkit::{TempDir, assert_mentions, scratch};

use crate::ManualClock;

struct Fixture {
    jit: Diagnostics,
    clock: ManualClock,
    folder: TempDir,
}

impl Fixture {
    fn new(more_sinks: impl IntoIterator<Item = Sink>) -> Self {
        let (folder, clock) = (scratch(), ManualClock::default());
        let create = |name| File::create(folder.path().join(name)).unwrap();
        let mut options = Options::new("a\"b");
        (options.clock, options.start) = (clock.clock(), SystemTime::UNIX_EPOCH);
        options.dump_folder = folder.path().into();
        options.sinks = vec![Sink::hilog(create("log")), Sink::system_events(create("events"))];
        options.sinks.push(Sink::open_metrics_file(folder.path().join("metrics")).unwrap());
        options.sinks.extend(more_sinks);
        Self { jit: Diagnostics::new(options), clock, folder }
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    fn summary(&self, name: &str) -> Summary {
        Summary::of(&Log::parse(&self.text(name)))
    }

    fn compile_at(&self, micros: u64, main_micros: u64) {
        self.clock.set(micros);
        let mut compilation = Compilation::new(Tier::Optimizing, "f", Duration::from_secs(2000));
        compilation.main_time = Duration::from_micros(main_micros);
        self.jit.trigger(Tier::Optimizing);
        self.jit.compiled(&compilation);
    }
}

#[test]
fn stats_need_a_minute_and_a_hundred_triggers_and_do_not_overflow() {
    let it = Fixture::new([]);
    (0..100).for_each(|_| it.compile_at(59_999_999, 0));
    assert_eq!(it.text("events"), "");
    it.compile_at(60_000_000, 0);
    (0..99).for_each(|_| it.compile_at(500_000_000, 0));
    assert_eq!(it.summary("events").stats.len(), 1);
    it.compile_at(500_999_999, 0);

    let stats = it.summary("events").stats;
    let windows: Vec<_> = stats.iter().map(|it| (it.seconds, it.optimizing, it.jit_ms)).collect();
    assert_eq!(windows, [(60, 101, 202_000_000), (440, 100, 200_000_000)]);
    assert_eq!(it.summary("log").stats, stats);
    let metrics = it.text("metrics");
    assert_mentions(&metrics, &[r#"jit_triggers_total{bundle="a\"b",tier="optimizing"} 201"#]);
    assert!(metrics.ends_with("# EOF\n"));
}

#[test]
fn stalls_are_reported_once_a_minute_but_all_counted() {
    let it = Fixture::new([]);
    for (seconds, main_micros) in [(59, 9000), (60, 2999), (61, 3000), (120, 8000), (121, 4999)] {
        it.compile_at(seconds * 1_000_000, main_micros);
    }
    assert_eq!(it.summary("log").stalls.iter().map(|it| it.main_ms).collect::<Vec<_>>(), [4, 3]);
    assert_eq!(it.jit.totals().stalls, 4);
}

#[test]
fn a_sink_that_fails_is_reported_to_the_others() {
    let it = Fixture::new([Sink::system_events(File::create("/dev/full").unwrap())]);
    it.compile_at(60_000_000, 3000);
    assert_mentions(&it.text("log"), &[" E ", "send jit blockUI event failed! ret = -28"]);
    assert_eq!(it.jit.totals().sink_errors, 1);
}

#[test]
fn no_count_is_lost_between_threads_and_windows() {
    let it = Fixture::new([]);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..500).for_each(|round| it.compile_at(round * 1_000_000, 0)));
        }
    });
    (0..100).for_each(|_| it.jit.trigger(Tier::Optimizing));
    it.compile_at(1_000_000_000, 0);
    assert_eq!(it.summary("log").stats.iter().map(|stats| stats.optimizing).sum::<u64>(), 2101);
    assert_eq!(it.summary("log").compilations.len(), 2001);
}

#[test]
fn each_thread_has_its_own_dump_file_and_depth() {
    let it = Fixture::new([]);
    let work = |name: &str| {
        it.jit.exit(name);
        it.jit.enter(name);
        it.jit.enter(name);
        it.jit.dump_bytecode(name, ["ldai 1", "return"]).unwrap();
        it.jit.dump_bytecode(name, ["return"]).unwrap();
    };
    work("silent");
    it.jit.set_dump(true);
    work("r.main");
    std::thread::scope(|scope| _ = scope.spawn(|| work("r.other")));

    let depths =
        Log::parse(&it.text("log")).entries.into_iter().filter_map(|entry| match entry.event {
            Event::Entered { depth, .. } | Event::Exited { depth, .. } => Some(depth),
            _ => None,
        });
    assert_eq!(depths.collect::<Vec<_>>(), [0, 0, 1, 0, 0, 1]);
    let names = fs::read_dir(&it.folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut dumps: Vec<_> =
        names.filter(|name| name.starts_with("jit_dfx_")).map(|name| it.text(&name)).collect();
    dumps.sort();
    let expected =
        "BytecodeInst func:r.main\nldai 1\nreturn\n\nBytecodeInst func:r.main\nreturn\n\n";
    assert_eq!(dumps, [expected.to_owned(), expected.replace("main", "other")]);
}
