//! Picks the targets of a workspace. Where none is named, it picks one as `cargo run` would.

use std::path::PathBuf;

use updraft_io::printable;

use super::CargoRequest;
use super::metadata::{Metadata, Package, Target};
use crate::Error;
use crate::error::fail;

/// The kinds of target that are linked, and so can be optimized or run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Bin,
    Example,
    Cdylib,
    Bench,
}

impl Kind {
    /// Its name in cargo's metadata and messages.
    fn word(self) -> &'static str {
        match self {
            Self::Bin => "bin",
            Self::Example => "example",
            Self::Cdylib => "cdylib",
            Self::Bench => "bench",
        }
    }

    /// updraft's option that names one, and what to call it.
    fn option_and_noun(self) -> (&'static str, &'static str) {
        match self {
            Self::Bin => ("--bin", "program"),
            Self::Example => ("--example", "program"),
            Self::Cdylib => ("--lib", "library"),
            Self::Bench => ("--train-bench", "benchmark"),
        }
    }

    fn fits(self, target: &Target) -> bool {
        target.kind.iter().any(|kind| kind == self.word())
    }
}

/// One target to build.
pub(super) struct Choice {
    pub(super) name: String,
    kind: Kind,
    package: String,
    pub(super) package_folder: PathBuf,
}

impl Choice {
    pub(super) fn is(&self, target: &Target) -> bool {
        target.name == self.name && self.kind.fits(target)
    }

    pub(super) fn is_library(&self) -> bool {
        self.kind == Kind::Cdylib
    }

    pub(super) fn crate_name(&self) -> String {
        self.name.replace('-', "_")
    }

    pub(super) fn file_name(&self) -> String {
        if self.is_library() { format!("lib{}.so", self.crate_name()) } else { self.name.clone() }
    }

    fn option(&self) -> String {
        if self.is_library() {
            "--lib".into()
        } else {
            format!("--{}={}", self.kind.word(), self.name)
        }
    }
}

/// The targets of one cargo command.
pub(super) struct Selection {
    pub(super) choices: Vec<Choice>,
    /// The options that make cargo build them.
    pub(super) options: Vec<String>,
}

type Found<'a> = (&'a Package, &'a Target, Kind);

/// The packages that a request leaves to choose from.
pub(super) struct Scope<'a> {
    metadata: &'a Metadata,
    request: &'a CargoRequest,
    named: Vec<&'a String>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(metadata: &'a Metadata, request: &'a CargoRequest) -> Self {
        Self { metadata, request, named: request.package.iter().chain(&request.packages).collect() }
    }

    /// The programs and libraries to optimize.
    pub(super) fn binaries(&self) -> Result<Selection, Error> {
        let request = self.request;
        let named = self.named_targets().map(|(kind, name)| self.one(kind, Some(name)));
        let mut found = named.collect::<Result<Vec<_>, _>>()?;
        for (kind, is_asked) in [(Kind::Bin, request.all_bins), (Kind::Cdylib, request.lib)] {
            if is_asked {
                found.extend(self.some(kind, None)?);
            }
        }
        if found.is_empty() && (request.workspace || self.named.len() > 1) {
            found.extend([Kind::Bin, Kind::Cdylib].iter().flat_map(|&it| self.matches(it, None)));
        }
        if found.is_empty() {
            let is_near = |kind| self.matches(kind, None).iter().any(|it| self.is_chosen(it.0));
            let kind =
                if !is_near(Kind::Bin) && is_near(Kind::Cdylib) { Kind::Cdylib } else { Kind::Bin };
            found.push(self.one(kind, None)?);
        }
        Ok(self.selection(&found))
    }

    /// The packages that are named, or that have a named target, or else the default ones that link.
    pub(super) fn packages(&self) -> Vec<&'a Package> {
        let found: Vec<_> = if self.names_any() {
            self.named_targets().flat_map(|(kind, name)| self.matches(kind, Some(name))).collect()
        } else {
            let linked = [Kind::Bin, Kind::Cdylib].into_iter().flat_map(|kind| self.all(kind));
            linked.filter(|it| self.is_chosen(it.0)).collect()
        };
        let is_meant = |package: &&Package| {
            self.named.iter().any(|spec| Self::is_among(package, spec))
                || found.iter().any(|it| it.0.id == package.id)
        };
        self.metadata.packages.iter().filter(is_meant).collect()
    }

    /// Whether the request names a package or a target.
    pub(super) fn names_any(&self) -> bool {
        !self.named.is_empty() || self.named_targets().next().is_some()
    }

    fn named_targets(&self) -> impl Iterator<Item = (Kind, &'a String)> {
        let CargoRequest { bin, bins, example, examples, .. } = self.request;
        let bins = bin.iter().chain(bins).map(|name| (Kind::Bin, name));
        bins.chain(example.iter().chain(examples).map(|name| (Kind::Example, name)))
    }

    /// The benchmarks to train on.
    pub(super) fn benches(&self) -> Result<Selection, Error> {
        let whole = Self { named: Vec::new(), ..*self };
        let find = |name| self.one(Kind::Bench, name).or_else(|_| whole.one(Kind::Bench, name));
        let found = self.request.training_benches.iter().map(|name| find(Some(name)));
        Ok(whole.selection(&found.collect::<Result<Vec<_>, _>>()?))
    }

    fn selection(&self, found: &[Found]) -> Selection {
        let mut choices = Vec::<Choice>::new();
        for &(package, target, kind) in found {
            if !choices.iter().any(|it| it.is(target) && it.package == package.id) {
                let package_folder = package.manifest_path.with_file_name("");
                let (name, package) = (target.name.clone(), package.id.clone());
                choices.push(Choice { name, kind, package, package_folder });
            }
        }
        let mut options: Vec<_> = choices.iter().map(Choice::option).collect();
        // Naming a package changes how features are unified, so one is named only if it must be.
        if self.request.workspace {
            options.push("--workspace".into());
            options.extend(self.request.excluded.iter().map(|it| format!("--exclude={it}")));
        } else if !self.named.is_empty() {
            options.extend(self.named.iter().map(|it| format!("--package={it}")));
        } else if !found.iter().all(|it| self.is_chosen(it.0)) {
            options.extend(choices.iter().map(|it| format!("--package={}", it.package)));
        }
        options.sort();
        options.dedup();
        Selection { choices, options }
    }

    fn is_among(package: &Package, spec: &str) -> bool {
        spec.split('@').next() == Some(&package.name)
    }

    /// Whether cargo would build this package, given the request's options.
    fn is_chosen(&self, package: &Package) -> bool {
        if self.request.workspace {
            !self.request.excluded.iter().any(|spec| Self::is_among(package, spec))
        } else if self.named.is_empty() {
            self.metadata.workspace_default_members.contains(&package.id)
        } else {
            self.named.iter().any(|spec| Self::is_among(package, spec))
        }
    }

    fn all(&self, kind: Kind) -> Vec<Found<'a>> {
        let packages = self.metadata.packages.iter();
        let targets =
            packages.flat_map(|it| it.targets.iter().map(move |target| (it, target, kind)));
        targets.filter(|it| kind.fits(it.1)).collect()
    }

    /// Other members count only if the user has chosen no package, and the default ones have no match.
    fn matches(&self, kind: Kind, name: Option<&String>) -> Vec<Found<'a>> {
        let mut found = self.all(kind);
        found.retain(|it| name.is_none_or(|name| *name == it.1.name));
        let has_choice = self.request.workspace || !self.named.is_empty();
        if has_choice || found.iter().any(|it| self.is_chosen(it.0)) {
            found.retain(|it| self.is_chosen(it.0));
        }
        found
    }

    fn some(&self, kind: Kind, name: Option<&String>) -> Result<Vec<Found<'a>>, Error> {
        let (found, all) = (self.matches(kind, name), self.all(kind));
        let (option, noun) = kind.option_and_noun();
        match (&found[..], &all[..], kind) {
            ([_, ..], ..) => Ok(found),
            (_, [], Kind::Cdylib) => fail!(
                Selection,
                "this workspace has no cdylib. Any other library is optimized with the program that \
                 links it, so name that with --bin or --example"
            ),
            (_, [], _) => fail!(
                Selection,
                "this workspace has no {} target. Run cargo updraft in the package of a {noun}",
                kind.word()
            ),
            _ => fail!(
                Selection,
                "no such {noun}. Choose with {option} and --package among {}",
                list(&all)
            ),
        }
    }

    fn one(&self, kind: Kind, name: Option<&String>) -> Result<Found<'a>, Error> {
        let mut found = self.some(kind, name)?;
        let runs_by_default = |it: &Found| it.0.default_run.as_ref() == Some(&it.1.name);
        if found.iter().any(runs_by_default) {
            found.retain(runs_by_default);
        }
        match (&found[..], kind) {
            (&[only], _) => Ok(only),
            (_, Kind::Bin | Kind::Example) => fail!(
                Selection,
                "several programs. Choose with {} or --package among {}, or take all with --bins",
                kind.option_and_noun().0,
                list(&found)
            ),
            _ => fail!(Selection, "several targets. Choose with --package among {}", list(&found)),
        }
    }
}

fn list(found: &[Found]) -> String {
    let name = |it: &Found| format!("{} (in {})", printable(&it.1.name), printable(&it.0.name));
    found.iter().map(name).collect::<Vec<_>>().join(", ")
}
