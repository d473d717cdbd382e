//! Builds from saved layouts and recordings.

use updraft_testkit::assert_mentions;

use crate::tree::{OPTIMIZE, Tree};

const REBUILD: &str = "updraft optimize --build make --binary app";
/// A compiler run that meets the alias goes without unique names.
const WITHOUT_ALIAS: &str = "echo 'unsigned aliased(unsigned value) { return value; }' >alias.c";
const CHANGE_LEFT: &str =
    r#"sed -i 's|/\* more.*|while (value % 9 == 2) { puts("new"); value++; }|' left.c"#;

#[test]
fn changed_functions_are_counted_and_left_out() {
    let tree = Tree::of("make");
    tree.optimize(&format!("{OPTIMIZE} make --save-layout saved"));
    // As after a checkout on Windows.
    tree.run(r"sed -i 's/$/ \r/; 1s/^/\xef\xbb\xbf/' saved/*.txt");
    assert_mentions(
        &tree.optimize(&format!("{REBUILD} --layout saved -o again")),
        &["Stale      0 of"],
    );
    tree.run("cmp again app.optimized");

    tree.run(CHANGE_LEFT);
    let report = tree.optimize(&format!("{REBUILD} --layout saved"));
    assert_mentions(&report, &["(1 changed, 0 gone)"]);
    assert!(tree.is_split("app.optimized", "right") && !tree.is_split("app.optimized", "left"));

    tree.run("echo junk >>saved/shapes.txt");
    assert_mentions(&tree.refuse(&format!("{REBUILD} --layout saved")), &["shapes.txt", "damaged"]);
}

#[test]
fn training_again_changes_a_saved_layout_only_for_other_work_or_code() {
    let tree = Tree::of("make");
    let left = "#include <stdlib.h>
        __attribute__((noinline)) unsigned rotated(unsigned value) { return value << 3 | value >> 9; }
        static unsigned mode;
        __attribute__((constructor)) static void choose(void) { mode = !!getenv(\"OTHER\"); }
        unsigned left(unsigned value) {
          if (mode) return rotated(value) + rotated(value + 1);
          /* more branches go here */
          return value * 3;
        }";
    std::fs::write(tree.root.join("left.c"), format!("#include <stdio.h>\n{left}")).unwrap();
    let train = format!("{OPTIMIZE} make --save-layout saved");
    assert!(!tree.optimize(&train).contains("Kept"));
    let directives =
        |name| tree.run(&format!("sed -n '/^f {name}$/,/^f /{{/^[cp]/p}}' saved/cc.txt"));

    // No fresh layout would have the functions in this order.
    tree.run("tac saved/ld.txt >order; (grep -v cold order; grep cold order) >saved/ld.txt");
    let order = "grep -v cold saved/ld.txt";
    let (symbols, first, right) = (tree.run(order), directives("left"), directives("right"));
    assert_mentions(&tree.optimize(&train), &["as in the saved layout, and laid out 0 anew"]);
    assert_eq!((tree.run(order), directives("left")), (symbols, first.clone()));

    tree.optimize(&format!("OTHER=1 {train}"));
    let other = directives("left");
    assert!(other != first && !directives("rotated").is_empty(), "{other}");
    assert_eq!(directives("right"), right);

    // Directives that do not fit are replaced, like those of changed code.
    tree.run(&format!("{CHANGE_LEFT}; sed -i '/^f right$/a c 900' saved/cc.txt"));
    let report = tree.optimize(&format!("OTHER=1 {train}"));
    assert!(report.contains("laid out 2 anew") && !report.contains("Stale"), "{report}");
}

#[test]
fn thin_lto_s_cache_keeps_no_directive_of_a_changed_function() {
    let tree = Tree::of("make");
    let make = "export MAKEFLAGS=-e AR=llvm-ar CFLAGS='-O2 -flto=thin -fno-inline'";
    tree.optimize(&format!("{make}; {OPTIMIZE} make --save-layout saved"));
    assert!(tree.is_split("app.optimized", "left"));
    tree.run(CHANGE_LEFT);
    assert_mentions(
        &tree.optimize(&format!("{make}; {REBUILD} --layout saved")),
        &["(1 changed, 0 gone)"],
    );
    assert!(tree.is_split("app.optimized", "right") && !tree.is_split("app.optimized", "left"));
}

#[test]
fn static_functions_are_found_after_the_sources_move() {
    let tree = Tree::of("make");
    tree.run(WITHOUT_ALIAS);
    tree.optimize(&format!("{OPTIMIZE} '$CC -O2 *.c -o app' --save-layout saved"));
    let moved =
        "updraft optimize --build '$CC -O2 \"$PWD\"/*.c -o app' --binary app --layout saved";
    assert_mentions(&tree.optimize(moved), &["Stale      0 of", "2 found under a new name"]);
    assert!(tree.is_split("app.optimized", "step"));
}

#[test]
fn a_recording_of_the_optimized_program_feeds_the_next_build() {
    let tree = Tree::of("make");
    tree.optimize(&format!("{OPTIMIZE} make -o deployed"));
    tree.optimize(&format!("{REBUILD} --recording .updraft/recordings/*"));
    tree.run("cmp deployed app.optimized && updraft record --overhead 75 -- ./deployed 8000000");

    tree.run(CHANGE_LEFT);
    let from_production = format!("{REBUILD} --recording perf.data");
    assert_mentions(&tree.refuse(&from_production), &["--recorded-binary"]);
    let report = tree.optimize(&format!("{from_production} --recorded-binary deployed"));
    assert_mentions(&report, &["(1 changed, 0 gone)"]);
}

#[test]
fn the_printed_flags_work_in_the_user_s_own_build() {
    let tree = Tree::of("make");
    tree.run(WITHOUT_ALIAS);
    let build = |options| {
        tree.run(&format!(
            r#"eval "$(updraft optimize --print-flags {options})"
            make -B CFLAGS="-O2 $UPDRAFT_CFLAGS" LDFLAGS="$UPDRAFT_LDFLAGS""#
        ))
    };
    build("");
    tree.run("updraft record --overhead 75 -- ./app 8000000 && mkdir saved");
    let times = tree.run(
        "updraft layout -v --binary app --cc-profile saved/cc.txt --ld-profile saved/ld.txt \
        perf.data 2>&1 | grep -E '[0-9] s$'",
    );
    assert_mentions(&times, &["Reading the binary", "Mapping profiles", "Laying out", "Writing"]);
    build("--layout saved");
    assert!(tree.is_split("app", "right"));
    tree.optimize(&format!("{REBUILD} --layout saved"));
}

#[test]
fn code_generator_options_reach_the_code_generator() {
    for flags in ["-O2", "-O2 -flto=thin"] {
        let tree = Tree::of("make");
        let make = format!("export MAKEFLAGS=-e AR=llvm-ar CFLAGS='{flags} -Werror'");
        tree.optimize(&format!("{make}; {OPTIMIZE} make --save-layout saved"));
        tree.run("echo -align-all-functions=10 >saved/llvm-options.txt");
        tree.optimize(&format!("{make}; {REBUILD} --layout saved"));
        assert!(tree.is_kibibyte_aligned("app.optimized"), "{flags}");
    }
}

#[test]
fn a_jump_after_a_conditional_tail_call_is_no_change() {
    let tree = Tree::of("make");
    let left = "int right(unsigned);
        int left(unsigned value) { if (value != 8) return right(value); return 0; }";
    std::fs::write(tree.root.join("left.c"), left).unwrap();
    let report = tree.optimize(&format!("{OPTIMIZE} 'make CFLAGS=-Os'"));
    assert!(!report.contains("Stale"), "{report}");
    let code = tree.run("objdump -d --disassemble=left app.optimized");
    assert!(code.lines().any(|line| line.contains("jne") && line.contains("<right>")), "{code}");
    assert!(tree.is_split("app.optimized", "left"));
}
