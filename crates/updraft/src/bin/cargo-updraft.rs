//! `cargo updraft`, which hands over to the `updraft` that was installed beside it.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let beside = std::env::current_exe().map(|own| own.with_file_name("updraft"));
    let program = beside.ok().filter(|path| path.exists()).unwrap_or_else(|| "updraft".into());
    let mut arguments = std::env::args_os().skip(1).peekable();
    // Cargo repeats the subcommand's name.
    arguments.next_if(|first| first == "updraft");
    let cause = Command::new(program).arg("cargo").args(arguments).exec();
    let advice = "Install it in the same folder as cargo-updraft";
    let _ = writeln!(std::io::stderr(), "error: cannot run updraft: {cause}. {advice}");
    ExitCode::from(2)
}
