//! gcc with each linker. binutils judge the results, so that nothing rests on updraft's own checks.

use updraft_testkit::assert_mentions;

use crate::full::favouring;
use crate::tree::Tree;

pub(crate) const OPTIMIZE: &str =
    "updraft optimize --binary app --train '{} 8000000' --train-runs 1";
const LLD: &str = "-fuse-ld=lld -B/usr/lib/llvm-22/bin";

const OWN: [&str; 6] = ["main", "often", "leaf", "seldom", "scale", "idle"];

/// The program's own functions in `file`, by address.
fn functions(tree: &Tree, file: &str) -> Vec<String> {
    let symbols = tree.run(&format!("nm -n {file}"));
    let names = symbols.lines().filter_map(|line| line.rsplit(' ').next());
    names.filter(|name| OWN.contains(name)).map(String::from).collect()
}

/// The functions of `file` are in the order of the run's layout, with none between them.
#[track_caller]
pub(crate) fn assert_ordered(tree: &Tree, file: &str) {
    let asked = tree.run("cat .updraft/layout/ld.txt");
    let asked = Vec::from_iter(asked.lines().filter(|name| OWN.contains(name)));
    let linked = functions(tree, file);
    assert!(asked.len() >= 4 && !asked.contains(&"idle"), "{asked:?}");
    assert!(linked.windows(asked.len()).any(|it| it == asked), "{linked:?} for {asked:?}");
    assert!(asked.windows(2).any(|it| it == ["often", "leaf"]), "{asked:?}");
}

/// Whether gcc has moved the branch that never ran out of its function, as only counts make it do.
pub(crate) fn has_used_counts(tree: &Tree, file: &str) -> bool {
    tree.is_split(file, "often")
}

pub(crate) fn has_lto(tree: &Tree, file: &str) -> bool {
    !functions(tree, file).contains(&"scale".to_owned())
}

#[track_caller]
fn assert_has_a_whole_huge_page(tree: &Tree, file: &str) {
    let binary = tree.binary(file);
    let hot = binary.symbols().iter().find(|it| &*it.name == b"often").unwrap().address.0;
    let page = hot >> 21 << 21;
    let mut segments = binary.segments().iter();
    assert!(segments.any(|it| it.address.0 <= page && it.address.0 + it.size >= page + (2 << 20)));
}

/// With `-Bspies/`, each run of this part of gcc adds its arguments to `PART.log`.
fn spy_on(tree: &Tree, part: &str) {
    tree.run(&format!(
        r#"mkdir spies
        printf '#!/bin/sh\necho "$*" >>{part}.log\nexec %s "$@"\n' "$(gcc -print-prog-name={part})" >spies/{part}
        chmod +x spies/{part}"#
    ));
}

#[test]
fn each_linker_follows_the_order_and_the_tree_is_restored() {
    for (compiler, link_flags, banner) in [
        ("CC=gcc", "", "Using gcc 12"),
        ("CC='ccache gcc-11'", "-fuse-ld=gold", "Using gcc 11"),
        ("CC= CXX=x86_64-linux-gnu-g++-12", LLD, "x86_64-linux-gnu-gcc-12"),
    ] {
        let tree = Tree::of("gcc");
        tree.run("make CC=gcc");
        let before = tree.snapshot();
        let log = tree.optimize(&format!(
            "{compiler} LDFLAGS='{link_flags}' {OPTIMIZE} --build make --pgo 2>&1"
        ));
        assert_mentions(&log, &[banner, "Building with the order"]);
        assert_ordered(&tree, "app.optimized");
        assert!(has_used_counts(&tree, "app.optimized") && !has_used_counts(&tree, "app"));
        tree.run(r#"[ "$(./app)" = "$(./app.optimized)" ]; rm app.optimized"#);
        assert!(tree.snapshot() == before);
        assert_eq!(tree.run("find . -name '*.gc??' -not -path './.updraft/*'"), "");

        tree.run("cp -R .updraft/layout saved; touch saved/huge-pages.s");
        tree.optimize(&format!(
            "{compiler} LDFLAGS='{link_flags}' updraft optimize --binary app --build make --layout saved"
        ));
        assert_has_a_whole_huge_page(&tree, "app.optimized");
    }
}

#[test]
fn full_effort_has_lto_and_its_recipe_repeats_in_another_folder() {
    let tree = Tree::named("gcc", "a tree");
    let bench = favouring("{} 99", "grep -q often.cold {} && ! grep -q scale {}");
    spy_on(&tree, "lto1");
    // Each build compiles two files again, as one with a generated header does. One has no counts.
    let build = "touch scale.c; cp scale.c spare.c; $CC -O2 -c spare.c; make";
    let summary = tree.optimize(&format!(
        "CC=gcc LDFLAGS=-Bspies/ {OPTIMIZE} --build '{build}' --effort full --budget 1h {bench} \
         --save-layout saved 2>&1"
    ));
    // Three recipes have LTO, and the second link of each takes the code of the first.
    assert_eq!(tree.run("grep -c -e -fwpa lto1.log"), "3\n");
    assert!(!summary.contains("dropped") && !summary.contains("no longer fit"), "{summary}");
    assert_mentions(
        &summary,
        &["samples+layout", "counts-no-lto+layout", "Chosen     counts+layout\n"],
    );
    assert_ordered(&tree, "app.optimized");
    assert!(has_lto(&tree, "app.optimized") && has_used_counts(&tree, "app.optimized"));
    assert!(!has_lto(&tree, ".updraft/candidates/counts-no-lto/program"));

    // The link leads gcc to another name of the folder than the one that updraft sees.
    let repeat = "updraft optimize --build make --binary app --layout saved";
    tree.run("cp -R . ../copy; ln -s copy ../link");
    let log = tree.optimize(&format!("cd ../link; CC=gcc {repeat} 2>&1"));
    assert!(!log.contains("warning"), "{log}");
    tree.run("cmp app.optimized ../copy/app.optimized");

    tree.run(
        r#"eval "$(CC=gcc updraft optimize --print-flags --layout saved)"
        make -B CC=gcc CFLAGS="-O2 $UPDRAFT_CFLAGS" LDFLAGS="$UPDRAFT_LDFLAGS""#,
    );
    assert_ordered(&tree, "app");
    assert!(has_lto(&tree, "app") && has_used_counts(&tree, "app"));

    assert_mentions(&tree.refuse(repeat), &["saved for gcc", "uses clang"]);
    let print = "updraft optimize --print-flags --layout saved";
    assert_mentions(&tree.refuse(print), &["gcc-counts was not made for clang"]);
    tree.run("sed -i 's|/. more branches.*|if (value == 5) puts(\"five\");|' steps.c");
    let log = tree.optimize(&format!("CC=gcc {repeat} 2>&1"));
    assert_mentions(&log, &["counts no longer fit 1 source file"]);
}

/// Deploys a build with the printed flags, records it, and optimizes from that recording alone.
pub(crate) fn optimize_from_production(tree: &Tree, gcc: &str) {
    let summary = tree.optimize(&format!(
        r#"export CC={gcc}
        eval "$(updraft optimize --effort full --print-flags)"
        eval "$CC -O2 $UPDRAFT_CFLAGS $UPDRAFT_LDFLAGS *.c -o deployed"
        updraft record --overhead 50 -- ./deployed 40000000
        updraft optimize --effort full --build make --binary app --save-layout saved \
          --recording perf.data --recorded-binary deployed"#
    ));
    assert_mentions(&summary, &["Chosen     recorded+layout"]);
    assert_ordered(tree, "app.optimized");
    assert!(has_lto(tree, "app.optimized"));
    let units = tree.run("readelf --debug-dump=info app.optimized");
    assert_mentions(&units, &["-fauto-profile="]);
}

#[test]
fn a_recording_from_production_gives_the_profile_and_the_order() {
    optimize_from_production(&Tree::named("gcc", "tree"), "gcc");
}

/// Writes a recipe that adds only LTO, and gives the command that follows it.
fn only_lto(tree: &Tree) -> &'static str {
    tree.run(r#"mkdir lto; echo '{"format": 1, "tuning": {"lto": true}, "has_layout": false}' >lto/recipe.json"#);
    "updraft optimize --binary app --layout lto"
}

#[test]
fn a_script_compiles_nothing_again_and_hardening_outlasts_lto() {
    let tree = Tree::named("gcc", "tree");
    spy_on(&tree, "cc1");
    let build = "--build '$CC -O2 -Bspies/ -MD -c main.c && $CC -O2 -c scale.c && \
        $CC -O2 -fzero-call-used-regs=all-gpr -c steps.c && $CC main.o steps.o scale.o -o app'";
    tree.optimize(&format!("CC=gcc {OPTIMIZE} {build}"));
    assert_eq!(tree.run("grep -c -e -ffunction-sections cc1.log; head -c 7 main.d"), "1\nmain.o:");

    tree.run(&format!("CC=gcc {} {build}", only_lto(&tree)));
    assert!(has_lto(&tree, "app.optimized"));
    assert_mentions(&tree.run("objdump --disassemble=leaf app.optimized"), &["%r11d,%r11d"]);
}

#[test]
fn a_warning_that_only_lto_brings_does_not_fail_the_build() {
    let tree = Tree::named("gcc", "tree");
    tree.run("echo 'long scale(long value) { return value * 3; }' >scale.c");
    let make = "make CC=gcc CFLAGS='-O2 -Werror -flto' 2>&1 || rm *.o *.a";
    assert_mentions(&tree.run(make), &["-Werror=lto-type-mismatch"]);
    tree.run(&format!("CC=gcc {} --build make", only_lto(&tree)));
    // Only LTO makes it a local symbol.
    assert_mentions(&tree.run("nm app.optimized"), &[" t scale"]);
}

#[test]
fn what_gcc_cannot_do_is_said() {
    let tree = Tree::named("gcc", "tree");
    let with = |setting: &str, options: &str| format!("CC=gcc {setting} {OPTIMIZE} {options} 2>&1");
    let refuse = |script: String| tree.refuse(script.trim_end_matches("2>&1"));
    let with_lld = format!("CC=gcc LDFLAGS='{LLD}' {} --build make --bench {{}}", only_lto(&tree));
    assert_mentions(&refuse(with_lld), &["links app with lld", "GNU ld or gold"]);
    assert_mentions(
        &refuse(with("CXX=clang++-22", "--build make")),
        &["CC is gcc 12 and CXX is clang 22"],
    );
    assert_mentions(&refuse(with("", "--build 'make CC=gcc-11'")), &["gcc-11", "uses gcc 12"]);
    assert_mentions(&refuse(with("", "--build 'make CFLAGS=--coverage'")), &["--coverage"]);
    tree.run("mkdir other; printf '#!/bin/sh\\necho mold 2.40\\n' >other/ld; chmod +x other/ld");
    assert_mentions(
        &refuse(with("LDFLAGS=-Bother/", "--build make")),
        &["mold 2.40", "-fuse-ld=bfd"],
    );

    let log = tree.optimize(&with("", "--build 'make CFLAGS=\"-O2 -mfma\"' --pgo"));
    assert_mentions(&log, &["-ffp-contract=off"]);
}

#[test]
fn an_ignored_order_is_an_error_and_prebuilt_code_is_only_named() {
    let tree = Tree::named("gcc", "tree");
    tree.run("gcc -O2 -c steps.c -o prebuilt.obj");
    let build = "--build '$CC -O2 main.c scale.c prebuilt.obj -o app'";
    let log = tree.run(&format!("CC=gcc {OPTIMIZE} {build} 2>&1"));
    assert_mentions(&log, &["is not laid out", "often (", "from prebuilt.obj"]);

    // No linker arrives at the reverse of the source's order by chance.
    tree.run("cp -R .updraft/layout saved; printf '%s\\n' often idle seldom leaf >saved/ld.txt");
    let complaint =
        tree.refuse(&format!("CC=gcc updraft optimize --binary app {build} --layout saved"));
    assert_mentions(&complaint, &["the function order was ignored"]);
}

#[test]
fn a_stripped_copy_of_our_code_is_dated_back() {
    let tree = Tree::of("gcc");
    tree.run("printf 'all: small\\nsmall: app\\n\\tstrip -o $@ $<\\n' >>Makefile; make CC=gcc all");
    tree.optimize(&format!("CC=gcc {OPTIMIZE} --build 'make all'"));
    tree.run("make CC=gcc all; strip -o expected app; cmp small expected");
}

#[test]
fn the_default_compiler_is_named() {
    let tree = Tree::named("gcc", "tree");
    let start =
        |path: &str| tree.refuse(&format!("unset CC; PATH={path} {OPTIMIZE} --build false"));
    assert_mentions(&start("$PATH"), &["Using clang", "in place of cc, which is gcc 12", "CC=gcc"]);
    tree.run("mkdir bin; for name in updraft gcc sh; do ln -s $(command -v $name) bin; done");
    assert_mentions(&start("$PWD/bin"), &["Using gcc 12"]);
    let report = tree.run("PATH=$PWD/bin updraft doctor");
    assert_mentions(&report, &["note     clang", "ok       gcc", "in place of clang"]);
}
