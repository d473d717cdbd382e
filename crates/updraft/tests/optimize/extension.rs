//! A Rust extension that Python loads.

use updraft_testkit::assert_mentions;

use crate::tree::Tree;

const RESULT: &str = "target/updraft/libext.so";

fn churn(rounds: u64) -> String {
    format!("python3 -c \"import ext; print(ext.churn({rounds}))\"")
}

#[test]
fn python_trains_and_loads_it() {
    let tree = Tree::named("extension", "a tree");
    assert_mentions(&tree.refuse("cargo updraft --offline"), &["give --train"]);
    let train = format!("--train 'ln -sf {{}} ext.so && {}' --train-runs 1", churn(200_000_000));
    tree.optimize(&format!("cargo updraft --offline {train}"));
    assert_mentions(&tree.run("cat target/updraft/.work/layout/cc.txt"), &["engine5churn"]);
    assert!(tree.binary(RESULT).symbols().is_empty());
    assert_eq!(tree.run(&format!("ln -sf {RESULT} ext.so; {}", churn(2))), "646651\n");
}

#[test]
fn a_benchmark_trains_it_and_turns_no_feature_on() {
    let tree = Tree::named("extension", "a tree");
    let options = "--offline --lib --config profile.release.strip=false --pgo --save-layout saved";
    let report =
        tree.optimize(&format!("cargo updraft {options} --train-bench speed -- 200000000 2>&1"));
    assert!(!report.contains("no code of"), "{report}");
    assert!(tree.is_split(RESULT, "engine5churn"));
    let symbols = tree.run(&format!("nm -j {RESULT} | grep engine5churn | head -1"));
    let counted = tree.run("llvm-profdata-22 show --all-functions saved/pgo.profdata");
    assert_mentions(&counted, &[symbols.trim()]);
    assert_eq!(tree.run(&format!("ln -sf {RESULT} ext.so; {}", churn(2))), "646651\n");
}
