//! Profiles of ArkCompiler's dynamic runtime.

mod bytecode;
mod diff;
mod heap;
mod names;
mod sum;
mod summary;

use std::io::Write;

use anyhow::Result;
use serde_json::json;
use updraft_ark::dynamic_ap::{self, Profile, Stored};
use updraft_io::counted;

use self::bytecode::Pairing;
use self::sum::Sum;
use super::check::Findings;
use super::diff::Changes;
use super::family::Family;
use super::flags::{Flag, Flags};
use super::input::{Input, shown};
use super::merge::{MergePolicy, Merger};
use super::show::{Format, View, print_json};

pub(crate) struct ArkDynamic;

impl ArkDynamic {
    pub(crate) const DEFAULT_THRESHOLD: u32 = 1;

    /// Reads a file for a process that does little else.
    pub(crate) fn read_stored(input: Input) -> Result<Stored> {
        heap::prepare_for(input.size());
        input.parse(Stored::from_bytes)
    }
}

/// What it is and which release wrote it.
fn origin(profile: &Profile) -> String {
    let mut text = format!("ArkCompiler dynamic profile from {}", profile.format);
    if profile.depends_on_width() {
        text += &format!(", {}", profile.format.width);
    }
    if !profile.depends_on_revision() {
        let sibling =
            if profile.format.dialect.version() == 12 { "5.0 Beta1" } else { "6.0 Beta1" };
        text += &format!(", or from {sibling}, which would write the same");
    }
    text
}

fn content(profile: &Profile) -> String {
    let methods = counted(profile.methods().count(), "method");
    format!("{methods} in {}", counted(profile.records.len(), "module"))
}

impl Family for ArkDynamic {
    fn name(&self) -> &'static str {
        "an ArkCompiler dynamic profile"
    }

    fn recognizes(&self, head: &[u8]) -> bool {
        dynamic_ap::is_profile(head)
    }

    fn flags(&self) -> &'static [Flag] {
        &[Flag::Abc, Flag::Threshold]
    }

    fn show(&self, input: Input, flags: &Flags, view: View, out: &mut dyn Write) -> Result<()> {
        let threshold = flags.heat.hotness_threshold.unwrap_or(Self::DEFAULT_THRESHOLD);
        let (path, bytecode) = (input.path().to_owned(), flags.bytecode()?);
        let mut stored = Self::read_stored(input)?;
        match view.format {
            Format::Upstream => return Ok(stored.dump(threshold, out)?),
            Format::Text => stored.profile.drop_cold(threshold),
            Format::Json => {}
        }
        let (profile, pairing) = (&stored.profile, Pairing::new(&stored.profile, bytecode));
        pairing.findings().warn_unless_current(&path);
        if view.format == Format::Text {
            writeln!(out, "{}: {}", shown(&path), origin(profile))?;
            return Ok(summary::print(profile, &pairing, view.top, out)?);
        }
        let symbols = profile.methods().filter_map(|(record, id, method)| {
            let (file, item) = pairing.code(record, id, method)?;
            let lines = file.lines(item).unwrap_or_default();
            Some(json!({
                "record": record, "method": id, "source_file": lines.file, "line": lines.first_line(),
            }))
        });
        print_json(out, "ark-dynamic", &stored, &symbols.collect::<Vec<_>>())
    }

    fn check(&self, input: Input, flags: &Flags) -> Result<Findings> {
        let profile = input.parse(Profile::from_bytes)?;
        let mut findings = Pairing::new(&profile, flags.bytecode()?).findings();
        let mut lines = vec![origin(&profile), content(&profile)];
        if !profile.format.has_known_aot_version() {
            lines.push("No known release has this AOT version, and only a compiler with the same one uses the profile".into());
        }
        findings.lines.splice(..0, lines);
        Ok(findings)
    }

    fn diff(&self, before: Input, after: Input, flags: &Flags) -> Result<Changes> {
        diff::compare(
            before.parse(Profile::from_bytes)?,
            after.parse(Profile::from_bytes)?,
            flags.bytecode()?,
        )
    }

    fn merger(&self, policy: MergePolicy) -> Option<Box<dyn Merger>> {
        Some(Box::new(Sum::new(policy)))
    }
}
