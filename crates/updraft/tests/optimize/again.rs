//! A second run builds only if something has changed.

use updraft_testkit::assert_mentions;

use crate::tree::{OPTIMIZE, Tree};

const UNCHANGED: &str = "Nothing has changed";

#[test]
fn each_kind_of_change_is_noticed_and_nothing_else_builds() {
    let tree = Tree::of("make");
    tree.run(
        "mkdir ../outside && touch ../outside/extra.h && sed -i '1i #include <extra.h>' left.c",
    );
    tree.run("echo 'CFLAGS += -I../outside' >>Makefile");
    // The mark makes a run that starts to build fail at once. The backslash keeps it from being watched.
    let optimize = format!("{OPTIMIZE} 'test ! -e ../ma\\rk && make' --save-layout saved");
    let first = tree.optimize(&optimize);
    tree.run("touch ../mark && cp -a . ../after && cp app.optimized ../result");
    let run_after = |change: &str, options: &str| {
        let restore = "find . -mindepth 1 -delete && cp -a ../after/. . && : >../outside/extra.h";
        tree.run(&format!("{restore}; {change}; {optimize} {options} 2>&1 || true"))
    };

    for harmless in ["true", "touch *.c", "make -s", "rm app app.optimized", "export TERM=other"] {
        let report = run_after(harmless, "");
        assert_mentions(&report, &[UNCHANGED, &first]);
        tree.run("cmp app.optimized ../result");
    }
    assert_mentions(&run_after("true", "--format json"), &["\"reused\":true"]);
    for (change, options, named) in [
        (
            "sed -i s/seven/SEVEN/ left.c && touch -r ../after/left.c left.c",
            "",
            "left.c has changed",
        ),
        ("echo '#define X' >../outside/extra.h", "", "extra.h has changed"),
        ("echo 'int x;' >new.c", "", "new.c has changed"),
        ("rm table.S", "", "table.S has changed"),
        ("rm -r saved", "", "saved/"),
        ("git init -q && git -c user.name=a -c user.email=a commit -q --allow-empty -m a", "", ""),
        ("mkdir .deps && echo 'int y;' >.deps/vendored.c", "", "vendored.c has changed"),
        ("export STYLE=other", "", ""),
        ("export CPPFLAGS=-DX", "", ""),
        ("true", "--pgo", ""),
        ("true", "--cc gcc", "Using gcc"),
        ("true", "--fresh", ""),
    ] {
        let report = run_after(change, options);
        assert_mentions(&report, &["the build failed", named]);
    }
}

#[test]
fn a_file_that_has_taken_the_result_s_place_is_kept_with_a_warning() {
    let tree = Tree::of("make");
    let optimize = format!("{OPTIMIZE} make -o ../result 2>&1");
    tree.optimize(&optimize);
    let report = tree.run(&format!("echo notes >../result; {optimize}; grep notes ../result.old1"));
    assert_mentions(&report, &[UNCHANGED, "result was not a program"]);
}

#[test]
fn a_source_that_changes_during_a_run_is_built_by_the_next() {
    let tree = Tree::of("make");
    let optimize = format!("{OPTIMIZE} make --test 'sed -i s/seven/SEVEN/ left.c' 2>&1");
    tree.optimize(&optimize);
    tree.optimize(&optimize);
    tree.run("grep -q SEVEN app.optimized");
}
