//! A wrong name for an output must not cost a program or a recording.

use updraft_testkit::{assert_mentions, run_failing};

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
