//! Tells a Go build from a C or C++ one, before it has run.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use updraft_binary::{Binary, Compiler};

use crate::cc::{is_source, split_words};
use crate::ledger::search;

/// The program of an earlier build decides. Many C projects have a `go.mod` for their tools, or
/// run `go` before their own build, so without one both signs count only where they are plain.
pub(crate) fn is_go_build(command: &OsStr, binary: Option<&Path>) -> bool {
    if let Some(built) = binary.and_then(|path| Binary::open(path).ok()) {
        return built.compiler() == Some(Compiler::Go);
    }
    let has_c = || search(".".as_ref()).iter().any(|path| is_source(path));
    ends_with_go_build(command) || Path::new("go.mod").exists() && !has_c()
}

fn ends_with_go_build(command: &OsStr) -> bool {
    let parts = command.as_bytes().rsplit(|byte| b";&\n".contains(byte));
    let last = parts.map(split_words).find(|words| !words.is_empty()).unwrap_or_default();
    let mut from_go = last.iter().skip_while(|word| !Path::new(word).ends_with("go"));
    from_go.any(|word| word == "build" || word == "install")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_command_counts() {
        for (command, expected) in [
            ("go build -o app .", true),
            ("cd cmd && CGO_ENABLED=0 /opt/go/bin/go -C server install;", true),
            ("go build -o generate ./tools && make", false),
            ("cargo build", false),
            ("make go", false),
        ] {
            assert_eq!(ends_with_go_build(command.as_ref()), expected, "{command}");
        }
    }
}
