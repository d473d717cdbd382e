//! Reads a table of settings, and says on which line a mistake is.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use clap::{Arg, Command};
use toml::de::{DeTable, DeValue};
use updraft_io::{printable, printable_path, read_text};

use super::{conflict, value};

const LARGEST_FILE: u64 = 1 << 20;
/// These act before the settings are read.
const NOT_SETTINGS: [&str; 5] = ["help", "version", "settings", "no-settings", "manifest-path"];
/// updraft's own crates have this key in the same table of their manifests.
const STABILITY: &str = "stability";
/// From this similarity on, an unknown key is taken for a misspelling.
const SIMILAR: f64 = 0.7;

/// Where settings are.
pub(super) struct Source {
    pub(super) path: PathBuf,
    /// The keys that lead to their table.
    pub(super) table: &'static [&'static str],
    /// The flags that follow from the choice of this file.
    pub(super) implied: Vec<OsString>,
}

/// A key, and what it comes to on a command line.
pub(super) struct Setting {
    pub(super) key: String,
    pub(super) words: Vec<OsString>,
}

impl Source {
    pub(super) fn whole(path: &Path) -> Self {
        Self { path: path.to_owned(), table: &[], implied: Vec::new() }
    }

    /// Checks every key against the flags of `verb`.
    pub(super) fn read(&self, verb: &Command) -> anyhow::Result<Vec<Setting>> {
        let text = read_text(&self.path, LARGEST_FILE)?;
        let line_of = |offset| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let mistake = |offset: usize, problem: &dyn Display| {
            anyhow!("{}, line {}: {problem}", printable_path(&self.path), line_of(offset))
        };
        let document = DeTable::parse(&text).map_err(|error| {
            let problem = format!(
                "{}. Write each setting as key = 'value', with straight quotes",
                printable(error.message())
            );
            mistake(error.span().map_or(0, |span| span.start), &problem)
        })?;
        let mut table = document.get_ref();
        for &name in self.table {
            let Some(inner) = table.get(name) else { return Ok(Vec::new()) };
            let DeValue::Table(entries) = inner.get_ref() else {
                let problem = format!("{name} must be a table. Write [{}]", self.table.join("."));
                return Err(mistake(inner.span().start, &problem));
            };
            table = entries;
        }

        let mut entries: Vec<_> = table.iter().collect();
        entries.retain(|(key, _)| self.table.is_empty() || key.get_ref() != STABILITY);
        entries.sort_by_key(|(key, _)| key.span().start);
        let (mut settings, mut set) = (Vec::new(), Vec::<(&Arg, usize)>::new());
        for (key, value) in entries {
            let (at, key, value) = (key.span().start, &**key.get_ref(), value.get_ref());
            let Some(flag) = flags_of(verb).find(|flag| key_of(flag) == key) else {
                return Err(mistake(at, &unknown(verb, key, value)));
            };
            let words =
                value::words(flag, value).map_err(|it| mistake(at, &format!("{key} {it}")))?;
            if words.is_empty() {
                continue;
            }
            if let Some((other, other_at)) = set.iter().find(|it| conflict(verb, flag, it.0)) {
                let (other, line) = (key_of(other), line_of(*other_at));
                let problem = format!("{key} cannot go with {other} of line {line}. Remove one");
                return Err(mistake(at, &problem));
            }
            set.push((flag, at));
            settings.push(Setting { key: key.to_owned(), words });
        }
        Ok(settings)
    }
}

/// The flags that can be settings, and the arguments that come after `--`.
pub(super) fn flags_of(verb: &Command) -> impl Iterator<Item = &Arg> {
    let flags = verb.get_arguments().filter(|flag| !flag.is_positional() || flag.is_last_set());
    flags.filter(|flag| !NOT_SETTINGS.contains(&key_of(flag)))
}

pub(super) fn key_of(flag: &Arg) -> &str {
    flag.get_long().unwrap_or(flag.get_id().as_str())
}

fn unknown(verb: &Command, key: &str, value: &DeValue) -> String {
    let shown = printable(key);
    if value.is_table() {
        return format!("the settings have no table {shown}. Remove that name, and keep its keys");
    }
    if NOT_SETTINGS.contains(&key) {
        return format!("{shown} cannot be a setting. Give --{shown} on the command line");
    }
    let typed = key.to_lowercase();
    let scored = flags_of(verb)
        .map(key_of)
        .map(|it| (strsim::normalized_damerau_levenshtein(it, &typed), it));
    match scored.max_by(|one, other| one.0.total_cmp(&other.0)) {
        Some((score, known)) if score >= SIMILAR => {
            format!("there is no setting {shown}. Did you mean {known}?")
        }
        _ => format!("there is no setting {shown}. The keys are the long flags that --help lists"),
    }
}
