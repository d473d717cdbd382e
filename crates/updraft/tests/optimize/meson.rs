//! Several binaries of one Meson build.

use updraft_testkit::assert_mentions;

use crate::tree::Tree;

const OPTIMIZE: &str = "updraft optimize --train '{} 8000000' --train-runs 1 \
    --build 'meson setup out --prefix /usr && ninja -C out' --binary out/app";
const LIBRARY: &str = "out/libmix.so.1.2.0";

#[test]
fn one_run_optimizes_a_program_with_its_library_and_meson_installs_both() {
    let tree = Tree::named("meson", "a tree");
    let report = tree.optimize(&format!("{OPTIMIZE} --binary out/libmix.so --keep-build 2>&1"));
    assert_mentions(&report, &["% in libmix.so.1.2.0", "% in app", "out/libmix.so.optimized"]);
    assert!(
        !report.contains("which this build makes") && !report.contains("no program loads"),
        "{report}"
    );

    tree.run("meson install -C out --destdir ../staged");
    let (program, library) = ("staged/usr/bin/app", "staged/usr/lib/libmix.so.1.2.0");
    assert!(tree.is_split(program, "advance") && tree.is_split(library, "mix"));
    let plain = tree.run("$CC -O2 app.c mix.c common.c -o plain && ./plain 999");
    assert_eq!(tree.run(&format!("{program} 999")), plain);
    // The shared function ran most in the library, so the program's own path through it is cold.
    for file in [program, library] {
        let cold = tree.run(&format!("objdump --disassemble=fold.cold {file}"));
        let hot = tree.run(&format!("objdump --disassemble=fold {file}"));
        assert!(cold.contains(",4),") && !hot.contains(",4),"), "{hot}{cold}");
    }

    let report = tree.optimize(&format!("{OPTIMIZE} --keep-build 2>&1"));
    let advice = report.find(&format!("which this build makes. Add --binary {LIBRARY}"));
    assert!(advice.is_some() && advice < report.find("Building with the layout"), "{report}");
    assert_mentions(&report, &[&format!("has replaced {LIBRARY}, which had a layout")]);
}

#[test]
fn a_binary_that_did_not_run_is_named_and_delivered() {
    let tree = Tree::named("meson", "tree");
    let report = tree
        .optimize(&format!("{OPTIMIZE} --binary out/tool --binary out/libmix.so -o results 2>&1"));
    assert_mentions(&report, &["no code of tool was recorded", "results/app", "results/tool"]);
    assert_mentions(
        &report,
        &[&format!("results/libmix.so until you install it in place of {LIBRARY}")],
    );
    // Both have a `main`, and one name cannot have two block orders.
    assert!(tree.is_split("results/app", "advance") && !tree.is_split("results/app", "main"));
    assert_eq!(tree.run("results/tool"), "tool\n");

    assert_mentions(&tree.refuse(&format!("{OPTIMIZE} --binary out/app")), &["each binary once"]);
    let twice = format!("{OPTIMIZE} --binary out/libmix.so --binary {LIBRARY}");
    assert_mentions(&tree.refuse(&twice), &["twice"]);
}

#[test]
fn gcc_orders_a_program_with_its_library() {
    let tree = Tree::named("meson", "tree");
    let report = tree.run(&format!("CC=gcc {OPTIMIZE} --binary out/libmix.so"));
    assert_mentions(&report, &["% in libmix.so.1.2.0", "% in app", "symbols in order"]);
}
