//! A cargo workspace.

use updraft_testkit::assert_mentions;

use crate::tree::Tree;

const OPTIMIZE: &str = "cargo updraft --offline --bin my-app --train-runs 1";
const TRAINING: &str = "-- 10000000 0";
const RESULT: &str = "target/updraft/my-app";

#[test]
fn a_stripped_workspace_keeps_its_flags_and_catches_panics() {
    let tree = Tree::of("cargo");
    let bench = "--bench '{} 1000 0' --bench-pairs 6";
    let report = tree.optimize(&format!(
        "{OPTIMIZE} --features loud --save-layout saved {bench} {TRAINING} 2>&1"
    ));
    assert_mentions(&report, &["the same from both builds", "Verdict", RESULT]);
    assert_mentions(
        &report,
        &["layout: the precompiled standard library. `lto", ".work/report.html"],
    );
    assert_mentions(&tree.run("cat target/updraft/.work/report.html"), &["engine::advance"]);
    assert_eq!(tree.run(&format!("{RESULT} 10 5")), "caught at 5\n26 config=true loud=true\n");
    assert!(tree.binary(RESULT).symbols().is_empty());
    assert_mentions(&tree.run("cat target/updraft/.work/layout/cc.txt"), &["engine7advance"]);
    assert!(!tree.root.join("target/release").exists());

    // A new version changes the hash in every symbol.
    tree.run("echo 'version = \"2.0.0\"' >>engine/Cargo.toml");
    let report = tree.optimize(&format!("{OPTIMIZE} --features loud --layout saved"));
    assert_mentions(&report, &["Stale      0 of", " found under a new name"]);
    // Which functions are hot besides the loop's two depends on where the samples fell.
    assert!(![", 0 found", ", 1 found"].iter().any(|few| report.contains(few)), "{report}");
}

#[test]
fn backtraces_name_the_split_off_parts() {
    let tree = Tree::of("cargo");
    for profile in ["thin", "fat"] {
        tree.optimize(&format!(
            "RUSTFLAGS='--cfg other' {OPTIMIZE} --profile {profile} {TRAINING}"
        ));
        assert!(tree.is_split(RESULT, "engine7advance"));
        let printed = tree.run(&format!("RUST_BACKTRACE=1 {RESULT} 10 5 2>&1"));
        assert_mentions(&printed, &["engine::advance", "my_app::main", "26 config=false"]);
        assert!(!printed.contains("<unknown>"), "{printed}");

        // Inlined calls repeat an address, and only debug information shows them.
        let frames = |text: &str| {
            let mut addresses: Vec<_> = text.split(' ').filter(|it| it.starts_with("0x")).collect();
            addresses.dedup();
            addresses.len()
        };
        let full_backtrace = format!("RUST_BACKTRACE=full {RESULT} 10 5 2>&1");
        let (before, after) =
            (tree.run(&full_backtrace), tree.run(&format!("strip {RESULT}; {full_backtrace}")));
        assert_mentions(&after, &["caught at 5"]);
        assert!(frames(&after) > 3 && frames(&after) == frames(&before), "{before}{after}");
    }
}

#[test]
fn pgo_covers_the_dependencies() {
    let tree = Tree::of("cargo");
    let train = "--train '{} 10000000 0'";
    tree.run("sed -i '/strip = true/d' Cargo.toml");
    tree.optimize(&format!("{OPTIMIZE} --pgo {train} --save-layout saved -o first"));
    let counted = tree.run("llvm-profdata-22 show --all-functions saved/pgo.profdata");
    assert_mentions(&counted, &["engine7advance"]);
    tree.run("echo -align-all-functions=10 >saved/llvm-options.txt");
    let report = tree.optimize(&format!("{OPTIMIZE} --layout saved"));
    assert_mentions(&report, &["Stale      0 of"]);
    assert!(tree.is_kibibyte_aligned(RESULT));
    assert_eq!(tree.run(&format!("{RESULT} 10 5")), tree.run("./first 10 5"));
}

#[test]
fn a_workspace_is_optimized_together_and_later_compiles_only_what_changed() {
    let tree = Tree::of("cargo");
    let optimize = "cargo updraft --offline --workspace --train-runs 1 --train '{} 10000000 0' \
        --bench '{} 1 0' --bench-pairs 6 --target-dir elsewhere";
    let report = tree.optimize(&format!("{optimize} 2>&1"));
    assert_mentions(&report, &["elsewhere/updraft/my-app", "elsewhere/updraft/tool"]);

    let again = tree.run(&format!("{optimize} 2>&1"));
    assert!(again.contains("Nothing has changed") && !again.contains("Building"), "{again}");

    tree.run("echo 'fn main() { println!(\"new\") }' >tool/src/main.rs");
    tree.optimize(optimize);
    assert_eq!(tree.run("elsewhere/updraft/tool"), "new\n");
    for before_layout in ["1", "3"] {
        let log = tree.run(&format!("cat elsewhere/updraft/.work/logs/{before_layout}-build.log"));
        assert!(log.contains("Compiling tool") && log.matches("Compiling").count() == 1, "{log}");
    }
}

#[test]
fn mistakes_are_explained() {
    let tree = Tree::of("cargo");
    assert_mentions(&tree.refuse("cargo updraft"), &["several programs", "my-app", "tool"]);
    assert_mentions(&tree.refuse("cargo updraft --bin absent"), &["no such program", "my-app"]);
    assert_mentions(&tree.refuse("cd .. && cargo updraft"), &["Cargo.toml"]);
    assert_mentions(
        &tree.refuse("cd app && cargo updraft"),
        &["training command failed", "panicked"],
    );
    tree.run("echo 'fn main() { undefined }' >tool/src/main.rs");
    assert_mentions(&tree.refuse("cargo updraft -p tool"), &["the build failed", "`undefined`"]);
}
