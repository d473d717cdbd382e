//! Keys that tell whether the files of one build can serve the next.
//!
//! A key covers the content of each file that the compiler reads, and never its path, since a
//! second profile can take the name of the first.

use std::path::Path;

use twox_hash::XxHash3_128;

use crate::error::cannot;
use crate::{Error, Pgo, gcc, ledger};

/// A hash of the inputs that some part of a build depends on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Key(u128);

impl Key {
    /// The key of what the compiler's own profile-guided optimization contributes to a build.
    pub(crate) fn of_pgo(pgo: &Pgo) -> Result<Self, Error> {
        Ok(match pgo {
            Pgo::Off => Self(0),
            // The compiler does not read this folder. It writes the path into the program.
            Pgo::Instrument(folder) => Self(1).and(folder.as_os_str().as_encoded_bytes()),
            Pgo::Use(folder) if folder.is_dir() => {
                gcc::counts::files_in(folder)?.iter().try_fold(Self(4), |key, name| {
                    key.and(name.as_os_str().as_encoded_bytes()).and_file(&folder.join(name))
                })?
            }
            Pgo::Use(file) => Self(2).and_file(file)?,
            Pgo::UseSamples(file) => Self(3).and_file(file)?,
        })
    }

    /// The key of these inputs and a file's content.
    pub(crate) fn and_file(self, file: &Path) -> Result<Self, Error> {
        Ok(self.and(&ledger::hash_of(file).map_err(cannot("read", file))?.to_le_bytes()))
    }

    /// The key of these inputs and some flags.
    pub(crate) fn and_flags(self, flags: &[String]) -> Self {
        flags.iter().fold(self, |key, flag| key.and(flag.as_bytes()))
    }

    /// The key of these inputs and one more.
    pub(crate) fn and(self, input: &[u8]) -> Self {
        Self(XxHash3_128::oneshot(&[&self.0.to_le_bytes(), input].concat()))
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_is_known_by_its_content_and_not_by_its_name() {
        let scratch = updraft_testkit::scratch();
        let key = |name: &str, content: &str| {
            let path = scratch.path().join(name);
            std::fs::write(&path, content).unwrap();
            Key::of_pgo(&Pgo::Use(path)).unwrap()
        };
        assert_eq!(key("one", "counts"), key("other", "counts"));
        assert_ne!(key("one", "counts"), key("one", "other counts"));
    }
}
