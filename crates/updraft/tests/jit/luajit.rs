use std::path::Path;

use updraft_testkit::{assert_mentions, run, scratch};

use crate::{rows, updraft};

#[test]
fn a_lua_function_that_keeps_failing_its_guards_is_named() {
    let folder = scratch();
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../luajit-example/scripts/guards.lua");
    updraft_luajit_example::run(&script, folder.path()).unwrap();

    let shown = run(&mut updraft("show", &folder.path().join("jit.log")));
    let loops = rows(&shown, "Deopt loops");
    assert_eq!(loops.len(), 1, "{shown}");
    assert_mentions(&loops[0], &["GuardExit", "guards.lua:", "fickle"]);
    assert_mentions(&rows(&shown, "Deopts by function")[0], &["fickle"]);
    assert_mentions(&shown, &["steady"]);

    let profile = run(&mut updraft("show", &folder.path().join("rt_guards.ap")));
    assert_mentions(&rows(&profile, "Hottest methods").concat(), &["fickle", "steady"]);
}
