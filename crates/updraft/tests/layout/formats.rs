//! The many shapes of `perf.data`.

use updraft_testkit::{assert_mentions, run};

use crate::support::recording::*;
use crate::support::*;

#[test]
fn every_combination_of_sample_fields_is_skipped() {
    let optional =
        ADDRESS | READ | CALL_CHAIN | ID | CPU | PERIOD | STREAM | RAW | REGISTERS | USER_STACK;
    let (bench, mut random) = (Bench::new(), fastrand::Rng::with_seed(3));
    for _ in 0..200 {
        // Events that differ must agree on where the id is.
        let [shared, id_first] = [random.u64(..), random.u64(..)];
        let fixed = if id_first & 1 == 0 { ADDRESS | ID | CPU | STREAM } else { 0 };
        let common = shared & fixed | if fixed == 0 { IDENTIFIER } else { ID };
        let events = [(); 2].map(|()| Event {
            fields: BRANCHES | common | random.u64(..) & optional & !fixed,
            read_format: random.u64(..32),
            branch_format: random.u64(..) & (1 << 17 | 1 << 19),
            ..Event::default()
        });
        let mut recording = Recording::of(&events);
        recording.event = random.usize(..2);
        recording.sample(PID, &turns(BASE, 50)).load(PID, BASE);
        for event in 0..2 {
            recording.event = event;
            recording.sample(PID, &turns(BASE, 1));
        }
        assert_turns(&bench.read(&recording.file()), 2);
    }
}

#[test]
fn longer_and_unknown_records_and_reserved_bits_are_accepted() {
    let mut recording = Recording::new();
    (recording.extension, recording.branch_flags) = (vec![0xee; 24], u64::MAX);
    recording.exec(1).load(1, BASE).fork(1, PID, PID).raw(40, 0, &[0xee; 40]).raw(200, 0, &[]);
    // Tracing data follows its record, and could pass for anything.
    recording.raw(66, 0, &words(&[16])).records.extend(record(9, 0, &[0xee; 8]));
    assert_turns(&Bench::new().read(&recording.sample(PID, &turns(BASE, 2)).file()), 2);
}

#[test]
fn empty_stacks_and_zero_entries_are_harmless() {
    let mut recording = started();
    recording.sample(PID, &[]).sample(PID, &[vec![(0, 0); 3], turns(BASE, 1)].concat());
    let samples = Bench::new().read(&recording.file());
    assert_turns(&samples, 1);
    assert_eq!(
        (samples.stats.samples, samples.stats.entries, samples.stats.empty_entries),
        (2, 7, 3)
    );
}

#[test]
fn call_stacks_and_timer_samples_are_only_hits() {
    let call_stacks = Event { fields: BRANCHES, branch_format: 1 << 11, ..Event::default() };
    let bench = Bench::new();
    for event in [call_stacks, Event::default()] {
        let mut recording = Recording::of(&[event]);
        let counts =
            bench.read(&recording.load(PID, BASE).sample(PID, &turns(BASE, 1)).file()).counts;
        assert_eq!((counts.own_branches(), counts.own_hits()), (0, 1));
    }
}

#[test]
fn compressed_and_pipe_forms_give_the_same_counts() {
    let (bench, mut plain) = (Bench::new(), Recording::new());
    plain.map(PID, [BASE + 0x1000, 0x1000, 0x1000], "/other", "");
    plain.list_id("/other", elf::BUILD_ID, true);
    for _ in 0..30 {
        plain.sample(PID, &turns(BASE, 500));
    }
    plain.exec(PID).sample(PID, &turns(BASE, 1));
    for recording in [plain.compressed(81, 1001), plain.compressed(83, 60_001), plain] {
        for content in [recording.file(), recording.pipe()] {
            let samples = bench.read(&content);
            assert_turns(&samples, 15_000);
            assert_eq!(samples.stats.truncated_files, 0);
        }
    }
}

#[test]
fn a_recording_can_come_through_a_pipe() {
    let bench = Bench::new();
    bench.put("perf.data", ordinary().pipe());
    let mut cat =
        bench.command("cat perf.data").stdout(std::process::Stdio::piped()).spawn().unwrap();
    run(bench.layout("--preset propeller /dev/stdin").stdin(cat.stdout.take().unwrap()));
    cat.wait().unwrap();
    assert_eq!(bench.profiles(), [CC, LD]);
}

#[test]
fn a_recording_cut_short_gives_its_whole_records_and_one_warning() {
    let (bench, mut recording) = (Bench::new(), ordinary());
    let whole = recording.file();
    let cut = |content: Vec<u8>| content[..content.len() - 5].to_vec();
    let without_size = |content: &[u8]| [&content[..48], &[0; 8], &content[56..]].concat();
    let forms = [
        (cut(whole.clone()), 225),
        (cut(recording.pipe()), 225),
        (cut(recording.compressed(81, 500).file()), 225),
        (without_size(&whole), 250),
        ([without_size(&whole), vec![0; 4096]].concat(), 250),
        (cut(recording.list_id("/bin/sh", "0a0b0c0d", true).file()), 250),
    ];
    for (content, count) in forms {
        assert_turns(&bench.read(&content), count);
        bench.put("second.data", &content);
        let warnings = diagnostics(&mut bench.layout("perf.data second.data"));
        assert_eq!(warnings.matches("end early").count(), 1, "{warnings}");
    }
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let bench = Bench::new();
    for (content, cause) in [
        (&b""[..], "not a perf.data"),
        (b"\x7fELF\x02\x01\x01\0", "not a perf.data"),
        (b"2ELIFREP", "big-endian"),
    ] {
        assert_mentions(&bench.refusal(content, ""), &["perf.data: ", cause]);
    }
}
