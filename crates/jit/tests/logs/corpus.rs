use std::time::Duration;

use updraft_jit::{Summary, Tier};

use crate::reasons;

fn summary(name: &str) -> Summary {
    crate::summary(
        &std::fs::read_to_string(updraft_testkit::corpus("jit-logs").join(name)).unwrap(),
    )
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn three_releases_tell_one_story() {
    for name in ["hilog-5.0.log", "hilog-6.0.log", "console-7.0.log"] {
        let found = summary(&format!("synthetic/{name}"));
        let short = |method: &str| method.rsplit('.').next().unwrap().to_owned();
        let compiled: Vec<_> =
            found.compilations.iter().map(|c| (short(&c.method), c.tier)).collect();
        let total = ("#~@0>#total".to_owned(), Tier::Optimizing);
        assert_eq!(compiled, [total.clone(), total, ("#*#format".into(), Tier::Baseline)]);
        assert_eq!(found.compile_time, Duration::from_micros(27_500));
        let skipped: Vec<_> =
            found.skipped.iter().map(|s| (short(&s.method), &*s.reason)).collect();
        assert_eq!(skipped, [("func_main_0".into(), "too large")]);
        assert_eq!(found.deopts.len(), 1);
        assert_eq!(found.deopts[0].function.as_deref(), Some("total"));
        assert_eq!(reasons(&found.deopts[0].reasons), [("InconsistentHClass", 1), ("NotInt", 2)]);
        assert_eq!((found.stats.len(), found.stalls.len()), (1, 1));
        assert_eq!((found.deopt_loops[0].compilations, found.deopt_loops[0].deopts), (2, 3));
        let failed: Vec<_> = found.failed.iter().map(|f| (short(&f.method), f.time)).collect();
        if name == "hilog-5.0.log" {
            assert_eq!((found.code_bytes, failed.len()), (0, 0));
        } else {
            assert_eq!(found.code_bytes, 4864);
            assert_eq!(failed, [("#*#parse".into(), Duration::from_millis(3))]);
        }
    }
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn events_and_dumps() {
    let events = summary("synthetic/hisysevent.jsonl");
    assert_eq!((events.stats.len(), events.stalls.len()), (3, 2));
    let dumps = summary("synthetic/jit_dfx_4260.log").dumps;
    assert_eq!(dumps.iter().map(|dump| dump.instructions).collect::<Vec<_>>(), [2, 4]);
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn recorded_test_output() {
    let checks = &summary("recorded/builtin_constructor.txt").deopts[0];
    assert_eq!(
        (checks.count, checks.reasons["NewBuiltinCtorFail"], checks.reasons.len()),
        (20, 12, 9)
    );
    let lazy = summary("recorded/lazy_deopt_14.txt");
    assert_eq!(reasons(&lazy.deopts[0].reasons), [("LazyDeopt", 2)]);
    let invalidated: Vec<_> = (lazy.invalidations.iter())
        .map(|row| (row.function.as_deref().unwrap(), reasons(&row.reasons)))
        .collect();
    let cause = vec![("PROTOTYPE_CHECK", 1)];
    assert_eq!(invalidated, [("ChangePrototypeValue", cause.clone()), ("Test2", cause)]);
}
