//! Finds the manifest whose `[package.metadata.updraft]` a request is about.

use std::path::PathBuf;

use updraft_io::printable;

use super::CargoRequest;
use super::metadata::Metadata;
use super::selection::Scope;
use crate::Error;
use crate::error::fail;

/// A package that has settings for updraft.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PackageSettings {
    /// Its `Cargo.toml`.
    pub manifest: PathBuf,
    /// Its name, if the request left a choice of packages which the settings decide.
    pub implied_package: Option<String>,
}

impl CargoRequest {
    /// A whole workspace has none, and nor has one that cargo cannot read. The run then says why.
    pub fn find_settings(&self) -> Result<Option<PackageSettings>, Error> {
        let metadata = (!self.workspace).then(|| Metadata::read(self));
        let Some(Ok(metadata)) = metadata else { return Ok(None) };
        let scope = Scope::new(&metadata, self);
        let mut meant = scope.packages();
        let is_open = meant.len() > 1 && !scope.names_any() && !self.all_bins;
        meant.retain(|it| it.metadata.get("updraft").is_some());
        if meant.len() > 1 {
            fail!(
                Selection,
                "several packages have [package.metadata.updraft]. Choose with --package among {}, \
                 or give --no-settings",
                printable(&Vec::from_iter(meant.iter().map(|it| &*it.name)).join(", "))
            );
        }
        Ok(meant.first().map(|package| PackageSettings {
            manifest: package.manifest_path.clone(),
            implied_package: is_open.then(|| package.name.clone()),
        }))
    }
}
