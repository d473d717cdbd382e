//! A real server that updraft starts, loads and stops, under `optimize` and `compare`.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;
use updraft_testkit::{assert_mentions, output};

use crate::tree::Tree;

const SERVER: &str = "--server '{} serve' --ready './client ask 1'";
const COMPARE: &str = "updraft compare --bench-pairs 6";

/// `slow` gives the same answers as `client`, and takes five times as long.
fn tree() -> Tree {
    let tree = Tree::of("server");
    tree.run("$CC -O2 server.c -o client; $CC -O2 -DEFFORT=5 server.c -o slow; touch ids");
    tree
}

#[track_caller]
pub(crate) fn json(tree: &Tree, script: &str, status: i32) -> Value {
    let result = output(&mut tree.shell(&format!("{script} --format json")));
    assert_eq!(result.status.code(), Some(status), "{}", String::from_utf8_lossy(&result.stderr));
    serde_json::from_slice(&result.stdout).unwrap()
}

/// Runs the guide's own test of the verdict.
fn passes_the_guide(tree: &Tree, outcome: &Value) -> bool {
    let guide = include_str!("../../../../docs/guides/ci.md");
    fs::write(tree.root.join("outcome.json"), outcome.to_string()).unwrap();
    let line = guide.lines().find(|line| line.starts_with("jq ")).unwrap();
    let status = output(&mut tree.shell(line)).status.code();
    assert!(matches!(status, Some(0 | 1)), "jq has failed with {status:?}");
    status == Some(0)
}

/// Gives the number of servers that have started.
#[track_caller]
fn assert_none_runs(tree: &Tree) -> usize {
    let ids = fs::read_to_string(tree.root.join("ids")).unwrap();
    for id in ids.lines() {
        let folder = fs::read_link(Path::new("/proc").join(id).join("cwd"));
        assert!(!folder.is_ok_and(|it| it == tree.root), "server {id} still runs");
    }
    ids.lines().count()
}

#[test]
fn a_server_is_optimized_from_a_settings_file_and_installed() {
    let tree = tree();
    let settings = "build = 'make'\nbinary = 'app'\npgo = true\ntrain-runs = 1\nkeep-build = true\n\
        server = 'cd . && {} serve | cat'\nready = './client ask 1'\n\
        train = './client ask 30000000'\ntest = './client ask 9 | grep .'\n\
        bench = './client ask 3000000'\nbench-pairs = 6\n\
        baseline = 'slow'\nrequire = ['same-output', 'faster']\n";
    fs::write(tree.root.join("updraft.toml"), settings).unwrap();
    let outcome = json(&tree, "updraft optimize", 0);
    assert!(assert_none_runs(&tree) > 28);
    assert_eq!(outcome["binaries"][0]["path"], "app.optimized", "{outcome}");
    assert_eq!((&outcome["status"], &outcome["output"]), (&"ok".into(), &"same".into()));
    assert_eq!(outcome["baseline"]["comparison"]["verdict"], "faster", "{outcome}");
    assert!(outcome["findings"]["layout"]["hot_functions"].as_u64().unwrap() >= 2, "{outcome}");
    tree.run("make install PREFIX=root; cmp root/bin/app app.optimized");
    assert!(passes_the_guide(&tree, &outcome));

    let wrong = "--test './client ask 9 | grep -x 0' --train './client ask 9000000' -o wrong";
    let outcome = json(
        &tree,
        &format!(
            "updraft optimize --no-settings --build make --binary app --train-runs 1 {SERVER} {wrong}"
        ),
        1,
    );
    assert_eq!((&outcome["status"], &outcome["error"]["kind"]), (&"unmet".into(), &"test".into()));
    assert!(!tree.root.join("wrong").exists());
}

#[test]
fn a_search_goes_by_the_figure_and_a_slower_result_fails_the_job() {
    let tree = tree();
    // The figure is highest for the file that is shipped, and next for a build with a block map.
    let figure = "if cmp -s {} slow; then echo 900; elif grep -q llvm_bb_addr {}; then echo 300; \
        else echo 100; fi | sed \"s|$|.5 requests/s|\"";
    let script = format!(
        "updraft optimize --effort full --build make --binary app {SERVER} \
         --train './client ask 30000000' --train-runs 1 --source timer \
         --bench-pairs 6 --bench '{figure}' --figure '{{}} requests/s' \
         --better higher --unit requests/s --baseline slow --require faster"
    );
    let outcome = json(&tree, &script, 1);
    assert_none_runs(&tree);
    assert_eq!((&outcome["status"], &outcome["output"]), (&"unmet".into(), &Value::Null));
    assert_eq!(outcome["search"]["measure"], "figure", "{outcome}");
    let [own, shipped] = [&outcome["comparison"], &outcome["baseline"]["comparison"]];
    assert_eq!((&own["verdict"], &own["figure"]["after"]), (&"faster".into(), &300.5.into()));
    assert_eq!(
        (&shipped["verdict"], &shipped["figure"]["before"]),
        (&"slower".into(), &900.5.into())
    );
    assert_mentions(
        outcome["error"]["message"].as_str().unwrap(),
        &["900.5 requests/s", "Keep slow"],
    );
    assert_eq!(outcome["binaries"], serde_json::json!([]));
    assert!(tree.root.join(outcome["rejected"][0]["path"].as_str().unwrap()).exists());
    assert!(!tree.root.join("app.optimized").exists() && !passes_the_guide(&tree, &outcome));
}

#[test]
fn only_the_server_counts_for_cpu_time() {
    let tree = tree();
    // The load is the same program, and computes far more than the server that it asks.
    let load = "mkdir -p other; cd other; {} serve & until {} ask 20000000; do sleep 0.01; done; {} ask 0; \
        wait; cd ..; ./client ask 500000";
    let compared = json(&tree, &format!("{COMPARE} client client {SERVER} --bench '{load}'"), 0);
    let [wall, cpu] =
        ["wall", "cpu"].map(|it| compared["comparison"][it]["after"].as_f64().unwrap());
    assert!(cpu > 0.0002 && cpu < wall / 4.0, "{compared}");
}

#[test]
fn compare_answers_by_its_status_in_both_directions() {
    let tree = tree();
    let options = format!("{SERVER} --bench './client ask 3000000' --require same-output,faster");
    let summary = tree.run(&format!("{COMPARE} slow client {options} --stop './client ask 0'"));
    assert_mentions(&summary, &["Verdict    faster", "the same from both"]);
    let compared = json(&tree, &format!("{COMPARE} client slow {options}"), 1);
    assert_eq!(compared["comparison"]["verdict"], "slower");
    assert_eq!(compared["error"]["kind"], "requirement");
    assert_eq!(assert_none_runs(&tree), 28);

    let latency = "--bench 'echo p99 $(basename {} | wc -c)ms >&2' --figure 'p99 {}ms' --unit ms";
    let summary = tree.run(&format!("{COMPARE} client slow {latency} --better lower"));
    assert_mentions(&summary, &["7.000 ms before, 5.000 ms after", "Verdict    faster"]);
}

#[test]
fn each_failure_is_named_and_leaves_no_server() {
    let tree = tree();
    let ready = "--ready './client ask 1'";
    for (options, words) in [
        (
            format!("--server 'echo {{}} in use; exit 3' {ready} --bench true"),
            "(exit status: 3) before it was ready",
        ),
        ("--server '{} serve daemon' --ready false --bench true".into(), "stay in the foreground"),
        (
            "--server '{} serve' --ready false --server-timeout 0.5 --bench true".into(),
            "not ready within 0.5 s",
        ),
        (
            "--server '{} serve' --ready 'sleep 99' --server-timeout 0.2 --bench true".into(),
            "--ready did not end",
        ),
        ("--server '{} serve' --ready ./absent --bench true".into(), "--ready cannot be run"),
        ("--server '{} serve' --ready true --bench true".into(), "before the server is started"),
        (
            format!("--server '{{}} serve fragile' {ready} --bench './client ask 9; sleep 999'"),
            "(signal: 6 (SIGABRT)) during the benchmark",
        ),
        (
            format!("--server '{{}} serve deaf' {ready} --server-timeout 2 --bench true"),
            "within 2 s of SIGTERM",
        ),
        (format!("{SERVER} --bench 'echo refused; false'"), "refused"),
        (format!("{SERVER} --bench 'sleep 999' --timeout 0.5"), "Raise --timeout"),
        (
            format!("{SERVER} --bench 'echo 5 ops' --figure '{{}} rps' --better higher"),
            "nothing matches",
        ),
        ("--bench './client ask 1'".into(), "both sides would run the same"),
    ] {
        let script = format!("ulimit -c 0; TMPDIR=$PWD {COMPARE} client slow {options}");
        assert_mentions(&tree.refuse(&script), &[words]);
        assert_none_runs(&tree);
    }
    let build = "updraft optimize --build 'sleep 999' --binary app --train true --timeout 0.2";
    let outcome = json(&tree, build, 2);
    assert_eq!((&outcome["status"], &outcome["error"]["kind"]), (&"error".into(), &"build".into()));
}

#[test]
fn a_signal_in_the_middle_of_a_recorded_load_leaves_no_server() {
    for (name, number) in [("INT", libc::SIGINT), ("KILL", libc::SIGKILL)] {
        let tree = tree();
        // A load may ignore the signal, or miss it because its shell is just starting a command.
        let script = format!(
            "exec updraft optimize --build make --binary app {SERVER} \
             --train \"trap '' INT; kill -{name} $$; sleep 999\""
        );
        let status = tree.shell(&script).stderr(Stdio::null()).status().unwrap();
        assert_eq!(status.signal(), Some(number));
        tree.wait_for_watchdog(".updraft");
        assert_eq!(assert_none_runs(&tree), 1);
    }
}
