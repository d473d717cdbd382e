//! What `updraft optimize` and `cargo updraft` keep from one run to the next.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use updraft_binary::Binary;
use updraft_testkit::promises::breach;
use updraft_testkit::{run, run_failing};
use updraft_toolchain::Layout;

use crate::{Folder, in_tests};

/// The hashes in `shapes.txt` must still be the ones that the same program gets today.
#[test]
fn a_saved_layout_still_fits_its_program() {
    let (folder, stored) = (Folder::new(), in_tests("stored/0.1/layout"));
    let program = Binary::open(&folder.path("shop")).unwrap();
    let adapted = || {
        let layout = Layout::load(&folder.path("layout"));
        let mut layout = layout.unwrap_or_else(|it| panic!("{}", breach(&stored, &it.to_string())));
        let drift = layout.adapt_to(&program);
        (layout, [drift.functions, drift.changed, drift.gone])
    };
    let (layout, counts) = adapted();
    assert_eq!(counts, [3, 0, 0], "{}", breach(&stored, "it passes for stale"));

    layout.save(&folder.path("again")).unwrap();
    for name in ["cc.txt", "ld.txt", "llvm-options.txt", "shapes.txt"] {
        let [old, new] =
            [&stored, &folder.path("again")].map(|it| fs::read(it.join(name)).unwrap());
        assert!(old == new, "{}", breach(&stored, &format!("{name} was not read whole")));
    }

    run(&mut folder.shell("sed -i 's/^.* total$/0 total/' layout/shapes.txt"));
    assert_eq!(adapted().1, [3, 1, 0], "{}", breach(&stored, "its hashes are ignored"));
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_recipe_saved_with_gcc_still_builds_with_its_counts_its_order_and_its_heap() {
    let folder = Folder::with(&["stored/0.2"]);
    let build = "cp gcc-recipe/main.c . && CC=gcc-12 updraft optimize --layout gcc-recipe --binary main \
        --build '$CC -O2 -c main.c && $CC main.o -o main' 2>&1 && nm main.optimized";
    let log = run(&mut folder.shell(build));
    let is_whole =
        log.contains("updraft_keep_heap") && log.contains("Verified") && !log.contains("warning");
    assert!(is_whole, "{}", breach(&in_tests("stored/0.2/gcc-recipe"), &log));
}

#[test]
fn a_saved_recipe_still_gives_its_settings() {
    let (folder, stored) = (Folder::new(), in_tests("stored/0.2/recipe/recipe.json"));
    fs::copy(&stored, folder.path("layout/recipe.json")).unwrap();
    let flags = run(&mut folder.shell("updraft optimize --print-flags --layout layout"));
    let is_whole =
        ["-flto=thin", "-disable-select-optimize=false", "cc.txt"].map(|it| flags.contains(it));
    assert_eq!(is_whole, [true; 3], "{}", breach(&stored, &flags));
}

#[test]
fn the_ledger_of_a_killed_run_puts_the_files_back() {
    let (folder, stored) = (Folder::new(), in_tests("stored/0.1/ledger"));
    let entries = [("shop", "b6588291741fb796"), ("shop.o", "c0c968f581694a9c")];
    // A ledger has absolute paths and file times, neither of which survives a checkout.
    run(&mut folder.shell(
        r#"mkdir .updraft && mv ledger .updraft && touch .updraft/updraft.lock &&
        sed -i "s|^/srv/shop|$PWD|" .updraft/ledger/*.path &&
        for name in shop shop.o extra.o; do cp rebuilt/shop $name; done"#,
    ));
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000);
    for (_, key) in entries {
        let entry = File::open(folder.path(&format!(".updraft/ledger/{key}.path"))).unwrap();
        entry.set_modified(time).unwrap();
    }

    let next_run = "CC=clang-22 updraft optimize --build false --binary shop --train true";
    run_failing(&mut folder.shell(next_run), 2);
    for (name, key) in entries {
        let saved = fs::read(stored.join(format!("{key}.saved"))).unwrap();
        let is_back = fs::read(folder.path(name)).is_ok_and(|content| content == saved)
            && folder.path(name).metadata().unwrap().modified().unwrap() == time;
        assert!(is_back, "{}", breach(&stored, &format!("{name} was not put back")));
    }
    assert!(!folder.path("extra.o").exists(), "{}", breach(&stored, "a new object was left"));
}
