//! Options that only the library has. Recordings own the process's children, so this is one test.

#![cfg(target_arch = "x86_64")]

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use updraft_record::{Options, Source, attach, record};
use updraft_testkit::{run, scratch};

#[test]
fn library_options() {
    wanted_branches_are_spread_over_the_whole_run();
    a_source_that_fails_after_its_trial_gives_way_to_the_next();
}

/// Two programs do the same work one after the other, and either could fill the recording.
fn wanted_branches_are_spread_over_the_whole_run() {
    let folder = scratch();
    let mut options = Options::new(folder.path().join("perf.data"));
    (options.source, options.overhead_percent) = (Some(Source::LookAhead), Some(75.0));
    (options.burst, options.wanted_branches) = (Some(100), Some(10_000));
    let work = "sh -c 'i=0; while [ $i -lt 400000 ]; do i=$((i + 1)); done'";
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("{work}; {work}; true"));
    let summary = record(command, &options).unwrap();
    assert!((9000..11_000).contains(&summary.branches), "{summary:?}");
    assert!(summary.stops.unwrap().total > summary.samples * 3 / 2);

    let fields = ["script", "-G", "-F", "pid,period", "-i"];
    let listing = run(Command::new("perf").args(fields).arg(&options.output));
    let numbers = Vec::from_iter(listing.split_whitespace().map(|it| it.parse::<f64>().unwrap()));
    let (samples, _) = numbers.as_chunks::<2>();
    assert_eq!(samples.len() as u64, summary.samples);
    // While the machine is busy, samples are fewer and each stands for more time.
    let time_of = |samples: &[[f64; 2]]| samples.iter().map(|[_, period]| period).sum::<f64>();
    let of_the_last = samples.chunk_by(|one, next| one[0] == next[0]).last().unwrap();
    let share = time_of(of_the_last) / time_of(samples);
    assert!((0.25..0.75).contains(&share), "{share}");
}

/// The timer needs descriptors for each of 100 processes, and look-ahead does not.
fn a_source_that_fails_after_its_trial_gives_way_to_the_next() {
    let script = "for n in $(seq 100); do cat <&3 & done 3<&0; echo; \
                  (while :; do :; done) & cat; kill $!; wait";
    let mut family = Command::new("sh");
    family.args(["-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut family = family.spawn().unwrap();
    BufReader::new(family.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    run(Command::new("prlimit").arg(format!("--pid={}", std::process::id())).arg("--nofile=100"));

    let folder = scratch();
    let mut options = Options::new(folder.path().join("perf.data"));
    (options.preferred, options.overhead_percent) = (Some(Source::Timer), Some(50.0));
    let summary = attach(family.id(), Some(Duration::from_secs(1)), &options);
    drop(family.stdin.take());
    family.wait().unwrap();
    let summary = summary.unwrap();
    assert_eq!(summary.source, Source::LookAhead);
    assert!(summary.passed_over[0].remedy.contains("ulimit -n"), "{summary:?}");
}
