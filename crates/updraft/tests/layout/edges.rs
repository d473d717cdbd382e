//! From counts to graphs: which functions are chosen, and what each branch means.

use updraft_testkit::{assert_mentions, run};

use crate::support::elf::Elf;
use crate::support::*;

fn cc_of(program: &str, branches: &[(u64, u64)]) -> String {
    Bench::with(&Elf::new(program)).lay_out(started().sample(PID, &shifted(BASE, branches)), "")
}

#[test]
fn impossible_ranges_are_dropped_and_counted_by_reason() {
    let bench = Bench::with(&Elf::new(&PROGRAM.replace("2 32 16 8", "2 32 16 0")));
    let mut recording = ordinary();
    let (back, jump) = (TURN[3], (0x100e, 0x1010));
    for (branches, count) in [([TURN[2], jump], 1), ([back, TURN[1]], 2), ([back, back], 3)] {
        for _ in 0..count {
            recording.sample(PID, &shifted(BASE, &branches));
        }
    }
    bench.put("perf.data", recording.file());
    let summary = run(&mut bench.layout("--preset propeller perf.data"));
    assert_mentions(&summary, &["1 run backwards", "2 cross functions", "3 pass a jump"]);
    assert_eq!(bench.profiles(), [CC, LD]);
}

#[test]
fn a_return_to_a_block_start_credits_the_call_before_it() {
    assert_eq!(cc_of(PROGRAM, &[(0x110f, 0x1030)]), "v1\nf main\nc0 2 3\nf leaf\nc0\n");
}

#[test]
fn an_unwind_into_a_landing_pad_does_not() {
    let program = PROGRAM.replace("3 48 16 8", "3 48 16 12");
    assert_eq!(cc_of(&program, &[(0x110f, 0x1030)]), "v1\nf main\nc0 3\nf leaf\nc0\n");
}

#[test]
fn aliases_share_a_line_and_names_that_would_break_one_are_left_out() {
    let program = PROGRAM.replace("leaf", "leaf #note alias a/b");
    assert_mentions(&cc_of(&program, &TURN), &["f leaf alias\n"]);
}

#[test]
fn a_cold_namesake_keeps_a_hot_function_out() {
    let bench =
        Bench::with(&Elf::new(&format!("{PROGRAM}\nfunction 1200 .text leaf\nblock 0 0 8 1")));
    bench.put("perf.data", ordinary().file());
    let warnings = diagnostics(&mut bench.layout("perf.data"));
    assert_mentions(&warnings, &["same name", "-funique-internal-linkage-names"]);
    assert!(bench.profiles().iter().all(|text| text.contains("main") && !text.contains("leaf")));
}

#[test]
fn copies_with_a_unique_suffix_count_as_one_if_their_blocks_agree() {
    for (size, is_kept) in [(16, true), (8, false)] {
        let program = format!("{PROGRAM}\nfunction 1200 .text leaf\nblock 0 0 {size} 1");
        let cc = cc_of(&program.replace("leaf", "leaf.__uniq.12"), &TURN);
        assert_eq!(cc.matches("f leaf.__uniq.12\n").count(), usize::from(is_kept));
    }
}

#[test]
fn an_optimized_binary_is_read_through_its_ranges() {
    let program = "function 1000 .text main
        block 0 0 16 8
        block 7 16 16 8
        block 3 32 16 1
        range 1800
        block 5 0 16 8
        block 4 16 16 0";
    let branches = [(0x100e, 0x1800), (0x181e, 0x1020)];
    assert_eq!(cc_of(program, &branches), "v1\nf main\nc0 5 4 3\n");
}

#[test]
fn branches_of_another_build_are_refused() {
    let strays = shifted(BASE, &[(0x1004, 0x1023); 50]);
    let error = Bench::new().refusal(&started().sample(PID, &strays).file(), "");
    assert_mentions(&error, &["do not fit", "100%"]);
}
