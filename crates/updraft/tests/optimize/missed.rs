//! Hot code that a build compiles only once.

use updraft_testkit::assert_mentions;

use crate::tree::{OPTIMIZE, Tree};

const REBUILD: &str = "updraft optimize --binary app --build";
const LINK: &str = "CFLAGS = -O2\napp: main.o $(GUARD)\n\t$(CC) main.o $(LIBRARY) -o app\n";

/// The `make` program, with all but `main` in a library that is made only while `guard` is absent.
fn guarded_by(guard: &str, library: &str) -> Tree {
    let tree = Tree::of("make");
    tree.run("mkdir deps && mv left.c right.c alias.c deps");
    let mark = if guard == library { "" } else { "echo yes >$@" };
    let makefile = format!(
        "GUARD = {guard}\nLIBRARY = {library}\n{LINK}$(GUARD):\n\t$(MAKE) -C deps $(notdir $(LIBRARY))\n\t{mark}\n"
    );
    let inner = "CFLAGS = -O2 -fPIC -MMD\nOBJECTS = left.o right.o alias.o\n\
        libparts.a: $(OBJECTS)\n\t$(AR) rcs $@ $^\nlibparts.so: $(OBJECTS)\n\t$(CC) -shared $^ -o $@\n";
    std::fs::write(tree.root.join("Makefile"), makefile).unwrap();
    std::fs::write(tree.root.join("deps/Makefile"), inner).unwrap();
    tree
}

#[track_caller]
fn assert_next_build_is_ordinary(tree: &Tree, case: &str) {
    assert_eq!(tree.run("make -s && ./app"), "2462737513\n", "{case}");
    let sections = tree.run("readelf -SW app deps/libparts.*");
    assert!(!sections.contains("bb_addr"), "{case}");
}

#[test]
fn the_share_and_the_place_of_unmapped_code_are_named() {
    let tree = guarded_by(".prerequisites", "deps/libparts.a");
    tree.run("make -s");
    let before = tree.run("cksum deps/*; stat -c %y deps/*");
    let share = |report: &str| -> u32 {
        let line = report.lines().find_map(|line| line.strip_prefix("Missed     ")).expect(report);
        line.split('%').next().unwrap().parse().unwrap()
    };
    for command in
        [format!("{OPTIMIZE} make"), format!("{REBUILD} make --recording .updraft/recordings/*")]
    {
        let report = tree.run(&format!("{command} 2>&1"));
        assert_mentions(
            &report,
            &["has no block map: ", "step (", "from deps/libparts.a (", "stamp file"],
        );
        assert!((40..100).contains(&share(&report)), "{report}");
    }
    assert_eq!(tree.run("cksum deps/*; stat -c %y deps/*"), before);

    let report = tree.optimize(&format!("{OPTIMIZE} 'rm .prerequisites && make' 2>&1"));
    assert!(!report.contains("Missed") && !report.contains("not laid out"), "{report}");
}

#[test]
fn code_that_only_the_first_build_compiled_is_named_and_not_inherited() {
    let tree = guarded_by(".prerequisites", "deps/libparts.a");
    let report = tree.run(&format!("{OPTIMIZE} make 2>&1 || true"));
    assert_mentions(&report, &["not compiled again with the layout: ", "from deps/libparts.a ("]);
    assert_next_build_is_ordinary(&tree, "");
}

#[test]
fn what_the_ordinary_build_has_compiled_is_put_back_without_compiling_again() {
    let tree = guarded_by(".prerequisites", "deps/libparts.a");
    let bench = "--bench '{} 1' --bench-pairs 6";
    // The sources cannot be compiled once the builds are over.
    let test = "--test 'mv deps/left.c left.txt'";
    let report =
        tree.optimize(&format!("{OPTIMIZE} 'rm -f .prerequisites && make' {bench} {test} 2>&1"));
    assert!(!report.contains("Make a clean build"), "{report}");
    assert_next_build_is_ordinary(&tree, "");
}

#[test]
fn the_next_ordinary_build_inherits_nothing_however_the_step_is_guarded() {
    for (guard, library, build) in [
        (".prerequisites", "deps/libparts.a", "rm -f .prerequisites && make"),
        ("deps.ok", "deps/libparts.a", "rm -f deps.ok deps/*.[oa] && make"),
        ("deps.ok", "deps/libparts.so", "make && false"),
        ("deps/libparts.a", "deps/libparts.a", "make && false"),
        (".prerequisites", "deps/libparts.a", "make && kill -KILL $PPID"),
    ] {
        let tree = guarded_by(guard, library);
        tree.run(&format!("{OPTIMIZE} '{build}' || {OPTIMIZE} false || true"));
        assert!(tree.root.join("deps/left.d").exists(), "{build}");
        assert_next_build_is_ordinary(&tree, build);
    }
}
