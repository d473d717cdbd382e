//! Finds the manifest whose `[package.metadata.updraft]` a run of `cargo updraft` is about.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use clap::ArgMatches;
use clap::parser::ValueSource;
use serde::Deserialize;
use updraft_io::printable;

use super::file::Source;

const TABLE: [&str; 3] = ["package", "metadata", "updraft"];
/// The kinds of target that can be optimized without being named.
const PRODUCTS: [&str; 2] = ["bin", "cdylib"];

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    workspace_default_members: Vec<String>,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    manifest_path: PathBuf,
    metadata: serde_json::Value,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

/// Where cargo cannot read the workspace there are no settings, and the run itself says why.
pub(super) fn find(given: &ArgMatches) -> anyhow::Result<Option<Source>> {
    let has = |flag| given.value_source(flag) == Some(ValueSource::CommandLine);
    // No one package speaks for all.
    if has("workspace") {
        return Ok(None);
    }
    let Some(workspace) = ask_cargo(given) else { return Ok(None) };
    let values = |flag| given.get_raw(flag).into_iter().flatten().filter_map(OsStr::to_str);
    let is_named = |package: &&Package| {
        values("package").any(|spec| spec.split('@').next() == Some(&package.name))
    };
    let has_named_target = |package: &&Package| {
        let is_it = |target: &Target, kind| {
            target.kind == [kind] && values(kind).any(|it| it == target.name)
        };
        package.targets.iter().any(|target| is_it(target, "bin") || is_it(target, "example"))
    };
    let is_default = |package: &&Package| {
        let mut kinds = package.targets.iter().flat_map(|target| &target.kind);
        workspace.workspace_default_members.contains(&package.id)
            && kinds.any(|kind| PRODUCTS.contains(&kind.as_str()))
    };
    let is_chosen = has("package") || has("bin") || has("example");
    let is_meant: &dyn Fn(&&Package) -> bool = match is_chosen {
        true if has("package") => &is_named,
        true => &has_named_target,
        false => &is_default,
    };
    let meant: Vec<_> = workspace.packages.iter().filter(is_meant).collect();

    let with_settings: Vec<_> =
        meant.iter().filter(|it| it.metadata.get("updraft").is_some()).collect();
    match with_settings[..] {
        [] => Ok(None),
        [package] => {
            let is_open = meant.len() > 1 && !is_chosen && !has("bins");
            let implied = is_open.then(|| format!("--package={}", package.name).into());
            let path = package.manifest_path.clone();
            Ok(Some(Source { path, table: &TABLE, implied: implied.into_iter().collect() }))
        }
        _ => {
            let names: Vec<_> = with_settings.iter().map(|it| it.name.as_str()).collect();
            anyhow::bail!(
                "several packages have [package.metadata.updraft]. Choose with --package among {}, \
                 or give --no-settings",
                printable(&names.join(", "))
            )
        }
    }
}

fn ask_cargo(given: &ArgMatches) -> Option<Workspace> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["metadata", "--no-deps", "--format-version=1"]).stdin(Stdio::null());
    for path in given.get_raw("manifest_path").into_iter().flatten() {
        cargo.arg("--manifest-path").arg(path);
    }
    serde_json::from_slice(&cargo.output().ok()?.stdout).ok()
}
