//! Keeps ThinLTO's cache true to the layout, which the cache's own key leaves out.
//!
//! A link for huge pages then generates no code, and one without a few stale functions generates
//! only their modules.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use updraft_layout_formats::FunctionProfile;

use super::flags::code_key;
use super::refusals::defined_symbols;
use crate::error::cannot;
use crate::key::Key;
use crate::{Error, Stage, files};

/// What the objects in the cache were generated with.
#[derive(Default)]
pub(crate) struct LtoCache {
    key: Option<Key>,
    directives: HashMap<Box<[u8]>, FunctionProfile>,
}

impl LtoCache {
    /// Removes the objects in `folder` that `stage` would generate differently.
    pub(crate) fn prepare(&mut self, stage: &Stage, folder: &Path) -> Result<(), Error> {
        let (earlier, mut next) = (std::mem::take(self), Self::default());
        next.key = Some(code_key(stage)?);
        if let Some(layout) = stage.layout() {
            for function in layout.read_cc()?.functions {
                next.directives
                    .extend(function.names.iter().map(|it| (it.clone(), function.clone())));
            }
        }
        if next.key == earlier.key {
            let names = earlier.directives.keys().chain(next.directives.keys());
            let changed: HashSet<_> = names
                .filter(|&name| earlier.directives.get(name) != next.directives.get(name))
                .collect();
            for entry in fs::read_dir(folder).map_err(cannot("read", folder))? {
                let path = entry.map_err(cannot("read", folder))?.path();
                if defined_symbols(&path)
                    .is_none_or(|all| all.iter().any(|it| changed.contains(it)))
                {
                    files::remove(&path)?;
                }
            }
        } else {
            files::empty_folder(folder)?;
        }
        *self = next;
        Ok(())
    }
}
