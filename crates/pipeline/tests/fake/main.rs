//! The pipeline over a fake project.

mod checks;
mod contests;
mod huge_pages;
mod project;

use std::fs;

use updraft_pipeline::{
    Benchmark, Build, CompilerProfile, Config, ErrorKind, LayoutSource, Outputs, PhaseKind, Recipe,
    Saved, Step, WarningKind,
};
use updraft_testkit::assert_mentions;
use updraft_toolchain::{Capability, Ending, Pgo};

use project::Fake;

/// The shortest recipe whose build differs from the ordinary one.
fn one_build(project: &Fake) -> Config {
    let recipe = Recipe { name: "trial".into(), steps: vec![Step::Build(Build::Mapped)] };
    Config::new(recipe, project.path("result"))
}

fn with_benchmark(project: &Fake, command: &str) -> Config {
    let mut benchmark = Benchmark::new(project.workload(command));
    benchmark.pairs = Some(6);
    let mut config = one_build(project);
    config.benchmark = Some(benchmark);
    config
}

#[test]
fn each_candidate_has_a_folder_and_the_outcome_compares_them() {
    let mut project = Fake::of_scripts("echo old", "echo new");
    let outcome = project.optimize(&with_benchmark(&project, "{}")).unwrap();
    let [ordinary, mapped] = [Build::Ordinary, Build::Mapped].map(PhaseKind::Build);
    let phases = [ordinary, PhaseKind::Rehearse, mapped, PhaseKind::Time, PhaseKind::Tidy];
    assert_eq!(project.phases, phases.map(|phase| (phase, true)));
    assert_eq!(project.endings, [Ending::Succeeded]);

    assert!(project.read("work/candidates/ordinary/program").ends_with(b"echo old\n"));
    for name in ["work/candidates/trial/program", "work/optimized", "result", "app"] {
        assert!(project.read(name).ends_with(b"echo new\n"), "{name}");
    }
    assert_eq!(outcome.checks.comparison.unwrap().pairs, 6);
    assert_eq!(outcome.checks.outputs, Some(Outputs::Different));
    assert!(outcome.warnings.iter().any(|it| it.kind == WarningKind::Behaviour));
    assert!(outcome.folder.ends_with("candidates/trial"));
}

#[test]
fn a_failure_has_its_kind_and_leaves_the_output_alone() {
    let mut project = Fake::built_by(|_| "echo broken >&2; false".into());
    fs::write(project.path("result"), "earlier").unwrap();
    let error = project.optimize(&one_build(&project)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Build);
    assert_mentions(&error.to_string(), &["broken", "1-build.log"]);
    assert_eq!(project.phases, [(PhaseKind::Build(Build::Mapped), false), (PhaseKind::Tidy, true)]);
    assert_eq!(project.endings, [Ending::Failed]);
    assert_eq!(project.read("result"), b"earlier");
    drop(project);

    let mut project = Fake::of_scripts("true", "false");
    let error = project.optimize(&with_benchmark(&project, "{}")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Benchmark);
    assert!(!project.path("result").exists());
}

#[test]
fn a_recipe_that_cannot_work_builds_nothing() {
    let mut project = Fake::of_scripts("true", "true");
    let [instrumented, mapped, laid_out] =
        [Build::Instrumented, Build::Mapped, Build::LaidOut].map(Step::Build);
    let recordings = Step::UseRecordings(vec![project.path("absent")]);
    for (name, steps, kind) in [
        ("empty", vec![], ErrorKind::Config),
        ("../outside", vec![mapped.clone()], ErrorKind::Config),
        ("no-layout", vec![laid_out, Step::Verify], ErrorKind::Config),
        ("counting", vec![instrumented.clone()], ErrorKind::Config),
        ("replaced", vec![instrumented, mapped.clone(), Step::Count], ErrorKind::Config),
        ("no-command", vec![mapped.clone(), Step::Record], ErrorKind::Config),
        ("no-file", vec![mapped, recordings], ErrorKind::File),
    ] {
        let config = Config::new(Recipe { name: name.into(), steps }, project.path("result"));
        assert_eq!(project.optimize(&config).unwrap_err().kind(), kind, "{name}");
    }
    assert_eq!(project.stages, []);
}

#[test]
fn a_recipe_that_the_toolchain_cannot_follow_builds_nothing() {
    let mut project = Fake::of_scripts("true", "true");
    project.capabilities = vec![Capability::Instrumentation, Capability::CompilerProfile];
    let recipe = Recipe::with_layout(CompilerProfile::Instrumented, LayoutSource::Training);
    let mut config = Config::new(recipe, project.path("result"));
    config.train = Some(project.workload("{}"));
    let error = project.optimize(&config).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Toolchain);
    assert_mentions(&error.to_string(), &["fakecc cannot write a block map"]);
    assert_eq!(project.stages, []);
}

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "needs look-ahead")]
fn the_documented_files_of_one_run_feed_the_next() {
    let mut project = Fake::of_c();
    // Release 0.1 kept these at the top, and had no folders for candidates.
    fs::create_dir_all(project.path("work/recordings")).unwrap();
    for name in ["updraft.lock", "recordings/9.perf.data", "mapped", "optimized"] {
        fs::write(project.path("work").join(name), "").unwrap();
    }
    let recipe = Recipe::with_layout(CompilerProfile::Instrumented, LayoutSource::Training);
    let mut config = Config::new(recipe, project.path("result"));
    config.train = Some(project.workload("{} 9000000"));
    config.training.runs = Some(1);
    let outcome = project.optimize(&config).unwrap();
    let profile = Pgo::Use(outcome.folder.join("pgo.profdata"));
    assert!(matches!(project.stages[0].pgo, Pgo::Instrument(_)));
    assert!(project.stages[1..].iter().all(|stage| stage.pgo == profile));
    assert!(outcome.findings.verification.unwrap().functions.placed > 0);
    assert!(outcome.page.unwrap().ends_with("work/report.html"));
    assert!(!project.path("work/recordings/9.perf.data").exists());

    let first = project.read("result");
    let files = vec![project.path("work/recordings/1.perf.data")];
    let recordings =
        LayoutSource::Recordings { files, binaries: vec![project.path("work/mapped")] };
    let profile = CompilerProfile::Saved(project.path("work/layout/pgo.profdata"));
    let saved = Saved::open(&project.path("work/layout")).unwrap();
    for recipe in [saved.recipe(), Recipe::with_layout(profile, recordings)] {
        config.method = recipe.into();
        project.stages.clear();
        project.optimize(&config).unwrap();
        assert_eq!(project.stages.len(), 1);
        assert!(project.read("work/optimized") == first);
    }
}

#[test]
fn an_output_that_was_no_program_is_kept_beside_the_result() {
    let mut project = Fake::of_scripts("true", "true");
    let (output, program) = (project.path("result"), fs::read("/bin/true").unwrap());
    for (content, copy) in [
        (&b"int main;"[..], Some("result.old1")),
        (b"", None),
        (&program, None),
        (b"notes", Some("result.old2")),
    ] {
        fs::write(&output, content).unwrap();
        let warnings = project.optimize(&one_build(&project)).unwrap().warnings;
        assert_eq!(warnings.len(), usize::from(copy.is_some()), "{warnings:?}");
        assert!(copy.is_none_or(|copy| project.read(copy) == content));
        assert!(project.read("result").starts_with(b"#!/bin/sh"));
    }
}
