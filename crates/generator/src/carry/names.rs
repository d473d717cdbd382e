//! Numbers the source functions of two builds alike.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use updraft_frames::{Function, Scope};

/// The number of a source function.
pub(super) type Name = u32;

pub(super) struct Names {
    /// Static functions of several files can share a name. Only those go by their file too, so that
    /// any other is found after a move.
    namesakes: FxHashSet<Arc<str>>,
    numbers: FxHashMap<(Arc<str>, Option<Box<str>>), Name>,
}

impl Names {
    pub(super) fn of(builds: [&[Function]; 2]) -> Self {
        let mut names = Self { namesakes: FxHashSet::default(), numbers: FxHashMap::default() };
        for functions in builds {
            let mut seen = FxHashSet::default();
            let repeated = functions.iter().map(|it| &it.name).filter(|&name| !seen.insert(name));
            names.namesakes.extend(repeated.cloned());
        }
        for scope in builds.into_iter().flatten().flat_map(|function| &function.scopes) {
            let (key, next) = (names.key(scope), names.count() as Name);
            names.numbers.entry(key).or_insert(next);
        }
        names
    }

    /// The builds may have been made in different folders.
    fn key(&self, scope: &Scope) -> (Arc<str>, Option<Box<str>>) {
        let path = scope.file.as_deref().filter(|_| self.namesakes.contains(&scope.name));
        (scope.name.clone(), path.and_then(|it| it.rsplit('/').next()).map(Box::from))
    }

    pub(super) fn count(&self) -> usize {
        self.numbers.len()
    }

    /// `scope` must be of one of the two builds.
    pub(super) fn number(&self, scope: &Scope) -> Name {
        self.numbers[&self.key(scope)]
    }
}
