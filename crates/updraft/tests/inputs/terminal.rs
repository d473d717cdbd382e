//! Control characters never reach a terminal, and a closed pipe ends a run quietly.

use std::fs;
use std::process::Command;

use updraft_ark::dynamic_ap::{Dialect, Kind, Method, Mode, Type};
use updraft_testkit::output;

use crate::support::elf::BUILD_ID;
use crate::support::{Bench, PID, ordinary};
use crate::{LAYOUT, LOG, assemble, fixtures, furnished};

/// Stands in for an escape sequence, which the colours of messages could be mistaken for.
const BELL: &str = "\x07";

/// The files of [`furnished`], with the bell in their names for things.
fn ringing() -> Bench {
    let bench = furnished();
    let replaced = |name: &str, old: &str| {
        let mut bytes = fs::read(bench.path(name)).unwrap();
        while let Some(at) = bytes.windows(old.len()).position(|it| it == old.as_bytes()) {
            bytes[at + 1] = BELL.as_bytes()[0];
        }
        bench.put(name, bytes);
    };
    let mut recording = ordinary();
    recording.map(PID, [0x9000, 0x1000, 0], "/opt/leaf", &BUILD_ID[2..]);
    bench.put("perf.data", recording.sample(PID, &[(0x9000, 0x9010); 3]).file());
    ["app", "perf.data", "order.txt"].into_iter().for_each(|name| replaced(name, "leaf"));
    replaced("maple.prof", "length");
    replaced("maple.prof", "core-all");
    bench.put("jit.log", LOG.replace("total", BELL));
    bench.put("modules.abc", assemble::abc(false, BELL, &[(BELL, fixtures::ENTRY.1)]).bytes);

    let mut dynamic = fixtures::dynamic_run(Dialect::V16, 5, 2);
    let abc = dynamic.add_abc(BELL, 2).unwrap();
    let record = dynamic.add_record(Type::new(Kind::RECORD, abc, 9), BELL);
    record.methods.insert(10, Method::new(BELL, 1, Mode::Hotness, 99));
    bench.put("dynamic.ap", dynamic.to_bytes().unwrap());
    let mut statics = fixtures::static_run(&fixtures::static_abc(), 5);
    (statics.file_names[0], statics.class_context) = (BELL.into(), format!("{BELL}*{BELL}").into());
    bench.put("static.ap", statics.to_bytes().unwrap());
    bench
}

/// Lines that succeed in a [`furnished`] folder.
fn command_lines() -> Vec<String> {
    let profiles = ["perf.data", "order.txt", "dynamic.ap", "static.ap", "maple.prof"];
    let mut lines = Vec::new();
    for file in profiles.into_iter().chain(["modules.abc", "jit.log"]) {
        lines.extend(["show", "show --format json", "check"].map(|verb| format!("{verb} {file}")));
    }
    for file in ["perf.data --binary app", "dynamic.ap", "static.ap", "maple.prof", "jit.log"] {
        lines.push(format!("report -o - {file}"));
    }
    lines.extend(profiles.map(|file| format!("diff {file} {file}")));
    lines.extend(profiles[2..].iter().map(|file| format!("show --format upstream {file}")));
    lines.extend(
        [
            "show perf.data --binary app",
            "show order.txt --binary app",
            "merge -o /dev/stdout dynamic.ap",
            "merge -o sum.parquet perf.data",
            "report -o /dev/stdout jit.log",
            "layout --binary app --cc-profile /dev/stdout --ld-profile ld.txt perf.data",
            "compat profdump dynamic.ap /dev/stdout",
            "compat aptool dump --ap-path static.ap --output /dev/stdout",
            "compat create_llvm_prof --help",
            "compat aptool --help",
            "--help",
        ]
        .map(String::from),
    );
    lines.push(format!("{LAYOUT} --statistics perf.data"));
    lines
}

/// What the terminal gets from a command, on both streams.
fn on_terminal(bench: &Bench, line: &str) -> String {
    let mut script = Command::new("script");
    script.args(["-qc", &format!("\"$UPDRAFT\" {line}"), "/dev/null"]).current_dir(bench.folder());
    script.env("SHELL", "/bin/sh").env("UPDRAFT", env!("CARGO_BIN_EXE_updraft"));
    String::from_utf8_lossy(&output(&mut script).stdout).into()
}

#[test]
fn names_in_files_are_escaped() {
    let (bench, mut escaped) = (ringing(), 0);
    for line in command_lines() {
        let shown = on_terminal(&bench, &line);
        assert!(!shown.contains(BELL), "{line}: {shown:?}");
        escaped += usize::from(shown.contains("\\u{7}"));
    }
    assert!(escaped >= 12, "only {escaped} commands showed a name");
}

#[test]
fn names_of_files_are_escaped() {
    let bench = furnished();
    fs::copy(bench.path("perf.data"), bench.path(&format!("{BELL}.data"))).unwrap();
    bench.put(&format!("{BELL}.txt"), "no such field");
    for line in [
        "show ?.data",
        "show ?.txt",
        "show ?",
        "show perf.data ?.data",
        "show --format ? perf.data",
        "check ?.data",
        "diff ?.data dynamic.ap",
        "merge -o ?.parquet ?.data",
        "report -o ?.html jit.log",
        "doctor ?.data",
        "optimize --print-flags --pgo-profile ?.data",
        "record -o out.data -- ./?",
        "layout --binary app --cc-profile ?.cc --ld-profile ?.ld ?.data",
        "compat ?",
        "compat aptool dump ?",
        "compat profdump ?.data out",
        "compat create_llvm_prof --flagfile ?",
    ] {
        let shown = on_terminal(&bench, &line.replace('?', BELL));
        assert!(!shown.contains(BELL) && shown.contains("\\u{7}"), "{line}: {shown:?}");
    }
}

#[test]
fn json_answers_escape_every_control_character() {
    let (bench, name) = (furnished(), "a\u{9b}\u{7f}.txt");
    bench.put(name, crate::CC);
    let answer = bench.run(&format!("updraft check --format json {name}"));
    assert!(!answer.trim_end().contains(char::is_control), "{answer:?}");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&answer).unwrap()["file"], name);
}

#[test]
fn a_closed_pipe_ends_each_command_quietly() {
    let bench = furnished();
    for line in command_lines().into_iter().chain(["doctor".into()]) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let result = output(bench.command(&format!("updraft {line}")).stdout(writer));
        let errors = String::from_utf8_lossy(&result.stderr);
        assert!(result.status.success() && !errors.contains("error"), "{line}: {errors}");
    }
}
