//! `updraft optimize` and `cargo updraft`: build, record, lay out, rebuild and verify.

mod args;
mod flags;
mod manner;
mod progress;

use std::ffi::OsString;
use std::process::ExitCode;

use updraft_pipeline::Workload;
use updraft_toolchain::{BuildRequest, CargoProject, Ending, WRAPPER_COMMAND, WorkFolder};

use super::profiles::AnswerFormat;
use args::{CargoArgs, ClangArgs};
use manner::{Manner, report};
pub(super) use progress::Terminal;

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
    let (format, result) = match command {
        Command::Optimize(args) => (args.shared.format, optimize_build(*args)),
        Command::Cargo(args) => (args.shared.format, optimize_with_cargo(*args)),
        Command::Wrapper { arguments } => {
            return Ok(updraft_toolchain::run_wrapper(&arguments)?.into());
        }
    };
    match result {
        Err(error) if format == AnswerFormat::Json => report(Err(&error.into()), format),
        result => result,
    }
}

fn optimize_build(args: ClangArgs) -> anyhow::Result<ExitCode> {
    let ClangArgs { build, binary, cc, keep_build, mixed_compilers, shared } = args;
    let mut request = BuildRequest::default();
    (request.command, request.binaries) = (build.unwrap_or_default(), binary.clone());
    (request.compiler, request.allows_mixed_compilers) = (cc, mixed_compilers);
    if shared.print_flags {
        return flags::print_for_build(&request, &shared);
    }
    let work = WorkFolder::open(shared.work_dir.as_deref().unwrap_or(".updraft".as_ref()))?;
    let mut project = request.open(&work)?;
    let manner = Manner::of(&shared);
    let beside = binary.iter().map(|it| it.with_added_extension("optimized")).collect();
    let outputs = shared.outputs(&binary, beside);
    let mut config = shared.into_config(outputs)?;
    if keep_build {
        config.ending = Ending::KeepBuild;
    }
    manner.optimize(&mut *project, &work, &config)
}

fn optimize_with_cargo(args: CargoArgs) -> anyhow::Result<ExitCode> {
    if args.shared.print_flags {
        return flags::print_for_rustc(&args.shared);
    }
    let (mut project, work) = CargoProject::open(args.request())?;
    let trains = args.shared.layout.is_none() && args.shared.recording.is_empty();
    anyhow::ensure!(
        !(trains && args.shared.running.has_server() && args.shared.train.is_none()),
        "--server needs a load. Give --train a command that sends it typical requests"
    );
    let manner = Manner::of(&args.shared);
    let defaults = project.default_outputs();
    let outputs = args.shared.outputs(&defaults, defaults.clone());
    let mut config = args.shared.into_config(outputs)?;
    if let Some(benches) = project.bench_command(&args.arguments) {
        config.train = Some(Workload::Shell(benches));
        // A benchmark runs for as long as it likes, so its time and its output say nothing.
        config.training.runs.get_or_insert(1);
    } else if trains && !project.is_library() {
        config.train.get_or_insert(Workload::Arguments(args.arguments));
    }
    manner.optimize(&mut project, &work, &config)
}
