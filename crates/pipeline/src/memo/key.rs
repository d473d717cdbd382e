//! All that a run depends on: one hash for its settings, and the paths of its files.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use twox_hash::XxHash3_128;
use updraft_toolchain::Inputs;

use super::walk;
use crate::{Config, Method, Step, Workload};

/// The variables that differ between terminals. Whole names keep a build's own, such as `STYLE`, in the key.
const OF_THE_TERMINAL: &str = "_ OLDPWD SHLVL TERM COLORTERM TERM_PROGRAM TERM_PROGRAM_VERSION COLUMNS LINES \
    SSH_AGENT_PID SSH_AUTH_SOCK SSH_CLIENT SSH_CONNECTION SSH_TTY TMUX TMUX_PANE STY WINDOW WINDOWID \
    DISPLAY XDG_SESSION_ID DBUS_SESSION_BUS_ADDRESS VSCODE_GIT_IPC_HANDLE VSCODE_IPC_HOOK_CLI";

/// Only the hash of the environment is stored, since it may hold secrets.
pub(super) fn of_settings(inputs: &Inputs, config: &Config) -> Option<u128> {
    let is_kept = |name: &OsString| !OF_THE_TERMINAL.split(' ').any(|it| name == it);
    let variables: BTreeMap<_, _> = std::env::vars_os().filter(|it| is_kept(&it.0)).collect();
    let here = std::env::current_dir().ok()?;
    // A build may put the commit or its tag into the program.
    let commit = Command::new("git").args(["describe", "--always", "--tags", "--long"]).output();
    let commit = commit.map(|it| it.stdout).unwrap_or_default();
    let mut hasher = XxHash3_128::new();
    hasher.write(format!("{:?}", (&inputs.settings, config, variables, here, commit)).as_bytes());
    let installed = inputs.installed.iter().cloned().chain(std::env::current_exe()).collect();
    for (path, metadata) in walk::files(&installed)? {
        hasher.write(path.as_os_str().as_bytes());
        for number in [metadata.len() as i64, metadata.mtime(), metadata.mtime_nsec()] {
            hasher.write(&number.to_le_bytes());
        }
    }
    Some(hasher.finish_128())
}

/// The files and folders to watch, or `None` if the current folder is no project's own.
pub(super) fn watched(inputs: &Inputs, config: &Config) -> Option<BTreeSet<PathBuf>> {
    let here = std::env::current_dir().ok().filter(|it| !walk::is_too_wide(it))?;
    let repository = here.ancestors().find(|it| it.join(".git").exists()).map(Path::to_owned);
    let benchmark = config.benchmark.as_ref().map(|it| &it.workload);
    let workloads = config.train.iter().chain(benchmark).chain(&config.test);
    let commands = workloads.flat_map(texts).chain(inputs.settings.iter().map(|it| &**it));
    let named = commands.flat_map(words).map(PathBuf::from).chain(files_of(config));
    let input = Path::new("/dev/stdin").canonicalize().ok().filter(|it| it.is_file());
    let all = inputs.paths.iter().cloned().chain(named).chain(repository).chain(input);
    let resolve = |path: PathBuf| path.canonicalize().unwrap_or_else(|_| here.join(path));
    let mut watched: BTreeSet<_> = all.map(resolve).chain([here.clone()]).collect();
    watched.retain(|path| !walk::is_too_wide(path));
    Some(watched)
}

fn texts(workload: &Workload) -> Vec<&OsStr> {
    match workload {
        Workload::Shell(text) => vec![text],
        Workload::Arguments(arguments) => arguments.iter().map(|it| &**it).collect(),
        Workload::Served { server, load } => vec![&server.start, load],
    }
}

/// The parts of a command that may be paths. One too many costs only a look.
fn words(command: &OsStr) -> impl Iterator<Item = &OsStr> {
    let split =
        |separators: &'static [u8]| command.as_bytes().split(move |it| separators.contains(it));
    let parts = split(b" \t\n\"'=<>;|&()").chain(split(b"\"'"));
    parts.filter(|part| !part.is_empty()).map(OsStr::from_bytes)
}

fn files_of(config: &Config) -> Vec<PathBuf> {
    let mut files: Vec<_> = config.shipped.iter().chain(&config.save_layout).cloned().collect();
    match &config.method {
        Method::Recipe(recipe) => files.extend(recipe.steps.iter().flat_map(Step::files).cloned()),
        Method::Search(search) => {
            let given = search.recordings.iter().chain(&search.recorded_binaries);
            files.extend(given.chain(&search.compiler_profile).cloned());
        }
    }
    files
}
