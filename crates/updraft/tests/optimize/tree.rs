//! A scratch copy of a test program.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use updraft_binary::Binary;
use updraft_testkit::{TempDir, run, scratch};

/// Optimizes the `make` program, given a build command.
pub(crate) const OPTIMIZE: &str =
    "updraft optimize --binary app --train '{} 8000000' --train-runs 1 --build";

pub(crate) struct Tree {
    _scratch: TempDir,
    pub(crate) root: PathBuf,
}

impl Tree {
    /// Its path has what breaks careless quoting.
    pub(crate) fn of(program: &str) -> Self {
        Self::named(program, "it's a, \"tree\"")
    }

    pub(crate) fn named(program: &str, name: &str) -> Self {
        let folder = scratch();
        let root = folder.path().join(name);
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/optimize/programs");
        run(Command::new("cp").arg("-R").arg(source.join(program)).arg(&root));
        Self { _scratch: folder, root }
    }

    pub(crate) fn shell(&self, script: &str) -> Command {
        let ours = Path::new(env!("CARGO_BIN_EXE_updraft")).parent().unwrap();
        let path = format!("{}:{}", ours.display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.args(["-ec", script]).current_dir(&self.root).env("PATH", path);
        command.env("CC", "clang-22").env("CCACHE_DIR", self.root.with_file_name("ccache"));
        let inherited = "CXX CFLAGS CXXFLAGS LDFLAGS MAKEFLAGS RUSTFLAGS CARGO_ENCODED_RUSTFLAGS \
            CARGO_TARGET_DIR RUST_BACKTRACE";
        for name in inherited.split(' ') {
            command.env_remove(name);
        }
        command
    }

    #[track_caller]
    pub(crate) fn run(&self, script: &str) -> String {
        run(&mut self.shell(script))
    }

    #[track_caller]
    pub(crate) fn refuse(&self, script: &str) -> String {
        updraft_testkit::run_failing(&mut self.shell(script), 2)
    }

    /// Runs a command that must put everything where the layout asks.
    #[track_caller]
    pub(crate) fn optimize(&self, script: &str) -> String {
        let report = self.run(script);
        let line = report.lines().find(|line| line.starts_with("Verified")).expect(&report);
        let numbers: Vec<u32> = line.replace(',', "").split(' ').flat_map(str::parse).collect();
        // An order of functions has no figures for blocks.
        assert_eq!(numbers.len(), if line.contains("blocks") { 6 } else { 2 }, "{line}");
        assert!(numbers.chunks(2).all(|pair| pair[0] == pair[1] && pair[0] > 0), "{line}");
        report
    }

    /// Returns once the commands of a killed run in this work folder are dead.
    pub(crate) fn wait_for_watchdog(&self, work: impl AsRef<Path>) {
        if let Ok(lock) = fs::File::open(self.root.join(work).join("watchdog.lock")) {
            lock.lock_shared().unwrap();
        }
    }

    pub(crate) fn binary(&self, path: &str) -> Binary {
        Binary::open(&self.root.join(path)).unwrap()
    }

    pub(crate) fn has_map(&self, path: &str) -> bool {
        !self.binary(path).block_map().functions().is_empty()
    }

    /// Asks binutils, so that the answer does not rest on updraft's own verification.
    pub(crate) fn is_split(&self, path: &str, function: &str) -> bool {
        let symbols = self.run(&format!("nm {path}"));
        symbols.lines().any(|line| line.contains(function) && line.ends_with(".cold"))
    }

    /// What `-align-all-functions=10` brings about.
    pub(crate) fn is_kibibyte_aligned(&self, path: &str) -> bool {
        let binary = self.binary(path);
        let functions = binary.block_map().functions();
        functions.len() > 1 && functions.iter().all(|function| function.address.0 % 1024 == 0)
    }

    /// The content and time of each file at the top.
    pub(crate) fn snapshot(&self) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
        let paths = fs::read_dir(&self.root).unwrap().map(|entry| entry.unwrap().path());
        let describe = |path: PathBuf| {
            let state = (fs::read(&path).unwrap(), path.metadata().unwrap().modified().unwrap());
            (path, state)
        };
        paths.filter(|path| path.is_file()).map(describe).collect()
    }
}
