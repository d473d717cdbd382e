//! Stands in for the `go` command.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::SystemTime;

use super::Go;
use crate::cc::split_words;
use crate::discovery::answer;
use crate::ledger::{Ledger, Note};
use crate::wrapper::{Plan, run_compiler};
use crate::{Error, Pgo, Toolchain, files, inputs};

/// From this release on, the linker writes a GNU build id unasked.
const FIRST_WITH_BUILD_ID: u32 = 24;

pub(crate) fn run(plan: &Plan, go: &Path, given: &[OsString]) -> Result<ExitStatus, Error> {
    let Some((start, rest)) = split_build(given) else {
        return run_compiler(Command::new(go).args(given));
    };
    Ledger::of(&plan.work).note(Note::FitCompiler, go)?;
    note_inputs(plan, go)?;
    let mut rest = rest.to_vec();
    if let Pgo::UseSamples(_) = plan.stage.pgo {
        take_values(&mut rest, "pgo");
        rest.splice(..0, Go.flags(&plan.stage).compile.into_iter().map(OsString::from));
    } else if plan.stage.is_mapped() {
        let mut inherited =
            split_words(answer(go, &["env", "GOFLAGS"]).unwrap_or_default().as_bytes());
        let mut values = take_values(&mut inherited, "ldflags");
        values.extend(take_values(&mut rest, "ldflags"));
        rest.splice(..0, recordable_links(values, plan.go_minor));
    }
    run_compiler(Command::new(go).args(start).args(rest))
}

/// Notes Go's settings, the module's folder, and the folders that its `replace` and `use` lines name.
fn note_inputs(plan: &Plan, go: &Path) -> Result<(), Error> {
    let named = answer(go, &["env", "GOENV", "GOMOD", "GOWORK"]).unwrap_or_default();
    for file in named.lines().map(Path::new).filter(|it| it.is_file()) {
        inputs::note(&plan.work, file)?;
        let text = updraft_io::read_text(file, 1 << 24)?;
        let words = text.split([' ', '\t', '\r', '\n', '"']).chain(["."]);
        let paths = words.filter(|word| word.starts_with(['.', '/']) && !word.starts_with("//"));
        let folders = paths.filter_map(|path| file.parent()?.join(path).canonicalize().ok());
        for folder in folders.filter(|_| !file.ends_with("env")) {
            inputs::note(&plan.work, &folder)?;
        }
    }
    Ok(())
}

/// The words of `go build` or `go install` that must come first, and the others.
fn split_build(given: &[OsString]) -> Option<(&[OsString], &[OsString])> {
    let folder_words = |at: usize| match given.get(at).and_then(|it| it.to_str()) {
        Some("-C" | "--C") => 2,
        Some(word) if word.starts_with("-C=") || word.starts_with("--C=") => 1,
        _ => 0,
    };
    let verb = folder_words(0);
    let builds = given.get(verb).is_some_and(|it| it == "build" || it == "install");
    given.split_at_checked(verb + 1 + folder_words(verb + 1)).filter(|_| builds)
}

/// Removes each use of the flag `name`, and returns their values.
fn take_values(arguments: &mut Vec<OsString>, name: &str) -> Vec<OsString> {
    let (mut words, mut values) = (std::mem::take(arguments).into_iter(), Vec::new());
    while let Some(word) = words.next() {
        let flag = word.to_str().and_then(|it| it.strip_prefix("--").or(it.strip_prefix('-')));
        match flag.and_then(|it| it.strip_prefix(name)) {
            Some("") => values.extend(words.next()),
            Some(rest) if rest.starts_with('=') => values.push(rest[1..].into()),
            _ => arguments.push(word),
        }
    }
    values
}

/// The user's `-ldflags`, changed so that the program keeps its DWARF and has a build id.
fn recordable_links(mut values: Vec<OsString>, minor: u32) -> Vec<OsString> {
    let lacks_id = minor < FIRST_WITH_BUILD_ID;
    if lacks_id {
        values.insert(0, OsString::new());
    }
    let completed = |value: OsString| {
        let is_stripping = |word: &OsString| {
            let name = word.to_str().and_then(|it| it.trim_start_matches('-').split('=').next());
            matches!(name, Some("s" | "w"))
        };
        // A pattern of packages can come before the first flag, as in `all=-s`.
        let text = value.to_string_lossy().replacen("=-", " -", 1);
        let mut flag = OsString::from("-ldflags=");
        flag.push(&value);
        if split_words(text.as_bytes()).iter().any(is_stripping) {
            flag.push(" -s=false -w=false");
        }
        if lacks_id {
            flag.push(format!(" -B=0x{}", files::digest(SystemTime::now())));
        }
        flag
    };
    values.into_iter().map(completed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_flags_go_after_the_verb_and_the_folder() {
        for (line, first_words) in [
            ("build -o app", Some(1)),
            ("-C server build", Some(3)),
            ("install -C=server .", Some(2)),
            ("run build", None),
            ("build -C", None),
        ] {
            let words = split_words(line.as_bytes());
            assert_eq!(split_build(&words).map(|it| it.0.len()), first_words, "{line}");
        }
    }

    #[test]
    fn only_a_link_that_strips_is_changed() {
        let mut words = split_words(b"-ldflags '-X a=-b' -v --ldflags=all=-w -ldflagsx .");
        let links = recordable_links(take_values(&mut words, "ldflags"), FIRST_WITH_BUILD_ID);
        assert_eq!(links, ["-ldflags=-X a=-b", "-ldflags=all=-w -s=false -w=false"]);
        assert_eq!(words, ["-v", "-ldflagsx", "."]);
    }
}
