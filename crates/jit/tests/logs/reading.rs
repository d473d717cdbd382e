use std::time::Duration;

use updraft_jit::{Event, Log, Origin, Stats, Tier};

use crate::events;

const METHOD: &str = "/a/m.abc:&lib/x&1.0.#~@0>#f";

#[test]
fn each_release_words_a_compilation_its_own_way() {
    let (method, time) = (METHOD.to_owned(), Duration::from_micros(1500));
    let compiled =
        |tier, code_size| Event::Compiled { tier, method: method.clone(), code_size, time };
    let failed = |tier| Event::Failed { tier, method: method.clone(), time };
    for (line, event) in [
        ("[jit] compile method:M: 1.5ms", compiled(Tier::Optimizing, None)),
        ("[baselinejit] compile method:M: 15e-1ms", compiled(Tier::Baseline, None)),
        (
            "[jit]  [baselinejit] compile method:M: text size: 8bytes, compile time: 1.5ms",
            compiled(Tier::Baseline, Some(8)),
        ),
        (
            "[jit] [arksteed] compile method (ArkSteed): Mtext size : 8bytes, compile time: 1.5ms",
            compiled(Tier::ArkSteed, Some(8)),
        ),
        ("[jit] [fastjit] compile method:M, compile time: 1.5ms", failed(Tier::Optimizing)),
        (
            "[jit] [arksteed] compile method (ArkSteed): M, compile time: 1.5ms",
            failed(Tier::ArkSteed),
        ),
        (
            "[jit] [OSR] Install machine code:M, code address: 0x10, index: 3",
            Event::Installed { tier: Tier::Optimizing, method: method.clone(), on_stack: true },
        ),
        (
            "[jit] [fastjit] method does not support jit:M, bytecode size:9, kind:4",
            Event::Skipped {
                tier: Tier::Optimizing,
                method: method.clone(),
                reason: "unsupported kind of method".into(),
                bytecode_size: Some(9),
            },
        ),
    ] {
        assert_eq!(events(&line.replace('M', METHOD)), [event], "{line}");
    }
}

#[test]
fn line_endings_padding_and_no_break_spaces_make_no_difference() {
    let text = "[trace] Check Type: A\n[compiler] Deoptimize    at f (a.ts:1:2)\n\
                BytecodeInst func:g\nldai 1\nreturn\n[jit] [fastjit] compile method:m: 2ms\n";
    assert_eq!(events(text).len(), 3);
    for (from, to) in [("\n", "\r"), ("\n", "\r\r\n"), ("\n", "\0\n"), (" ", "\u{a0}")] {
        assert_eq!(Log::parse(&text.replace(from, to)), Log::parse(text), "{to:?}");
    }
}

#[test]
fn prefixes_give_times_and_ids() {
    for (prefix, second, pid, tid) in [
        (
            "11-04 16:25:21.390 20435 20436 I C03f00/ArkCompiler: ",
            Some(21),
            Some(20435),
            Some(20436),
        ),
        ("07-09 18:38:23.390  14  15 E C03F00/com.x/ArkCompiler: ", Some(23), Some(14), Some(15)),
        ("06-11 19:17:49.390 E C03f00/ArkCompiler: ", Some(49), None, None),
        ("2025-06-11 19:17:49.390000 3-4 C03F00/ArkCompiler com.x I ", Some(49), Some(3), Some(4)),
        ("61.390 3 4 I C03f00/ArkCompiler: ", Some(1), Some(3), Some(4)),
        ("C03F00/ArkCompiler: ", None, None, None),
    ] {
        let entry = &Log::parse(&format!("{prefix}[trace] Check Type: A")).entries[0];
        let in_minute = entry.time_us.map(|time| time % 60_000_000);
        assert_eq!(in_minute, second.map(|second| second * 1_000_000 + 390_000), "{prefix}");
        assert_eq!((entry.pid, entry.tid), (pid, tid), "{prefix}");
    }
}

#[test]
fn time_runs_on_across_months_and_years() {
    for (before, after) in [("12-31", "01-01"), ("02-28", "03-01"), ("02-29", "03-01")] {
        let log = Log::parse(&format!(
            "{before} 23:59:59.000 [trace] Check Type: A\n{after} 00:00:01.000 [trace] Check Type: A"
        ));
        assert_eq!(log.entries[1].time_us.unwrap() - log.entries[0].time_us.unwrap(), 2_000_000);
    }
}

#[test]
fn interleaved_threads_keep_their_own_deopts() {
    let found = events(
        "01-01 00:00:00.000 1 1 I C03f00/ArkCompiler: [trace] Check Type: A
         01-01 00:00:00.000 1 2 I C03f00/ArkCompiler: [trace] Check Type: B
         01-01 00:00:00.000 1 1 I A03d00/JSAPP: [trace] Check Type: Quoted
         01-01 00:00:00.000 1 1 I C03f00/ArkCompiler: [compiler] Deoptimize    at a (a.ts:1:1)
         01-01 00:00:00.000 1 2 I C03f00/ArkCompiler: [compiler] Deoptimize
         01-01 00:00:00.000 1 2 I C03f00/ArkCompiler:     at b (b.ts:1:1)
         01-01 00:00:00.000 1 2 I C03f00/ArkCompiler:     at caller (b.ts:9:1)",
    );
    let deopt = |reason: &str, function: &str| Event::Deopt {
        reason: reason.into(),
        function: Some(function.into()),
        location: Some(format!("{function}.ts:1:1")),
        instruction: None,
    };
    assert_eq!(found, [deopt("A", "a"), deopt("B", "b")]);
}

#[test]
fn a_report_in_both_forms_counts_once() {
    let report = Event::Stats(Stats::default());
    let at = |seconds| Origin::new(Duration::from_secs(seconds), 1, 1);
    let line = report.to_console();
    let [first, second] = [60, 120].map(|time| report.to_system_event(&at(time)).unwrap());
    let times = |parts: &[&str]| -> Vec<_> {
        Log::parse(&parts.concat()).entries.iter().map(|entry| entry.time_us).collect()
    };
    assert_eq!(times(&[&line, &first]), [Some(60_000_000)]);
    assert_eq!(times(&[&line, &line]), [None, None]);
    assert_eq!(
        times(&[&first, &second, &first, &line, &line]),
        [Some(60_000_000), Some(120_000_000)]
    );
}

#[test]
fn dumps_survive_added_blank_lines_and_other_output() {
    let plain = "BytecodeInst func:r.f\nldai 1\nreturn\n\nBytecodeInst func:r.g\nreturn\n\n";
    assert_eq!(events(plain).iter().map(Event::to_console).collect::<String>(), plain);
    assert_eq!(events(&plain.replace('\n', " \r\n\r\n")), events(plain));
    assert_eq!(events(&format!("{plain}Test done.\ntrue\n")), events(plain));
}

#[test]
fn damaged_lines_are_counted() {
    let log = Log::parse(
        "[jit] compile method:m, text size: 8by
         [jit] compile method:m: nanms
         [jit] compile method:m, bytecode size:3 begin.
         [jit] something new
         {\"name_\":\"ARK_STATS_JIT\",\"PI",
    );
    assert_eq!((log.entries.len(), log.damaged_lines), (0, 3));
}
