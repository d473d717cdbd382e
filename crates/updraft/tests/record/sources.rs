//! The choice of a source, its cost, and the verdict on the samples.

use updraft_testkit::{assert_mentions, output, run, run_failing};

use crate::support::{Job, Lab, count_in, figure, signal, state, summary, wait_until};

/// Whether `perf` itself gets branch records here.
fn has_branch_hardware(lab: &Lab) -> bool {
    output(&mut lab.command("perf record -N -o probe.data -e cycles:u -j any,u true"))
        .status
        .success()
}

#[test]
fn auto_uses_hardware_where_it_exists_and_says_what_it_used() {
    let lab = Lab::with(&["busy"]);
    let report = summary(&mut lab.command("updraft record -- ./busy 200"));
    assert!(count_in(&lab.samples(), "busy") > 5);
    if has_branch_hardware(&lab) {
        assert_mentions(&report, &["source      hardware"]);
    } else {
        assert_mentions(&report, &["source      lookahead", "not hardware", "length limit"]);
        let refusal = run_failing(&mut lab.command("updraft record --source hardware true"), 2);
        assert_mentions(&refusal, &["no branch records"]);
    }
}

#[test]
fn without_perf_event_open_look_ahead_is_used() {
    let lab = Lab::with(&["busy", "forbid"]);
    for rule in ["perf", "kill-perf"] {
        let report =
            summary(&mut lab.command(&format!("./forbid {rule} -- updraft record ./busy 200")));
        assert_mentions(&report, &["source      lookahead"]);
        assert!(count_in(&lab.samples(), "busy") > 5);
    }
}

#[test]
fn without_ptrace_the_kernel_takes_the_samples() {
    let lab = Lab::with(&["busy", "forbid"]);
    for rule in ["ptrace", "kill-ptrace"] {
        let report =
            summary(&mut lab.command(&format!("./forbid {rule} -- updraft record ./busy 200")));
        if !has_branch_hardware(&lab) {
            assert_mentions(&report, &["source      timer", "forbids ptrace", "SYS_PTRACE"]);
        }
        assert!(count_in(&lab.samples(), "busy") > 5);
    }
}

#[test]
fn with_neither_the_settings_are_named_and_nothing_runs() {
    let lab = Lab::with(&["forbid"]);
    let message =
        run_failing(&mut lab.command("./forbid ptrace perf -- updraft record touch ran"), 2);
    assert_mentions(&message, &["SYS_PTRACE", "perf_event"]);
    assert!(!lab.path("ran").exists() && !lab.path("perf.data").exists());
}

/// The real limit is shared by all of a user's processes, so a filter gives the same refusal.
#[test]
fn rings_shrink_to_the_limit_on_locked_memory_and_then_name_it() {
    let lab = Lab::with(&["busy", "forbid"]);
    let record = |bytes| {
        lab.command(&format!("./forbid ring={bytes} -- updraft record --source timer ./busy 200"))
    };
    summary(&mut record(40_000));
    assert!(count_in(&lab.samples(), "busy") > 100);
    assert_mentions(&run_failing(&mut record(4096), 2), &["ulimit -l", "perf_event_mlock_kb"]);
}

#[test]
fn more_overhead_buys_more_samples() {
    let lab = Lab::with(&["busy"]);
    // At the low overhead, look-ahead can take 300 ms to earn its first burst.
    for (source, time) in [("lookahead", 1000), ("timer", 300)] {
        let samples = |percent| {
            let line = format!(
                "updraft record --source {source} --burst 500 --overhead {percent} ./busy {time}"
            );
            summary(&mut lab.command(&line));
            lab.samples().len()
        };
        let (few, many) = (samples(0.5), samples(50.0));
        assert!(few > 0 && many > 3 * few, "{source}: {few} and {many}");
    }
}

#[test]
fn the_summary_says_whether_there_are_enough_samples() {
    let lab = Lab::with(&["busy"]);
    // Each of these bursts is one sample, so the run can be long enough to be sure of one.
    let record = "updraft record --source lookahead --overhead 2 --burst 1000 ./busy 300";
    let short = summary(&mut lab.command(record));
    assert_mentions(&short, &["too few samples"]);
    let factor = figure(&short, "Record about");
    assert!(factor >= 2.0);
    let check = || run(&mut lab.command("updraft check perf.data"));
    assert_eq!(figure(&check(), "Record at least"), factor);
    assert_mentions(&summary(&mut lab.record_hard("./busy 400")), &["enough samples"]);
    assert_mentions(&check(), &["has at least the samples"]);
}

#[test]
fn a_mapping_whose_record_was_lost_is_found_again() {
    let lab = Lab::with(&["late", "forbid"]);
    lab.build("plugin", "a.so", &["-shared", "-DPADDING=3"]);
    let record = "./forbid ring=20000 -- updraft record --source timer ./late ./a.so";
    let mut job = Job::start(&mut lab.command(record));
    job.server();
    signal("STOP", job.child.id());
    wait_until("the stop", || state(job.child.id()) == 'T');
    std::fs::write(lab.path("load"), "").unwrap();
    wait_until("the library", || lab.path("loaded").exists());
    signal("CONT", job.child.id());
    wait_until("its samples", || count_in(&lab.samples_so_far(), "a.so") > 100);
    assert_eq!(job.finish().1, Some(0));
    let report = std::io::read_to_string(job.child.stderr.take().unwrap()).unwrap();
    assert_mentions(&report, &["the kernel dropped"]);
}

#[test]
fn bursts_go_on_past_a_branch_on_the_clock() {
    let lab = Lab::with(&["deadline"]);
    let report =
        summary(&mut lab.command("updraft record --source lookahead --overhead 50 ./deadline"));
    let source = "/sys/devices/system/clocksource/clocksource0/current_clocksource";
    // With other clock sources, the vDSO may ask the kernel.
    let end = if std::fs::read_to_string(source).is_ok_and(|it| it == "tsc\n") {
        "% length limit"
    } else {
        "%"
    };
    let commonest = report
        .split_once("burst ends")
        .unwrap()
        .1
        .lines()
        .next()
        .unwrap()
        .split(',')
        .next()
        .unwrap();
    assert!(commonest.contains(end) && figure(&report, "burst ends") > 80.0, "{report}");
    assert!(!commonest.contains("unknown") && !commonest.contains("unreadable"), "{report}");
}
