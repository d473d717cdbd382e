//! A program whose heap shrinks and grows. It counts its own page faults.

use updraft_testkit::assert_mentions;
use updraft_toolchain::{KeptHeap, Layout};

use crate::full::favouring;
use crate::tree::Tree;

/// Whether 100 rounds, of 320 pages each, get by with the faults of a few.
fn keeps_heap(tree: &Tree, program: &str) -> bool {
    let faults: u32 = tree.run(&format!("{program} 100 faults")).trim().parse().unwrap();
    assert!(!(2000..20_000).contains(&faults), "{faults}");
    faults < 2000
}

/// One command compiles and links a source of the program's own name, from which gcc names its counts.
const OPTIMIZE: &str =
    "CC=gcc updraft optimize --binary main --build '$CC -O2 main.c -o main' 2>&1";

/// A search in which the first layout wins.
fn search_command() -> String {
    let bench = favouring("{} 100", "grep -q __built_by_updraft {}");
    let train = "--train '{} 200' --train-runs 1";
    format!("{OPTIMIZE} --effort full {train} {bench}")
}

#[test]
fn freed_memory_is_kept_where_that_saves_page_faults() {
    let tree = Tree::named("heap", "tree");
    let log = tree.optimize(&format!("{} --save-layout saved", search_command()));
    assert_mentions(&log, &["Chosen     counts+layout+heap\n", "keeps up to 4 MiB: "]);
    assert!(!log.contains("no longer fit"), "{log}");
    let again = tree.run(&format!("{} --save-layout saved --format json", search_command()));
    let fields = ["mebibytes", "huge_pages", "page_faults_after", "peak_bytes_before"];
    fields.iter().for_each(|name| assert_mentions(&again, &[&format!("\"{name}\":")]));
    assert!(keeps_heap(&tree, "./main.optimized"));
    assert!(!keeps_heap(&tree, ".updraft/candidates/ordinary/program"));
    assert!(!keeps_heap(&tree, "MALLOC_TRIM_THRESHOLD_=131072 ./main.optimized"));

    tree.optimize(&format!("{OPTIMIZE} --layout saved -o again; cmp again main.optimized"));
    let refused = tree.refuse("updraft optimize --print-flags --layout saved --no-kept-heap");
    assert_mentions(&refused, &["--no-kept-heap"]);
    let log =
        tree.run(&format!("{OPTIMIZE} --effort full --train '{{}} 99' --no-kept-heap --budget 0"));
    assert!(log.contains("Trying the training") && !log.contains("page faults"), "{log}");
}

#[test]
fn a_heap_that_fails_its_checks_does_not_cost_the_layout() {
    let tree = Tree::named("heap", "tree");
    tree.run("cat greedy.c >>main.c");
    let log = tree.optimize(&search_command());
    assert_mentions(&log, &["dropped: it takes too much memory", "Chosen     counts+layout\n"]);
    assert!(!log.contains("\nHeap ") && log.contains("\nHot code "), "{log}");
    assert!(!keeps_heap(&tree, "./main.optimized"));
}

/// A tree with the start-up code for `heap` in `kept-heap.s`.
fn with_start_up_code(heap: KeptHeap) -> Tree {
    let tree = Tree::of("heap");
    let mut layout = Layout::of_functions(Vec::new(), &[]);
    layout.keep_heap(Some(heap));
    layout.save(&tree.root).unwrap();
    tree
}

#[test]
fn every_linker_takes_the_start_up_code_and_a_library_ignores_it() {
    let tree = with_start_up_code(KeptHeap::new(4, false));
    tree.run("gcc -O2 -fPIE -c main.c; gcc main.o -o host");
    for linker in ["gcc -fuse-ld=bfd", "gcc -fuse-ld=gold", "clang-22 -fuse-ld=lld"] {
        for kind in ["", "-no-pie", "-static"] {
            tree.run(&format!("{linker} {kind} main.o kept-heap.s -o own"));
            assert!(keeps_heap(&tree, "./own"), "{linker} {kind}");
        }
        tree.run(&format!("{linker} -shared kept-heap.s -o libkept.so"));
        assert!(!keeps_heap(&tree, "LD_PRELOAD=./libkept.so ./host"), "{linker}");
    }
}

#[test]
fn the_heap_asks_for_huge_pages_unless_address_space_is_scarce() {
    let tree = with_start_up_code(KeptHeap::new(64, true));
    let strict = tree.run("cat /proc/sys/vm/overcommit_memory") == "2\n";
    // The kernel shows the request as `hg`, whether or not it grants it.
    let advised_mebibytes = |limit: &str| -> u32 {
        let sum = "awk '/^Size/ { size = $2 } / hg/ { sum += size } END { print int(sum / 1024) }'";
        tree.run(&format!("({limit}; ./maps) >smaps; {sum} smaps")).trim().parse().unwrap()
    };
    for compiler in ["gcc", "clang-22 -fuse-ld=lld"] {
        tree.run(&format!("{compiler} maps.c kept-heap.s -o maps"));
        assert_eq!(advised_mebibytes(":"), if strict { 0 } else { 63 });
    }
    for limit in ["ulimit -v 900000", "ulimit -d 900000", "ulimit -v 20000"] {
        assert_eq!(advised_mebibytes(limit), 0, "{limit}");
    }
    let own_allocator = "void *malloc(unsigned long size) { __builtin_trap(); } int main(void) {}";
    tree.run(&format!("echo '{own_allocator}' >own.c; gcc own.c kept-heap.s -o own; ./own"));
}

#[test]
fn a_rust_program_keeps_its_heap_too() {
    let tree = Tree::of("heap");
    tree.run("printf '[package]\nname = \"app\"\nedition = \"2021\"\n[[bin]]\nname = \"app\"\npath = \"main.rs\"' >Cargo.toml");
    tree.optimize("cargo updraft --offline --train-runs 1 --save-layout saved -- 500");
    assert!(!keeps_heap(&tree, "target/updraft/app"));
    let folder = tree.root.join("saved");
    let mut layout = Layout::load(&folder).unwrap();
    // The second file has the name of the first, and cargo must still link again.
    for (mebibytes, is_enough) in [(1, false), (4, true)] {
        layout.keep_heap(Some(KeptHeap::new(mebibytes, false)));
        layout.save(&folder).unwrap();
        tree.optimize("cargo updraft --offline --layout saved");
        assert_eq!(keeps_heap(&tree, "target/updraft/app"), is_enough);
    }
}
