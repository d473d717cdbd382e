//! `cargo run -p updraft-luajit-example -- SCRIPT FOLDER`

use std::path::PathBuf;
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let outcome = match &arguments[..] {
        [script, folder] => updraft_luajit_example::run(script, folder),
        _ => Err("usage: updraft-luajit-example SCRIPT FOLDER".into()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
