//! The flag syntax of Google's programs.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, bail, ensure};
use updraft_io::{Lines, printable, read_file};
use updraft_samples::InputKind;

/// A flag's name, default and meaning. A default of `true` or `false` makes it a switch.
pub(super) type Flag = (&'static str, &'static str, &'static str);

pub(super) const SHARED: [Flag; 3] = [
    ("llvm", "", "The LLVM release that will read the profiles (default: the binary's own)"),
    ("flagfile", "", "A file with more flags, one a line"),
    ("help", "false", "Print this list"),
];
/// The logging library's flags, which scripts pass out of habit.
const IGNORED: [Flag; 6] = [
    ("logtostderr", "false", ""),
    ("alsologtostderr", "false", ""),
    ("stderrthreshold", "", ""),
    ("minloglevel", "", ""),
    ("log_dir", "", ""),
    ("v", "", ""),
];
const LARGEST_LIST: u64 = 64 << 20;

pub(super) struct Flags {
    known: Vec<Flag>,
    given: HashMap<&'static str, OsString>,
}

/// The lines of a file that are neither blank nor comments.
pub(super) fn list_file(path: &OsStr) -> anyhow::Result<Vec<OsString>> {
    let content = read_file(Path::new(path), LARGEST_LIST)?;
    let lines = Lines::new(&content);
    let lines = lines.iter().filter(|(_, line)| !line.starts_with(b"#"));
    Ok(lines.map(|(_, line)| OsStr::from_bytes(line).into()).collect())
}

pub(super) fn split_paths(list: &OsStr, separator: u8) -> impl Iterator<Item = PathBuf> {
    let parts = list.as_bytes().split(move |&byte| byte == separator);
    parts.filter(|part| !part.is_empty()).map(|part| OsStr::from_bytes(part).into())
}

pub(super) fn is_switch((_, default, _): &Flag) -> bool {
    matches!(*default, "true" | "false")
}

impl Flags {
    pub(super) fn new(own: &[Flag], arguments: &[OsString]) -> anyhow::Result<Self> {
        let mut flags = Self { known: [own, &SHARED, &IGNORED].concat(), given: HashMap::new() };
        flags.parse(arguments, true).map(|()| flags)
    }

    fn find(&self, name: &[u8]) -> Option<Flag> {
        self.known.iter().copied().find(|flag| flag.0.as_bytes() == name)
    }

    fn parse(&mut self, arguments: &[OsString], may_include: bool) -> anyhow::Result<()> {
        let mut words = arguments.iter().map(|word| word.as_bytes());
        while let Some(word) = words.next() {
            let ([b'-', b'-', flag @ ..] | [b'-', flag @ ..]) = word else {
                bail!("`{}` is not a flag. Write --NAME=VALUE, or see --help", printable(word));
            };
            let mut parts = flag.splitn(2, |&byte| byte == b'=');
            let (name, value) = (parts.next().unwrap_or_default(), parts.next());
            let negated =
                name.strip_prefix(b"no").and_then(|name| self.find(name)).filter(is_switch);
            let (name, value): (_, &[u8]) = match (self.find(name), negated, value) {
                (Some(flag), _, Some(value)) => (flag.0, value),
                (Some(flag), _, None) if is_switch(&flag) => (flag.0, b"true"),
                (Some((name, ..)), _, None) => {
                    (name, words.next().with_context(|| format!("--{name} needs a value"))?)
                }
                (None, Some(flag), None) => (flag.0, b"false"),
                _ => bail!("unknown flag `{}`. See --help", printable(word)),
            };
            if name == "flagfile" {
                ensure!(
                    may_include,
                    "a flag file names another one. Give both on the command line"
                );
                self.parse(&list_file(OsStr::from_bytes(value))?, false)?;
            }
            self.given.insert(name, OsStr::from_bytes(value).into());
        }
        Ok(())
    }

    /// The value, if the command line has one that is not empty.
    pub(super) fn given(&self, name: &str) -> Option<&OsStr> {
        self.given.get(name).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    pub(super) fn value(&self, name: &str) -> &OsStr {
        self.given(name)
            .unwrap_or_else(|| self.find(name.as_bytes()).expect("a known flag").1.as_ref())
    }

    fn read<T>(
        &self,
        name: &str,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> anyhow::Result<T> {
        let value = self.value(name);
        let complaint =
            || format!("--{name} is `{}`, but must be {expected}", printable(value.as_bytes()));
        value.to_str().and_then(|text| parse(&text.to_ascii_lowercase())).with_context(complaint)
    }

    pub(super) fn switch(&self, name: &str) -> anyhow::Result<bool> {
        self.read(name, "true or false", |text| match text {
            "true" | "t" | "yes" | "y" | "1" => Some(true),
            "false" | "f" | "no" | "n" | "0" => Some(false),
            _ => None,
        })
    }

    pub(super) fn number<T: FromStr>(&self, name: &str) -> anyhow::Result<T> {
        self.read(name, "a whole number", |text| text.parse().ok())
    }

    /// The type of input that a flag insists on, if it was given.
    pub(super) fn input_kind(
        &self,
        name: &str,
        kinds: &[(&str, InputKind)],
    ) -> anyhow::Result<Option<InputKind>> {
        let names: Vec<_> = kinds.iter().map(|&(name, _)| name).collect();
        let find = |text: &str| {
            kinds.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|it| it.1)
        };
        self.given(name).map(|_| self.read(name, &names.join(" or "), find)).transpose()
    }

    pub(super) fn print_help(&self, tool: &str) -> std::io::Result<()> {
        let mut out = std::io::stdout().lock();
        writeln!(out, "Usage: updraft compat {tool} [--FLAG=VALUE]...\n")?;
        for (name, default, meaning) in self.known.iter().filter(|flag| !flag.2.is_empty()) {
            writeln!(out, "  --{name}={default}\n      {meaning}")?;
        }
        Ok(())
    }
}
