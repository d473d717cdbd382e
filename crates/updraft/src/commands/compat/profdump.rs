//! OpenHarmony's `profdump`, for the files of every release.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use updraft_ark::dynamic_ap::Profile;
use updraft_io::{printable, read_text, replace_file};

use crate::commands::profiles::{ArkDynamic, MergePolicy, merge_files, open_as, shown, write_dump};
use crate::terminal;

pub(super) const USAGE: &str = "\
Usage: profdump [OPTIONS] SOURCE DEST

  -t, --text                   Dump SOURCE to DEST, in the style of the release that wrote it (default)
  -m, --merge                  Merge the files in SOURCE, joined by ':', into the file or folder DEST
  -b, --binary                 Rebuild the methods and primitive types of a dump from release 4.0 to 5.0
  -s, --hotness-threshold N    Leave out methods that never turned hot and have a count below N (default 1)
      --allow-different-builds Merge even if the checksums show different builds
  -v, --version                Print the version
  -h, --help                   Print this text";

const USAGE_ERROR: u8 = 255;
const MAX_DUMP_SIZE: u64 = 1 << 30;

#[derive(Clone, Copy, Default, PartialEq)]
enum Action {
    #[default]
    Text,
    Merge,
    Binary,
    Version,
    Help,
}

#[derive(Default)]
struct Request {
    action: Action,
    threshold: Option<u32>,
    allow_different_builds: bool,
    paths: Vec<PathBuf>,
}

/// As with `getopt_long_only`, a long option takes one dash or two and may be cut short.
fn parse(arguments: &[OsString]) -> Result<Request> {
    const OPTIONS: [(&str, &str); 7] = [
        ("t", "text"),
        ("m", "merge"),
        ("b", "binary"),
        ("s", "hotness-threshold"),
        ("v", "version"),
        ("h", "help"),
        ("a", "allow-different-builds"),
    ];
    let mut request = Request::default();
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        if word == "--" {
            request.paths.extend(words.by_ref().map(PathBuf::from));
            break;
        }
        let text = word.to_string_lossy();
        let Some(option) =
            text.strip_prefix("--").or(text.strip_prefix('-')).filter(|rest| !rest.is_empty())
        else {
            request.paths.push(word.into());
            continue;
        };
        let (name, value) = match (option.split_once('='), text.strip_prefix("-s")) {
            (Some((name, value)), _) => (name, Some(value)),
            (None, Some(value)) if !value.is_empty() => ("s", Some(value)),
            _ => (option, None),
        };
        let short = OPTIONS.iter().find(|(short, _)| *short == name);
        let long = || OPTIONS.iter().find(|(_, long)| !name.is_empty() && long.starts_with(name));
        match (short.or_else(long).map(|option| option.0), value) {
            (Some("s"), _) => {
                let value = value
                    .map(Into::into)
                    .or_else(|| words.next().map(|word| word.to_string_lossy()));
                let threshold = value.as_ref().and_then(|value| value.parse().ok());
                request.threshold = Some(threshold.context(
                    "the hotness threshold must be a whole number from 0 to 4294967295",
                )?);
            }
            // The original demands a value here, and ignores it.
            (Some("t"), _) => request.action = Action::Text,
            (Some("m"), None) => request.action = Action::Merge,
            (Some("b"), None) => request.action = Action::Binary,
            (Some("a"), None) => request.allow_different_builds = true,
            (Some("v"), None) => return Ok(Request { action: Action::Version, ..request }),
            (Some("h"), None) => return Ok(Request { action: Action::Help, ..request }),
            _ => bail!("unknown option {}", printable(word.as_bytes())),
        }
    }
    if request.paths.len() != 2 {
        bail!("expected SOURCE and DEST, but found {} of them", request.paths.len());
    }
    Ok(request)
}

pub(super) fn run(arguments: &[OsString]) -> Result<ExitCode> {
    let request = match parse(arguments) {
        Ok(request) => request,
        Err(error) => {
            terminal::note(format_args!("error: {error}\n\n{USAGE}"));
            return Ok(ExitCode::from(USAGE_ERROR));
        }
    };
    let threshold = request.threshold.unwrap_or(ArkDynamic::DEFAULT_THRESHOLD);
    let (step, result) = match (request.action, &request.paths[..]) {
        (Action::Text, [source, destination]) => {
            ("dump to text", dump(source, destination, threshold))
        }
        (Action::Binary, [source, destination]) => {
            ("dump to binary", rebuild(source, destination, threshold))
        }
        (Action::Merge, [sources, destination]) => ("merge", merge(sources, destination, &request)),
        (Action::Version, _) => {
            writeln!(io::stdout(), "Ver: 0.0.0.1")?;
            return Ok(ExitCode::SUCCESS);
        }
        _ => {
            terminal::note(USAGE);
            return Ok(ExitCode::from(USAGE_ERROR));
        }
    };
    terminal::note(format_args!(
        "profiler {step} {}!",
        if result.is_ok() { "success" } else { "failed" }
    ));
    result.map(|()| ExitCode::SUCCESS)
}

fn dump(source: &Path, destination: &Path, threshold: u32) -> Result<()> {
    let stored = ArkDynamic::read_stored(open_as(source, &ArkDynamic)?)?;
    write_dump(source, destination, |out| stored.dump(threshold, out))
}

fn rebuild(source: &Path, destination: &Path, threshold: u32) -> Result<()> {
    let mut profile = Profile::from_dump(&read_text(source, MAX_DUMP_SIZE)?)
        .with_context(|| format!("{} is not a dump from release 4.0 to 5.0", shown(source)))?;
    profile.drop_cold(threshold);
    Ok(replace_file(&profile_path(destination), &profile.to_bytes()?)?)
}

fn merge(sources: &Path, destination: &Path, request: &Request) -> Result<()> {
    let names =
        sources.as_os_str().as_bytes().split(|&byte| byte == b':').filter(|name| !name.is_empty());
    let inputs: Vec<PathBuf> = names.map(|name| OsStr::from_bytes(name).into()).collect();
    let policy = MergePolicy {
        allow_different_builds: request.allow_different_builds,
        trust_checksums: true,
        allow_empty: true,
        hotness_threshold: request.threshold,
        only: Some(&ArkDynamic),
        ..MergePolicy::default()
    };
    merge_files(&inputs, &profile_path(destination), policy).map(drop)
}

/// A folder gets the VM's default name.
fn profile_path(destination: &Path) -> PathBuf {
    if destination.is_dir() { destination.join("modules.ap") } else { destination.into() }
}
