//! Round trips through clang, lld, perf and the recorder.

use updraft_samples::{ReadOptions, read};
use updraft_testkit::{assert_mentions, output, run};

use crate::support::diagnostics;
use crate::support::program::{Program, UNIQUE, assert_applied};

fn round_trip(llvm: u32) {
    let program = Program::build(llvm, UNIQUE).record();
    let summary = run(&mut program.bench.layout("--preset propeller perf.data"));
    assert_mentions(&summary, &[&format!("LLVM {llvm}"), "4 functions"]);
    let rebuilt = program.rebuild("");
    let order = program.bench.text("ld.txt");
    let placed = rebuilt.symbols().iter().map(|symbol| str::from_utf8(&symbol.name).unwrap());
    let placed: Vec<_> = placed.filter(|name| order.lines().any(|line| line == *name)).collect();
    assert_eq!(placed, order.lines().collect::<Vec<_>>());
    assert!(order.contains("main.cold") && !order.contains("never_called"));
    if llvm >= 19 {
        assert_applied(&program.cc(), &rebuilt);
    }
    run(&mut program.bench.layout("perf.data"));
    program.rebuild("");
}

#[test]
fn clang_16() {
    round_trip(16);
}

#[test]
fn clang_19() {
    round_trip(19);
}

#[test]
fn clang_22() {
    round_trip(22);
}

#[test]
fn static_namesakes_are_left_alone_without_debug_information() {
    let program = Program::build(22, "").record();
    assert_mentions(&diagnostics(&mut program.bench.layout("perf.data")), &["same name"]);
    assert!(!program.bench.profiles().concat().contains("work"));
}

#[test]
fn perfs_own_files_have_the_samples_that_perf_finds_in_them() {
    let bench = Program::build(22, UNIQUE).bench;
    // Only root may ask for the kernel's part of a call chain.
    let common = "--no-buildid-cache -q -e cpu-clock:u --user-callchains -F 4000";
    for flags in
        ["-o perf.data", "-z -o perf.data", "-g -d -o -", "-z -o -", "--buildid-mmap -o perf.data"]
    {
        let line = format!("perf record {common} {flags} -- sh -c");
        let recorded = output(bench.command(&line).arg("./app 8000000 >/dev/null"));
        assert!(recorded.status.success(), "{}", String::from_utf8_lossy(&recorded.stderr));
        if flags.ends_with('-') {
            bench.put("perf.data", recorded.stdout);
        }
        let listed = bench.run("perf script -i perf.data -G -F ip,dso");
        let own = listed.lines().filter(|line| line.ends_with("/app)")).count() as u64;
        let files = [bench.path("perf.data")];
        let samples = read(&bench.binary(), &files, &ReadOptions::default(), &|_| {}).unwrap();
        assert!(own > 0);
        assert_eq!(samples.counts.own_hits(), own, "{flags}");
        assert_eq!(samples.stats.samples, listed.lines().count() as u64, "{flags}");
    }
}
