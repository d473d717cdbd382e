//! `updraft optimize` and `cargo updraft`: build, record, lay out, rebuild and verify.

mod args;
mod flags;
mod progress;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::Context;
use updraft_pipeline::{Config, ErrorKind, Workload, interrupt};
use updraft_toolchain::{CargoProject, ClangProject, Ending, Project, WRAPPER_COMMAND, WorkFolder};

use crate::terminal::note;
use args::{CargoArgs, ClangArgs};
use progress::Terminal;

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
    let (build, (first, others)) =
        build.zip(binary.split_first()).context("give --build and --binary")?;
    let work = WorkFolder::open(shared.work_dir.as_deref().unwrap_or(".updraft".as_ref()))?;
    let mut project = ClangProject::open(&build, first, &work)?;
    others.iter().try_for_each(|other| project.add_binary(other))?;
    if mixed_compilers {
        project.allow_mixed_compilers();
    }
    let terminal = Terminal::new(shared.verbose);
    let beside = binary.iter().map(|it| it.with_added_extension("optimized")).collect();
    let outputs = shared.outputs(&binary, beside);
    let mut config = shared.into_config(outputs)?;
    if keep_build {
        config.ending = Ending::KeepBuild;
    }
    optimize(&mut project, &work, &config, &terminal)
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
    let terminal = Terminal::new(args.shared.verbose);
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
    optimize(&mut project, &work, &config, &terminal)
}

fn optimize(
    project: &mut dyn Project,
    work: &WorkFolder,
    config: &Config,
    terminal: &Terminal,
) -> anyhow::Result<ExitCode> {
    interrupt::catch();
    let outcome = match updraft_pipeline::optimize(project, work, config, terminal) {
        Ok(outcome) => outcome,
        Err(error) if matches!(error.kind(), ErrorKind::Test | ErrorKind::Requirement) => {
            note(format_args!("error: {error}"));
            return Ok(ExitCode::from(1));
        }
        Err(error) => {
            if error.kind() == ErrorKind::Interrupted {
                note("Interrupted");
                interrupt::obey();
            }
            return Err(error.into());
        }
    };
    writeln!(std::io::stdout(), "{outcome}")?;
    Ok(ExitCode::SUCCESS)
}
