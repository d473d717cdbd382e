//! gcc 16 and Go 1.26, which `scripts/install-compilers` installs.

use updraft_testkit::assert_mentions;

use crate::gcc::{OPTIMIZE, assert_ordered, has_used_counts, optimize_from_production};
use crate::tree::Tree;

const TOOLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/tools/compilers/bin");

#[test]
fn gcc_16_takes_counts_and_samples_and_the_order() {
    let tree = Tree::named("gcc", "tree");
    tree.optimize(&format!("CC={TOOLS}/gcc-16 {OPTIMIZE} --build make --pgo"));
    assert_ordered(&tree, "app.optimized");
    assert!(has_used_counts(&tree, "app.optimized"));
    optimize_from_production(&tree, &format!("{TOOLS}/gcc-16"));
}

#[test]
fn go_is_rebuilt_with_its_profile_and_stays_stripped() {
    let tree = Tree::named("gcc", "a tree");
    std::fs::write(tree.root.join("shop.go"), include_str!("../export/programs/shop.go")).unwrap();
    let with_go = |script: &str| {
        format!(
            "export PATH={TOOLS}:$PATH GOCACHE=$PWD/../cache GOTOOLCHAIN=local GOFLAGS=; unset GOROOT; {script}"
        )
    };
    tree.run(&with_go(
        r#"rm *.c; printf 'module shop\ngo 1.21\n' >go.mod
        printf 'GOFLAGS :=\napp: shop.go\n\tgo build -gcflags=-m -ldflags "-s -w" -o $@\n' >Makefile; make"#,
    ));
    let before = tree.snapshot();
    let optimize = "updraft optimize --build make --binary app";
    let log = tree.run(&with_go(&format!(
        "{optimize} --train {{}} --train-runs 1 --save-layout saved -o out/app 2>&1"
    )));
    assert_mentions(&log, &["Using Go 1.26", "Building with the profile"]);
    assert!(tree.snapshot() == before && tree.binary("out/app").symbols().is_empty());
    let decisions = tree.run("cat .updraft/logs/*-build.log");
    assert_mentions(&decisions, &["inlining call to price", "PGO devirtualizing interface call"]);
    tree.run(r#"[ "$(./app 2>&1)" = "$(out/app 2>&1)" ]"#);

    tree.run(&with_go(&format!(
        "{optimize} --layout saved; go version -m app.optimized | grep -e -pgo="
    )));
    let flags = tree.run("updraft optimize --print-flags --layout saved");
    assert_mentions(&flags, &["UPDRAFT_GOFLAGS=", "-pgo=", "saved/samples.prof"]);
    let by_path =
        format!("updraft optimize --build '{TOOLS}/go build -o app' --binary app --layout saved");
    assert_mentions(&tree.refuse(&with_go(&by_path)), &["the go of PATH"]);
}
