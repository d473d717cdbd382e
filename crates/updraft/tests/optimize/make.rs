//! C programs under make, configure and bare command lines.

use updraft_testkit::assert_mentions;

use crate::tree::{OPTIMIZE, Tree};

/// What the program prints without arguments, which takes it through the split functions.
const OUTPUT: &str = "2462737513\n";

#[test]
fn an_earlier_build_is_redone_and_then_put_back() {
    let tree = Tree::of("make");
    assert_eq!(tree.run("make -s CC=gcc MORE=table.o && ./app"), OUTPUT);
    let before = tree.snapshot();
    assert_mentions(
        &tree.optimize(&format!("{OPTIMIZE} 'make -j2 MORE=table.o'")),
        &["app.optimized"],
    );
    assert_eq!(tree.run("./app.optimized"), OUTPUT);
    assert!(tree.is_split("app.optimized", "right"), "a member of the archive");
    assert_eq!(tree.run("grep -c '^f .*step.*__uniq' .updraft/layout/cc.txt"), "2\n");
    tree.run("rm app.optimized && make -q MORE=table.o");
    assert!(tree.snapshot() == before);
}

#[test]
fn a_later_ordinary_build_keeps_nothing_of_ours() {
    let tree = Tree::of("make");
    let configure = r#"echo 'int main(void) { return 0; }' >conftest.c && $CC -o conftest conftest.c &&
        ! readelf -S conftest | grep bb_addr && echo "CC = $CC" >config.mk"#;
    std::fs::write(tree.root.join("configure"), configure).unwrap();
    let build = "make -f config.mk -f Makefile";
    tree.optimize(&format!("CC=clang-19 {OPTIMIZE} 'sh configure && {build}'"));
    assert_eq!(tree.binary("app.optimized").llvm_major(), Some(19));
    assert_eq!(tree.run(&format!("unset CC; rm -r .updraft; {build} -s && ./app")), OUTPUT);
    assert!(!tree.has_map("app"));
}

#[test]
fn objects_outside_the_current_folder_are_redone() {
    let tree = Tree::of("make");
    tree.run("make -s && mkdir elsewhere");
    let build = "make -C .. main.o libparts.a && $CC ../main.o ../libparts.a -o app";
    tree.optimize(&format!("cd elsewhere && {OPTIMIZE} '{build}'"));
    assert!(tree.is_split("elsewhere/app.optimized", "right"));
    tree.run("make -q");
}

#[test]
fn lto_is_laid_out_by_the_link_alone() {
    for (compiler, mode) in [("clang-22", "thin"), ("clang-19", "thin"), ("clang-22", "full")] {
        let tree = Tree::of("make");
        let flags =
            format!("CFLAGS='-O2 -Werror -flto={mode}' LDFLAGS=-Wl,--thinlto-cache-dir=cache");
        tree.optimize(&format!("CC={compiler} {OPTIMIZE} \"make AR=llvm-ar {flags}\""));
        assert_eq!(tree.run("./app.optimized"), OUTPUT);
        assert!(tree.is_split("app.optimized", "step"), "{compiler} {mode}");
        assert!(!tree.run("cat .updraft/logs/4-build.log").contains("left.c"));
    }
}

#[test]
fn a_stripped_program_stays_stripped() {
    let tree = Tree::of("make");
    tree.run("echo '-O2 -s\n\"-o\" app' >'the flags'");
    for build in ["$CC *.c @the\\ flags", "$CC -O2 *.c -o app_g && cp app_g app && strip app"] {
        tree.optimize(&format!("{OPTIMIZE} '{build}' -o out/app"));
        assert_eq!(tree.run("out/app"), OUTPUT);
        assert!(tree.binary("out/app").symbols().is_empty(), "{build}");
    }
}

#[test]
fn a_compiler_cache_neither_serves_nor_keeps_our_objects() {
    let tree = Tree::of("make");
    let build = "make -s CC=\"ccache clang-22\"";
    tree.run(build);
    tree.optimize(&format!("CC='ccache clang-22' {OPTIMIZE} '{build}'"));
    tree.run(&format!("rm *.o; {build}"));
    assert!(!tree.has_map("app"));
}

#[test]
fn the_optimized_build_can_stay() {
    let tree = Tree::of("make");
    tree.run("make -s");
    tree.optimize(&format!("{OPTIMIZE} make --keep-build"));
    tree.run("make -q && cmp app app.optimized");
}

#[test]
fn pgo_comes_first_and_the_baseline_has_neither() {
    let tree = Tree::of("make");
    // The command names the program itself, and is slow for the build that has a block map.
    let bench = "./app; if readelf -S app | grep -q bb_addr; then echo new; sleep 0.4; else echo old; fi >>order";
    let options = format!("--pgo --save-layout saved --bench-pairs 12 --bench '{bench}'");
    let report = tree.optimize(&format!("{OPTIMIZE} make {options}"));
    assert_mentions(&report, &["the same from both builds", "95% interval", "Verdict    slower"]);
    assert!(tree.run("cat order").starts_with("old\nold\nnew\nnew\nold\nold\nnew\n"));
    assert_mentions(
        &tree.run("llvm-profdata-22 show --all-functions saved/pgo.profdata"),
        &["right"],
    );
    assert_mentions(&report, &["Report     .updraft/report.html"]);
    let page = tree.run("cat .updraft/report.html");
    assert_mentions(&page, &["verdict on this build: slower", "<p>Verified ", "\"right\""]);
    tree.optimize("updraft optimize --build make --binary app --layout saved -o again");
    assert!(!tree.root.join(".updraft/report.html").exists());
    tree.run("cmp again app.optimized");
}

#[test]
fn a_short_training_run_is_repeated() {
    let tree = Tree::of("make");
    let train = "echo >>runs; test $(wc -l <runs) -lt 3 && {} 2000000";
    let script = format!("updraft optimize --build make --binary app --train '{train}' 2>&1");
    assert_mentions(&tree.optimize(&script), &["failed when it was repeated", "run 3 is left out"]);
}

#[test]
fn a_build_that_does_not_optimize_gets_a_warning() {
    let report = Tree::of("make").optimize(&format!("{OPTIMIZE} '$CC *.c -o app' 2>&1"));
    assert_mentions(&report, &["warning: the build does not optimize"]);
}

#[test]
fn assembly_may_name_a_static_function() {
    let tree = Tree::of("make");
    let compile = "$CC -DWITH_ASSEMBLY -c assembly.c && $CC -x c -c - -o alias.o <alias.c";
    tree.optimize(&format!("{OPTIMIZE} '{compile} && make LDFLAGS=assembly.o'"));
    assert_eq!(tree.run("./app.optimized"), OUTPUT);
}

#[test]
fn secondary_objects_behind_a_stamp_file_are_redone() {
    let tree = Tree::of("make");
    let makefile = ".SECONDARY:\nCFLAGS = -O2\nOBJECTS = main.o left.o right.o alias.o\n\
        app: stamp\n\t$(CC) -o app $(OBJECTS)\nstamp: $(OBJECTS)\n\ttouch stamp\n";
    std::fs::write(tree.root.join("Makefile"), makefile).unwrap();
    tree.optimize(&format!("{OPTIMIZE} make"));
    assert_eq!(tree.run("make -s && ./app"), OUTPUT);
    assert!(!tree.has_map("app"));

    // The second build loses an object, as it does when a compiler is interrupted.
    tree.run("rm *.o app stamp");
    tree.refuse(&format!("{OPTIMIZE} 'if test -e stamp; then rm left.o; false; else make; fi'"));
    assert_eq!(tree.run("make -s && ./app"), OUTPUT);
}

#[test]
fn branches_in_libraries_are_accounted_for() {
    let tree = Tree::of("make");
    let program = "#include <stdio.h>\nint main(void) {\n  char text[20];\n  \
        for (int n = 0; n < 3000000; n++) if (snprintf(text, 20, \"%d\", n) > 9) puts(text);\n}\n";
    std::fs::write(tree.root.join("print.c"), program).unwrap();
    let report = tree.optimize(&format!("{OPTIMIZE} '$CC -O2 print.c -o app' 2>&1"));
    let numbers = |start: &str| -> Vec<u64> {
        let line = report.lines().find(|line| line.starts_with(start)).expect(&report);
        line.replace(',', "").split(' ').flat_map(str::parse).collect()
    };
    let (recorded, read) = (numbers("Recorded "), numbers("Read "));
    assert_eq!(recorded[0] - recorded[1], read[0], "{report}");
    assert_mentions(&report, &["lie outside this file", "shared libraries, which keep"]);
}

#[test]
fn a_closed_pipe_does_not_cost_the_result() {
    let (tree, (reader, writer)) = (Tree::of("make"), std::io::pipe().unwrap());
    drop(reader);
    let mut optimize = tree.shell(&format!("{OPTIMIZE} make"));
    updraft_testkit::run(optimize.stdout(writer.try_clone().unwrap()).stderr(writer));
    assert_eq!(tree.run("./app.optimized"), OUTPUT);
}

#[test]
fn training_takes_the_source_that_is_named() {
    let tree = Tree::of("make");
    let optimize = format!("{OPTIMIZE} make 2>&1");
    assert_mentions(&tree.run(&optimize), &["branches by lookahead"]);
    let timed = tree.run(&format!("{optimize} --source timer"));
    assert!(timed.contains("timer samples, in") && !timed.contains("weaker"), "{timed}");
}
