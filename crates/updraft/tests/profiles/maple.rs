use updraft_maple::{Block, Profile};
use updraft_testkit::assert_mentions;

use crate::Folder;
use crate::fixtures::maple_file;

#[test]
fn show_applies_the_rate_the_count_and_the_dex_filter() {
    let folder = Folder::with([("run", maple_file(900, 1))]);
    for (flags, expected) in [
        ("", "3 functions, 2 hot (from 20 calls)"),
        ("--hot-rate 0", "3 functions, 1 hot (from 900 calls)"),
        ("--hot-rate 1000000", "3 functions, 3 hot"),
        ("--hot-count 1000", "3 functions, 0 hot"),
        ("--dex out/framework.jar", "1 function, 1 hot"),
        ("--top 1", "900 yes BootHot 1 of 2 length()I Ljava/lang/String;"),
        ("--format upstream", "Ljava_2Flang_2FString_3B_7Clength_7C_28_29I 0 900"),
    ] {
        assert_mentions(&folder.run(&format!("show run {flags}"), 0).stdout, &[expected]);
    }
    let json = folder.run("show run --format json --dex framework", 0).stdout;
    assert_eq!(
        serde_json::from_str::<Profile>(&json).unwrap().to_bytes().unwrap(),
        folder.read("run")
    );
}

#[test]
fn modules_are_not_ranked_without_calls() {
    let mut profile = Profile::default();
    profile.classes.push(Block { module: "core-all".into(), items: vec!["LShop;".into()] });
    let folder = Folder::with([("run", profile.to_bytes().unwrap())]);
    assert_mentions(&folder.run("show run", 0).stdout, &["\nModules (1)\nname\ncore-all\n"]);
}

#[test]
fn check_notices_damage_another_app_and_a_dex_name_that_selects_nothing() {
    let mut app = Profile::from_bytes(&maple_file(9, 1)).unwrap();
    (app.is_app, app.package) = (true, Some("shop".into()));
    let folder = Folder::with([
        ("run", maple_file(9, 1)),
        ("cut", maple_file(9, 1)[..90].to_vec()),
        ("app", app.to_bytes().unwrap()),
    ]);
    folder.run("check run app --dex core-all.dex --package shop", 0);
    assert_mentions(&folder.run("check cut", 1).stdout, &["at offset 0x20", "string table"]);
    assert_mentions(&folder.run("check app --package bank", 1).stdout, &["of shop, not of bank"]);
    assert_mentions(&folder.run("check run --dex app.dex", 1).stdout, &["core-all, framework"]);
}

#[test]
fn merge_adds_and_diff_shows_it() {
    let folder = Folder::with([
        ("a", maple_file(900, 1)),
        ("b", maple_file(100, 1)),
        ("rebuilt", maple_file(1, 2)),
    ]);
    folder.run("merge -o sum a b", 0);
    folder.run("diff a a", 0);
    assert_mentions(
        &folder.run("diff a sum", 1).stdout,
        &["+100 900 1000 length()I", "blocks [900, 0] blocks [1000, 0]"],
    );
    assert_mentions(
        &folder.run("merge -o mixed a rebuilt", 2).stderr,
        &["control flow of Ljava/lang/String;|length|()I"],
    );
    folder.run("merge -o mixed a rebuilt --allow-different-builds", 0);
}
