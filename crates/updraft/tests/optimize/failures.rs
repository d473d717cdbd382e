//! What goes wrong, and what is left afterwards.

use std::os::unix::process::ExitStatusExt;

use updraft_testkit::{assert_mentions, output};

use crate::tree::{OPTIMIZE, Tree};

fn built_tree() -> Tree {
    let tree = Tree::of("make");
    tree.run("make -s");
    tree
}

#[test]
fn a_failing_step_shows_its_output_and_changes_nothing() {
    let tree = built_tree();
    tree.run("echo precious >app.optimized");
    let before = tree.snapshot();
    for (options, expected) in [
        ("--build 'make && $CC -c absent.c' --train {}", ["the build failed", "absent.c"]),
        ("--build make --train 'echo no input; exit 7'", ["exit status: 7", "no input"]),
        ("--build make --train true --train-runs 1", ["no samples of app", "{} stands for"]),
        ("--build true --train {}", ["did not make app", "linked nothing"]),
        ("--build 'make CC=' --train {}", ["single quotes", "logs/1-build.log"]),
        ("--build '$CC *.c -o other' --train {}", ["It linked other.", "--binary"]),
        ("--build make --train 'echo >trained' --bench absent", ["the benchmark", "absent"]),
        ("--build make --train {} -o .", ["cannot write .", "Name a file"]),
        ("--build make --recording absent", ["cannot read absent", "Check the path"]),
        ("--build make --train {} --work-dir .", ["holds other files", "--work-dir"]),
    ] {
        assert_mentions(
            &tree.refuse(&format!("updraft optimize --binary app {options}")),
            &expected,
        );
        assert!(tree.snapshot() == before, "{options}");
    }
    assert_mentions(
        &tree.refuse("updraft optimize --build make --binary main.c --train {}"),
        &["not an ELF"],
    );
    assert!(tree.snapshot() == before);
}

#[test]
fn an_interrupted_or_killed_run_loses_nothing() {
    let tree = built_tree();
    let before = tree.snapshot();
    let ended_by = |options: &str| {
        let script = format!("exec updraft optimize --binary app {options}");
        output(&mut tree.shell(&script)).status.signal()
    };
    assert_eq!(ended_by("--train {} --build 'make; kill -INT $PPID; exec sleep 600'"), Some(2));
    assert!(tree.snapshot() == before);
    assert_eq!(ended_by("--build make --train 'kill -INT $PPID; exec sleep 600'"), Some(2));
    assert!(tree.snapshot() == before);

    assert_eq!(ended_by("--train {} --build 'make; kill -KILL $PPID'"), Some(9));
    assert!(tree.snapshot() != before);
    tree.refuse(&format!("{OPTIMIZE} false"));
    assert!(tree.snapshot() == before);
}

#[test]
fn other_compilers_are_refused() {
    let tree = Tree::of("make");
    assert_mentions(&tree.refuse(&format!("CC=true {OPTIMIZE} make")), &["CC is true", "neither"]);
    assert_mentions(
        &tree.refuse(&format!("CC=clang-16 {OPTIMIZE} make")),
        &["clang 16", "19 or newer"],
    );
    assert_mentions(&tree.refuse(&format!("{OPTIMIZE} 'make CC=gcc'")), &["gcc", "use $CC"]);
    for build in ["make CC=gcc", "gcc *.c -o app"] {
        tree.refuse(&format!("{OPTIMIZE} '{build}'"));
        assert_eq!(tree.run("grep -c 'use .CC' .updraft/logs/1-build.log"), "1\n", "{build}");
    }
    let mixed = |build: &str| format!("{OPTIMIZE} '{build}' --mixed-compilers");
    assert_mentions(&tree.refuse(&mixed("make CC=gcc")), &["cannot be optimized", "runs"]);
    let by_path = format!("{OPTIMIZE} \"make CC=$(command -v clang-22)\"");
    assert_mentions(&tree.refuse(&by_path), &["did not compile it with $CC", "full path"]);
}

#[test]
fn an_ignored_layout_is_an_error() {
    let tree = Tree::named("make", "tree");
    tree.optimize(&format!("{OPTIMIZE} make --save-layout saved -o first"));
    // This variable edits clang's arguments behind the wrapper's back.
    let without = |option| {
        let rebuild = "updraft optimize --build make --binary app --layout saved";
        tree.refuse(&format!("CCC_OVERRIDE_OPTIONS='s/^{option}=.*/-w/' {rebuild}"))
    };
    assert_mentions(&without("-fbasic-block-sections"), &["the layout was ignored"]);
    // The reverse of the natural order is one that no linker arrives at by chance.
    tree.run("printf '%s\\n' aliased right left main >saved/ld.txt");
    assert_mentions(&without("-Wl,--symbol-ordering-file"), &["the function order was ignored"]);
    assert!(!tree.root.join("app.optimized").exists());
}

#[test]
fn gcc_may_compile_a_helper_or_a_part() {
    let tree = Tree::of("make");
    tree.optimize(&format!("{OPTIMIZE} 'gcc *.c -o helper && make'"));
    let part = format!("{OPTIMIZE} 'make CC=gcc alias.o && make'");
    assert_mentions(&tree.refuse(&part), &["--mixed-compilers"]);
    tree.optimize(&format!("{part} --mixed-compilers"));
}

#[test]
fn a_source_that_does_not_work_here_is_refused_before_any_build() {
    let tree = Tree::of("make");
    let works = updraft_record::check(updraft_record::Source::Hardware).is_ok();
    let refusal = tree.refuse(&format!("{OPTIMIZE} 'echo >built; false' --source hardware"));
    assert_mentions(&refusal, &[if works { "the build failed" } else { "cannot record" }]);
    assert_eq!(tree.root.join("built").exists(), works);
}
