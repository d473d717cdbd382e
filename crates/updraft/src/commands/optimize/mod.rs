//! `updraft optimize` and `cargo updraft`: build, record, lay out, rebuild and verify.

mod args;
mod bench;
mod flags;
mod interrupt;
mod phase;
mod pipeline;
mod results;
mod statistics;
mod training;
mod workload;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Context;
use updraft_toolchain::{CargoProject, ClangProject, Ending, WRAPPER_COMMAND, WorkFolder, shown};

use args::{CargoArgs, ClangArgs};
use pipeline::Job;
use workload::Workload;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Optimize(Box<ClangArgs>),
    #[command(hide = true, display_name = "cargo-updraft", version)]
    #[command(override_usage = "cargo updraft [OPTIONS] [-- <ARGS>...]")]
    Cargo(Box<CargoArgs>),
    #[command(hide = true, name = WRAPPER_COMMAND)]
    Wrapper {
        #[arg(last = true)]
        arguments: Vec<OsString>,
    },
}

pub(super) fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Optimize(args) => optimize_with_clang(*args),
        Command::Cargo(args) => optimize_with_cargo(*args),
        Command::Wrapper { arguments } => Ok(updraft_toolchain::run_wrapper(&arguments)?.into()),
    }
}

fn optimize_with_clang(args: ClangArgs) -> anyhow::Result<ExitCode> {
    let ClangArgs { build, binary, keep_build, mixed_compilers, shared } = args;
    if shared.print_flags {
        return flags::print_for_clang(&shared);
    }
    let (build, binary) = build.zip(binary).context("give --build and --binary")?;
    let work = WorkFolder::open(shared.work_dir.as_deref().unwrap_or(".updraft".as_ref()))?;
    let mut project = ClangProject::open(&build, &binary, &work)?;
    if mixed_compilers {
        project.allow_mixed_compilers();
    }
    let job = Job {
        train: shared.train.clone().map(Workload::Shell),
        output: shared.output.clone().unwrap_or_else(|| binary.with_added_extension("optimized")),
        ending: if keep_build { Ending::KeepBuild } else { Ending::Succeeded },
        args: shared,
    };
    pipeline::run(&mut project, &work, &job)
}

fn optimize_with_cargo(args: CargoArgs) -> anyhow::Result<ExitCode> {
    if args.shared.print_flags {
        return flags::print_for_rustc(&args.shared);
    }
    let (mut project, work) = CargoProject::open(args.request())?;
    let CargoArgs { arguments, shared, .. } = args;
    let job = Job {
        train: Some(shared.train.clone().map_or(Workload::Arguments(arguments), Workload::Shell)),
        output: shared.output.clone().unwrap_or_else(|| project.default_output()),
        ending: Ending::Succeeded,
        args: shared,
    };
    pipeline::run(&mut project, &work, &job)
}
