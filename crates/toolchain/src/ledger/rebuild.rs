//! Compiles files again without our flags, where the user's next build would not.
//!
//! A library behind a stamp file is built once. If one of our builds was the first, dating the
//! library back changes nothing, and removing it breaks the build. So each wrapper keeps its
//! command under the hash of its output, which also finds it for a member of an archive.

use std::collections::{BTreeSet, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use updraft_process::supervise;

use super::Ledger;
use super::author::{Change, Window};
use super::close::{move_into_place, name_some};
use super::content::{self, Member, Time, members_of};
use super::entry::{Entry, resolved, write_json};
use crate::discovery::archiver_for;
use crate::{Error, files};

/// The variables that a compiler's output depends on. No others are stored, as they may hold secrets.
const VARIABLES: [&str; 6] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "LD_RUN_PATH",
    "SOURCE_DATE_EPOCH",
];

/// A compiler's command as the build gave it, for one output.
#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub(crate) struct Compilation {
    compiler: OsString,
    /// The arguments name no output. They are `None` if the command cannot be repeated.
    arguments: Option<Vec<OsString>>,
    folder: OsString,
    variables: Vec<(String, OsString)>,
    /// The files that it links. It is empty if it only compiles.
    link_inputs: Vec<OsString>,
}

impl Compilation {
    /// A command that runs in `folder` and in this process's environment.
    pub(crate) fn new(
        compiler: &Path,
        arguments: Option<Vec<OsString>>,
        folder: &Path,
        link_inputs: &[PathBuf],
    ) -> Self {
        let value = |name: &&str| Some((name.to_string(), std::env::var_os(name)?));
        Self {
            compiler: compiler.into(),
            arguments,
            folder: folder.into(),
            variables: VARIABLES.iter().filter_map(value).collect(),
            link_inputs: link_inputs.iter().map(|it| resolved(&folder.join(it)).into()).collect(),
        }
    }

    fn run(&self, output: &Path) -> Option<()> {
        let mut command = Command::new(&self.compiler);
        command.arg("-o").arg(output).args(self.arguments.as_ref()?).current_dir(&self.folder);
        command.envs(self.variables.iter().map(|(name, value)| (name, value)));
        run_quietly(&mut command)
    }
}

fn run_quietly(command: &mut Command) -> Option<()> {
    let command = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    supervise(command).status().ok()?.success().then_some(())
}

impl Ledger {
    fn output_record(&self, hash: u128) -> PathBuf {
        self.folder.join(format!("{hash:032x}.output"))
    }

    /// Where the same output goes when it is compiled without our flags.
    fn ordinary_output(&self, hash: u128) -> PathBuf {
        self.output_record(hash).with_extension("ordinary")
    }

    fn kept_ordinary(&self, compilation: &Compilation) -> PathBuf {
        self.folder.join(files::digest(compilation)).with_extension("kept")
    }

    /// Keeps what a command has compiled without our flags, so that it need not run again.
    pub(crate) fn keep_ordinary(&self, compilation: &Compilation, output: &Path) {
        if compilation.arguments.is_some() && output.is_file() {
            let _ = files::copy_over(output, &self.kept_ordinary(compilation));
        }
    }

    pub(super) fn record_output(
        &self,
        hash: u128,
        compilation: Option<&Compilation>,
    ) -> Result<(), Error> {
        write_json(&self.output_record(hash), &compilation)
    }

    /// Whether a compiler wrote this content during the run.
    pub(super) fn has_output(&self, hash: u128) -> bool {
        self.output_record(hash).exists()
    }

    /// The command that compiled this content, if it did so with our flags.
    fn compilation(&self, hash: u128) -> Option<Compilation> {
        serde_json::from_slice(&fs::read(self.output_record(hash)).ok()?).ok()?
    }

    /// The command that made an entry's file, even if that was stripped or copied afterwards.
    fn origin(&self, entry: &Entry) -> Option<(u128, Compilation)> {
        let own = entry.seen.map(|seen| seen.digest.hash).filter(|&hash| self.has_output(hash));
        let hash = own.or(entry.output_hash)?;
        Some((hash, self.compilation(hash)?))
    }

    /// Moves the link inputs of the `rebuilt` files from `others` to `rebuilt`, since linking
    /// without our flags needs ordinary inputs too.
    pub(super) fn add_link_inputs(&self, rebuilt: &mut Vec<Entry>, others: &mut Vec<Entry>) {
        let mut next = 0;
        while let Some(entry) = rebuilt.get(next) {
            next += 1;
            let Some((_, compilation)) = self.origin(entry) else { continue };
            let inputs: HashSet<_> = compilation.link_inputs.iter().map(Path::new).collect();
            let is_input = |it: &mut Entry| it.seen.is_some() && inputs.contains(&*it.path);
            rebuilt.extend(others.extract_if(.., is_input));
        }
    }

    /// Replaces each file with an ordinary one that is dated back, and returns warnings.
    pub(super) fn rebuild(&self, mut entries: Vec<Entry>) -> Result<Vec<String>, Error> {
        let is_linked = |it: &Entry| self.origin(it).is_some_and(|it| !it.1.link_inputs.is_empty());
        // Objects come first, then archives, and then linked files in the order of their making.
        entries.sort_by_cached_key(|entry| {
            let first_made = entry.versions.first().map(|version| version.1);
            (is_linked(entry), members_of(&entry.path).is_some(), first_made)
        });
        self.compile_objects(&entries);
        let mut failed = BTreeSet::new();
        for mut entry in entries {
            let ordinary = self.make_ordinary(&entry);
            // That took a while, in which the user may have changed the file.
            if self.observe(&mut entry, Window::Closed) != Change::ByUser {
                content::set_modified(&entry.path, Time::LONG_AGO);
                let is_clean = match ordinary {
                    Ordinary::AsItIs => true,
                    Ordinary::In(file) => {
                        move_into_place(&file, &entry.path, Time::LONG_AGO).is_ok()
                    }
                    Ordinary::Impossible => false,
                };
                if !is_clean {
                    failed.insert(entry.path.clone());
                }
            }
            entry.discard()?;
        }
        let warning = name_some(&failed).map(|files| {
            format!(
                "{files} may keep updraft's flags in your next build, as a stamp file can hide that \
                 it is out of date. Make a clean build"
            )
        });
        Ok(Vec::from_iter(warning))
    }

    /// Compiles the objects among `entries`, and the members of the archives, on every core.
    fn compile_objects(&self, entries: &[Entry]) {
        let members = entries.iter().filter_map(|entry| members_of(&entry.path)).flatten();
        let own = entries.iter().filter_map(|entry| Some(self.origin(entry)?.0));
        let hashes: BTreeSet<_> = members.map(|member| member.digest.hash).chain(own).collect();
        let jobs = hashes.into_iter().filter_map(|hash| {
            // A killed run may have left it, as another name of a kept file.
            let _ = fs::remove_file(self.ordinary_output(hash));
            let compilation = self.compilation(hash).filter(|it| it.link_inputs.is_empty())?;
            let output = self.ordinary_output(hash);
            let is_kept = fs::hard_link(self.kept_ordinary(&compilation), &output).is_ok();
            (!is_kept).then_some((compilation, output))
        });
        let jobs = Mutex::new(jobs.collect::<Vec<_>>());
        let next = || jobs.lock().ok()?.pop();
        // After one Ctrl-C the run tidies up, and a second makes it give up.
        let work = || {
            while let Some((compilation, output)) = next() {
                if updraft_process::interrupt::is_insistent() || compilation.run(&output).is_none()
                {
                    let _ = fs::remove_file(output);
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
                scope.spawn(work);
            }
        });
    }

    fn make_ordinary(&self, entry: &Entry) -> Ordinary {
        let output = entry.stem.with_extension("rebuilt");
        let _ = fs::remove_file(&output);
        let made = if let Some(members) = members_of(&entry.path) {
            let is_ours =
                |it: &Member| it.digest.has_mark || self.compilation(it.digest.hash).is_some();
            if !members.iter().any(is_ours) {
                return Ordinary::AsItIs;
            }
            self.make_archive(entry, &members, &output)
        } else if let Some((hash, compilation)) = self.origin(entry) {
            if compilation.link_inputs.is_empty() {
                fs::copy(self.ordinary_output(hash), &output).ok().map(drop)
            } else {
                compilation.run(&output)
            }
        } else if entry.seen.is_some_and(|seen| seen.digest.has_mark) {
            None
        } else {
            return Ordinary::AsItIs;
        };
        made.map_or(Ordinary::Impossible, |()| Ordinary::In(output))
    }

    /// Members can share a name, so each gets a folder of its own.
    fn make_archive(&self, entry: &Entry, members: &[Member], output: &Path) -> Option<()> {
        let folder = entry.stem.with_extension("members");
        let mut archive = File::open(&entry.path).ok()?;
        let mut files = Vec::new();
        let mut compiler = None;
        for (index, member) in members.iter().enumerate() {
            let name = Path::new(OsStr::from_bytes(&member.name)).file_name()?;
            let relative = Path::new(&index.to_string()).join(name);
            let file = folder.join(&relative);
            fs::create_dir_all(file.parent()?).ok()?;
            if let Some(compilation) = self.compilation(member.digest.hash) {
                fs::copy(self.ordinary_output(member.digest.hash), &file).ok()?;
                compiler = Some(compilation.compiler);
            } else if member.digest.has_mark {
                return None;
            } else {
                archive.seek(SeekFrom::Start(member.start)).ok()?;
                io::copy(&mut (&archive).take(member.size), &mut File::create(&file).ok()?).ok()?;
            }
            files.push(relative);
        }
        let archiver = archiver_for(compiler.as_deref().map(Path::new))?;
        run_quietly(Command::new(archiver).arg("qcs").arg(output).args(files).current_dir(folder))
    }
}

/// Where a file's content without our flags is.
enum Ordinary {
    AsItIs,
    In(PathBuf),
    Impossible,
}
