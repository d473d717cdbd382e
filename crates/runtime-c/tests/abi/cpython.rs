use std::path::Path;
use std::process::Command;

use updraft_ark::static_ap::{Method, Profile};
use updraft_testkit::{run, scratch};

use crate::{in_crate, library, static_profile};

fn profile_script(profile: &Path, script: &Path) -> Profile {
    let python = run(&mut Command::new(in_crate("../../scripts/install-python")));
    let mut command = Command::new(python.trim_end());
    command.arg(in_crate("examples/cpython/profile_script.py")).arg(library("libupdraft_rt.so"));
    run(command.arg(profile).arg(script));
    static_profile(profile)
}

fn branches(method: &Method) -> Vec<(u64, u64)> {
    method.branches.iter().map(|branch| (branch.taken, branch.not_taken)).collect()
}

#[test]
fn counts_follow_from_the_loop_bounds_and_double_in_a_second_run() {
    let (folder, script) = (scratch(), in_crate("examples/cpython/shapes.py"));
    let source = std::fs::read_to_string(&script).unwrap();
    let rounds = source.lines().find_map(|line| line.strip_prefix("ROUNDS = ")?.parse().ok());
    let rounds: u64 = rounds.unwrap();
    let (thirds, tenths) = (rounds.div_ceil(3), rounds.div_ceil(10));

    for runs in [1, 2] {
        let profile = profile_script(&folder.path().join("profile.ap"), &script);
        let method = |text: &str| {
            let line = source.lines().position(|line| line.contains(text)).unwrap() as u32 + 1;
            profile.methods().find(|(_, offset, _)| *offset == line * 1000).unwrap().2
        };
        let times = |pairs: &[(u64, u64)]| -> Vec<_> {
            pairs.iter().map(|(taken, not_taken)| (taken * runs, not_taken * runs)).collect()
        };

        // An `if` jumps when its condition is false, a `for` when it ends, an `except` on a mismatch.
        let reject = method("def reject_tenths");
        assert_eq!(branches(reject), times(&[(rounds - tenths, tenths)]));
        assert_eq!(
            reject.throws.iter().map(|site| site.count).collect::<Vec<_>>(),
            [tenths * runs]
        );
        let add = method("def add_areas");
        assert_eq!(branches(add), times(&[(1, rounds), (rounds - thirds, thirds), (0, tenths)]));

        // Square(), Circle(), range(int), Square.area or Circle.area, reject_tenths(int).
        let receivers: Vec<_> =
            add.inline_caches.iter().map(|site| site.receivers().count()).collect();
        assert_eq!(receivers, [0, 0, 1, 2, 1]);
        let file_of =
            |site: usize| profile.file_name(add.inline_caches[site].slots[0].file).unwrap();
        assert_eq!([file_of(3), file_of(4)], [&"shapes.py".into(), &"builtins".into()]);
        assert!(method("lambda").inline_caches[0].is_megamorphic());
    }
}

#[test]
fn a_forked_child_adds_only_its_own_counts() {
    let folder = scratch();
    let script = folder.path().join("forks.py");
    let source = "import os\ndef spin(n):\n    for _ in range(n): pass\n\
        spin(100)\nchild = os.fork()\nspin(10)\nif child: os.waitpid(child, 0)\n";
    std::fs::write(&script, source).unwrap();
    let profile = profile_script(&folder.path().join("profile.ap"), &script);
    let (_, _, spin) = profile.methods().find(|(_, offset, _)| *offset == 2000).unwrap();
    assert_eq!(branches(spin), [(3, 120)]);
}
