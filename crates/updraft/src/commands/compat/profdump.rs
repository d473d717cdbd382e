//! OpenHarmony's `profdump`, for the files of every release.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use updraft_ark::dynamic_ap::Profile;
use updraft_io::{read_text, replace_file};

use super::profdump_options::{Action, Request, USAGE, parse};
use crate::commands::profiles::{ArkDynamic, MergePolicy, merge_files, open_as, shown, write_dump};
use crate::terminal;

const USAGE_ERROR: u8 = 255;
const MAX_DUMP_SIZE: u64 = 1 << 30;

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
