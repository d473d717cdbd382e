//! How `merge` finds, skips and protects files, which is the same for every family.

use updraft_ark::dynamic_ap::{Dialect, Profile};
use updraft_testkit::assert_mentions;

use crate::Folder;
use crate::fixtures::{dynamic_abc, dynamic_file, dynamic_run, static_file};

/// The counts of `func_main_0` and `render`.
pub(crate) fn counts(folder: &Folder, name: &str) -> Vec<u32> {
    Profile::from_bytes(&folder.read(name))
        .unwrap()
        .methods()
        .map(|(_, _, method)| method.count)
        .collect()
}

pub(crate) fn rebuilt() -> Vec<u8> {
    let mut profile = Profile::new(dynamic_run(Dialect::V16, 1, 1).format);
    profile.add_abc("/data/storage/entry/ets/modules.abc", 0xbad).unwrap();
    profile.merge(dynamic_run(Dialect::V16, 100, 1)).unwrap();
    profile.to_bytes().unwrap()
}

#[test]
fn files_folders_and_lists_all_count_and_each_skip_is_explained() {
    let folder = Folder::with([
        ("one", dynamic_file(1)),
        ("runs/a", dynamic_file(2)),
        ("runs/deep/b", dynamic_file(4)),
        ("runs/cut", dynamic_file(99)[..200].to_vec()),
        ("runs/modules.abc", dynamic_abc().bytes),
        ("runs/old", dynamic_run(Dialect::V14, 99, 1).to_bytes().unwrap()),
        ("with space", dynamic_file(8)),
    ]);
    std::os::unix::fs::symlink("..", folder.0.path().join("runs/loop")).unwrap();
    let list = "\u{feff}# Monday\r\n\r\nwith space  \r\ngone\r\n";
    for encoded in
        [list.as_bytes().to_vec(), list.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        folder.write("list", encoded);
        let result = folder.run("merge -o sum one runs @list", 0);
        assert_eq!((counts(&folder, "sum"), &*result.stdout), (vec![4, 15], ""));
        assert_mentions(
            &result.stderr,
            &[
                "skipped runs/cut: it is damaged: at offset 0xc8",
                "skipped runs/modules.abc: it is Ark bytecode",
                "skipped runs/old: it is from OpenHarmony 5.0",
                "skipped gone: cannot read",
                "Merged 4 of 8 files into sum",
            ],
        );
    }
    assert_mentions(&folder.run("merge --strict -o none runs", 2).stderr, &["runs/cut"]);
    assert_mentions(
        &folder.run("merge -o none runs/cut gone", 2).stderr,
        &["found 2 files and could use none"],
    );
    assert!(!folder.has("none"));
}

#[test]
fn inputs_that_are_read_on_a_second_thread_count_once_and_in_order() {
    let large = |visits, shapes| {
        let mut run = dynamic_run(Dialect::V16, visits, shapes);
        for record in run.records.values_mut() {
            let (_, render) = record.methods.pop_last().unwrap();
            record.methods.extend((5000..13_000).map(|offset| (offset, render.clone())));
        }
        run
    };
    let mut expected = large(1, 3);
    let [a, b, c] = [large(1, 3), large(2, 1), large(4, 4)].map(|run| run.to_bytes().unwrap());
    for bytes in [&b, &c] {
        expected.merge(Profile::from_bytes(bytes).unwrap()).unwrap();
    }
    let folder = Folder::with([("cut", a[..5000].to_vec()), ("a", a), ("b", b), ("c", c)]);
    let result = folder.run("merge -o sum a cut b c cut", 0);
    assert_mentions(&result.stderr, &["skipped cut: it is damaged", "Merged 3 of 5 files"]);
    assert!(folder.read("sum") == expected.to_bytes().unwrap());
}

#[test]
fn the_threshold_applies_to_each_input_before_the_sum() {
    let folder = Folder::with([("a", dynamic_file(1))]);
    folder.run("merge -o sum a a a --hotness-threshold 2", 0);
    assert_eq!(counts(&folder, "sum"), [3]);

    let mut cold = dynamic_run(Dialect::V16, 1, 1);
    cold.records.values_mut().for_each(|record| drop(record.methods.pop_last()));
    folder.write("cold", cold.to_bytes().unwrap());
    let refusal = folder.run("merge -o none cold cold --hotness-threshold 2", 2).stderr;
    assert_mentions(&refusal, &["2 methods", "threshold of 2"]);
}

#[test]
fn a_refusal_leaves_the_output_as_it_was() {
    let folder = Folder::with([
        ("a", dynamic_file(1)),
        ("rebuilt", rebuilt()),
        ("static", static_file(1)),
        ("old", dynamic_run(Dialect::V14, 1, 1).to_bytes().unwrap()),
    ]);
    for (line, reason) in [
        ("merge -o a a rebuilt", "00000bad"),
        ("merge -o a a static", "Merge each kind apart"),
        ("merge -o a old ./a", "skipped as an input and then overwritten"),
        ("merge -o no/folder a", "cannot write no/folder"),
    ] {
        assert_mentions(&folder.run(line, 2).stderr, &[reason]);
        assert_eq!(folder.read("a"), dynamic_file(1));
    }
    folder.run("merge -o a a rebuilt --allow-different-builds", 0);
    assert_eq!(counts(&folder, "a"), [2, 101]);
}

#[test]
fn processes_that_add_to_one_file_lose_nothing() {
    let folder = Folder::with([("run", dynamic_file(3))]);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| folder.run("merge -o total total run", 0));
        }
    });
    assert_eq!(counts(&folder, "total"), [8, 24]);
}

#[test]
fn inputs_that_give_no_result_are_listed_as_skipped() {
    let mut cold = dynamic_run(Dialect::V16, 1, 1);
    cold.records.clear();
    let folder = Folder::with([("cold.ap", cold.to_bytes().unwrap()), ("a.ap", dynamic_file(5))]);
    folder.run("merge -o out --list-skipped list cold.ap", 2);
    let list = String::from_utf8(folder.read("list")).unwrap();
    assert_mentions(&list, &["cold.ap", "ark-dynamic", "gave no result"]);
    let refusal = folder.run("merge -o out --weighted-input 2,a.ap", 2).stderr;
    assert_mentions(&refusal, &["a weight does not apply"]);
}
