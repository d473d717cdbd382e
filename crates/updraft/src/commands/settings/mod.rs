//! `updraft.toml` and `[package.metadata.updraft]`, whose keys are the long names of the flags.
//!
//! Settings are put into the command line before it is parsed, so a new flag needs no code here.

mod file;
mod manifest;
mod value;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use updraft_io::printable_path;

use crate::terminal::note;
use file::{Setting, Source};

const USUAL_FILE: &str = "updraft.toml";

/// These flags are read before the command line is parsed.
#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Flags {
    /// Take the flags that are not given from this file [default: updraft.toml, or [package.metadata.updraft] under cargo]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Read no settings
    #[arg(long, conflicts_with = "settings")]
    no_settings: bool,
}

/// `arguments` with the settings that they leave open. `root` defines all the verbs.
pub(super) fn add_to(
    arguments: Vec<OsString>,
    root: fn() -> Command,
) -> anyhow::Result<Vec<OsString>> {
    let name = match arguments.get(1).and_then(|it| it.to_str()) {
        Some(name @ ("optimize" | "cargo" | "compare")) => name,
        _ => return Ok(arguments),
    };
    let mut root = root();
    root.build();
    let definition = |name| root.find_subcommand(name).expect("it is a verb");
    let verb = definition(name);
    // Only a request for help fails here. Mistakes show when the whole line is parsed.
    let Ok(given) = verb.clone().ignore_errors(true).try_get_matches_from(&arguments[1..]) else {
        return Ok(arguments);
    };
    let Some(source) = find(name, &given)? else { return Ok(arguments) };
    note(format_args!("Using the settings in {}", printable_path(&source.path)));
    // A comparison takes what it has in common with `optimize` from the same file.
    let settings = source.read(if name == "compare" { definition("optimize") } else { verb })?;

    let is_given =
        |flag: &&Arg| given.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine);
    let overrules = |flag: &Arg, other: &Arg| flag == other || conflict(verb, flag, other);
    let (mut flags, mut last) = (source.implied, Vec::new());
    for Setting { key, words } in settings {
        let Some(flag) = file::flags_of(verb).find(|flag| file::key_of(flag) == key) else {
            continue;
        };
        if !verb.get_arguments().filter(is_given).any(|other| overrules(flag, other)) {
            if flag.is_last_set() { &mut last } else { &mut flags }.extend(words);
        }
    }
    let (start, rest) = arguments.split_at(2);
    // A bare `--` is not repeated.
    let dashes = (!last.is_empty() && !rest.contains(&"--".into())).then(|| "--".into());
    Ok([start, &flags, rest, dashes.as_slice(), &last].concat())
}

fn find(verb: &str, given: &ArgMatches) -> anyhow::Result<Option<Source>> {
    if given.value_source("no_settings") == Some(ValueSource::CommandLine) {
        Ok(None)
    } else if let Some(path) = given.get_one::<PathBuf>("settings") {
        Ok(Some(Source::whole(path)))
    } else if verb == "cargo" {
        manifest::find(given)
    } else {
        let path = Path::new(USUAL_FILE);
        // A broken link is an error to report, and not the absence of settings.
        Ok(path.symlink_metadata().is_ok().then(|| Source::whole(path)))
    }
}

/// A conflict is declared on only one of the two flags.
fn conflict(verb: &Command, one: &Arg, other: &Arg) -> bool {
    let declares = |one, other| verb.get_arg_conflicts_with(one).contains(&other);
    declares(one, other) || declares(other, one)
}
