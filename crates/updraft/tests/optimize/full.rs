//! `--effort full`. A benchmark that looks for what a test wants decides each race.

use updraft_testkit::assert_mentions;

use crate::tree::Tree;

const FULL: &str = "updraft optimize --effort full --binary app";
const TRAIN: &str = "--train '{} 12000000' --train-runs 1 --budget 1h";

/// The options of a benchmark that does `work`, and whose figure is better if `condition` holds of
/// the program. No noise reaches that figure, so a tie always goes to the first layout.
pub(crate) fn favouring(work: &str, condition: &str) -> String {
    let bench = format!("{work} >/dev/null; {condition} && echo 1 || echo 2");
    format!("--bench '{bench}' --figure '{{}}' --better lower --bench-pairs 6")
}

fn is_dropped(summary: &str, name: &str) -> bool {
    let line = summary.lines().find(|line| line.split(' ').next() == Some(name));
    line.unwrap_or_else(|| panic!("no {name} in {summary}")).contains("dropped")
}

#[test]
fn every_recipe_is_tried_and_one_build_repeats_the_winner() {
    let tree = Tree::of("make");
    // A division of 128 bits calls libgcc, which under LTO must not become a needed library.
    let wide = "volatile __int128 wide = 7; __attribute__((constructor)) void divide(void) { wide /= wide; }";
    tree.run(&format!("echo '{wide}' >>main.c; make"));
    let before = tree.snapshot();
    let bench = "--bench '{} 99; grep -q debug_line {} && grep -q [.]cold {} || sleep 0.12'";
    let summary = tree.optimize(&format!(
        "{FULL} --build make {TRAIN} {bench} --save-layout saved -o out/app 2>&1"
    ));
    assert!(!summary.contains("Measure before you adopt"), "{summary}");
    for name in [
        "counts+layout",
        "samples+layout",
        "counts-inlined+layout",
        "counts-no-lto+layout",
        "layout",
    ] {
        assert!(!is_dropped(&summary, name), "{summary}");
    }
    assert_mentions(&summary, &["Chosen     samples+layout", "Verdict    faster"]);
    assert_mentions(&tree.run("cat .updraft/report.html"), &["Candidates", "counts-no-lto"]);
    assert!(tree.snapshot() == before);

    // Only LTO can inline across files.
    let main_of = |name: &str| {
        tree.run(&format!("objdump -d --disassemble=main .updraft/candidates/{name}/program"))
    };
    assert!(main_of("counts-no-lto").contains("<right>") && !main_of("counts").contains("<right>"));

    let log = tree.optimize("updraft optimize --build make --binary app --layout saved 2>&1");
    assert_eq!(
        log.lines().filter(|it| it.starts_with("Building") && it.ends_with("...")).count(),
        1
    );
    tree.run(
        r#"cmp out/app app.optimized
        eval "$(updraft optimize --print-flags --layout saved)"
        eval "$CC -O2 $UPDRAFT_CFLAGS $UPDRAFT_LDFLAGS main.c left.c right.c alias.c -fno-unique-internal-linkage-names -o own"
        [ "$(./own)" = "$(./app)" ]"#,
    );
    tree.run("echo '{\"format\": 2, \"tuning\": {}, \"has_layout\": true}' >saved/recipe.json");
    let complaint = tree.refuse("updraft optimize --build make --binary app --layout saved");
    assert_mentions(&complaint, &["recipe.json", "newer updraft"]);
}

#[test]
fn a_build_that_lto_breaks_or_changes_gets_the_other_recipes() {
    let link =
        "$CC -O2 -c main.c left.c right.c alias.c && $CC main.o left.o right.o alias.o -o app";
    for (step, words) in [
        ("objcopy left.o", "the build failed"),
        (
            "{ readelf -h left.o || $CC *.o -Wl,--no-as-needed -lm -o app; }",
            "adds the needed library libm",
        ),
    ] {
        let tree = Tree::of("make");
        let bench = favouring("{} 99", "grep -q [.]cold {}");
        let summary = tree.optimize(&format!("{FULL} --build '{link} && {step}' {TRAIN} {bench}"));
        assert_mentions(&summary, &[words, "Verdict    faster"]);
        assert!(is_dropped(&summary, "counts") && !is_dropped(&summary, "counts-no-lto+layout"));
        assert!(!tree.root.join("left.o").exists());
    }
}

#[test]
fn a_recording_of_one_release_gives_the_next_its_profile_and_its_layout() {
    for flags in ["$UPDRAFT_CFLAGS $UPDRAFT_LDFLAGS", "-g -Wl,--build-id"] {
        let tree = Tree::of("make");
        tree.run(&format!(
            r#"echo 'unsigned aliased(unsigned value) {{ return value; }}' >alias.c
            eval "$(updraft optimize --effort full --print-flags)"
            $CC -O2 {flags} main.c left.c right.c alias.c -o deployed
            updraft record --overhead 10 -- ./deployed 90000000
            sed -i '1i /* The next release has moved every line. */' *.c"#
        ));
        let data = "--recording perf.data --recorded-binary deployed";
        let summary =
            tree.optimize(&format!("{FULL} --build make {data} --save-layout saved 2>&1"));
        let flags = tree.run("updraft optimize --print-flags --layout saved");
        assert_mentions(&flags, &["-fprofile-sample-use=", "-profile-summary-cutoff-hot=999000"]);
        assert_mentions(&summary, &["Chosen     recorded+layout", "nothing was timed"]);
        assert_mentions(&summary, &["the recorded paths, with"]);
        assert!(!summary.contains("Recording the training"), "{summary}");
        // The calls were inlined by the profile, and what never ran in them is split off.
        assert!(tree.is_split("app.optimized", "main"), "{summary}");
        assert!(!tree.run("objdump -d --disassemble=main app.optimized").contains("<right>"));
        // The result can serve the release after it in the same way.
        tree.run("mv app.optimized deployed; updraft record --overhead 10 -- ./deployed 90000000");
        assert_mentions(
            &tree.optimize(&format!("{FULL} --build make {data}")),
            &["recorded+layout"],
        );
    }
}

#[test]
fn a_script_compiles_bitcode_again_only_if_an_input_has_changed() {
    let tree = Tree::of("make");
    let spy = "#!/bin/sh\ncase \"$*\" in -[EM]*) ;; *-c*) echo \"$*\" >>../compiled;; esac\nexec clang-22 \"$@\"\n";
    std::fs::write(tree.root.join("spy"), spy).unwrap();
    let build = "rm -f *.d; echo >>new.h; $CC -O2 -flto -MMD -c main.c && $CC -O2 -flto -include new.h -c left.c \
        && $CC -O2 -flto main.o left.o right.c alias.c -o app && grep ^main.o: main.d";
    let options = "--binary app --train '{} 12000000' --train-runs 1";
    tree.optimize(&format!("chmod +x spy; CC=./spy updraft optimize --build '{build}' {options}"));
    let times = |file| tree.run(&format!("grep -c -e '-c {file}' ../compiled"));
    assert_eq!([times("main.c"), times("left.c")], ["1\n", "2\n"]);
}

#[test]
fn stable_rust_gets_lto_and_counts_and_is_never_bootstrapped() {
    let tree = Tree::of("cargo");
    tree.run("sed -i '/strip = true/d' Cargo.toml; echo 'const _: () = assert!(option_env!(\"RUSTC_BOOTSTRAP\").is_none());' >>engine/src/lib.rs");
    let bench = favouring("{} 9 0", "grep -q [.]cold {}");
    let options = "--offline --bin my-app --effort full --train-runs 1 --budget 1h";
    let summary = tree
        .optimize(&format!("unset RUSTC_BOOTSTRAP; cargo updraft {options} {bench} -- 30000000 0"));
    assert!(
        !is_dropped(&summary, "counts+layout") && !is_dropped(&summary, "counts-no-lto"),
        "{summary}"
    );
    assert_mentions(&summary, &["Verdict    faster"]);
    // Only LTO compiles the standard library, and so gives it a block map.
    let mapped = |name: &str| {
        tree.binary(&format!("target/updraft/.work/candidates/{name}/program"))
            .block_map()
            .functions()
            .len()
    };
    assert!(mapped("counts") > 5 * mapped("counts-no-lto"));
    assert_eq!(tree.run("target/updraft/my-app 10 5"), "caught at 5\n26 config=true loud=false\n");
}

#[test]
fn rust_uses_a_recording_where_rustc_reads_samples() {
    let tree = Tree::of("cargo");
    tree.run("sed -i '/strip = true/d' Cargo.toml");
    // A first release with LTO and line tables has the names that the next one will have.
    let saved =
        r#"{"format": 1, "tuning": {"lto": true, "line_tables": true}, "has_layout": false}"#;
    let full = "RUSTC_BOOTSTRAP=1 cargo updraft --offline --bin my-app --effort full";
    tree.run(&format!(
        "mkdir saved; echo '{saved}' >saved/recipe.json; {full} --layout saved -o deployed
        updraft record --overhead 25 -- ./deployed 90000000 0"
    ));
    let summary =
        tree.optimize(&format!("{full} --recording perf.data --recorded-binary deployed"));
    assert_mentions(&summary, &["Chosen     recorded+layout"]);
    assert_eq!(tree.run("target/updraft/my-app 10 5"), tree.run("./deployed 10 5"));
}
