//! Stands in for rustc. Flags that are added here leave the user's rustflags as they are.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use super::arguments::Arguments;
use super::flags::{self, CLUSTERS};
use super::{crate_ids, folders, linker, symbols};
use crate::error::cannot;
use crate::wrapper::{Plan, run_compiler};
use crate::{Error, inputs, linked};

/// Cargo cannot see our flags, but it rebuilds a crate when a variable in its dependency file
/// changes. These follow the flags and profiles of the optimizer, the code generator and the linker.
pub(super) const PGO_KEY: &str = "UPDRAFT_PGO_KEY";
pub(super) const CODE_KEY: &str = "UPDRAFT_BUILD_KEY";
pub(super) const LINK_KEY: &str = "UPDRAFT_LINK_KEY";

pub(crate) fn run(plan: &Plan, rustc: &Path, given: &[OsString]) -> Result<ExitStatus, Error> {
    let mut command = Command::new(rustc);
    let arguments = Arguments(given);
    // The lock file stands for the packages that cargo has fetched.
    let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    if let Some(package) = package.filter(|it| !it.starts_with(super::home())) {
        inputs::note(&plan.work, &package)?;
    }
    let has_type = |wanted| arguments.values("--crate-type").any(|kind| kind == wanted);
    let name = arguments.values("--crate-name").last().unwrap_or_default();
    let links = has_type("bin") || has_type("cdylib") || given.iter().any(|it| it == "--test");
    // Build scripts probe the compiler through the wrapper too, but they want no JSON.
    let is_from_cargo = arguments.values("--json").next().is_some();
    // Build scripts, macros and their dependencies are compiled without optimization.
    let is_for_build = has_type("proc-macro")
        || name.starts_with("build_script_")
        || !links && arguments.codegen("opt-level").is_none_or(|level| level == "0");
    let Some(stem) = arguments.output_stem().filter(|_| is_from_cargo && !is_for_build) else {
        return run_compiler(command.args(given));
    };
    let target = folders::target(&plan.work);
    if has_type("lib") || has_type("rlib") {
        command.args(crate_ids::aligned(given, &target.join("crate-ids"))?);
    } else {
        command.args(given);
    }

    let has_lines = plan.stage.tuning.line_tables;
    if has_lines && !matches!(arguments.codegen("debuginfo"), Some("2" | "full")) {
        command.arg(flags::LINE_TABLES);
    }
    command.args(flags::optimizer_flags(&plan.stage, &plan.sample_options));
    let mut keys = vec![PGO_KEY];
    let is_target = links && plan.names.iter().any(|it| it == name);
    // Under LTO a library is only bitcode.
    if is_target || !has_type("bin") && arguments.codegen("linker-plugin-lto").is_none() {
        keys.push(CODE_KEY);
        add_code_flags(plan, &mut command)?;
    }
    keys.extend(links.then_some(LINK_KEY));
    let links_mapped = is_target && plan.stage.is_mapped();
    let strips = links_mapped && matches!(arguments.codegen("strip"), Some("symbols" | "yes"));
    if links_mapped && let Some((_, lld)) = plan.linkers.first() {
        command.args(linker::flags(&plan.stage, &arguments, lld));
    }
    if strips && !has_lines {
        command.arg("-Cstrip=debuginfo");
    }
    let status = run_compiler(&mut command)?;
    if status.success() {
        depend_on(&stem.with_added_extension("d"), &keys)?;
        if links_mapped {
            let file = stem.file_name().unwrap_or_default().to_string_lossy();
            let library = has_type("cdylib").then(|| stem.with_file_name(format!("lib{file}.so")));
            let output = library.as_ref().unwrap_or(&stem);
            linked::finish(plan, output, strips)?;
            if strips {
                symbols::keep(&linked::unstripped(&plan.links(), output), output, &target)?;
            }
        }
    }
    Ok(status)
}

fn add_code_flags(plan: &Plan, command: &mut Command) -> Result<(), Error> {
    for flag in flags::code_flags(&plan.stage) {
        // rustc splits LLVM's arguments at spaces, and has no quoting.
        match flag.strip_prefix(CLUSTERS).filter(|path| path.contains(char::is_whitespace)) {
            Some(path) => {
                command.stdin(File::open(path).map_err(cannot("read", path.as_ref()))?);
                command.arg(format!("{CLUSTERS}/dev/stdin"))
            }
            None => command.arg(flag),
        };
    }
    Ok(())
}

fn depend_on(dependency_file: &Path, variables: &[&str]) -> Result<(), Error> {
    let line = |name: &&str| format!("\n# env-dep:{name}={}\n", env::var(name).unwrap_or_default());
    let lines: String = variables.iter().map(line).collect();
    let file = File::options().append(true).open(dependency_file);
    file.and_then(|mut it| it.write_all(lines.as_bytes())).map_err(cannot("write", dependency_file))
}
