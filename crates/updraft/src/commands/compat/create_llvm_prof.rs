use std::ffi::OsString;
use std::process::ExitCode;

pub(super) fn run(_: &[OsString]) -> anyhow::Result<ExitCode> {
    anyhow::bail!("this command is not built yet")
}
