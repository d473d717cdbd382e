//! A wrong name for an output must not cost a program or a recording.

use updraft_testkit::{assert_mentions, run, run_failing};

use crate::furnished;

#[test]
fn no_command_replaces_a_program_and_only_record_a_recording() {
    let bench = furnished();
    let read = |name| std::fs::read(bench.path(name)).unwrap();
    let lines = [
        "record -o OUT -- true",
        "merge -o OUT perf.data",
        "merge -o OUT dynamic.ap",
        "report -o OUT dynamic.ap",
        "compat profdump -t dynamic.ap OUT",
        "merge -o sum.ap dynamic.ap --list-skipped OUT",
        "layout --binary app --cc-profile OUT --ld-profile ld.txt perf.data",
        "layout --binary app --cc-profile cc.txt --ld-profile OUT perf.data",
    ];
    for (original, lines) in [("app", &lines[..]), ("perf.data", &lines[1..])] {
        bench.put("OUT", read(original));
        for line in lines {
            let error = run_failing(&mut bench.command(&format!("updraft {line}")), 2);
            assert_mentions(&error, &["would overwrite", "OUT"]);
            assert!(read("OUT") == read(original), "{line}");
        }
    }
}

#[test]
fn an_output_on_stdout_adds_to_the_log_behind_it() {
    let bench = furnished();
    let log = bench.put("log", "earlier\n");
    let line = "updraft layout --binary app --cc-profile /dev/stdout --ld-profile ld.txt perf.data";
    run(bench.command(line).stdout(std::fs::File::options().append(true).open(&log).unwrap()));
    let text = std::fs::read_to_string(log).unwrap();
    assert!(text.starts_with("earlier\n"), "{text}");
    assert_mentions(&text, &["v1\n", "Wrote"]);
}
