//! Reads the settings that a build has chosen from its compiler's arguments.

use std::ffi::OsString;

use super::Invocation;

const DEBUG_INFORMATION: [&str; 14] = [
    "-g",
    "-g1",
    "-g2",
    "-g3",
    "-ggdb",
    "-ggdb1",
    "-ggdb2",
    "-ggdb3",
    "-glldb",
    "-gdwarf",
    "-gdwarf-2",
    "-gdwarf-3",
    "-gdwarf-4",
    "-gdwarf-5",
];

/// Of the options that switch a setting on, the one that takes effect.
pub(crate) fn in_effect<'a>(
    arguments: &'a [OsString],
    on: &[&str],
    off: &[&str],
) -> Option<&'a str> {
    let matches = |options: &[&str], word: &str| {
        options.iter().any(|it| if it.ends_with('=') { word.starts_with(it) } else { word == *it })
    };
    let mut words = arguments.iter().rev().filter_map(|word| word.to_str());
    words.find(|word| matches(on, word) || matches(off, word)).filter(|word| !matches(off, word))
}

impl Invocation {
    /// Of its options that switch a setting on, the one that takes effect.
    pub(crate) fn in_effect(&self, on: &[&str], off: &[&str]) -> Option<&str> {
        in_effect(&self.arguments, on, off)
    }

    /// Takes these two out of `flags` if they would override the build's own kind of LTO or of
    /// debug information.
    pub(crate) fn leave_own_choices(&self, flags: &mut Vec<String>, lto: &str, line_tables: &str) {
        let own_lto = self.in_effect(&["-flto", "-flto=", "-fno-lto"], &[]);
        let own_debug = self.in_effect(&DEBUG_INFORMATION, &["-g0", "-ggdb0"]);
        for (flag, choice) in [(lto, own_lto), (line_tables, own_debug)] {
            flags.retain(|it| it != flag || choice.is_none());
        }
    }
}
