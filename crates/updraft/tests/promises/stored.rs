//! The files that each release stored still open whole, with the same content.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use updraft_runtime::{manager, saver};
use updraft_testkit::promises::{assert_kept, breach, may_record};
use updraft_testkit::run;

use crate::{Folder, in_tests, snapshot};

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap())
}

fn releases() -> impl Iterator<Item = String> {
    names_in(&in_tests("stored")).filter(|name| name.starts_with(|it: char| it.is_ascii_digit()))
}

/// What the file itself says, without what updraft concludes from it, as that may improve.
fn content(mut shown: Value) -> Value {
    fn drop_fields(object: &mut Value, fields: &[&str]) {
        object.as_object_mut().unwrap().retain(|key, _| !fields.contains(&key.as_str()));
    }
    match shown["kind"].as_str() {
        Some("recording" | "merged-counts") => {
            drop_fields(&mut shown, &["functions", "lines"]);
            let binaries = shown["binaries"].as_array_mut().unwrap();
            binaries.iter_mut().for_each(|it| drop_fields(it, &["share", "places", "shortfall"]));
            binaries.sort_by_key(|it| (it["build_id"].to_string(), it["paths"].to_string()));
        }
        Some("cc") => {
            let functions = shown["functions"].as_array_mut().unwrap();
            functions.iter_mut().for_each(|it| drop_fields(it, &["name"]));
        }
        Some("jit-log") => drop_fields(&mut shown, &["summary"]),
        _ => {}
    }
    shown
}

/// The first place where `new` does not say what `old` did. It may have further fields.
fn difference(path: &str, old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().find_map(|(key, old)| match new.get(key) {
                Some(new) => difference(&format!("{path}.{key}"), old, new),
                None => Some(format!("{path}.{key} is gone")),
            })
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (0..old.len()).find_map(|at| difference(&format!("{path}[{at}]"), &old[at], &new[at]))
        }
        _ => (old != new).then(|| format!("{path} was {old}, and is {new}")),
    }
}

fn record(expected: &Path, content: &Value) {
    let fields = content.as_object().unwrap().iter();
    let lines = Vec::from_iter(fields.map(|(key, value)| format!("\"{key}\": {value}")));
    fs::create_dir_all(expected.parent().unwrap()).unwrap();
    fs::write(expected, format!("{{\n{}\n}}\n", lines.join(",\n"))).unwrap();
}

fn open_whole(folder: &Folder, name: &str, expected: &Path) -> Result<(), String> {
    let answer = folder.json(&format!("updraft check --format json {name}"))?.remove(0);
    if answer["verdict"] != "intact" {
        return Err(answer.to_string());
    }
    let content = content(folder.json(&format!("updraft show --format json {name}"))?.remove(0));
    if !expected.exists() {
        assert!(may_record(), "{name} is new. Record its content with UPDRAFT_BLESS=1");
        record(expected, &content);
    }
    let expected = serde_json::from_slice(&fs::read(expected).unwrap()).unwrap();
    difference("$", &expected, &content).map_or(Ok(()), Err)
}

#[test]
fn profiles_and_logs_open_with_the_same_content() {
    for release in releases() {
        let folder = Folder::with(&[&format!("stored/{release}")]);
        // The names without an extension are the program, and the folders of `work_folder`.
        for name in names_in(folder.0.path()).filter(|name| name.contains('.')) {
            let expected = snapshot(&format!("content/{release}/{name}.json"));
            if let Err(problem) = open_whole(&folder, &name, &expected) {
                panic!("{}", breach(&expected, &problem));
            }
        }
    }
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = names_in(folder).map(|name| folder.join(name));
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

/// Regenerating a file would hide the very change that it is there to catch.
#[test]
fn no_stored_file_is_changed_or_removed() {
    let root = in_tests("stored");
    let files = releases().flat_map(|release| files_below(&root.join(release)));
    let files = files.map(|path| path.strip_prefix(&root).unwrap().to_owned());
    let sums = run(std::process::Command::new("cksum").args(files).current_dir(&root));
    let fact = |line: &str| {
        let [crc, size, name] = Vec::from_iter(line.splitn(3, ' '))[..] else { panic!("{line}") };
        format!("{name}: {size} bytes, cksum {crc}")
    };
    assert_kept(&snapshot("stored.txt"), sums.lines().map(fact));
}

/// The runtime replaces a file that it cannot read, so a break here would lose data in silence.
#[test]
fn the_runtime_adds_to_the_files_of_an_earlier_release() {
    let folder = Folder::new();
    run(&mut folder.shell("cp saver.ap old-saver.ap && cp manager-16.ap old-manager-16.ap"));

    let mut options = saver::Options::new(folder.path("saver.ap"));
    options.class_context = "shop.abc*504ffab4".into();
    let saver = saver::Saver::new(options).unwrap();
    let sites = saver::Sites::new().branches(&[0]);
    saver.add_method(saver.track_file("shop.abc"), 800, 600, sites).branch(0).unwrap().record(true);
    saver.finish().unwrap();

    let mut options = manager::Options::new(folder.path("manager-16.ap"));
    options.min_free_space = 0;
    let manager = manager::Manager::new(options).unwrap();
    let abc = manager.add_abc("shop.abc", 0x504f_fab4).unwrap();
    let profiler = manager.profiler(move |id: u64, _: &manager::Dump| {
        Some(manager::Function::new(manager::Module::new(abc, 1, "Cart"), id as u32, "add"))
    });
    profiler.mark_warm(1500);
    drop(profiler);
    manager.finish().unwrap();

    let kept = json!({"gained": [{}], "lost": [], "shifts": [], "types": [], "site_counts": []});
    for name in ["saver.ap", "manager-16.ap"] {
        let changes =
            folder.json(&format!("updraft diff --format json old-{name} {name}")).unwrap();
        if let Some(problem) = difference("diff", &kept, &changes[0]) {
            panic!("{}", breach(name.as_ref(), &problem));
        }
    }
}

#[test]
fn content_may_gain_fields_and_nothing_else() {
    let old = json!({"list": [{"count": 1}]});
    let compare = |new| difference("$", &old, &new);
    assert_eq!(compare(json!({"list": [{"count": 1, "new": 2}]})), None);
    assert_eq!(
        compare(json!({"list": [{"count": 2}]})).unwrap(),
        "$.list[0].count was 1, and is 2"
    );
    assert_eq!(compare(json!({"list": [{}]})).unwrap(), "$.list[0].count is gone");
    assert!(compare(json!({"list": [{"count": 1}, {"count": 1}]})).is_some());
}
