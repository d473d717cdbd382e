//! gcc reads our files, and acts on them.

use updraft_testkit::{assert_mentions, run_failing};

use crate::support::{Bench, diagnostics};

pub(crate) const EXPORT: &str = "updraft export --to gcov --binary app -o p";
/// From half a second to a second of work, for each of the programs.
const TURNS: u32 = 100_000_000;

/// Builds `app` from the sources, and records it in `perf.data`.
pub(crate) fn recorded(gcc: &str, sources: &[(&str, &str)]) -> Bench {
    let bench = Bench::empty();
    let mut build = format!("{gcc} -O2 -g1 -Wl,--build-id -o app");
    for (name, text) in sources {
        bench.put(name, text);
        build = format!("{build} {name}");
    }
    bench.run(&build);
    bench.run(&format!("updraft record --source lookahead --overhead 15 -- ./app {TURNS}"));
    bench
}

pub(crate) fn recorded_rules(gcc: &str) -> Bench {
    recorded(gcc, &[("rules.c", include_str!("programs/rules.c"))])
}

/// gcc's remarks on inlining, and its code right after the given pass.
pub(crate) fn compile(bench: &Bench, gcc: &str, pass: &str, arguments: &str) -> (String, String) {
    let line = format!("{gcc} -O2 -S -fopt-info-inline-optimized -fdump-{pass}=dump {arguments}");
    (diagnostics(&mut bench.command(&line)), bench.text("dump"))
}

/// Whether a function of a dump has a branch that is taken about once in `n` times.
pub(crate) fn has_one_in(dump: &str, function: &str, n: f64) -> bool {
    let bodies = dump.split(";; Function ").filter(|body| body.starts_with(function));
    let ends = bodies.flat_map(|body| body.lines()).filter_map(|line| line.strip_suffix("%]"));
    let mut percents = ends.filter_map(|end| end.rsplit('[').next()?.parse::<f64>().ok());
    percents.any(|percent| (0.75..1.33).contains(&(percent * n / 100.0)))
}

fn inlines(remarks: &str, callee: &str, caller: &str) -> bool {
    let (callee, caller) = (format!(" {callee}/"), format!("into {caller}/"));
    remarks.lines().any(|line| line.contains(&callee) && line.contains(&caller))
}

/// The profile must weigh the branch, and inline the hot target of the indirect call. The passes
/// that it turns on must not be enough for that.
pub(crate) fn assert_rules_are_optimized(bench: &Bench, gcc: &str) {
    let effects = |flags: &str| {
        let (remarks, dump) = compile(bench, gcc, "tree-optimized", &format!("rules.c {flags}"));
        assert!(!remarks.contains("warning"), "{remarks}");
        [inlines(&remarks, "doubled", "serve"), has_one_in(&dump, "serve", 16.0)]
    };
    assert_eq!(effects("-O3"), [false; 2]);
    assert_eq!(effects("-fauto-profile=p"), [true; 2]);
}

#[test]
fn gcc_12_inlines_the_hot_call_and_weighs_the_branch() {
    let bench = recorded_rules("gcc-12");
    let summary = bench.run(&format!("{EXPORT} perf.data"));
    assert_mentions(&summary, &["100.0% of", "-fauto-profile=FILE (gcc 12)", "as usual"]);
    assert_rules_are_optimized(&bench, "gcc-12");

    let direct = std::fs::read(bench.path("p")).unwrap();
    bench.run("updraft merge -o sum perf.data");
    bench.run(&format!("{EXPORT} sum"));
    assert_eq!(std::fs::read(bench.path("p")).unwrap(), direct);

    bench.run(&format!("updraft record --source timer --overhead 20 -- ./app {TURNS}"));
    assert_mentions(&bench.run(&format!("{EXPORT} perf.data")), &["timer samples"]);
    bench.run("gcc-12 -O2 -fauto-profile=p -ffunction-sections -S rules.c");
    // No sample shows who calls `doubled`, and `main` may have none.
    let sections = [".text.hot.serve", ".text.hot.doubled", ".text.never"];
    assert_mentions(&bench.text("rules.s"), &sections);
}

#[test]
fn gcc_11_gets_its_own_version_and_no_call_targets() {
    let bench = recorded_rules("gcc-11");
    bench.run(&format!("{EXPORT} perf.data"));
    let (_, dump) = compile(&bench, "gcc-11", "tree-optimized", "-fauto-profile=p rules.c");
    assert!(has_one_in(&dump, "serve", 16.0), "{dump}");

    let warning = diagnostics(&mut bench.command(&format!("{EXPORT} --gcc 12 perf.data")));
    assert_mentions(&warning, &["for gcc 12, but gcc 11 built"]);
    assert_rules_are_optimized(&bench, "gcc-12");
}

#[test]
fn static_functions_clones_and_parts_are_found_under_their_own_names() {
    let bench = recorded("g++-12", &[("names.cc", include_str!("programs/names.cc"))]);
    assert_mentions(&bench.run("nm app"), &["_ZL6cloned", ".constprop.", ".part."]);
    bench.run(&format!("{EXPORT} perf.data"));
    let (_, dump) = compile(&bench, "g++-12", "tree-optimized", "-fauto-profile=p names.cc");
    for (function, n) in [("cloned", 16.0), ("parted", 32.0), ("main", 64.0)] {
        assert!(has_one_in(&dump, function, n), "{function} in {dump}");
    }
}

#[test]
fn what_is_missing_is_named() {
    let bench = recorded_rules("gcc-12");
    let refusal = |line: &str| run_failing(&mut bench.command(line), 2);
    for (flags, advice) in [("--kind probe", "need --to llvm"), ("--unsampled cold", "gcc 16")] {
        assert_mentions(&refusal(&format!("{EXPORT} {flags} perf.data")), &[advice]);
    }
    let for_llvm = "updraft export --to llvm --gcc 12 --binary app -o p perf.data";
    assert_mentions(&refusal(for_llvm), &["--gcc needs --to gcov"]);
    bench.run("strip --strip-debug app");
    assert_mentions(&refusal(&format!("{EXPORT} perf.data")), &["no debug information", "-g1"]);

    let bench = crate::shop::recorded(22, "-g");
    let refusal = run_failing(&mut bench.command(&format!("{EXPORT} perf.data")), 2);
    assert_mentions(&refusal, &["use --to llvm"]);
    assert!(!bench.path("p").exists());
}
