//! Scripts that ArkCompiler's own code has run, with its results.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use updraft_runtime::jit::{self, Compilation, Diagnostics, Sink, Tier};
use updraft_runtime::manager::Manager;
use updraft_runtime::saver::{Mode, Options, Saver, Sites};
use updraft_testkit::{corpus, scratch};

use crate::{ManualClock, dynamic_profile, manager_options, static_profile};

/// The content with names in place of file indices, whose order is free.
fn by_name(path: &Path) -> impl PartialEq + std::fmt::Debug {
    let profile = static_profile(path);
    let name = |index| profile.file_name(index).cloned();
    let methods = profile.methods().map(|(file, offset, method)| {
        let caches = method.inline_caches.iter();
        let caches: Vec<_> = caches
            .map(|site| (site.pc, site.slots.map(|slot| (slot.class, name(slot.file)))))
            .collect();
        (
            (name(file), offset),
            (method.class, caches, method.branches.clone(), method.throws.clone()),
        )
    });
    let names: BTreeSet<_> = profile.file_names.iter().cloned().collect();
    (profile.class_context.clone(), names, methods.collect::<BTreeMap<_, _>>())
}

/// Returns how many files it compared.
fn run_saver_script(case: &Path, mode: Mode, mode_name: &str) -> usize {
    let (folder, script) = (scratch(), fs::read_to_string(case.join("script.txt")).unwrap());
    let path = folder.path().join("profile.ap");
    let (mut saves, mut compared) = (0, 0);
    for process in script.split("start ").skip(1) {
        let mut options = Options::new(&path);
        options.class_context = process.lines().next().unwrap().into();
        (options.mode, options.save_on_drop) = (mode, false);
        options.branches = !process.contains("branches-off");
        let (saver, mut methods) = (Saver::new(options).unwrap(), HashMap::new());
        for line in process.lines().skip(1) {
            let words: Vec<&str> = line.split(' ').collect();
            let number = |at: usize| words[at].parse::<u32>().unwrap();
            let count = |at: usize| words[at].parse::<u64>().unwrap();
            let pcs = |at: usize| words[at].split(',').flat_map(str::parse).collect::<Vec<u32>>();
            let key = || (words[1], number(2));
            match words[0] {
                "branches-off" => {}
                "file" => _ = saver.track_file(words[1]),
                "method" => {
                    let [calls, branches, throws] = [pcs(4), pcs(5), pcs(6)];
                    let sites = Sites::new().calls(&calls).branches(&branches).throws(&throws);
                    methods.insert(
                        key(),
                        saver.add_method(saver.file(words[1]), number(2), number(3), sites),
                    );
                }
                "call" => {
                    methods[&key()].call(number(3)).unwrap().record(saver.file(words[4]), number(5))
                }
                "branch" => methods[&key()].branch(number(3)).unwrap().add(count(4), count(5)),
                "throw" => methods[&key()].throw(number(3)).unwrap().add(count(4)),
                "remove" => _ = fs::remove_file(&path),
                "save" => {
                    let files: Vec<_> = words[1..].iter().map(|&name| saver.file(name)).collect();
                    if files.is_empty() { saver.save() } else { saver.save_files(&files) }.unwrap();
                    saves += 1;
                    let expected = case.join(format!("{mode_name}-{saves}.ap"));
                    assert_eq!(path.exists(), expected.exists(), "{expected:?}");
                    if expected.exists() {
                        assert_eq!(by_name(&path), by_name(&expected), "{expected:?}");
                        compared += 1;
                    }
                }
                other => panic!("unknown command {other}"),
            }
        }
    }
    compared
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn saver_scripts() {
    let (mut compared, mut present) = (0, 0);
    for case in fs::read_dir(corpus("ark-static/saver")).unwrap().map(|entry| entry.unwrap().path())
    {
        present += fs::read_dir(&case).unwrap().count() - 1;
        for (mode, name) in [(Mode::Accumulate, "accumulate"), (Mode::Replace, "replace")] {
            let is_of_mode =
                |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with(name);
            if fs::read_dir(&case).unwrap().flatten().any(is_of_mode) {
                compared += run_saver_script(&case, mode, name);
            }
        }
    }
    assert!(present > 0 && compared == present, "compared {compared} of {present}");
    eprintln!("{compared} profiles match");
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn resave_cases() {
    let cases = fs::read_to_string(corpus("ark-ap/cases.tsv")).unwrap();
    let rows = cases.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| row[1] == "resave").collect();
    assert!(!rows.is_empty());
    for row in rows {
        let (case, folder) = (corpus("ark-ap").join(row[0]), scratch());
        let ((old, live), path) =
            (row[3].split_once(':').unwrap(), folder.path().join("modules.ap"));
        fs::write(&path, fs::read(case.join(old)).unwrap()).unwrap();
        let live = dynamic_profile(&case.join(live));
        let mut options = manager_options(folder.path());
        (options.format, options.hotness_threshold) = (live.format, row[2].parse().unwrap());
        let manager = Manager::new(options).unwrap();
        manager.import(live).unwrap();
        assert_eq!(manager.finish().unwrap().unwrap().discarded, None);

        let (mut saved, expected) = (dynamic_profile(&path), dynamic_profile(&case.join(row[4])));
        assert_eq!(saved.abc_paths().count(), expected.abc_paths().count());
        saved.adopt_abc_ids(&expected).unwrap();
        assert!(saved == expected, "{}", row[0]);
    }
}

fn run_reporter_script(script: &str) -> Vec<Value> {
    let (clock, output) = (ManualClock::default(), Arc::new(Mutex::new(Vec::new())));
    let mut reporter = None;
    for line in script.lines() {
        let words: Vec<&str> = line.split(' ').collect();
        let micros = |at: usize| Duration::from_micros(words[at].parse().unwrap());
        let tier = || if words[2] == "baseline" { Tier::Baseline } else { Tier::Optimizing };
        clock.set(words[0].parse().unwrap());
        if words[1] == "init" {
            let mut options = jit::Options::new(words[2]);
            (options.clock, options.pid, options.method_lines) = (clock.clock(), 4242, false);
            options.start = SystemTime::UNIX_EPOCH + micros(0);
            let output = output.clone();
            options.sinks.push(Sink::new(move |event, origin| {
                let (mut output, at) = (output.lock().unwrap(), origin.time.as_micros() as u64);
                let level = format!("{:?}", event.level()).to_uppercase();
                output.push(json!({"at_us": at, "log": level, "text": event.to_console()}));
                if let Some(line) = event.to_system_event(origin) {
                    let mut fields: serde_json::Map<_, _> = serde_json::from_str(&line).unwrap();
                    let name = fields["name_"].clone();
                    fields.retain(|key, _| !key.ends_with('_'));
                    output.push(json!({"at_us": at, "event": name, "fields": fields}));
                }
                Ok(())
            }));
            reporter.insert(Diagnostics::new(options)).set_dump(words[3] == "dump");
            continue;
        }
        let jit = reporter.as_ref().unwrap();
        match words[1] {
            "trigger" => jit.trigger(tier()),
            "main" => jit.queued(Tier::Optimizing, "", 0, micros(2)),
            "lock" => jit.lock_wait(micros(2)),
            "deopt" => jit.deopt(),
            "compiled" => {
                let mut compilation = Compilation::new(tier(), words[5], micros(3));
                compilation.main_time = micros(4);
                jit.compiled(&compilation);
            }
            "enter" => jit.enter(&words[2..].join(".")),
            "exit" => jit.exit(&words[2..].join(".")),
            other => panic!("unknown command {other}"),
        }
    }
    output.lock().unwrap().clone()
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn reporter_scripts() {
    for name in ["block-ui-edges", "long-run", "stats-edges", "trace", "trace-off"] {
        let read =
            |kind| fs::read_to_string(corpus(&format!("jit-logs/reporter/{name}.{kind}"))).unwrap();
        // A report's message has the line's end inside it, and the logger adds one to the others.
        let as_printed = |line| {
            let mut record: Value = serde_json::from_str(line).unwrap();
            if let Some(Value::String(text)) = record
                .get_mut("text")
                .filter(|text| text.as_str().is_some_and(|text| !text.ends_with('\n')))
            {
                text.push('\n');
            }
            record
        };
        let expected = read("jsonl");
        let expected: Vec<_> = expected.lines().map(as_printed).collect();
        assert_eq!(run_reporter_script(&read("txt")), expected, "{name}");
    }
}
