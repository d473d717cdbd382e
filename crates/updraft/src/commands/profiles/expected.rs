//! Opens a file for a compatible tool, each of which reads one family.

use std::path::Path;

use anyhow::{Result, ensure};

use super::family::{Family, detect};
use super::input::{Input, shown};

/// A sound file of another family is named as such, so that nobody takes it for a damaged one.
pub(crate) fn open_as(path: &Path, expected: &dyn Family) -> Result<Input> {
    let input = Input::open(path)?;
    let (found, expected) = (detect(&input)?.name(), expected.name());
    ensure!(
        found == expected,
        "{} is {found}, not {expected}. `updraft show` and `updraft merge` take any kind of profile",
        shown(path)
    );
    Ok(input)
}
