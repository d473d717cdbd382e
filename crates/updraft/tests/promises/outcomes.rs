//! The JSON documents of the commands that build or time a program.

use serde_json::Value;
use updraft_testkit::promises::{assert_kept, breach};

use crate::shapes::Shapes;
use crate::{Folder, snapshot};

const OPTIMIZE: &str = "CC=clang-22 updraft optimize --format json --build make --binary shop";
const COMPARE: &str = "updraft compare --format json --bench-pairs 6";
const FIGURE: &str = "--bench 'echo 5; : {}' --figure '{}' --better higher";

/// Takes out what depends on the machine's speed.
fn steady(mut document: Value) -> Value {
    for verdict in ["/comparison/verdict", "/baseline/comparison/verdict"] {
        if let Some(Value::String(verdict)) = document.pointer_mut(verdict) {
            *verdict = "undecided".into();
        }
    }
    document["warnings"].as_array_mut().unwrap().retain(|it| it["kind"] == "behaviour");
    document
}

#[test]
fn fields_keep_their_names_and_types() {
    let (folder, snapshot) = (Folder::new(), snapshot("outcome-json.txt"));
    let timed = "--bench-pairs 6 --baseline shop.optimized";
    let scripts = [
        (
            "optimize",
            format!("{OPTIMIZE} --train 'for _ in 1 2 3 4; do {{}}; done' --train-runs 1"),
        ),
        ("optimize", format!("{OPTIMIZE} --layout layout {timed} --bench 'cksum <{{}}'")),
        ("optimize", format!("{OPTIMIZE} --layout layout {timed} {FIGURE} --unit x --test true")),
        ("optimize", format!("{OPTIMIZE} --layout layout --test false")),
        ("optimize", format!("{OPTIMIZE} --effort full --budget 0 --train true")),
        ("optimize", format!("{OPTIMIZE} --layout missing")),
        ("compare", format!("{COMPARE} /bin/sh /bin/true --bench 'cksum <{{}}'")),
        ("compare", format!("{COMPARE} /bin/sh /bin/true {FIGURE} --unit x --require faster")),
        ("compare", format!("{COMPARE} /bin/sh missing {FIGURE}")),
    ];
    let mut shapes = Shapes::default();
    for (document, script) in scripts {
        let values = folder.json(&script).unwrap_or_else(|it| panic!("{}", breach(&snapshot, &it)));
        values.into_iter().for_each(|value| shapes.add(document, &steady(value)));
    }
    assert_kept(&snapshot, shapes.facts());
}
