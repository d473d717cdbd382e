//! Gives a benchmark's crates the symbols that they have in the program.
//!
//! A profile finds functions by symbol. Symbols hash a crate's `-Cmetadata`, which changes with
//! any feature that a dev-dependency turns on. So the programs' build notes that value, and the
//! benchmarks' build takes it over.

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs};

use super::arguments::Arguments;
use crate::error::cannot;
use crate::{Error, files};

/// This is set while benchmarks are built.
pub(super) const FOR_BENCHES: &str = "UPDRAFT_BUILDS_BENCHES";
const OPTION: &str = "metadata=";

/// The arguments of a library, with the id to use. `folder` holds the noted ones.
pub(super) fn aligned(given: &[OsString], folder: &Path) -> Result<Vec<OsString>, Error> {
    let (arguments, mut aligned) = (Arguments(given), given.to_vec());
    let is_id = |word: &&mut OsString| word.as_encoded_bytes().starts_with(OPTION.as_bytes());
    let Some(id) = aligned.iter_mut().find(is_id) else { return Ok(aligned) };
    let [name, target] = ["--crate-name", "--target"].map(|it| arguments.values(it).last());
    let note = folder.join(files::digest((env::var_os("CARGO_MANIFEST_DIR"), name, target)));
    if env::var_os(FOR_BENCHES).is_none() {
        fs::create_dir_all(folder).map_err(cannot("create", folder))?;
        files::write(&note, id.as_encoded_bytes())?;
    } else if let Some(noted) = fs::read_to_string(note).ok().filter(|it| it.len() == id.len()) {
        *id = noted.into();
    }
    Ok(aligned)
}
