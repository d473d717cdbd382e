//! Helpers shared by the tests of every crate.

pub mod promises;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub use tempfile::TempDir;

/// A path in the conformance corpus. Tests that use it carry `#[ignore = "needs UPDRAFT_CORPUS"]`.
pub fn corpus(relative: &str) -> PathBuf {
    let root = std::env::var_os("UPDRAFT_CORPUS").expect("set UPDRAFT_CORPUS to the corpus folder");
    Path::new(&root).join(relative)
}

/// A folder that is removed when dropped.
pub fn scratch() -> TempDir {
    tempfile::tempdir().expect("a temporary folder")
}

/// Runs a command to its end, whatever its status. A missing tool fails the test.
#[track_caller]
pub fn output(command: &mut Command) -> Output {
    match command.output() {
        Ok(output) => output,
        Err(error) => panic!("cannot start {command:?}: {error}. scripts/test installs the tools"),
    }
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = output(command);
    let stdout = String::from_utf8_lossy(&stdout).into_owned();
    assert!(
        status.success(),
        "{command:?}: {status}\n{stdout}\n{}",
        String::from_utf8_lossy(&stderr)
    );
    stdout
}

/// Runs a command that must exit with `code`, and returns its standard error.
#[track_caller]
pub fn run_failing(command: &mut Command, code: i32) -> String {
    let output = output(command);
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(code), "{command:?}\n{stderr}");
    stderr
}

/// Asserts that `text` has each of `parts`.
#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "missing {part:?} in:\n{text}");
    }
}
