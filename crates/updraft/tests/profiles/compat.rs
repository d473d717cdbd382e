use std::process::Command;

use updraft_ark::dynamic_ap::{Dialect, Profile};
use updraft_testkit::{assert_mentions, run};

use crate::Folder;
use crate::fixtures::{dynamic_file, dynamic_run, static_abc, static_file};
use crate::merging::{counts, rebuilt};

#[test]
fn profdump_dumps_in_the_style_of_the_release_however_it_is_asked() {
    let folder = Folder::with([]);
    for (dialect, style) in [
        (Dialect::V8, "0:[ 900(l) ]"),
        (Dialect::V14, " ,HeaderSize"),
        (Dialect::V15, ", HeaderSize"),
        (Dialect::V16, "[Method]"),
    ] {
        folder.write("run.ap", dynamic_run(dialect, 5, 1).to_bytes().unwrap());
        for flags in ["-s 2", "-t -s2", "--text --hotness-threshold=2", "-text -hotness 2"] {
            let result = folder.run(&format!("compat profdump run.ap {flags} o"), 0);
            assert_eq!(result.stderr, "profiler dump to text success!\n");
            let dump = String::from_utf8(folder.read("o")).unwrap();
            assert!(dump.contains(style) && !dump.contains("func_main_0"), "{dump}");
        }
    }
}

#[test]
fn profdump_fails_with_a_status() {
    let folder = Folder::with([
        ("a.ap", dynamic_file(1)),
        ("rebuilt.ap", rebuilt()),
        ("static.ap", static_file(1)),
    ]);
    for line in ["", "-h", "a.ap", "-s -1 a.ap o", "-s x a.ap o", "--frob a.ap o", "a.ap o -s"] {
        assert_mentions(&folder.run(&format!("compat profdump {line}"), 255).stderr, &["Usage"]);
    }
    for line in [
        "gone.ap o",
        "a.ap a.ap",
        "-m a.ap no/o.ap",
        "-m static.ap o",
        "-m a.ap:rebuilt.ap o",
        "-b a.ap o",
    ] {
        assert_mentions(
            &folder.run(&format!("compat profdump {line}"), 2).stderr,
            &["failed!", "error: "],
        );
    }
    assert!(!folder.has("o"));
    assert_eq!(folder.run("compat profdump -v", 0).stdout, "Ver: 0.0.0.1\n");
}

#[test]
fn the_other_tools_profile_is_not_called_damaged() {
    let folder = Folder::with([("js.ap", dynamic_file(1)), ("ets.ap", static_file(1))]);
    for (line, status, verdict) in [
        ("profdump ets.ap o", 2, "ets.ap is an ArkCompiler static profile, not"),
        (
            "aptool dump --ap-path js.ap --output o",
            1,
            "js.ap is an ArkCompiler dynamic profile, not",
        ),
        (
            "aptool merge --ap-path ets.ap --ap-path js.ap --output o",
            2,
            "js.ap is an ArkCompiler dynamic",
        ),
    ] {
        assert_mentions(&folder.run(&format!("compat {line}"), status).stderr, &[verdict]);
    }
}

#[test]
fn profdump_merges_into_a_folder() {
    let folder = Folder::with([("a.ap", dynamic_file(1)), ("out/b.ap", dynamic_file(2))]);
    let result = folder.run("compat profdump -m :a.ap:gone.ap:out/b.ap out", 0);
    assert_mentions(&result.stderr, &["skipped gone.ap", "profiler merge success!"]);
    assert_eq!(counts(&folder, "out/modules.ap"), [2, 3]);
}

#[test]
fn profdump_rebuilds_methods_and_primitives_from_a_flat_dump() {
    let folder = Folder::with([]);
    for dialect in [Dialect::V8, Dialect::V12, Dialect::V12b, Dialect::V13, Dialect::V14] {
        folder.write("run.ap", dynamic_run(dialect, 5, 2).to_bytes().unwrap());
        folder.run("compat profdump run.ap dump", 0);
        let dump = String::from_utf8(folder.read("dump")).unwrap();
        folder.write("dump", format!("\u{feff}{}", dump.replace('\n', " \r\n\r\n")));
        folder.run("compat profdump -b dump back.ap", 0);
        let [original, back] =
            ["run.ap", "back.ap"].map(|name| Profile::from_bytes(&folder.read(name)).unwrap());
        let facts = |profile: &Profile| {
            let methods = profile.methods().map(|(record, id, method)| {
                let scalars = (dialect != Dialect::V8).then(|| method.scalars().to_vec());
                (
                    record.clone(),
                    id,
                    method.name.clone(),
                    method.checksum,
                    method.count,
                    method.mode,
                    scalars,
                )
            });
            (profile.format, profile.checksums().collect::<Vec<_>>(), methods.collect::<Vec<_>>())
        };
        assert_eq!(facts(&back), facts(&original));
    }
}

#[test]
fn aptool_keeps_its_exit_codes() {
    let mut rebuilt = updraft_ark::static_ap::Profile::from_bytes(&static_file(1)).unwrap();
    rebuilt.class_context = "/app/shapes.abc*00000bad".into();
    let folder = Folder::with([
        ("a", static_file(1)),
        ("b", static_file(2)),
        ("rebuilt", rebuilt.to_bytes().unwrap()),
        ("abc/shapes.abc", static_abc().bytes),
    ]);
    for (line, status) in [
        ("", 1),
        ("merge --help", 0),
        ("merge --ap-path a --ap-path a --output sum", 1),
        ("merge --ap-path a --ap-path rebuilt --ap-path gone --output sum", 2),
        ("merge --ap-path a --ap-path rebuilt --output sum", 3),
        ("merge --ap-path a --ap-path b --output no/sum", 4),
        ("merge --ap-path=a --ap-path= --ap-path=b --output=sum --verbose", 0),
        ("dump --ap-path gone --output dump", 1),
        ("dump --ap-path sum --output dump --keep-method-name scale", 1),
        ("dump --ap-path sum --output dump --keep-method-name x,scale --abc-dir abc", 0),
    ] {
        folder.run(&format!("compat aptool {line}"), status);
    }
    assert_mentions(
        &String::from_utf8(folder.read("dump")).unwrap(),
        &["Lgeo/Shape;", "takenCount: 3"],
    );
    let link = folder.0.path().join("aptool");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_updraft"), &link).unwrap();
    assert_eq!(run(Command::new(link).arg("-v")), "aptool version 1.0.0\n");
}
