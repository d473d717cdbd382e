//! Shell lines that worked with some release, each with its exit status.

use updraft_testkit::output;
use updraft_testkit::promises::{breach, promised};

use crate::{Folder, snapshot};

#[test]
fn scripts_keep_their_exit_status() {
    let snapshot = snapshot("scripts.txt");
    let mut broken = String::new();
    for line in promised(&snapshot) {
        let (status, script) = line.split_once(' ').unwrap();
        let folder = Folder::new();
        let result = output(&mut folder.shell(script));
        if result.status.code() != Some(status.parse().unwrap()) {
            let notes = String::from_utf8_lossy(&result.stderr);
            broken += &format!("- {line}\n  now ends with {}\n{notes}", result.status);
        }
    }
    assert!(broken.is_empty(), "{}", breach(&snapshot, &broken));
}
