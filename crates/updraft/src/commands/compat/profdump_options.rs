//! The command line of `profdump`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use updraft_io::printable;

pub(super) const USAGE: &str = "\
Usage: profdump [OPTIONS] SOURCE DEST

  -t, --text                   Dump SOURCE to DEST, in the style of the release that wrote it (default)
  -m, --merge                  Merge the files in SOURCE, joined by ':', into the file or folder DEST
  -b, --binary                 Rebuild the methods and primitive types of a dump from release 4.0 to 5.0
  -s, --hotness-threshold N    Leave out methods that never turned hot and have a count below N (default 1)
      --allow-different-builds Merge even if the checksums show different builds
  -v, --version                Print the version
  -h, --help                   Print this text";

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Action {
    #[default]
    Text,
    Merge,
    Binary,
    Version,
    Help,
}

#[derive(Default)]
pub(super) struct Request {
    pub(super) action: Action,
    pub(super) threshold: Option<u32>,
    pub(super) allow_different_builds: bool,
    pub(super) paths: Vec<PathBuf>,
}

/// As with `getopt_long_only`, a long option takes one dash or two and may be cut short.
pub(super) fn parse(arguments: &[OsString]) -> Result<Request> {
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
