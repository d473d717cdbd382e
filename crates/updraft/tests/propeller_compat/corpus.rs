//! Google's own results, through the compatible command lines.

use updraft_testkit::{corpus, run};

use crate::spe::{as_perf_decodes, as_updraft_decodes};
use crate::support::recording::{APP, Recording};
use crate::support::spe::{ANY_THREAD, Branch, frequencies};
use crate::support::*;
use crate::{new_tool, old_tool};

const CLUSTERING: &str = "--propeller_call_chain_clustering";

/// Each variant's old flag and its options message.
const VARIANTS: [(&str, &str, &str); 6] = [
    ("", "", ""),
    (
        ".inter_function",
        "--propeller_inter_function_ordering",
        "code_layout_params { inter_function_reordering: true }",
    ),
    (".layout_only", "--propeller_layout_only", "code_layout_params { split_functions: false }"),
    (".split_only", "--propeller_split_only", "code_layout_params { reorder_hot_blocks: false }"),
    (
        ".no_clustering",
        "--nopropeller_call_chain_clustering",
        "code_layout_params { call_chain_clustering: false }",
    ),
    (".v0", "--propeller_cluster_encoding_version=1", "cluster_out_version: VERSION_0"),
];

fn with_recording(name: &str, extension: &str) -> Bench {
    let bench = Bench::with(&corpus_elf(name));
    std::os::unix::fs::symlink(
        corpus(&format!("propeller/perf/{name}.{extension}")),
        bench.path("perf.data"),
    )
    .unwrap();
    bench
}

fn expected(name: &str) -> [String; 2] {
    ["cc", "ld"].map(|kind| corpus_text(&format!("expected/{name}.{kind}.txt")))
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn every_variant_matches_through_both_command_lines() {
    let bench = with_recording("propeller_sample_1", "perfdata1");
    for (variant, flag, message) in VARIANTS {
        let wanted = expected(&format!("propeller_sample_1{variant}"));
        run(&mut old_tool(&bench, &format!("{CLUSTERING} {flag}")));
        assert_eq!(bench.profiles(), wanted, "{flag}");
        run(&mut new_tool(
            &bench,
            "--profile=perf.data",
            &format!("{message} write_cfg_profile: false"),
        ));
        let without_id = bench
            .profiles()
            .map(|it| it.replace("#Profiled binary build ID: 572ac72487ae1966\n", ""));
        assert_eq!(without_id, wanted, "{message}");
    }
    run(&mut old_tool(&bench, ""));
    assert_eq!(bench.profiles(), expected("propeller_sample_1.no_clustering"));
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn statistics_and_verbose_output_match() {
    for (name, extension) in [("propeller_sample_1", "perfdata1"), ("propeller_sample", "perfdata")]
    {
        let bench = with_recording(name, extension);
        let statistics = diagnostics(&mut old_tool(&bench, CLUSTERING));
        assert_eq!(bench.profiles(), expected(name));
        assert_eq!(statistics, corpus_text(&format!("expected/{name}.stats.txt")));
        run(&mut old_tool(&bench, &format!("{CLUSTERING} --propeller_verbose_cluster_output")));
        assert_eq!(bench.text("cc.txt"), corpus_text(&format!("expected/{name}.verbose.cc.txt")));
    }
}

/// The entries of one repeated field, read without the product's parser.
fn arm_entries<const N: usize>(field: &str) -> Vec<[u64; N]> {
    let text = corpus_text("frequencies/sample.arm.txtpb");
    let numbers = |entry: &str| {
        let words = entry.split('}').next().unwrap().split_whitespace();
        words.filter_map(|word| word.parse().ok()).collect::<Vec<_>>().try_into().unwrap()
    };
    text.split(&format!("\n{field} {{")).skip(1).map(numbers).collect()
}

/// The Arm counts as packets, each at most `most` times.
fn arm_recording(most: u64) -> Vec<u8> {
    let (mut recording, loaded) =
        (Recording::spe(), |address: u64| address.checked_add(BASE).unwrap_or(0x7000));
    recording
        .map(PID, [BASE, 0x13_0000, 0], APP, corpus_elf("sample.arm").build_id)
        .fork(PID, PID, 20);
    let taken =
        arm_entries("taken_counts").into_iter().map(|[from, to, count]| (from, Some(to), count));
    let untaken =
        arm_entries("not_taken_counts").into_iter().map(|[from, count]| (from, None, count));
    for (from, to, count) in taken.chain(untaken) {
        let branch =
            Branch { address: loaded(from), target: to.map(loaded), thread: Some(20), ticks: None };
        recording.trace(ANY_THREAD, &branch.packets().repeat(count.min(most) as usize));
    }
    recording.file()
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn arm_counts_give_the_golden_files_in_every_form() {
    let bench = Bench::with(&corpus_elf("sample.arm"));
    let golden = ["cc", "ld"]
        .map(|it| corpus_text(&format!("golden/propeller_sample_{it}_directives.arm.golden.txt")));
    bench.put("text", corpus_text("frequencies/sample.arm.txtpb"));
    bench
        .put("binary", frequencies(&arm_entries("taken_counts"), &arm_entries("not_taken_counts")));
    bench.put("packets", arm_recording(u64::MAX));
    for input in ["text", "binary", "packets"] {
        run(&mut old_tool(&bench, &format!("{CLUSTERING} --profile={input}")));
        assert_eq!(bench.profiles(), golden, "{input}");
    }
    run(&mut bench.layout("--preset propeller text"));
    assert_eq!(bench.profiles(), golden);
    run(&mut old_tool(
        &bench,
        &format!("{CLUSTERING} --profile=binary --propeller_verbose_cluster_output"),
    ));
    assert_eq!(bench.text("cc.txt"), corpus_text("expected/sample.arm.verbose.cc.txt"));
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn perf_decodes_the_arm_packets_alike() {
    let bench = Bench::with(&corpus_elf("sample.arm"));
    let ours = as_updraft_decodes(&bench, &arm_recording(200));
    assert_eq!(ours.len(), 27 + 10);
    assert_eq!(ours, as_perf_decodes(&bench, BASE, 0x12_c7e0));
}
