use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use updraft_testkit::{assert_mentions, corpus, output, run, run_failing, scratch};

use crate::{rows, updraft};

const STORY: &str = "\
[jit] enable jit bundle:org.demo, litecg:1
[jit] [fastjit] compile method: m.abc:pages/List.#*#sum, text size: 100bytes, compile time: 2ms
[jit]  [baselinejit] compile method: m.abc:pages/List.名前, text size: 20bytes, compile time: 0.5ms
[trace] Check Type: NotInt1
[compiler] Deoptimize    at sum (pages/List.ts:3:1)
[trace] Check Type: NotInt2
[compiler] Deoptimize    at sum (pages/List.ts:4:1)
[jit] [fastjit] compile method: m.abc:pages/List.#*#sum, text size: 180bytes, compile time: 7ms
[jit] [fastjit] compile method: m.abc:pages/List.parse, compile time: 3ms
[jit] [fastjit] skip jit task, as too large:m.abc:pages/List.main, bytecode size:9001
{\"name_\":\"ARK_STATS_JIT\",\"TIME_INTERVAL\":100,\"TOTAL_TIME_ON_MAIN_THREAD\":1500}
";

/// Runs a verb with `content` on standard input.
fn with_input<T>(verb: &str, content: impl AsRef<[u8]>, run: impl FnOnce(&mut Command) -> T) -> T {
    let folder = scratch();
    let path = folder.path().join("log");
    fs::write(&path, content).unwrap();
    run(updraft(verb, Path::new("-")).stdin(File::open(path).unwrap()))
}

#[test]
fn every_finding_is_shown() {
    let shown = with_input("show", STORY, run);
    let totals = "3 compilations took 9.50 ms and made 300 bytes of code. 1 failed, 1 skipped.";
    assert_mentions(&shown, &["JIT log of org.demo", totals, "1.50% of the main thread"]);
    assert_eq!(rows(&shown, "Slowest")[0], "7.00 180 optimizing m.abc:pages/List.#*#sum");
    assert_eq!(rows(&shown, "Deopt loops"), ["2 9.00 2 2 NotInt m.abc:pages/List.#*#sum"]);
    assert_eq!(rows(&shown, "Failed"), ["1 3.00 m.abc:pages/List.parse"]);
    assert_eq!(rows(&shown, "Skipped"), ["1 9001 too large m.abc:pages/List.main"]);
    assert_eq!(rows(&shown, "Deopts by"), ["2 sum pages/List.ts 2 NotInt"]);
}

#[test]
fn the_way_that_a_log_was_saved_makes_no_difference() {
    let each_line =
        |form: &str| STORY.lines().map(|line| form.replace("LINE", line)).collect::<String>();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{}", each_line("LINE\r\n")).encode_utf16().flat_map(bytes).collect()
    };
    let expected = with_input("show", STORY, run);
    for variant in [
        each_line("LINE \r\r\n\r\n").into_bytes(),
        format!("\u{feff}{STORY}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        each_line("\x1b[38;5;40mLINE\x1b[0m\x1b[K\n").into_bytes(),
        each_line("[gc] young\nLINE\n{\"name_\":\"OTHER\"}\n").into_bytes(),
        [b"booting \xff\n".repeat(5000), STORY.into()].concat(),
    ] {
        assert_eq!(with_input("show", variant, run), expected);
    }
}

#[test]
fn the_other_formats_keep_every_event() {
    let json = |log: &str| -> serde_json::Value {
        let text = with_input("show", log, |show| run(show.args(["--format", "json"])));
        serde_json::from_str(&text).unwrap()
    };
    let document = json(STORY);
    assert_eq!(
        (&document["kind"], &document["summary"]["compile_ms"]),
        (&"jit-log".into(), &9.5.into())
    );
    assert_eq!(document["entries"].as_array().unwrap().len(), 9);
    let lines = with_input("show", STORY, |show| run(show.args(["--format", "upstream"])));
    assert_eq!(json(&lines), document);
}

#[test]
fn text_without_events_and_damaged_lines_are_explained() {
    let error = with_input("show", "one\ntwo\n", |show| run_failing(show, 2));
    assert_mentions(&error, &["standard input", "not a JIT log", "2 lines, none is"]);
    let spread = "{\n\"name_\": \"ARK_STATS_JIT\"\n}\n";
    assert_mentions(&with_input("show", spread, |show| run_failing(show, 2)), &["on one line"]);

    let cut = format!("{STORY}[jit] compile method:m, text si");
    let shown = with_input("show", &cut, output);
    assert_mentions(&String::from_utf8_lossy(&shown.stderr), &["1 damaged JIT line"]);
    assert_eq!(String::from_utf8_lossy(&shown.stdout), with_input("show", STORY, run));
    with_input("check", &cut, |check| run_failing(check, 1));
    assert_mentions(&with_input("check", STORY, run), &["is intact"]);
}

#[test]
fn names_cannot_command_the_terminal() {
    let shown = with_input("show", "[jit] compile method:a\x07\u{9b}2J\u{202e}b: 1ms\n", run);
    assert_mentions(&shown, &[r"a\u{7}\u{9b}2J\u{202e}b"]);
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn the_corpus_logs_give_their_figures() {
    let story =
        ["3 compilations took 27.50 ms", "3 failed checks", "2 NotInt, 1 InconsistentHClass"];
    for (name, figures) in [
        ("synthetic/hilog-5.0.log", story.as_slice()),
        ("synthetic/hilog-6.0.log", &story),
        ("synthetic/console-7.0.log", &["4864 bytes of code. 1 failed, 1 skipped"]),
        ("synthetic/hisysevent.jsonl", &["Stats reports (3)", "Block-UI reports (2)"]),
        ("synthetic/jit_dfx_4260.log", &["Dumped methods (2)"]),
        ("recorded/builtin_constructor.txt", &["20 failed checks", "12 NewBuiltinCtorFail"]),
        ("recorded/lazy_deopt_14.txt", &["2 LazyDeopt", "2 invalidations", "ChangePrototypeValue"]),
    ] {
        assert_mentions(&run(&mut updraft("show", &corpus("jit-logs").join(name))), figures);
    }
}
