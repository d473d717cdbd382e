//! The user's files, when others change them or when runs meet.

use std::fs;
use std::process::Stdio;

use updraft_testkit::{assert_mentions, output, run, run_failing};

use crate::tree::{OPTIMIZE, Tree};

/// Replaces a library that no build touches, in place and with its time kept.
const UPDATE_VENDOR: &str =
    "cp -p vendor/libv.a ../time; cat ../libv2.a >vendor/libv.a; touch -r ../time vendor/libv.a";

fn built_with_vendor() -> Tree {
    let tree = Tree::of("make");
    tree.run(
        "make -s && mkdir vendor && for n in 1 2; do
            echo \"int v(void) { return $n; }\" | $CC -xc -c - -o ../v.o; ar rcs ../libv$n.a ../v.o
        done && cp ../libv1.a vendor/libv.a",
    );
    tree
}

fn kill_run(tree: &Tree, options: &str) {
    let script = format!("exec updraft optimize --binary app {options}");
    assert_eq!(output(&mut tree.shell(&script)).status.code(), None, "{options}");
    tree.wait_for_watchdog(".updraft");
}

#[test]
fn a_library_that_is_updated_during_or_after_a_run_stays_updated() {
    for options in [
        format!("--train {{}} --build 'make; {UPDATE_VENDOR}; false'"),
        format!("--build make --train '{UPDATE_VENDOR}; false'"),
        "--train {} --build 'make; kill -KILL $PPID'".to_owned(),
    ] {
        let tree = built_with_vendor();
        let before = tree.snapshot();
        if options.contains("KILL") {
            kill_run(&tree, &options);
            tree.run(UPDATE_VENDOR);
            tree.refuse(&format!("{OPTIMIZE} false"));
        } else {
            tree.refuse(&format!("updraft optimize --binary app {options}"));
        }
        tree.run("cmp vendor/libv.a ../libv2.a && test vendor/libv.a -nt Makefile");
        assert!(tree.snapshot() == before, "{options}");
    }
}

#[test]
fn the_user_s_own_build_after_a_kill_stays_and_the_earlier_one_is_set_aside() {
    for options in
        ["--train {} --build 'make; kill -KILL $PPID'", "--build make --train 'kill -KILL $PPID'"]
    {
        let tree = built_with_vendor();
        tree.run("cp app ../earlier");
        kill_run(&tree, options);
        tree.run("echo 'int added(void) { return 1; }' >>left.c && make -s");
        let newer = tree.run("cksum app left.o libparts.a");
        assert_mentions(
            &tree.refuse(&format!("{OPTIMIZE} false")),
            &["app and 2 other files", "set-aside"],
        );
        assert_eq!(tree.run("cksum app left.o libparts.a"), newer);
        tree.run("cmp ../earlier \".updraft/set-aside$(pwd -P)/app\"");
    }
}

#[test]
fn what_the_user_links_from_our_objects_keeps_its_content_and_is_redone() {
    const LINK: &str = "touch main.c; make -s app tool; cp app ../linked";
    for options in [
        "--pgo --train 'kill -KILL $PPID'".to_owned(),
        "--train 'kill -KILL $PPID'".to_owned(),
        format!("--train '{LINK}; false'"),
        format!("--train '{{}} 8000000; {LINK}' --train-runs 1"),
    ] {
        let tree = Tree::of("make");
        // No build of updraft's makes `tool`, so the ledger has no entry for it.
        tree.run("printf 'tool: main.o libparts.a\\n\\t$(CC) -o $@ $^\\n' >>Makefile; make -s");
        let clean = || tree.run("stat -c '%n %y' left.o libparts.a && cksum left.o libparts.a");
        let before = clean();
        let report = if options.contains("KILL") {
            kill_run(&tree, &format!("--build make {options}"));
            tree.run(LINK);
            tree.refuse(&format!("{OPTIMIZE} false"))
        } else {
            tree.run(&format!("updraft optimize --binary app --build make {options} 2>&1 || true"))
        };
        assert_mentions(&report, &["app and 1 other file took in code", "dated back"]);
        assert_eq!(clean(), before);
        let marked = || tree.run("grep -l -e llvm_bb_addr_map -e __llvm_prf_ app tool || true");
        assert_eq!(marked(), "app\ntool\n", "{options}");
        tree.run("cmp app ../linked && make -s app tool");
        assert_eq!(marked(), "", "{options}");
    }
}

#[test]
fn a_copy_that_the_build_makes_is_dated_back_without_a_warning() {
    let tree = built_with_vendor();
    let report = tree.optimize(&format!("{OPTIMIZE} 'make && cp app copy' 2>&1"));
    assert!(!report.contains("took in code"), "{report}");
    tree.run("test copy -ot Makefile");
}

#[test]
fn a_killed_compiler_leaves_no_temporary_file() {
    let tree = built_with_vendor();
    tree.run("mkfifo ../stall.h && echo '#include \"../stall.h\"' >>left.c");
    let before = tree.snapshot();
    // The pipe opens once clang reads it, which is after it has created its output.
    kill_run(&tree, "--train {} --build 'make & exec 9>../stall.h; kill -KILL $PPID; wait'");
    tree.run("ls left-*.o.tmp");
    tree.refuse(&format!("{OPTIMIZE} false"));
    assert!(tree.snapshot() == before);
}

#[test]
fn an_object_that_the_build_rewrites_in_place_is_put_back() {
    let tree = built_with_vendor();
    let before = tree.snapshot();
    tree.refuse(&format!("{OPTIMIZE} '$CC -c left.c -o ../new.o && cat ../new.o >left.o; false'"));
    assert!(tree.snapshot() == before);
}

#[test]
fn files_that_the_user_cannot_write_or_read_are_left_alone() {
    let tree = built_with_vendor();
    tree.run("cp vendor/libv.a vendor/secret.a && chmod 0 vendor/secret.a && chmod 555 vendor");
    let describe = || tree.run("stat -c '%n %i %y %a' vendor/*");
    let before = describe();
    for _ in 0..2 {
        // Without its capabilities, root obeys permissions like any other user.
        let is_root = tree.run("id -u") == "0\n";
        let prefix = if is_root { "setpriv --bounding-set=-all --inh-caps=-all" } else { "" };
        let report = tree.optimize(&format!("{prefix} {OPTIMIZE} make 2>&1"));
        assert!(!report.contains("vendor"), "{report}");
        assert_eq!(describe(), before);
    }
    tree.run("chmod 755 vendor");
}

#[test]
fn one_tree_has_one_run_whatever_the_work_folders() {
    let tree = built_with_vendor();
    tree.run("mkfifo ../started ../go");
    let before = tree.snapshot();
    let waiting = format!("exec {OPTIMIZE} 'make; echo >../started; cat ../go; false'");
    let mut first = tree.shell(&waiting).stderr(Stdio::null()).spawn().unwrap();
    fs::read(tree.root.join("../started")).unwrap();
    for folder in [".", "vendor", ".."] {
        let second = format!("cd {folder} && {OPTIMIZE} make --work-dir other");
        let complaint = run_failing(&mut tree.shell(&second), 2);
        assert_mentions(&complaint, &["another updraft is working"]);
    }
    fs::write(tree.root.join("../go"), "").unwrap();
    assert_eq!(first.wait().unwrap().code(), Some(2));
    assert!(tree.snapshot() == before);
}

#[test]
fn a_killed_run_is_tidied_by_one_with_another_work_folder() {
    let tree = built_with_vendor();
    let before = tree.snapshot();
    for (killed, next) in [("../one", "../other"), (".updraft", "../one"), ("../other", ".updraft")]
    {
        let script = format!("exec {OPTIMIZE} 'make; kill -KILL $PPID' --work-dir {killed}");
        output(&mut tree.shell(&script));
        assert!(tree.snapshot() != before);
        tree.refuse(&format!("{OPTIMIZE} false --work-dir {next}"));
        assert!(tree.snapshot() == before && !tree.root.join(".updraft-run").is_symlink());
    }
}

#[test]
fn a_killed_run_leaves_no_child_running() {
    // Each child holds the lock for as long as it lives. The last hides in every usual way.
    let children = "exec 9>../alive; flock 9; sleep 300 & timeout 300 sleep 300 & \
        (setsid env -i /bin/sh -c \"trap : TERM; echo >../hidden; while :; do /bin/sleep 1; done\" &); \
        cat ../hidden";
    for (options, signal) in [
        ("--train {} --build", "KILL"),
        ("--build make --train", "KILL"),
        ("--build make --train {} --bench", "KILL"),
        ("--train {} --build", "TERM"),
    ] {
        let tree = Tree::of("make");
        tree.run("mkfifo ../hidden");
        kill_run(&tree, &format!("{options} '{children}; kill -{signal} $PPID; wait'"));
        run(&mut tree.shell("flock --nonblock ../alive true"));
    }
}

#[test]
fn the_ledger_of_the_first_release_spares_a_newer_file() {
    let tree = built_with_vendor();
    tree.run(
        "mkdir -p .updraft/ledger && cd .updraft && touch updraft.lock ledger/began &&
        printf %s \"$(cd .. && pwd -P)/vendor/libv.a\" >ledger/1.path && cp ../vendor/libv.a ledger/1.saved &&
        cd .. && cp ../libv2.a vendor/libv.a",
    );
    tree.refuse(&format!("{OPTIMIZE} false"));
    tree.run("cmp vendor/libv.a ../libv2.a");
}
