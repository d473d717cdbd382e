//! `updraft estimate`, on the ordinary binaries of each compiler.

use serde_json::{Value, json};
use updraft_testkit::{assert_mentions, output, run, run_failing};

use crate::support::Lab;

fn build(lab: &Lab, compiler: &str, source: &str) {
    run(lab.command(compiler).arg(Lab::source(source)));
}

/// The answer, whose status must say whether a gain is likely.
#[track_caller]
fn estimate(lab: &Lab, arguments: &str) -> Value {
    let printed = output(&mut lab.command(&format!("updraft estimate --format json {arguments}")));
    let answer: Value =
        serde_json::from_slice(&printed.stdout).unwrap_or_else(|_| panic!("{printed:?}"));
    let is_likely = answer["own"]["full"] == "some" || answer["own"]["full"] == "much";
    assert_eq!(printed.status.code(), Some(i32::from(!is_likely)), "{answer}");
    answer
}

#[track_caller]
fn assert_mostly_in(answer: &Value, kind: &str, name: &str) {
    let place = &answer["places"][0];
    assert!(place["kind"] == kind && place["name"] == name, "{answer}");
    assert!(place["share"].as_f64().unwrap() > 0.6, "{answer}");
}

#[test]
fn large_code_gains_and_a_loop_or_the_kernel_does_not() {
    let lab = Lab::with(&[]);
    build(&lab, "clang-22 -O1 -s -o shapes", "shapes.c");
    let large = estimate(&lab, "-- ./shapes large");
    assert_mostly_in(&large, "own", "shapes");
    let own = &large["own"];
    assert!((150_000..250_000).contains(&own["hot_bytes"].as_u64().unwrap()), "{large}");
    assert_eq!([&own["compiler"], &own["layout"], &own["full"]], ["clang", "much", "much"]);
    assert_eq!(
        own["next_step"],
        "updraft optimize --effort full --build BUILD --binary shapes --train '{} large'"
    );

    let looping = estimate(&lab, "-- ./shapes loop 3");
    assert_mostly_in(&looping, "own", "shapes");
    assert_eq!(looping["own"]["reasons"], json!(["small-code", "straight-code"]), "{looping}");
    assert_eq!(looping["own"]["next_step"], Value::Null);
    assert_mentions(&looping["warnings"].to_string(), &["the command failed (exit status: 3)"]);

    let in_kernel = estimate(&lab, "-- ./shapes kernel");
    assert_mostly_in(&in_kernel, "kernel", "the kernel");
    assert_eq!(in_kernel["own"]["next_step"], Value::Null);
    assert!(in_kernel["page_faults_per_second"].as_f64().unwrap() < 5000.0, "{in_kernel}");

    let faulting = output(&mut lab.command("updraft estimate -- ./shapes heap")).stdout;
    assert_mentions(&String::from_utf8(faulting).unwrap(), &["Heap  ", "page faults a second"]);
}

#[test]
fn a_library_that_holds_the_work_is_named() {
    let lab = Lab::with(&[]);
    build(&lab, "gcc -O1 -shared -fPIC -DLIBRARY -o libshapes.so.1", "shapes.c");
    let source = "void spend(const char *); int main() { spend(\"large\"); }";
    std::fs::write(lab.path("main.c"), source).unwrap();
    run(&mut lab.command("gcc main.c ./libshapes.so.1 -o thin"));
    let printed = output(&mut lab.command("updraft estimate -- ./thin"));
    assert_eq!(printed.status.code(), Some(1), "{printed:?}");
    assert_mentions(
        &String::from_utf8(printed.stdout).unwrap(),
        &[
            "% in libshapes.so.1",
            "libshapes.so.1, built by gcc",
            "CC=gcc CXX=g++ updraft optimize --effort full --build BUILD --binary libshapes.so.1 --train ./thin",
        ],
    );
}

#[test]
fn the_time_of_other_programs_is_left_out() {
    let lab = Lab::with(&[]);
    build(&lab, "gcc -O1 -o server", "shapes.c");
    build(&lab, "gcc -O0 -o client", "shapes.c");
    std::fs::write(lab.path("both"), "./client kernel; ./client loop; ./server large").unwrap();
    let answer = estimate(&lab, "--binary server -- sh both");
    assert_mostly_in(&answer, "own", "server");
    assert_mentions(&answer["warnings"].to_string(), &["other programs, such as client"]);
}

#[test]
fn rust_and_go_get_advice_in_their_own_terms() {
    let lab = Lab::with(&[]);
    build(&lab, "rustc -O -o rusty", "recursion.rs");
    run(&mut lab.command("strip --remove-section=.comment rusty"));
    let rust = estimate(&lab, "-- ./rusty it's");
    assert_eq!(rust["own"]["next_step"], r"cargo updraft --effort full --bin rusty -- 'it'\''s'");

    let mut go = lab.command("go build -ldflags=-s -o gopher");
    run(go.arg(Lab::source("recursion.go")).env("GOCACHE", lab.path("cache")));
    let go = estimate(&lab, "-- ./gopher");
    assert_eq!(go["own"]["layout"], Value::Null);
    assert_eq!(
        go["own"]["next_step"],
        "updraft optimize --effort full --build 'go build -o gopher' --binary gopher --train '{}'"
    );
}

#[test]
fn recordings_and_merged_counts_agree() {
    let lab = Lab::with(&[]);
    build(&lab, "gcc -O1 -o shapes", "shapes.c");
    run(&mut lab.command("updraft record --source lookahead --burst 1000 -- ./shapes large"));
    run(&mut lab
        .command("updraft record --source timer --overhead 5 -o timer.data -- ./shapes large"));
    run(&mut lab.command("updraft merge -o sum.parquet perf.data"));
    for (profiles, has_density) in
        [("perf.data", true), ("timer.data", false), ("sum.parquet", false)]
    {
        let answer = estimate(&lab, profiles);
        assert_mostly_in(&answer, "own", "shapes");
        assert_eq!(answer["own"]["reasons"][0], "large-code", "{answer}");
        assert_eq!(answer["own"]["density"].is_object(), has_density, "{answer}");
        assert_mentions(&answer["warnings"].to_string(), &["no sample is of the kernel"]);
    }
    let error = run_failing(&mut lab.command("updraft estimate --binary /bin/sh perf.data"), 2);
    assert_mentions(&error, &["/bin/sh has no samples", "in shapes"]);
}

#[test]
fn what_cannot_be_judged_is_an_error_with_a_next_step() {
    let lab = Lab::with(&[]);
    std::fs::write(lab.path("notes.txt"), "no profile").unwrap();
    for (arguments, message) in [
        ("-- true", "Give the program typical work"),
        ("-- false", "the command failed (exit status: 1)"),
        ("-- ./missing", "cannot run ./missing"),
        ("/bin/sh notes.txt", "updraft estimate -- /bin/sh"),
        ("notes.txt", "not a perf.data file"),
        ("--binary notes.txt -- true", "notes.txt"),
    ] {
        let error = run_failing(&mut lab.command(&format!("updraft estimate {arguments}")), 2);
        assert_mentions(&error, &[message]);
    }
}
