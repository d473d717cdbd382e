//! cc profiles: the block orders that a compiler is given.

mod diff;
mod pairing;
mod summary;

use std::io::Write;

use anyhow::{Result, bail};
use updraft_io::{counted, decode_text, printable};
use updraft_propeller::{CcProfile, CcVersion, FunctionProfile};

use super::check::Findings;
use super::diff::Changes;
use super::family::Family;
use super::flags::{Flag, Flags};
use super::input::{BadContent, Input, shown};
use super::native::Code;
use super::show::{Format, View, print_json};
use crate::terminal;
use pairing::Pairing;

pub(super) struct Cc;

fn load(input: Input) -> Result<(CcProfile, CcVersion)> {
    let path = input.path().to_owned();
    Ok(CcProfile::parse(&input.into_bytes()?).map_err(|cause| BadContent {
        path,
        problem: format!("is damaged: {cause}"),
        advice: "Correct that line, or run `updraft layout` again",
    })?)
}

fn name_of(function: &FunctionProfile) -> String {
    function.names.first().map_or_else(String::new, |name| Code::readable(name))
}

fn module_of(function: &FunctionProfile) -> String {
    function.module.as_ref().map_or_else(String::new, |name| printable(name).to_string())
}

fn placed_blocks(function: &FunctionProfile) -> usize {
    function.clusters.iter().map(Vec::len).sum()
}

fn description(profile: &CcProfile, version: CcVersion) -> [String; 2] {
    let sum =
        |count: fn(&FunctionProfile) -> usize| profile.functions.iter().map(count).sum::<usize>();
    let mut content = format!(
        "{}, with {} in {}",
        counted(profile.functions.len(), "function"),
        counted(sum(placed_blocks), "block"),
        counted(sum(|it| it.clusters.len()), "cluster")
    );
    let extras = [
        (sum(|it| it.clone_paths.len()), "clone path"),
        (sum(|it| it.prefetches.len()), "prefetch"),
    ];
    for (count, noun) in extras.into_iter().filter(|&(count, _)| count > 0) {
        content += &format!(", {}", counted(count, noun));
    }
    let readers = if version == CcVersion::V0 { "0" } else { "1, for LLVM 18 and newer" };
    [format!("cc profile, version {readers}"), content]
}

impl Family for Cc {
    fn name(&self) -> &'static str {
        "a cc profile"
    }

    fn recognizes(&self, head: &[u8]) -> bool {
        let head = decode_text(head);
        let mut lines = head.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        match lines.find(|line| !line.starts_with(['#', '@'])).map(str::as_bytes) {
            Some([b'v', digits @ ..]) => {
                !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
            }
            // Archives and other binary files can start with this character too.
            Some([b'!', first, ..]) => first.is_ascii_alphabetic() || b"_$.".contains(first),
            _ => false,
        }
    }

    fn flags(&self) -> &'static [Flag] {
        &[Flag::Binary]
    }

    fn show(&self, input: Input, flags: &Flags, view: View, out: &mut dyn Write) -> Result<()> {
        let path = input.path().to_owned();
        if view.format == Format::Upstream {
            bail!("{} is text already, and has no other dump. Use --format json", shown(&path));
        }
        let (profile, version) = load(input)?;
        let pairing = flags.binary()?.map(|binary| Pairing::new(&profile, binary)).transpose()?;
        if pairing.as_ref().is_some_and(|it| !it.findings().is_positive()) {
            terminal::warn(format_args!(
                "{} is not of that build. `updraft check` gives the details",
                shown(&path)
            ));
        }
        let entries = summary::entries(&profile, pairing.as_ref());
        if view.format == Format::Json {
            return print_json(out, "cc", summary::json(&profile, version, &entries), &[]);
        }
        let [origin, content] = description(&profile, version);
        writeln!(out, "{}: {origin}\n{content}.", shown(&path))?;
        Ok(summary::print(&entries, view.top, out)?)
    }

    fn check(&self, input: Input, flags: &Flags) -> Result<Findings> {
        let (profile, version) = load(input)?;
        let mut findings = match flags.binary()? {
            Some(binary) => Pairing::new(&profile, binary)?.findings(),
            None => Findings::default(),
        };
        findings.lines.splice(..0, description(&profile, version));
        if profile.functions.is_empty() {
            findings.verdict = super::check::Verdict::Empty;
        }
        Ok(findings)
    }

    fn diff(&self, before: Input, after: Input, flags: &Flags) -> Result<Changes> {
        let sides = [load(before)?.0, load(after)?.0];
        let pairing = |side| flags.binary()?.map(|binary| Pairing::new(side, binary)).transpose();
        Ok(diff::compare(&sides, &[pairing(&sides[0])?, pairing(&sides[1])?]))
    }
}
