//! What goes into the profiles and dumps, and for which LLVM.

use updraft_testkit::{assert_mentions, run, run_failing};

use crate::new_tool;
use crate::support::elf::{BUILD_ID, Elf};
use crate::support::*;

fn cc_with(bench: &Bench, flags: &str, message: &str) -> String {
    bench.put("perf.data", ordinary().file());
    run(&mut new_tool(bench, &format!("--profile=perf.data {flags}"), message));
    bench.text("cc.txt").replace(&format!("#Profiled binary build ID: {BUILD_ID}\n"), "")
}

#[test]
fn counts_are_the_default_only_where_llvm_reads_them() {
    let bench = Bench::new();
    let with_counts =
        "v1\nf main\nc0 1 3\ng 0:0 1:250,3:250 2:0 3:250,1:250 4:0\nf leaf\nc0\ng 0:250\n";
    assert_eq!(cc_with(&bench, "", ""), with_counts);
    assert!(bench.text("cc.txt").starts_with("v1\n#Profiled binary build ID: 0102"));
    assert_eq!(cc_with(&bench, "--llvm=21", "write_bb_hash: true write_function_guid: true"), CC);
    assert_eq!(cc_with(&bench, "--llvm=17", ""), "!main\n!!0 1 3\n!leaf\n!!0\n");
}

#[test]
fn other_sections_are_laid_out_apart_on_request() {
    let bench = Bench::with(&Elf::new(&PROGRAM.replace(".text leaf", ".anycall leaf")));
    assert_eq!(cc_with(&bench, "--llvm=19", ""), "v1\nf main\nc0 1 3\n");
    let cc = cc_with(
        &bench,
        "--llvm=19",
        "filter_non_text_functions: false verbose_cluster_output: true",
    );
    let shape: Vec<_> = cc.lines().map(|line| line.split(':').next().unwrap()).collect();
    let (leaf, main) = (
        "#section .anycall|f leaf|#ext-tsp score|c0",
        "#section .text|f main|#ext-tsp score|c0 1 3",
    );
    assert_eq!(shape.join("|"), format!("v1|{leaf}|{main}"));
    assert_eq!(bench.text("ld.txt"), "leaf\nmain\nmain.cold\n");
}

#[test]
fn prefetches_are_written_as_far_as_llvm_reads_them() {
    let bench = Bench::with(&Elf::new(&format!(
        "{PROGRAM}\nfunction 1200 .text idle alias\nblock 0 0 8 1"
    )));
    bench.put("hints", "\u{feff}# site,target\r\n0x1030, 4608\r\n\r\n0x1010,0x1200\r\n0x1200,0x1040\r\n0x1010,0x9999\r\n");
    let expected = [
        (
            "23",
            "v1\nf main\nc0 1 3\ni3,0 idle,0,0\ni1,0 idle,0,0\nt4,0\nf leaf\nc0\nf idle alias\ni0,0 main,4,0\nt0,0\n",
        ),
        ("22", "v1\nf main\nc0 1 3\nt4,0\nf leaf\nc0\nf idle alias\nt0,0\n"),
        ("21", CC),
    ];
    for (llvm, cc) in expected {
        assert_eq!(bench.lay_out(&ordinary(), &format!("--prefetch hints --llvm {llvm}")), cc);
        assert_eq!(bench.text("ld.txt"), LD);
    }
    let warnings = diagnostics(&mut bench.layout("--prefetch hints"));
    assert_mentions(&warnings, &["LLVM 22 would reject: prefetches (i)", "can name: 1"]);
    assert_eq!(warnings.lines().count(), 2, "{warnings}");
    let build = format!("#Profiled binary build ID: {}", crate::support::elf::BUILD_ID);
    assert_eq!(bench.profiles(), [&format!("v1\n{build}\nf main\nt4,0\nf idle alias\nt0,0\n"), ""]);
    bench.put("hints", "1,2\n3;4\n");
    assert_mentions(
        &run_failing(&mut bench.layout("--prefetch hints"), 2),
        &["hints: line 2", "SITE,TARGET"],
    );
}

#[test]
fn a_path_is_followed_across_a_call_and_cloned() {
    // Block 3 calls `leaf`, and then goes to 4 if it came from 1, and to 5 if it came from 2.
    let program = PROGRAM
        .replace("1 16 16 8", "1 16 16 0")
        .replace("4 64 16 1", "4 64 16 1\nblock 5 80 16 1");
    let (enter, call, back) = ((0x9000, 0x1000), (0x1034, 0x1100), (0x110f, 0x1039));
    let first = [enter, (0x101e, 0x1030), call, back, (0x104f, 0x9005)];
    let second = [enter, (0x100e, 0x1020), call, back, (0x103e, 0x1050), (0x105f, 0x9005)];
    let (bench, mut recording) = (Bench::with(&Elf::new(&program)), started());
    recording
        .sample(PID, &shifted(BASE, &first.repeat(200)))
        .sample(PID, &shifted(BASE, &second.repeat(100)));
    let cc = bench.lay_out(&recording, "--clone-paths --options=write_cfg_profile:true");
    let expected = "f main\np1 3\nc0 1 3.1 4 2 3 5\n\
        g 0:300,1:200,2:100 1:200,3.1:200 2:100,3:100 3:100,5:100 4:200 5:100 3.1:200,4:200\n";
    assert_mentions(&cc, &[expected]);
    let hot_code = |flags| {
        let summary = updraft_testkit::run(&mut bench.layout(flags));
        summary.lines().find(|line| line.starts_with("Hot code")).unwrap().to_owned()
    };
    assert_eq!(hot_code("--clone-paths perf.data"), hot_code("--preset propeller perf.data"));
}

#[test]
fn a_block_that_an_earlier_round_cloned_is_listed_once() {
    let bench = Bench::with(&Elf::new(
        &PROGRAM.replace("block 3", "block 1").replace("block 2", "block 4"),
    ));
    assert_mentions(&cc_with(&bench, "", ""), &["f main\nc0 1\ng 0:0 1:500,1:500 4:0\n"]);
}

/// The values of one field of a binary protobuf message, with numbers as eight bytes.
fn field(message: &[u8], number: u64) -> Vec<Vec<u8>> {
    let (mut reader, mut values) = (updraft_io::Reader::new(message), Vec::new());
    while !reader.is_empty() {
        let tag = reader.uleb("").unwrap();
        let size = if tag & 7 == 1 { 8 } else { reader.uleb("").unwrap() };
        let value = if tag & 7 == 0 {
            size.to_le_bytes().into()
        } else {
            reader.bytes(size, "").unwrap().into()
        };
        values.extend((tag >> 3 == number).then_some(value));
    }
    values
}

#[test]
fn dumps_show_real_counts() {
    let bench = Bench::with(&Elf::new(&PROGRAM.replace("leaf", "le\"af")));
    cc_with(&bench, "", "cfg_dump_dir_name: 'dump/graphs' cfg_dump_file_name: 'map.pb'");
    assert_mentions(
        &bench.text("dump/graphs/cfg-index.txt"),
        &["\nmain 0x1000 5 1 478.", "le\"af 0x1100 1 1 "],
    );
    let graph = bench.text("dump/graphs/0x1000.dot");
    assert_mentions(
        &graph,
        &["block 3\\n16 bytes\\ncount 250\\nplace 2", "1 -> 3 [label=\"250\", style=bold]"],
    );
    assert_mentions(&bench.text("dump/graphs/0x1100.dot"), &["label=\"le\\\"af\";"]);

    let dump = std::fs::read(bench.path("map.pb")).unwrap();
    let at = |path: &[(u64, usize)]| {
        path.iter().fold(dump.clone(), |it, &(number, index)| field(&it, number).remove(index))
    };
    assert_eq!(at(&[(1, 0), (2, 0), (2, 0)]), b"main");
    assert_eq!(at(&[(1, 0), (2, 0), (5, 0), (1, 0)]), 1u64.to_le_bytes());
    assert_eq!(at(&[(1, 0), (2, 0), (3, 0), (2, 3), (3, 0)]), 48u64.to_le_bytes());
    assert_eq!(at(&[(1, 0), (2, 0), (3, 0), (2, 3), (11, 0), (3, 0)]), 250u64.to_le_bytes());
}
