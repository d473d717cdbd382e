//! Threads, descendants and libraries are all followed.

use std::collections::BTreeSet;

use updraft_testkit::run;

use crate::support::{Job, Lab, count_in, signal, summary, tally, wait_until};

const SOURCES: [&str; 2] = ["--source lookahead --overhead 60 --burst 300", "--source timer"];

#[test]
fn two_hundred_threads_are_sampled() {
    let lab = Lab::with(&["family"]);
    summary(
        &mut lab.command(
            "updraft record --source lookahead --overhead 50 --burst 100 ./family threads",
        ),
    );
    let threads = tally(&lab.samples(), |sample| sample.tid).len();
    assert!(threads >= 50, "{threads} threads");
}

#[test]
fn a_fork_storm_keeps_its_statuses_and_its_short_lives_are_sampled() {
    let lab = Lab::with(&["family"]);
    for source in SOURCES {
        summary(&mut lab.command(&format!("updraft record {source} -- ./family storm")));
        let samples = lab.samples();
        let processes = tally(&samples, |sample| sample.pid).len();
        assert!(processes >= 15, "{source}: {processes} processes");
        assert_eq!(count_in(&samples, "[unknown]"), 0, "{source}");
    }
}

#[test]
fn an_exec_from_a_later_thread_is_followed_through_a_shell() {
    // Fixed addresses put both programs in the same place.
    let lab = Lab::with(&[]);
    ["family", "busy"].iter().for_each(|name| lab.build(name, name, &["-no-pie"]));
    for source in SOURCES {
        let mut record = lab.command(&format!("updraft record {source} -- sh -c"));
        summary(record.arg("./family exec ./busy 100 && true"));
        let mut samples = lab.samples();
        samples.retain(|sample| sample.file == "family" || sample.file == "busy");
        assert!(count_in(&samples, "family") > 5 && count_in(&samples, "busy") > 5, "{source}");
        assert!(samples.is_sorted_by_key(|sample| sample.file == "busy"), "{source}");
        assert_eq!(tally(&samples, |sample| sample.pid).len(), 1);
    }
}

#[test]
fn an_exec_among_traced_threads_does_not_deadlock() {
    let lab = Lab::with(&["family"]);
    summary(
        &mut lab.command(
            "timeout -s KILL 120 updraft record --overhead 99 --burst 10 ./family execs 40",
        ),
    );
}

#[test]
fn libraries_that_take_turns_at_one_address_are_kept_apart() {
    let lab = Lab::with(&["plugins"]);
    lab.build("plugin", "a.so", &["-shared", "-DPADDING=3"]);
    lab.build("plugin", "b.so", &["-shared", "-DPADDING=9"]);
    summary(&mut lab.record_hard("-- ./plugins ./a.so ./b.so"));
    let stacks = run(&mut lab.command("perf script -G -F brstack,dso"));
    for (library, loop_size) in [("/a.so)", 5), ("/b.so)", 11)] {
        let address =
            |end: &str| i64::from_str_radix(end.split('(').next()?.strip_prefix("0x")?, 16).ok();
        let backward_distance = |entry: &str| {
            let (from, to) = entry.split_once(&format!("{library}/"))?;
            Some(address(from)? - address(to)?).filter(|distance| (0..16).contains(distance))
        };
        let distances: BTreeSet<_> =
            stacks.split_whitespace().filter_map(backward_distance).collect();
        assert_eq!(distances, [loop_size].into(), "{library}");
    }
}

#[test]
fn a_daemon_is_sampled_and_leaves_no_zombie() {
    let lab = Lab::with(&["family"]);
    for source in SOURCES {
        let orphan = run(&mut lab.command(&format!("updraft record {source} -- ./family daemon")));
        let orphan: u32 = orphan.trim().parse().unwrap();
        assert!(lab.samples().iter().filter(|sample| sample.pid == orphan).count() > 5, "{source}");
    }
}

#[test]
fn samples_follow_cpu_time_and_not_time_spent_runnable() {
    let lab = Lab::with(&["family"]);
    let report =
        run(&mut lab.command("updraft record --source lookahead --burst 500 -- ./family compete"));
    let samples = tally(&lab.samples(), |sample| sample.tid);
    let rate = |line: &str| {
        let (tid, milliseconds) = line.split_once(' ').unwrap();
        samples[&tid.parse().unwrap()] as f64 / milliseconds.parse::<f64>().unwrap()
    };
    // Sampling whatever is runnable would make the rates differ about fourfold.
    let rates: Vec<f64> = report.lines().map(rate).collect();
    assert!((0.4..2.5).contains(&(rates[0] / rates[1])), "{report} {samples:?}");
}

#[test]
fn only_the_wanted_program_is_sampled_even_as_a_copy() {
    let lab = Lab::with(&["busy"]);
    lab.build("busy", "other", &["-O0"]);
    std::fs::copy(lab.path("busy"), lab.path("wanted")).unwrap();
    for source in SOURCES {
        let mut record = lab.command(&format!("updraft record {source} --only wanted -- sh -c"));
        summary(record.arg("./other 100; ./busy 200; ./other 100"));
        let samples = lab.samples();
        assert!(count_in(&samples, "busy") > 5, "{source}");
        assert_eq!(tally(&samples, |sample| sample.pid).len(), 1, "{source}");
    }
}

#[test]
fn attaching_reaches_existing_workers_and_leaves_them_running() {
    let lab = Lab::with(&["family", "busy"]);
    let mut pool = Job::start(&mut lab.command("./family pool ./busy serve"));
    let workers: BTreeSet<u32> = (0..3).map(|_| pool.server()).collect();
    for source in SOURCES {
        let _ = std::fs::remove_file(lab.path("perf.data"));
        let mut recorder = Job::start(
            &mut lab.command(&format!("updraft record {source} -p {}", pool.child.id())),
        );
        lab.wait_for_samples("perf.data");
        wait_until("all workers", || tally(&lab.samples_so_far(), |sample| sample.pid).len() >= 3);
        signal("INT", recorder.child.id());
        assert_eq!(recorder.finish().1, Some(0));
        let mut samples = lab.samples();
        samples.retain(|sample| sample.file == "busy");
        assert!(tally(&samples, |sample| sample.pid).keys().eq(&workers), "{source}");
    }
    assert_eq!(pool.finish(), ("done\n".repeat(3), Some(0)));
}
