//! Every JSON document that updraft writes, from inputs that reach each field and variant.

use updraft_testkit::promises::{assert_kept, breach};
use updraft_testkit::run;

use crate::metrics::{jit_diagnostics, status_pages};
use crate::shapes::Shapes;
use crate::{Folder, parse_json, snapshot};

/// The name of each document, and the arguments of `updraft show` that give it.
const SHOWN: [(&str, &[&str]); 7] = [
    (
        "native",
        &[
            "lookahead.data --binary shop",
            "timer.data --binary shop-stripped",
            "every-kind.parquet",
            "three-events.perf",
            "three-events.perf --event page-faults",
            "page-faults.parquet",
        ],
    ),
    ("cc", &["cc-0.txt", "cc-1.txt --binary shop", "guid-cc.txt"]),
    (
        "ark-dynamic",
        &[
            "merge-8-64bit.ap",
            "merge-12-64bit.ap",
            "merge-12b-64bit.ap",
            "merge-13-32bit.ap",
            "merge-14-64bit.ap",
            "merge-15-64bit.ap",
            "merge-15b-64bit.ap",
            "merge-16-32bit.ap",
            "merge-16-64bit.ap",
            "manager-16.ap",
            "dynamic-latin1-8.ap",
            "dynamic-latin1-16.ap",
            "dynamic-reserved.ap",
            "dynamic-8.ap --abc dynamic.abc",
            "dynamic-a.ap --abc dynamic-bare.abc",
            "dynamic-a.ap --abc dynamic-latin1.abc",
        ],
    ),
    (
        "ark-static",
        &[
            "saver.ap",
            "static-a.ap --abc static.abc",
            "static-bare.ap --abc static-bare.abc",
            "static-latin1.ap --abc static-latin1.abc",
        ],
    ),
    ("ark-bytecode", &["dynamic.abc", "dynamic-bare.abc", "static-latin1.abc"]),
    ("maple", &["maple-app.prof", "maple-system.prof"]),
    ("jit-log", &["jit.log", "events.jsonl", "jit_dfx_1.log", "console.log"]),
];

const CHECKED: [&str; 6] = [
    "saver.ap static-inconsistent.ap cut.data damaged.ap page-faults.parquet empty-cc.txt",
    "lookahead.data every-kind.parquet --binary shop",
    "lookahead.data --binary rebuilt/shop",
    "dynamic-a.ap --abc dynamic-changed.abc",
    "dynamic-a.ap --abc dynamic.abc",
    "maple-app.prof jit.log dynamic.abc",
];

/// Each pair is compared in both directions.
const COMPARED: [(&str, &str, &str); 7] = [
    ("lookahead.data", "counts.parquet", "--binary shop"),
    ("timer.data", "counts.parquet", "--binary shop"),
    ("cc-0.txt", "layout/cc.txt", ""),
    ("cc-0.txt", "layout/cc.txt", "--binary shop"),
    ("dynamic-a.ap", "dynamic-b.ap", ""),
    ("static-a.ap", "static-b.ap", ""),
    ("maple-app.prof", "maple-system.prof", ""),
];

/// Between them, these skip a file of each kind and a file of none.
const MERGED: [&str; 2] = [
    "--only native timer.data saver.ap manager-16.ap maple-app.prof missing",
    "--only maple timer.data maple-app.prof",
];

fn scripts() -> Vec<(&'static str, String)> {
    let mut scripts = Vec::new();
    for (document, inputs) in SHOWN {
        scripts
            .extend(inputs.iter().map(|it| (document, format!("updraft show --format json {it}"))));
    }
    scripts.extend(CHECKED.map(|it| ("check", format!("updraft check --format json {it}"))));
    for (one, other, flags) in COMPARED {
        let diff = |a, b| ("diff", format!("updraft diff --format json {a} {b} {flags}"));
        scripts.extend([diff(one, other), diff(other, one)]);
    }
    let merge =
        |it| format!("rm -f sum; updraft merge -o sum --list-skipped list {it} && cat list");
    scripts.extend(MERGED.map(|it| ("skipped", merge(it))));
    let builds = "--from dynamic.abc --to dynamic-changed.abc";
    scripts
        .push(("migrate", format!("updraft migrate --format json dynamic-a.ap {builds} -o moved")));
    // The stored recording of branches is too short to be judged alone.
    let recordings = ["lookahead.data"; 6].join(" ");
    let estimate = |it| ("estimate", format!("updraft estimate --format json {it}"));
    scripts.extend([&recordings, "timer.data", "counts.parquet"].map(estimate));
    scripts.push(("jit-event", "cat new-events.jsonl".into()));
    scripts
}

#[test]
fn fields_keep_their_names_and_types() {
    let (folder, snapshot) = (Folder::new(), snapshot("json.txt"));
    run(&mut folder.shell("head -c 3000 lookahead.data >cut.data; head -c 99 saver.ap >damaged.ap"));
    jit_diagnostics(&folder.path("new-events.jsonl"));

    let mut shapes = Shapes::default();
    for (document, script) in scripts() {
        let values = folder.json(&script).unwrap_or_else(|it| panic!("{}", breach(&snapshot, &it)));
        values.iter().for_each(|value| shapes.add(document, value));
    }
    let [status] = status_pages(&folder, ["/status.json"]);
    shapes.add("status", &parse_json(&status).unwrap());
    assert_kept(&snapshot, shapes.facts());
}

#[test]
fn a_share_is_at_most_1() {
    let shown = Folder::new().json("updraft show --format json lookahead.data").unwrap();
    let share = shown[0]["binaries"][0]["share"].as_f64().unwrap();
    assert!((0.999..=1.0).contains(&share), "{share}");
}
