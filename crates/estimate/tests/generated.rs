//! Estimates from recordings whose every sample is known.

use std::path::PathBuf;

use tempfile::NamedTempFile;
use updraft_binary::{FileOffset, RuntimeAddress};
use updraft_estimate::{Error, Estimate, Options, PlaceKind, estimate_profiles};
use updraft_samples::perf_writer::BranchType::{self, Call, Conditional, IndirectJump, Return};
use updraft_samples::perf_writer::{BranchEntry, Context, Event, Mapping, PerfWriter};

const APP: u64 = 0x10_0000;
const LIBC: u64 = 0x20_0000;
const JIT: u64 = 0x30_0000;

type Writer = PerfWriter<std::fs::File>;

fn at(time: u64) -> Context {
    Context { pid: 7, tid: 7, time: 10 * time }
}

fn recording(event: Event, program: &str, fill: impl FnOnce(&mut Writer)) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    let mut writer = PerfWriter::new(file.reopen().unwrap(), event).unwrap();
    for (start, path) in [(APP, program), (LIBC, "/gone/libc.so.6"), (JIT, "//anon")] {
        let mapping = Mapping::new(RuntimeAddress(start), 0x8_0000, FileOffset(0), path.as_bytes());
        writer.mapping(at(0), &mapping);
    }
    fill(&mut writer);
    writer.finish().unwrap();
    file
}

fn estimate(files: &[&NamedTempFile]) -> Result<Estimate, Error> {
    let paths = Vec::from_iter(files.iter().map(|file| PathBuf::from(file.path())));
    estimate_profiles(&paths, &Options::default())
}

fn branch(from: u64, to: u64, kind: BranchType) -> BranchEntry {
    BranchEntry::new(RuntimeAddress(from), RuntimeAddress(to), kind)
}

fn percents(estimate: &Estimate) -> Vec<(PlaceKind, u32)> {
    estimate.places.iter().map(|it| (it.kind, (100.0 * it.share).round() as u32)).collect()
}

fn hits(address: u64, period: u64, count: u64) -> impl FnOnce(&mut Writer) {
    move |writer| {
        (1..=count).for_each(|time| writer.sample(at(time), RuntimeAddress(address), period, &[]));
    }
}

#[test]
fn a_burst_counts_where_it_starts_however_long_it_is() {
    let file = recording(Event::LookAhead, "/gone/app", |writer| {
        let mut from_libc = vec![branch(LIBC + 8, APP, Return)];
        from_libc.extend([branch(APP + 60, APP, Conditional); 2500]);
        for time in 1..=100 {
            let burst = if time % 4 == 0 { &from_libc[1..] } else { &from_libc[..] };
            writer.path(at(time), 1_000_000, burst);
        }
    });
    let expected = [(PlaceKind::SystemLibrary, 75), (PlaceKind::Own, 25)];
    assert_eq!(percents(&estimate(&[&file]).unwrap()), expected);
}

#[test]
fn loops_returns_and_calls_of_libraries_are_not_counted() {
    // Each of the six runs in the program has 64 bytes, its branch included.
    let round = [
        branch(APP + 60, APP + 128, Conditional),
        branch(APP + 188, APP + 1024, Call),
        branch(APP + 1084, APP + 192, Return),
        branch(APP + 252, APP + 2048, Call),
        branch(APP + 2108, LIBC, IndirectJump),
        branch(LIBC + 500, APP + 256, Return),
        branch(APP + 316, APP, Conditional),
    ];
    let file = recording(Event::LookAhead, "/gone/app", |writer| {
        let burst = [&round[6..], &round.repeat(20)].concat();
        (1..=100).for_each(|time| _ = writer.path(at(time), 1000, &burst));
    });
    let code = estimate(&[&file]).unwrap().own.unwrap().code;
    let density = code.density.unwrap();
    assert_eq!(code.hot_bytes, 6 * 64);
    for rate in [density.forward_jumps, density.calls] {
        assert!((rate - 1024.0 / 384.0).abs() < 1e-9, "{density:?}");
    }
}

#[test]
fn recordings_weigh_by_their_samples_whatever_the_unit_of_their_periods() {
    let own = recording(Event::Timer, "/gone/app", hits(APP, 1, 300));
    let generated = recording(Event::Timer, "/gone/app", hits(JIT, 1_000_000, 100));
    let expected = [(PlaceKind::Own, 75), (PlaceKind::Generated, 25)];
    assert_eq!(percents(&estimate(&[&own, &generated]).unwrap()), expected);
}

#[test]
fn a_few_samples_give_no_estimate() {
    let file = recording(Event::Timer, "/gone/app", hits(APP, 1, 5));
    assert!(matches!(estimate(&[&file]), Err(Error::TooFewSamples(5))));
}

#[test]
fn a_recorded_name_stays_text() {
    let file = recording(Event::Timer, "/gone/a\x1b[2J; rm x", |writer| {
        for line in 0..4000 {
            writer.sample(at(line + 1), RuntimeAddress(APP + 64 * line), 1, &[]);
        }
    });
    let text = estimate(&[&file]).unwrap().to_string();
    assert!(!text.contains('\x1b') && text.contains(r"--binary 'a\u{1b}[2J; rm x'"), "{text}");
}

#[test]
fn a_named_program_whose_work_is_all_in_a_library_is_no_error() {
    let program = std::env::current_exe().unwrap();
    let file = recording(Event::Timer, program.to_str().unwrap(), hits(LIBC, 1, 100));
    let mut options = Options::default();
    options.binaries.push(program);
    let estimate = estimate_profiles(&[file.path().into()], &options).unwrap();
    assert!(estimate.own.is_none());
    assert_eq!(percents(&estimate), [(PlaceKind::SystemLibrary, 100)]);
}
