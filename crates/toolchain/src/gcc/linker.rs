//! The linkers that gcc runs, and how each takes an order of functions.

use std::ffi::OsString;
use std::path::Path;

use serde::{Deserialize, Serialize};
use updraft_io::printable;

use crate::discovery::answer;
use crate::error::fail;
use crate::layout::{GNU_LD_ORDER, GOLD_ORDER};
use crate::{Error, LayoutFiles, lld};

/// A linker that can order functions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Linker {
    #[default]
    GnuLd,
    Gold,
    Lld,
}

impl Linker {
    /// The one that `compiler` runs with these arguments. The name `ld` can stand for any of them.
    pub(crate) fn of(compiler: &Path, arguments: &[OsString]) -> Result<Self, Error> {
        let mut asking = vec!["-Wl,--version"];
        let mut words = arguments.iter().filter_map(|word| word.to_str());
        while let Some(word) = words.next() {
            if word.starts_with("-fuse-ld=") || word.starts_with("-B") {
                asking.push(word);
                asking.extend(words.by_ref().take(usize::from(word == "-B")));
            }
        }
        // If no linker starts, the link itself will say why.
        let Some(version) = answer(compiler, &asking) else { return Ok(Self::default()) };
        let banner = version.lines().next().unwrap_or_default();
        Ok(match banner {
            _ if banner.starts_with("GNU ld") => Self::GnuLd,
            _ if banner.starts_with("GNU gold") => Self::Gold,
            _ if banner.contains("LLD ") => Self::Lld,
            _ => fail!(
                Build,
                "the build links with {}, which takes no order of functions. Link with \
                 -fuse-ld=bfd or -fuse-ld=gold for this build",
                printable(banner)
            ),
        })
    }

    /// These must come before any linker script of the project.
    pub(super) fn order_flags(self, layout: &LayoutFiles) -> Vec<String> {
        let file = |name| layout.ld.with_file_name(name).display().to_string();
        lld::to_linker(match self {
            Self::GnuLd => vec![format!("--script={}", file(GNU_LD_ORDER))],
            Self::Gold => vec![format!("--section-ordering-file={}", file(GOLD_ORDER))],
            Self::Lld => lld::order_options(layout),
        })
    }
}
