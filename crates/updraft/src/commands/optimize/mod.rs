use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub(super) enum Command {}

pub(super) fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {}
}
