//! The command that optimizes a program, in the terms of its own toolchain.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use updraft_io::shell_word;

use crate::Compiler;
use crate::tally::File;

/// The command that was recorded.
#[derive(Clone, Copy)]
pub(crate) struct Training<'a> {
    pub(crate) program: &'a OsStr,
    pub(crate) arguments: &'a [OsString],
}

/// Words in capitals are for the user to fill in.
pub(crate) fn command(
    files: &[&File],
    compiler: Option<Compiler>,
    training: Option<Training<'_>>,
) -> String {
    let main = files.iter().find(|file| file.is_program()).unwrap_or(&files[0]);
    let name = Path::new(&main.path).file_name().unwrap_or_default();
    let ran_directly = training.filter(|it| Path::new(it.program).file_name() == Some(name));
    let arguments = ran_directly.map_or(" ARGUMENTS".into(), |it| after_spaces(it.arguments));
    let train = match training {
        _ if main.is_program() => format!("{{}}{arguments}"),
        Some(it) => word(it.program) + &after_spaces(it.arguments),
        None => "COMMAND".into(),
    };
    let paths = Vec::from_iter(files.iter().map(|file| word(in_tree(Path::new(&file.path)))));
    let optimize = |build: &str| {
        let (binaries, train) = (paths.join(" --binary "), word(&train));
        format!(
            "updraft optimize --effort full --build {build} --binary {binaries} --train {train}"
        )
    };
    match compiler {
        Some(Compiler::Rustc) if !main.is_program() => {
            // cargo leaves a library in its own folder, where the program does not look.
            let train = word(format!("ln -sf {{}} LIBRARY && {train}"));
            format!("cargo updraft --effort full --lib --train {train}")
        }
        Some(Compiler::Rustc) => {
            let dashes = if arguments.is_empty() { " --train '{}'" } else { " --" };
            format!("cargo updraft --effort full --bin {}{dashes}{arguments}", word(name))
        }
        Some(Compiler::Go) => optimize(&word(format!("go build -o {}", paths[0]))),
        Some(Compiler::Gcc) => format!("CC=gcc CXX=g++ {}", optimize("BUILD")),
        _ => optimize("BUILD"),
    }
}

/// A file outside the current folder is taken to be installed, so its build has it elsewhere.
fn in_tree(path: &Path) -> &OsStr {
    let relative = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
    relative.map(Path::as_os_str).or(path.file_name()).unwrap_or_default()
}

fn word(text: impl AsRef<OsStr>) -> String {
    String::from_utf8_lossy(&shell_word(text.as_ref().as_bytes())).into()
}

fn after_spaces(words: &[OsString]) -> String {
    words.iter().map(|it| format!(" {}", word(it))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rust_library_is_put_where_its_program_finds_it() {
        let file = File { path: "/gone/fast.so".into(), build_id: None, code: Default::default() };
        let training = Training { program: "python3".as_ref(), arguments: &["typical.py".into()] };
        assert_eq!(
            command(&[&file], Some(Compiler::Rustc), Some(training)),
            "cargo updraft --effort full --lib --train 'ln -sf {} LIBRARY && python3 typical.py'"
        );
    }
}
