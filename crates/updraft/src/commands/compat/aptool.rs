//! OpenHarmony's `aptool`, with its flags and exit codes.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Parser;
use updraft_ark::Text;
use updraft_ark::abc::{AbcFile, base_name};
use updraft_ark::static_ap::{ClassContext, DumpFilter, Merger, Profile};
use updraft_io::{FileError, replace_file};

use crate::commands::profiles::{ArkStatic, Bytecode, load_abc, open_as, shown, write_dump};
use crate::terminal;

const BAD_USAGE: u8 = 1;
const DUMP_FAILED: u8 = 1;
const LOAD_FAILED: u8 = 2;
const MERGE_FAILED: u8 = 3;
const WRITE_FAILED: u8 = 4;

/// Dump and merge profiles of ArkCompiler's static runtime
#[derive(Parser)]
#[command(name = "aptool", no_binary_name = true, args_override_self = true, bin_name = "aptool")]
#[command(version = "version 1.0.0", disable_version_flag = true, propagate_version = true)]
pub(super) struct Arguments {
    /// Print the version
    #[arg(short, long, global = true, action = clap::ArgAction::Version)]
    version: (),
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write a profile as YAML
    Dump(DumpArgs),
    /// Sum profiles of one build
    Merge(MergeArgs),
}

#[derive(clap::Args)]
struct DumpArgs {
    /// The profile
    #[arg(long, value_name = "FILE")]
    ap_path: PathBuf,
    /// The YAML file to write
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// An .abc file to take names from
    #[arg(long, value_name = "FILE")]
    abc_path: Option<PathBuf>,
    /// A folder whose .abc files to take names from
    #[arg(long, value_name = "FOLDER")]
    abc_dir: Option<PathBuf>,
    /// Keep only the files with these names
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    keep_panda_file_name: Vec<OsString>,
    /// Keep only the methods of classes with these descriptors
    #[arg(long, value_name = "DESCRIPTOR", value_delimiter = ',')]
    keep_class_name: Vec<OsString>,
    /// Keep only the methods whose signature contains one of these
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    keep_method_name: Vec<OsString>,
}

#[derive(clap::Args)]
struct MergeArgs {
    /// A profile. Repeat the flag for each
    #[arg(long, value_name = "FILE")]
    ap_path: Vec<OsString>,
    /// The profile to write
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Name each file as it is read or written
    #[arg(long, num_args = 0..=1, require_equals = true, default_value = "false", default_missing_value = "true", action = clap::ArgAction::Set)]
    verbose: bool,
}

pub(super) fn run(arguments: &[OsString]) -> Result<ExitCode> {
    let result = match terminal::parse_arguments(arguments) {
        Ok(Arguments { command: Command::Dump(args), .. }) => {
            dump(&args).map_err(|error| (DUMP_FAILED, error))
        }
        Ok(Arguments { command: Command::Merge(args), .. }) => merge(&args),
        Err(usage) if usage.use_stderr() => {
            terminal::note(usage.to_string().trim_end());
            return Ok(ExitCode::from(BAD_USAGE));
        }
        Err(answer) => {
            write!(io::stdout(), "{answer}")?;
            Ok(())
        }
    };
    Ok(result.map_or_else(
        |(code, error)| {
            if terminal::report_failure(&error) == ExitCode::SUCCESS {
                ExitCode::SUCCESS
            } else {
                code.into()
            }
        },
        |()| ExitCode::SUCCESS,
    ))
}

fn read(path: &Path) -> Result<Profile> {
    open_as(path, &ArkStatic)?.parse(Profile::from_bytes)
}

fn merge(args: &MergeArgs) -> Result<(), (u8, anyhow::Error)> {
    let mut seen = std::collections::HashSet::new();
    let paths: Vec<&Path> = args
        .ap_path
        .iter()
        .filter(|path| !path.is_empty() && seen.insert(*path))
        .map(Path::new)
        .collect();
    if paths.len() < 2 {
        return Err((
            BAD_USAGE,
            anyhow!("a merge needs two different profiles. Give --ap-path once for each"),
        ));
    }
    let progress = |action: &str, path: &Path| {
        if args.verbose {
            terminal::note(format_args!("{action} {}", shown(path)));
        }
    };
    // An input that does not load outranks a conflict, wherever it is in the list.
    let (mut merger, mut merged) = (Merger::default(), Ok(()));
    for path in paths {
        progress("Reading", path);
        let profile = read(path).map_err(|error| (LOAD_FAILED, error))?;
        merged = merged.and_then(|()| {
            merger
                .add(&profile)
                .map_err(|cause| anyhow!("cannot merge {}: {cause}. Leave it out", shown(path)))
        });
    }
    merged.map_err(|error| (MERGE_FAILED, error))?;
    progress("Writing", &args.output);
    let bytes =
        merger.finish().to_bytes().with_context(|| format!("cannot write {}", shown(&args.output)));
    bytes
        .and_then(|bytes| Ok(replace_file(&args.output, &bytes)?))
        .map_err(|error| (WRITE_FAILED, error))
}

fn dump(args: &DumpArgs) -> Result<()> {
    let texts = |values: &[OsString]| {
        values
            .iter()
            .filter(|value| !value.is_empty())
            .map(|value| value.as_bytes().into())
            .collect()
    };
    let mut filter = DumpFilter::default();
    filter.files = texts(&args.keep_panda_file_name);
    filter.classes = texts(&args.keep_class_name);
    filter.methods = texts(&args.keep_method_name);
    let (profile, bytecode) = (read(&args.ap_path)?, load_bytecode(args)?);
    ensure!(
        !bytecode.is_empty() || filter.classes.is_empty() && filter.methods.is_empty(),
        "only bytecode has the names of classes and methods. Add --abc-path or --abc-dir"
    );
    let files = find_bytecode(&profile, &bytecode)
        .with_context(|| format!("cannot dump {}", shown(&args.ap_path)))?;
    write_dump(&args.ap_path, &args.output, |out| profile.dump(&files, &filter, out))
}

fn load_bytecode(args: &DumpArgs) -> Result<Vec<Bytecode>> {
    let mut paths = Vec::new();
    if let Some(folder) = &args.abc_dir {
        let list =
            || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
        paths = list().map_err(|cause| FileError::new("list", folder, cause))?;
        paths.retain(|path| {
            path.extension().is_some_and(|ending| ending == "abc") && path.is_file()
        });
        paths.sort();
        ensure!(!paths.is_empty(), "{} has no .abc files. Check --abc-dir", shown(folder));
    }
    let mut files = Vec::new();
    for path in args.abc_path.iter().chain(&paths) {
        files.extend(load_abc(path)?);
    }
    if let Some(dynamic) = files.iter().find(|each| !each.file.is_static()) {
        bail!(
            "{} is bytecode of the dynamic runtime. Name static .abc files",
            shown(&dynamic.path)
        );
    }
    Ok(files)
}

/// Makes a path absolute and removes `.` and `..`, without asking the file system.
fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_default().components() {
        match part {
            Component::ParentDir => drop(result.pop()),
            _ => result.push(part),
        }
    }
    result
}

/// The file for each index, by the original's rules: same path, else same name and checksum, else same checksum.
fn find_bytecode<'a>(
    profile: &Profile,
    bytecode: &'a [Bytecode],
) -> Result<Vec<Option<&'a AbcFile>>> {
    if bytecode.is_empty() {
        return Ok(Vec::new());
    }
    let context = ClassContext::parse(&profile.class_context)?;
    let (mut by_path, mut by_checksum) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for each in bytecode {
        by_path.entry(normalized(&each.path)).or_insert(each);
        by_checksum.entry(each.checksum()).or_default().push(each);
    }
    let at_path =
        |path: &Text| by_path.get(&normalized(Path::new(OsStr::from_bytes(path)))).copied();
    for (path, checksum) in context.entries() {
        if let Some(found) = at_path(path).filter(|found| found.checksum() != *checksum) {
            bail!(
                "{path} had the checksum {checksum}, but now has {:08x}. Use the build that ran",
                found.file.checksum()
            );
        }
    }
    let find = |path: &Text| {
        let has_name =
            |each: &&Bytecode| base_name(each.path.as_os_str().as_bytes()) == base_name(path);
        let by_content = || match context.checksum(path) {
            Some(checksum) => {
                by_checksum.get(checksum)?.iter().copied().min_by_key(|each| !has_name(each))
            }
            None => bytecode.iter().find(has_name),
        };
        at_path(path).or_else(by_content).map(|found| &found.file)
    };
    Ok(profile.file_names.iter().map(find).collect())
}
