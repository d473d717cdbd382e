use serde_json::json;
use updraft_testkit::{assert_mentions, run};

use crate::support::elf::BUILD_ID;
use crate::support::program::{Program, UNIQUE};
use crate::support::{Bench, CC};

#[test]
fn both_versions_are_shown_however_the_text_is_saved() {
    let bench = Bench::new();
    bench.put("cc", CC);
    let plain = bench.says("show cc --binary app", 0);
    assert_mentions(
        &plain,
        &["2 functions, with 4 blocks in 2 clusters", "3 1 48 80 main\n1 1 16 16 leaf"],
    );
    let long_comment = format!("# {}\n", "x".repeat(50)).repeat(20);
    bench.put("cc", format!("\u{feff}\r\n{long_comment}{}", CC.replace('\n', " \r\n\r\n")));
    assert_eq!(bench.says("show cc --binary app", 0), plain);

    bench.put("old", "!main\n!!0 1 3\n!leaf\n!!0\n");
    assert_mentions(&bench.says("diff old cc", 0), &["same content"]);
    let shown = bench.json("show old", 0);
    assert_eq!((&shown["kind"], &shown["version"]), (&json!("cc"), &json!(0)));
    assert_eq!(shown["functions"][0]["clusters"], json!([["0", "1", "3"]]));
    bench.put("counted", "v1\nf main\nc0 1\ng 0:1,1:1 1:1\nf _Z4leafi\nc0\ng 0:90\n");
    assert_mentions(&bench.says("show counted", 0), &["Hottest", "90 1 1 leaf(int)\n2 2 1 main"]);
}

#[test]
fn check_compares_names_blocks_and_the_build_id() {
    let bench = Bench::new();
    let of_build = |id| format!("#Profiled binary build ID: {id}\n{CC}");
    for (content, status, said) in [
        (CC.into(), 0, "only names and block IDs"),
        (of_build(BUILD_ID), 0, "belongs to this build"),
        (of_build("feedface"), 1, "made for build id feedface"),
        (CC.replace("1 3", "1 9"), 1, "has no block 9 main"),
        (CC.replace("leaf", "twig"), 1, "is gone twig"),
        ("v1\nf other\nc0\n".into(), 1, "does not belong"),
        ("v1\n".into(), 1, "nothing to lay out"),
        (CC.replace("1 3", "1 1"), 1, "line 3: expected each block only once"),
        ("v7\n".into(), 1, "version v0 or v1"),
    ] {
        bench.put("cc", content);
        assert_mentions(&bench.says("check cc --binary app", status), &[said]);
    }
}

#[test]
fn hashes_find_a_changed_function_and_lines_come_from_the_binary() {
    let flags = format!("{UNIQUE} -g -mllvm -emit-bb-hash");
    let program = Program::build(22, &flags).record();
    let bench = &program.bench;
    run(&mut bench.layout("--hashes perf.data"));
    assert_mentions(&bench.says("check cc.txt --binary app", 0), &["belongs to this build"]);
    assert_mentions(
        &bench.says("show cc.txt --binary app", 0),
        &["other.c:", "work(unsigned int)"],
    );
    bench.put("other.c", bench.text("other.c").replace("work(value) + 1", "work(value) / 7"));
    bench.run(&format!("clang-22 -O2 -fbasic-block-address-map {flags} main.c other.c -o new"));
    assert_mentions(&bench.says("check cc.txt --binary new", 1), &["block 0 has changed other"]);
}

#[test]
fn diff_gives_the_overlap_and_what_moved() {
    let bench = Bench::new();
    bench.put("a", CC);
    bench.put("b", "v1\nf main\nc0 1 2 3\n");
    assert_mentions(
        &bench.says("diff a b", 1),
        &[
            "Overlap: 75.0% by hot block, 33.3% by pair of neighbours.",
            "0 functions gained, 1 lost",
            "The block order differs in 1 function.",
            "+1 3 4 main",
        ],
    );
    assert_eq!(bench.json("diff a b --binary app", 1)["overlap"]["hot_byte"], 0.75);
}
