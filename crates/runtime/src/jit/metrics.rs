//! The OpenMetrics text format.

use super::Totals;

pub(super) fn render(bundle: &str, totals: &Totals) -> String {
    let bundle = bundle.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    let mut text = String::new();
    let mut family = |name: &str, kind: &str, help: &str, samples: &[(&str, String)]| {
        text += &format!("# TYPE jit_{name} {kind}\n");
        if name.ends_with("_seconds") {
            text += &format!("# UNIT jit_{name} seconds\n");
        }
        text += &format!("# HELP jit_{name} {help}\n");
        let suffix = if kind == "counter" { "_total" } else { "" };
        for (labels, value) in samples {
            text += &format!("jit_{name}{suffix}{{bundle=\"{bundle}\"{labels}}} {value}\n");
        }
    };
    let tiers = [
        (r#",tier="baseline""#, totals.baseline.to_string()),
        (r#",tier="optimizing""#, totals.optimizing.to_string()),
    ];
    family("triggers", "counter", "Compilations queued.", &tiers);
    for (name, help, count) in [
        ("failures", "Compilations that gave up.", totals.failed),
        ("skips", "Methods that were not tried.", totals.skipped),
        ("long_lock_waits", "Waits of over 1 ms for the JIT's lock.", totals.long_locks),
        ("stalls", "Compilations that cost the main thread 3 ms or more.", totals.stalls),
        ("failed_checks", "Checks that failed in compiled code.", totals.failed_checks),
        ("deopts", "Functions sent back to the interpreter.", totals.deopts),
        ("sink_errors", "Failures to deliver diagnostics.", totals.sink_errors),
    ] {
        family(name, "counter", help, &[("", count.to_string())]);
    }
    for (name, kind, help, time) in [
        ("main_thread_seconds", "counter", "Main-thread time on queuing.", totals.main_time),
        ("compile_seconds", "counter", "Time on successful compilations.", totals.jit_time),
        ("lock_wait_seconds", "counter", "Time waiting for the JIT's lock.", totals.lock_time),
        ("max_lock_wait_seconds", "gauge", "The longest such wait.", totals.max_lock_time),
    ] {
        family(name, kind, help, &[("", format!("{}.{:09}", time.as_secs(), time.subsec_nanos()))]);
    }
    text + "# EOF\n"
}
