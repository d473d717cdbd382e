//! Which candidate a search delivers.

use std::time::Duration;

use updraft_pipeline::{
    Benchmark, Config, Contest, ErrorKind, Outcome, Requirement, Search, Standing, Verdict,
};
use updraft_testkit::assert_mentions;
use updraft_toolchain::{Ending, Stage};

use crate::project::Fake;
use crate::with_benchmark;

const SLOW: &str = "sleep 0.12; echo right";
const BETTER: &str = "sleep 0.04; echo right";
const QUICK: &str = "echo right";

/// A script cannot be recorded, so only the candidates `counts`, `counts-inlined` and
/// `counts-no-lto` can be made.
fn project(ordinary: &'static str, candidates: [&'static str; 3]) -> Fake {
    Fake::of_script(move |stage: &Stage| match (stage.tuning.lto, stage.tuning.eager_inlining) {
        _ if stage.is_ordinary() => ordinary,
        (true, false) => candidates[0],
        (true, true) => candidates[1],
        (false, _) => candidates[2],
    })
}

fn searching(project: &Fake) -> Config {
    let mut search = Search::default();
    search.compiler_profile = Some(project.path("counts"));
    std::fs::write(project.path("counts"), "").unwrap();
    let mut config = Config::new(search, project.path("result"));
    config.train = Some(project.workload("true"));
    config.training.runs = Some(1);
    config.benchmark = Some(Benchmark::new(project.workload("ulimit -c 0; {} | cat")));
    config
}

fn contest(outcome: &Outcome) -> &Contest {
    outcome.checks.contest.as_ref().unwrap()
}

#[track_caller]
fn assert_delivered(project: &Fake, outcome: &Outcome, name: &str, script: &str) {
    assert_eq!(contest(outcome).winner, name, "{outcome}");
    assert!(project.read("result").ends_with(format!("{script}\n").as_bytes()));
}

#[track_caller]
fn assert_dropped(outcome: &Outcome, name: &str, words: &str) {
    let entry = contest(outcome).entries.iter().find(|entry| entry.name == name).unwrap();
    let Standing::Dropped(reason) = &entry.standing else { panic!("{outcome}") };
    assert_mentions(reason, &[words]);
}

#[test]
fn the_fastest_is_delivered_and_can_be_left_in_the_tree() {
    let mut project = project(SLOW, [BETTER, QUICK, SLOW]);
    let mut config = searching(&project);
    config.ending = Ending::KeepBuild;
    let outcome = project.optimize(&config).unwrap();
    assert_delivered(&project, &outcome, "counts-inlined", QUICK);
    assert_eq!(outcome.checks.comparison.unwrap().verdict(), Verdict::Faster);
    assert_eq!(project.read("app"), project.read("result"));
    assert_mentions(
        &String::from_utf8_lossy(&project.read("work/report.html")),
        &["counts-no-lto"],
    );
}

#[test]
fn a_candidate_that_only_waits_less_wins_the_race() {
    const BUSY: &str = "sleep 0.12; i=0; while [ $((i+=1)) -lt 20000 ]; do :; done";
    let quick = &BUSY["sleep 0.12; ".len()..];
    let mut project = project(BUSY, [BUSY, quick, BUSY]);
    let outcome = project.optimize(&searching(&project)).unwrap();
    assert_delivered(&project, &outcome, "counts-inlined", quick);
}

#[test]
fn a_slower_candidate_is_never_delivered() {
    let mut project = project(QUICK, [BETTER; 3]);
    let mut config = searching(&project);
    config.save_layout = Some(project.path("saved"));
    let outcome = project.optimize(&config).unwrap();
    assert_delivered(&project, &outcome, "ordinary", "sh\necho right");
    assert_mentions(&outcome.to_string(), &["no candidate was measurably faster"]);
    let saved = updraft_pipeline::Saved::open(&project.path("saved")).unwrap();
    assert!(saved.stage().unwrap().is_ordinary());

    config.requirements = vec![Requirement::Faster];
    config.output = project.path("required");
    assert_eq!(project.optimize(&config).unwrap_err().kind(), ErrorKind::Requirement);
    assert!(!config.output.exists());
}

#[test]
fn a_wrong_candidate_is_never_delivered_however_fast_it_is() {
    let after_three_runs = "echo >>runs; [ $(wc -l <runs) -gt 3 ] || echo right";
    for (wrong, words) in [
        ("echo wrong", "prints something else on the benchmark"),
        ("echo right; kill -SEGV $$", "crashes on the benchmark"),
        ("echo right; [ -z \"$1\" ]", "--test failed"),
        (after_three_runs, "prints something else in some runs"),
        ("END\nfalse\ncat <<END", "the build failed"),
        ("sleep 999", "did not end within"),
    ] {
        let mut project = project(SLOW, [wrong, SLOW, BETTER]);
        let mut config = searching(&project);
        config.test = Some(project.workload("{} test"));
        let outcome = project.optimize(&config).unwrap();
        assert_dropped(&outcome, "counts", words);
        assert_delivered(&project, &outcome, "counts-no-lto", BETTER);
    }
}

#[test]
fn output_that_varies_anyway_drops_no_candidate() {
    let mut project = project("sleep 0.1; echo $$", ["echo $$"; 3]);
    let mut config = searching(&project);
    let outcome = project.optimize(&config).unwrap();
    assert_ne!(contest(&outcome).winner, "ordinary");
    assert!(outcome.warnings.iter().any(|it| it.message.contains("varies")), "{outcome}");
    config.requirements = vec![Requirement::SameOutput];
    assert_eq!(project.optimize(&config).unwrap_err().kind(), ErrorKind::Requirement);
}

#[test]
fn no_candidate_is_started_that_the_budget_has_no_room_for() {
    let mut project = project(BETTER, [QUICK; 3]);
    let mut config = searching(&project);
    config.budget = Some(Duration::from_millis(100));
    let outcome = project.optimize(&config).unwrap();
    assert_delivered(&project, &outcome, "ordinary", BETTER);
    assert_eq!((project.stages.len(), &*contest(&outcome).untried[0]), (1, "counts"));
}

/// A few comparisons can show only a bias. `UPDRAFT_COMPARISONS=400` shows the rate.
#[test]
fn identical_programs_are_called_different_in_at_most_1_of_20_comparisons() {
    let comparisons = std::env::var("UPDRAFT_COMPARISONS").map_or(20, |it| it.parse().unwrap());
    let mut project = Fake::built_by(|_| "rm -f app; cp /bin/sh app".into());
    let mut config =
        with_benchmark(&project, "{} -c 'i=0; while [ $((i+=1)) -lt 2000 ]; do :; done'");
    config.benchmark.as_mut().unwrap().pairs = None;
    config.budget = Some(Duration::from_millis(400));
    let mut verdict = || project.optimize(&config).unwrap().checks.comparison.unwrap().verdict();
    let different = (0..comparisons).filter(|_| verdict() != Verdict::Undecided).count();
    println!("{different} of {comparisons} comparisons found a difference");
    assert!(different <= (comparisons / 20).max(6), "{different} of {comparisons}");
}
