//! Spares a run all its work if nothing has changed since the last one.
//!
//! Any doubt counts as a change, since a needless run costs only time.

mod key;
mod snapshot;
mod walk;

use std::collections::BTreeSet;
use std::fmt;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use updraft_io::{read_file, replace_file};
use updraft_toolchain::{Ending, Project, WorkFolder};

use crate::candidate::PROGRAM;
use crate::copies::{copy_all, numbered};
use crate::displaced::write_result;
use crate::{Config, Error, Outcome, outcome_as_json};
use snapshot::Snapshot;

const FOLDER: &str = "memo";
const STORED: &str = "run.json";

/// The state of a project at the start of a run, and what the last run has left.
pub struct Memo<'a> {
    work: &'a WorkFolder,
    config: &'a Config,
    key: u128,
    watched: BTreeSet<PathBuf>,
    files: Snapshot,
    /// The last run, if it had the same settings.
    stored: Option<Stored>,
}

/// Only the same build of updraft reads this, as that is part of the key.
#[derive(Serialize, Deserialize)]
struct Stored {
    key: u128,
    files: Snapshot,
    earlier: Earlier,
}

/// What became of the attempt to reuse the last run.
#[derive(Debug)]
pub enum Recalled {
    /// No run with the same settings has left its result.
    Nothing,
    /// This file has changed since that run.
    Changed(PathBuf),
    /// Its result is in place again.
    Delivered(Earlier),
}

/// What the last run has reported. It displays as that run's summary.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Earlier {
    summary: String,
    /// Its JSON document, in which `reused` is true.
    pub json: serde_json::Value,
    /// The text of its warnings.
    pub warnings: Vec<String>,
}

impl fmt::Display for Earlier {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.summary)
    }
}

impl<'a> Memo<'a> {
    /// Looks at the project's files. There is no memo where they cannot all be watched.
    pub fn open(project: &dyn Project, work: &'a WorkFolder, config: &'a Config) -> Option<Self> {
        let inputs = project.inputs()?;
        let (key, watched) = (key::of_settings(&inputs, config)?, key::watched(&inputs, config)?);
        let stored = read_file(&work.path().join(FOLDER).join(STORED), 1 << 28).ok();
        let stored = stored.and_then(|it| serde_json::from_slice::<Stored>(&it).ok());
        let none = Snapshot::default();
        let files = Snapshot::take(&watched, stored.as_ref().map_or(&none, |it| &it.files))?;
        let stored = stored.filter(|it| it.key == key);
        Some(Self { work, config, key, watched, files, stored })
    }

    fn changed_file(&self, stored: &Stored) -> Option<PathBuf> {
        let saved = self.config.save_layout.as_ref();
        let saved =
            saved.and_then(|it| it.canonicalize().or_else(|_| std::path::absolute(it)).ok());
        let is_needed = |path: &Path| {
            self.config.ending == Ending::KeepBuild || saved.iter().any(|it| path.starts_with(it))
        };
        self.files.change_since(&stored.files, is_needed)
    }

    /// If nothing has changed, this delivers the last run's result again and ends the project's run.
    pub fn recall(&self, project: &mut dyn Project) -> Result<Recalled, Error> {
        let Some(stored) = &self.stored else { return Ok(Recalled::Nothing) };
        if let Some(file) = self.changed_file(stored) {
            return Ok(Recalled::Changed(file));
        }
        let outputs = self.config.outputs();
        let programs = numbered(&self.folder().join(PROGRAM), outputs.len());
        if !programs.iter().all(|it| it.exists()) {
            return Ok(Recalled::Nothing);
        }
        project.finish(self.config.ending)?;
        let mut earlier = stored.earlier.clone();
        for (program, output) in programs.iter().zip(&outputs) {
            if fs::read(program).ok() != fs::read(output).ok() {
                write_result(program, output, |warning| earlier.warnings.push(warning))?;
            }
        }
        Ok(Recalled::Delivered(earlier))
    }

    /// Calls `run`, and keeps its outcome for the next time if the sources have stayed the same.
    pub fn keep(
        self,
        project: &mut dyn Project,
        run: impl FnOnce(&mut dyn Project) -> Result<Outcome, Error>,
    ) -> Result<Outcome, Error> {
        // The file system's own clock dates the start, as it does the changes.
        let folder = self.work.fresh(FOLDER);
        let began = folder.ok().and_then(|it| it.metadata().ok());
        let outcome = run(project)?;
        // Without a memo, the next run only does its work again.
        if let Some(began) = began {
            let _ = self.store(project, &outcome, (began.mtime(), began.mtime_nsec()));
        }
        Ok(outcome)
    }

    fn store(&self, project: &dyn Project, outcome: &Outcome, started: (i64, i64)) -> Option<()> {
        let watched = key::watched(&project.inputs()?, self.config)?;
        let files = Snapshot::take(&watched, &self.files)?;
        let files = files.after_run(&self.files, &self.watched, started)?;
        let mut json = outcome_as_json(Ok(outcome));
        json["reused"] = true.into();
        let warnings = outcome.warnings.iter().map(ToString::to_string).collect();
        let earlier = Earlier { summary: outcome.to_string(), json, warnings };
        let stored = serde_json::to_vec(&Stored { key: self.key, files, earlier }).ok()?;
        let programs = numbered(&outcome.folder.join(PROGRAM), self.config.outputs().len());
        copy_all(&programs, &self.folder().join(PROGRAM)).ok()?;
        replace_file(&self.folder().join(STORED), &stored).ok()
    }

    fn folder(&self) -> PathBuf {
        self.work.path().join(FOLDER)
    }
}
