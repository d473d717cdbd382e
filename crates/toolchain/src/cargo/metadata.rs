//! Asks cargo what a workspace has.

use std::path::PathBuf;

use serde::Deserialize;

use super::CargoRequest;
use crate::error::{cannot, fail};
use crate::{Error, ErrorKind};

/// The part of `cargo metadata` that is needed.
#[derive(Deserialize)]
pub(super) struct Metadata {
    pub(super) target_directory: PathBuf,
    pub(super) workspace_root: PathBuf,
    pub(super) packages: Vec<Package>,
    pub(super) workspace_default_members: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Package {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) manifest_path: PathBuf,
    pub(super) metadata: serde_json::Value,
    pub(super) default_run: Option<String>,
    pub(super) targets: Vec<Target>,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub(super) name: String,
    pub(super) kind: Vec<String>,
}

impl Metadata {
    pub(super) fn read(request: &CargoRequest) -> Result<Self, Error> {
        let mut command = request.cargo("metadata");
        let output = command.args(["--no-deps", "--format-version=1"]).output();
        let output = output.map_err(cannot("run", command.get_program().as_ref()))?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            fail!(
                Build,
                "cargo cannot read the workspace: {}",
                complaint.trim().trim_start_matches("error: ")
            );
        }
        serde_json::from_slice(&output.stdout).map_err(|cause| {
            Error::new(
                ErrorKind::Tool,
                format!("cargo's metadata is unreadable ({cause}). Update Rust"),
            )
        })
    }
}
