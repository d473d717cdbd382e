//! The user's training and benchmark commands.

mod job;
mod server;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::process::{Command, Stdio};

use updraft_io::shell_word;

pub use server::Server;

/// The name of the training workload in messages.
pub(crate) const TRAINING: &str = "the training command";

/// A command that runs the program.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Workload {
    /// A shell command, in which `{}` stands for the binary.
    Shell(OsString),
    /// The binary's own arguments.
    Arguments(Vec<OsString>),
    /// A server that is started for each run. Only the server is recorded, and only its CPU time counts.
    Served {
        /// How it is started and stopped.
        server: Server,
        /// The shell command that gives it work once it is ready.
        load: OsString,
    },
}

impl Workload {
    /// Whether it runs the binary that it is given, wherever that is.
    pub(crate) fn names_the_binary(&self) -> bool {
        let names = |text: &OsStr| script(text, "binary".as_ref()) != text;
        match self {
            Self::Shell(text) => names(text),
            Self::Arguments(_) => true,
            Self::Served { server, load } => names(&server.start) || names(load),
        }
    }

    /// A sentence to add where an instrumented build has not reached `exit`. It may be empty.
    pub(crate) fn advice_on_exit(&self) -> &'static str {
        match self {
            Self::Served { server: Server { stop: None, .. }, .. } => {
                ". Have the server handle SIGTERM, or give --stop a command that makes it exit"
            }
            _ => "",
        }
    }
}

fn shell(text: &OsStr, binary: &Path) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(script(text, binary));
    command
}

fn script(text: &OsStr, binary: &Path) -> OsString {
    OsString::from_vec(substitute(text.as_bytes(), binary.as_os_str().as_bytes()))
}

/// A file that was redirected to us can be read from its start by each run. A pipe cannot.
fn repeatable_input() -> Stdio {
    let path = Path::new("/dev/stdin");
    path.is_file().then(|| File::open(path).ok()).flatten().map_or_else(Stdio::null, Stdio::from)
}

/// Makes each `{}` one word, also where the user has put it inside quotes.
fn substitute(mut text: &[u8], path: &[u8]) -> Vec<u8> {
    let (mut script, mut quote) = (Vec::new(), None);
    // The quoting around each open `$(`, inside which it starts afresh.
    let mut outer = Vec::new();
    while let [byte, rest @ ..] = text {
        let mut length = 1;
        match (*byte, rest.first(), quote) {
            (b'{', Some(b'}'), _) => {
                let reopen = quote.as_slice();
                script.extend([reopen, &shell_word(path), reopen].concat());
                text = &rest[1..];
                continue;
            }
            (b'\\', Some(_), None | Some(b'"')) => length = 2,
            (b'$', Some(b'('), None | Some(b'"')) => {
                outer.push(quote.take());
                length = 2;
            }
            (b'(', _, None) => outer.push(None),
            (b')', _, None) => quote = outer.pop().flatten(),
            (b'"' | b'\'', _, None) => quote = Some(*byte),
            _ if quote == Some(*byte) => quote = None,
            _ => {}
        }
        script.extend(&text[..length]);
        text = &text[length..];
    }
    script
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_is_one_word_inside_and_outside_quotes() {
        let path = "/it's a \"$HOME\" `x`";
        let text = r#"printf '[%s]' {} "{}" '{}' --a={} "$(printf %s {})" \{} "it's {}""#;
        let printed = updraft_testkit::run(&mut shell(text.as_ref(), path.as_ref()));
        assert_eq!(printed.replace(path, "P"), "[P][P][P][--a=P][P][{}][it's P]");
    }
}
