//! Profiles of ArkCompiler's static runtime.

mod bytecode;
mod diff;
mod summary;

use std::io::Write;

use anyhow::Result;
use serde_json::json;
use updraft_ark::static_ap::{self, ClassContext, DumpFilter, MergeError, Method, Profile};
use updraft_io::counted;

use self::bytecode::Pairing;
use super::check::{Findings, Verdict};
use super::diff::Changes;
use super::family::Family;
use super::flags::{Flag, Flags};
use super::input::{Input, shown};
use super::merge::{MergePolicy, Merger, Rejection};
use super::show::{Format, View, print_json};

pub(crate) struct ArkStatic;

/// Every release writes the same layout.
const ORIGIN: &str = "ArkCompiler static profile from OpenHarmony 6.0 to 7.0 (format 001)";

fn content(profile: &Profile) -> String {
    format!(
        "{} in {}",
        counted(profile.methods().count(), "method"),
        counted(profile.files.len(), "abc file")
    )
}

/// The format counts no calls, so jumps and throws stand in for how much a method ran.
fn events(method: &Method) -> u64 {
    let branches = method.branches.iter().flat_map(|branch| [branch.taken, branch.not_taken]);
    branches.chain(method.throws.iter().map(|throw| throw.count)).fold(0, u64::saturating_add)
}

fn is_sorted(method: &Method) -> bool {
    method.inline_caches.is_sorted_by_key(|cache| cache.pc)
        && method.branches.is_sorted_by_key(|branch| branch.pc)
        && method.throws.is_sorted_by_key(|throw| throw.pc)
}

impl Family for ArkStatic {
    fn name(&self) -> &'static str {
        "an ArkCompiler static profile"
    }

    fn recognizes(&self, head: &[u8]) -> bool {
        static_ap::is_profile(head)
    }

    fn flags(&self) -> &'static [Flag] {
        &[Flag::Abc]
    }

    fn show(&self, input: Input, flags: &Flags, view: View, out: &mut dyn Write) -> Result<()> {
        let path = input.path().to_owned();
        let profile = input.parse(Profile::from_bytes)?;
        let pairing = Pairing::new(&profile, flags.bytecode()?);
        pairing.findings().warn_unless_current(&path);
        match view.format {
            Format::Upstream => {
                let files: Vec<_> = (0..profile.file_names.len())
                    .map(|index| pairing.current_file(index as i32))
                    .collect();
                Ok(profile.dump(&files, &DumpFilter::default(), out)?)
            }
            Format::Json => {
                let symbols = profile.methods().filter_map(|(index, offset, _)| {
                    let (file, item) = pairing.code(index, offset)?;
                    let class = file.class(item.class).map(|class| &class.descriptor);
                    let (signature, lines) =
                        (file.signature(item).ok(), file.lines(item).unwrap_or_default());
                    Some(json!({
                        "file": index, "method": offset, "class": class, "signature": signature,
                        "source_file": lines.file, "line": lines.first_line(),
                    }))
                });
                print_json(out, "ark-static", &profile, &symbols.collect::<Vec<_>>())
            }
            Format::Text => {
                writeln!(out, "{}: {ORIGIN}", shown(&path))?;
                Ok(summary::print(&profile, &pairing, view.top, out)?)
            }
        }
    }

    fn check(&self, input: Input, flags: &Flags) -> Result<Findings> {
        let profile = input.parse(Profile::from_bytes)?;
        let mut findings = Pairing::new(&profile, flags.bytecode()?).findings();
        findings.lines.splice(..0, [ORIGIN.into(), content(&profile)]);
        if let Err(error) = ClassContext::parse(&profile.class_context) {
            findings.add(Verdict::Inconsistent, format!("The compiler would reject it: {error}"));
        }
        for &index in profile.files.keys().filter(|&&index| profile.file_name(index).is_none()) {
            findings.add(
                Verdict::Inconsistent,
                format!("It has methods of file {index}, which its file table lacks"),
            );
        }
        if !profile.methods().all(|(_, _, method)| is_sorted(method)) {
            findings.lines.push("Some records are out of order, so the compiler may miss them. `updraft merge` sorts them".into());
        }
        Ok(findings)
    }

    fn diff(&self, before: Input, after: Input, flags: &Flags) -> Result<Changes> {
        diff::compare([before, after], flags.bytecode()?)
    }

    fn merger(&self, policy: MergePolicy) -> Option<Box<dyn Merger>> {
        Some(Box::new(Sum { merger: static_ap::Merger::default(), policy }))
    }
}

struct Sum {
    merger: static_ap::Merger,
    policy: MergePolicy,
}

impl Merger for Sum {
    fn add(&mut self, input: Input) -> Result<(), Rejection> {
        let profile = input.parse(Profile::from_bytes)?;
        let added = match self.policy.allow_different_builds {
            true => self.merger.add_any_build(&profile),
            false => self.merger.add(&profile),
        };
        added.map_err(|error: MergeError| match error.is_other_build() {
            true => Rejection::OtherBuild(error.to_string()),
            false => Rejection::Skip(error.to_string()),
        })
    }

    fn finish(self: Box<Self>) -> Result<(Vec<u8>, String)> {
        let profile = self.merger.finish();
        Ok((profile.to_bytes()?, content(&profile)))
    }
}
