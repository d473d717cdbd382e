//! The kinds of file, and what each verb needs from one.

use std::io::Write;

use anyhow::{Result, bail};

use super::abc::Abc;
use super::ark_dynamic::ArkDynamic;
use super::ark_static::ArkStatic;
use super::cc::Cc;
use super::check::Findings;
use super::diff::Changes;
use super::flags::{Flag, Flags};
use super::input::{BadContent, Input, shown};
use super::jit_log::JitLog;
use super::maple::Maple;
use super::merge::{MergePolicy, Merger};
use super::native::Native;
use super::show::View;

/// Tried in this order, so a family that recognizes loosely belongs at the end.
const FAMILIES: &[&dyn Family] = &[&ArkDynamic, &ArkStatic, &Maple, &Abc, &Native, &Cc];

pub(crate) trait Family: Sync {
    /// With its article, such as "a Maple profile".
    fn name(&self) -> &'static str;

    /// Whether a file that starts with `head` is of this family, sound or not.
    fn recognizes(&self, head: &[u8]) -> bool;

    /// The optional flags that mean something here. The verbs refuse the others.
    fn flags(&self) -> &'static [Flag];

    fn show(&self, input: Input, flags: &Flags, view: View, out: &mut dyn Write) -> Result<()>;

    /// Damage is reported as a [`BadContent`] error.
    fn check(&self, input: Input, flags: &Flags) -> Result<Findings>;

    fn diff(&self, before: Input, _after: Input, _flags: &Flags) -> Result<Changes> {
        bail!("{} is {}. Name two profiles to compare", shown(before.path()), self.name())
    }

    fn merger(&self, _policy: MergePolicy) -> Option<Box<dyn Merger>> {
        None
    }
}

pub(super) fn detect(input: &Input) -> Result<&'static dyn Family, BadContent> {
    let head = input.head();
    FAMILIES.iter().copied().find(|family| family.recognizes(head)).ok_or_else(|| {
        let start = head[..head.len().min(14)].escape_ascii();
        let (problem, advice) = match head {
            [] => ("is empty".into(), "Check that the program ran to the point where it saves"),
            _ if JitLog.recognizes(head) => (
                "is not a profile, but other text".into(),
                "If it is a JIT log, give it to `updraft show`, `check` or `report`",
            ),
            _ => (
                format!("is not a profile: at offset 0x0: expected a known magic number, but found \"{start}\""),
                "`updraft show --help` lists what updraft reads",
            ),
        };
        BadContent { path: input.path().to_owned(), problem, advice }
    })
}

/// Like [`detect`], for the verbs that also read logs, which have no magic number.
pub(super) fn detect_or_log(input: &Input) -> Result<&'static dyn Family, BadContent> {
    match detect(input) {
        Err(_) if JitLog.recognizes(input.head()) => Ok(&JitLog),
        found => found,
    }
}
