//! What releases have promised to users. docs/compatibility.md says how to add to it.
//!
//! The flags are checked in `src/commands/promised.rs`, where their definitions can be seen.

mod exports;
mod json;
mod metrics;
mod options;
mod outcomes;
mod parquet_schema;
mod scripts;
mod shapes;
mod stored;
mod work_folder;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use updraft_testkit::{TempDir, output, run, scratch};

fn in_tests(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/promises").join(relative)
}

fn snapshot(name: &str) -> PathBuf {
    in_tests("snapshots").join(name)
}

/// A scratch folder with copies of the stored files.
struct Folder(TempDir);

impl Folder {
    /// With the files of the first release, their sources, and the other inputs.
    fn new() -> Self {
        Self::with(&["stored/0.1", "stored/sources", "inputs"])
    }

    fn with(folders: &[&str]) -> Self {
        let (copy, folders) = (scratch(), folders.iter().map(|it| in_tests(it).join(".")));
        run(Command::new("cp").args(["-R", "--no-preserve=mode"]).args(folders).arg(copy.path()));
        Self(copy)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The shell finds the commands under test first, and inherits nothing but `PATH`.
    fn shell(&self, script: &str) -> Command {
        let ours = Path::new(env!("CARGO_BIN_EXE_updraft")).parent().unwrap();
        let path = format!("{}:{}", ours.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).current_dir(&self.0).env_clear().env("PATH", path);
        shell.stdin(Stdio::null());
        shell
    }

    /// The JSON on each line that a script prints, whatever its status. There must be some.
    fn json(&self, script: &str) -> Result<Vec<Value>, String> {
        let printed = output(&mut self.shell(script));
        if printed.stdout.is_empty() {
            return Err(format!("`{script}`: {}", String::from_utf8_lossy(&printed.stderr)));
        }
        let text = String::from_utf8(printed.stdout).map_err(|error| error.to_string())?;
        text.lines().map(parse_json).collect()
    }
}

/// Unlike a plain parse, it refuses an object that has a key twice.
fn parse_json(text: &str) -> Result<Value, String> {
    let value: Value = serde_json::from_str(text).map_err(|error| format!("{error}: {text}"))?;
    let keys = |text: &str| text.matches("\":").count();
    match keys(text) == keys(&value.to_string()) {
        true => Ok(value),
        false => Err(format!("an object has a key twice: {text}")),
    }
}

#[test]
fn a_repeated_key_is_noticed() {
    assert!(parse_json(r#"{"pid":1,"in":{"pid":2}}"#).is_ok());
    assert!(parse_json(r#"{"pid":1,"pid":2}"#).is_err());
}
