//! The corpus's cases, against what upstream's own tools wrote.

use std::fs;
use std::path::Path;

use serde_json::Value;
use updraft_ark::dynamic_ap::{Profile, Transition};
use updraft_testkit::{assert_mentions, corpus, output, run, run_failing, scratch};

use crate::updraft;

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn read(path: &Path) -> Profile {
    Profile::from_bytes(&fs::read(path).unwrap()).unwrap()
}

/// The columns of each case: folder, operation, threshold, inputs, expected file.
fn dynamic_cases(operation: &str) -> Vec<Vec<String>> {
    let table = text(&corpus("ark-ap/cases.tsv"));
    let rows = table.lines().map(|line| line.split('\t').map(String::from).collect::<Vec<_>>());
    rows.filter(|row| row[1] == operation).collect()
}

/// Up to version 13 upstream's defines are in no order and repeat, so each method's become a set.
fn with_defines_as_sets(dump: &str) -> Vec<&str> {
    let is_define = |entry: &str| match entry.split_once(":[ ") {
        Some((_, body)) => {
            body.starts_with("(local")
                || body.split_once('|').is_some_and(|(class, _)| class.parse::<i32>().is_ok())
        }
        None => false,
    };
    let mut pieces = Vec::new();
    for part in dump.split_inclusive("/[ ") {
        let (entries, rest) = part.find(" ] ]").map_or(("", part), |end| part.split_at(end + 2));
        let (mut defines, others): (Vec<_>, Vec<_>) =
            entries.split("| ").partition(|entry| is_define(entry));
        defines.sort();
        defines.dedup();
        pieces.extend(others.into_iter().chain(defines).chain([rest]));
    }
    pieces
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn dynamic_dumps_equal_upstreams() {
    let (cases, folder) = (dynamic_cases("dump"), scratch());
    let (out, mut exact) = (folder.path().join("dump"), 0);
    for case in &cases {
        let directory = corpus("ark-ap").join(&case[0]);
        run(updraft(&directory)
            .args(["compat", "profdump", "-t", "-s", &case[2], &case[3]])
            .arg(&out));
        let shown = run(updraft(&directory).args([
            "show",
            "--format",
            "upstream",
            "--hotness-threshold",
            &case[2],
            &case[3],
        ]));
        let (ours, theirs) = (text(&out), text(&directory.join(&case[4])));
        assert!(shown == ours, "{case:?}");
        exact += usize::from(ours == theirs);
        if read(&directory.join(&case[3])).format.dialect.version() <= 13 {
            assert!(with_defines_as_sets(&ours) == with_defines_as_sets(&theirs), "{case:?}");
        } else {
            assert!(ours == theirs, "{case:?}");
        }
    }
    // Only the three dumps of version 8 have defines out of order.
    assert_eq!((cases.len(), exact), (80, 77));
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn dynamic_merges_equal_upstreams_but_for_its_defects() {
    let (cases, folder) = (dynamic_cases("merge"), scratch());
    assert_eq!(cases.len(), 39);
    let out = folder.path().join("merged.ap");
    for case in &cases {
        let directory = corpus("ark-ap").join(&case[0]);
        let profdump = || {
            let mut command = updraft(&directory);
            command.args(["compat", "profdump", "-m", "-s", &case[2], &case[3]]).arg(&out);
            command
        };
        let expected = directory.join(&case[4]);
        match &*case[4] {
            "quirks.merged.ap" => {
                assert_mentions(&run_failing(&mut profdump(), 2), &["another build"]);
                run(profdump().arg("--allow-different-builds"));
                assert_quirks_corrected(
                    &read(&out),
                    &read(&directory.join("quirks-a.ap")),
                    read(&expected),
                );
            }
            "skip.merged.ap" => {
                let messages = run_failing(&mut profdump(), 0);
                case[3]
                    .split(':')
                    .skip(1)
                    .for_each(|name| assert_mentions(&messages, &[&format!("skipped {name}")]));
                let (mut ours, theirs) = (read(&out), read(&expected));
                assert_eq!(ours.abc_paths().count() + 1, theirs.abc_paths().count());
                ours.adopt_abc_ids(&theirs).unwrap();
                assert_eq!(ours, theirs);
            }
            _ => {
                run(&mut profdump());
                assert!(read(&out) == read(&expected), "{case:?}");
                if read(&out).format.dialect.version() >= 14 {
                    assert_same_but_for_junk(&out, &expected);
                }
            }
        }
    }
}

/// Our junk is zeros, so every other byte after the checksum must be upstream's, pools in its order.
fn assert_same_but_for_junk(ours: &Path, theirs: &Path) {
    let [our_bytes, their_bytes] = [ours, theirs].map(|path| fs::read(path).unwrap());
    assert_eq!(our_bytes.len(), their_bytes.len(), "{theirs:?}");
    let differing =
        (16..our_bytes.len()).find(|&at| our_bytes[at] != 0 && our_bytes[at] != their_bytes[at]);
    assert_eq!(differing, None, "{theirs:?}");
}

fn assert_quirks_corrected(ours: &Profile, first_input: &Profile, mut upstreams: Profile) {
    let only_method = |profile: &Profile| profile.methods().next().unwrap().2.clone();
    let (merged, original) = (only_method(ours), only_method(first_input));
    assert!(original.accesses()[0].slots[0].chain.as_ref().unwrap().len() >= 2);
    assert_eq!(
        (merged.accesses(), merged.count),
        (original.accesses(), only_method(&upstreams).count)
    );
    assert_eq!(ours.transitions().map(|(_, to)| *to).collect::<Vec<_>>(), [Transition::default()]);
    // Number with tagged gives tagged, and the widened symbol stays a symbol.
    let properties =
        &mut upstreams.trees.values_mut().next().unwrap().root.as_mut().unwrap().properties;
    (properties[0].handler, properties[1].handler) = (0x47, 0xb7);
    assert_eq!(ours.trees, upstreams.trees);
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn a_cold_method_with_chains_is_dropped_cleanly_and_two_real_apps_do_not_mix() {
    for name in ["v15-64", "v16-64"] {
        let directory = corpus("ark-ap/generated").join(name);
        let dump = run(updraft(&directory).args([
            "show",
            "cold-chain.ap",
            "--format",
            "upstream",
            "--hotness-threshold",
            "2",
        ]));
        assert!(dump.contains("hot") && !dump.contains("cold"), "{dump}");
    }
    let mut merge = updraft(&corpus("ark-ap/real"));
    merge.args(["merge", "-o", "/dev/null", "contacts-v8.ap", "mms-v8.ap"]);
    assert_mentions(&run_failing(&mut merge, 2), &["no module in common"]);
    run(merge.arg("--allow-different-builds"));
}

fn json_cases(name: &str, count: usize) -> Vec<Value> {
    let cases: Vec<Value> = serde_json::from_str(&text(&corpus(name))).unwrap();
    assert_eq!(cases.len(), count);
    cases
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn aptool_cases_give_upstreams_status_and_bytes() {
    let directory = corpus("ark-static");
    for case in json_cases("ark-static/cases.json", 90) {
        let folder = scratch();
        let out = folder.path().join("out");
        let words = case["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let words = words.map(|word| word.replace("$OUT", out.to_str().unwrap()));
        let result = output(updraft(&directory).args(["compat", "aptool"]).args(words));
        assert_eq!(
            result.status.code().map(i64::from),
            case["exit"].as_i64(),
            "{case}: {result:?}"
        );
        let expected = case["output"].as_str().map(|name| fs::read(directory.join(name)).unwrap());
        assert!(fs::read(&out).ok() == expected, "{case}");
    }
}

/// The library's tests ask every query. These are the cases that the command's flags can express.
#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn maple_dumps_equal_upstreams() {
    let directory = corpus("maple");
    let cases = json_cases("maple/cases.json", 60);
    for case in
        cases.iter().filter(|case| case.get("only_kind").is_none() && case["defect"] != "M8")
    {
        let mut show = updraft(&directory);
        show.args(["show", "--format", "upstream", "--dex"])
            .args(["dex_name", "file"].map(|key| case[key].as_str().unwrap()));
        match case["dump"].as_str() {
            Some(dump) => {
                assert_eq!(run(&mut show), text(&directory.join(dump)), "{}", case["name"])
            }
            None => assert_mentions(&run_failing(&mut show, 2), &["at offset"]),
        }
    }
}
