//! Finds compilers and their companions, and asks for their versions.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::env;
use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The first LLVM that writes a block map into a laid-out binary, which verification reads.
pub const OLDEST_LLVM: u32 = 19;

/// The first gcc whose counts can be moved to another folder, with `-fprofile-prefix-path`.
pub const OLDEST_GCC: u32 = 11;
/// The minor version of the first Go in which `-pgo` is more than a preview.
pub const OLDEST_GO: u32 = 21;

/// Programs that stand in for a compiler and run the next one of that name.
pub(crate) const LAUNCHERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];

/// One of LLVM's programs, or gcc.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tool {
    /// Where it is. Links are not resolved, as these programs act on the name that they are run by.
    pub path: PathBuf,
    /// Its release.
    pub major: u32,
}

impl Tool {
    /// The program at `path`, if it is clang, lld or another of LLVM's.
    pub fn at(path: &Path) -> Option<Self> {
        let major = major_in(&answer(path, &["--version"])?)?;
        Some(Self { path: path.to_owned(), major })
    }

    /// Each release on `PATH` of a program such as `clang` or `ld.lld`, newest first. Versioned
    /// names such as `clang-22` count.
    pub fn installed(name: &str) -> Vec<Self> {
        let paths = versioned_names(name).into_iter().filter_map(on_path);
        let mut tools: Vec<_> = paths.filter_map(|path| Self::at(&path)).collect();
        tools.sort_by_key(|tool| Reverse(tool.major));
        tools.dedup_by_key(|tool| tool.major);
        tools
    }

    /// The clang to build with when `CC` names none: `clang` if it is new enough, else the newest.
    pub fn default_clang() -> Option<Self> {
        Self::named("clang")
            .filter(|clang| clang.major >= OLDEST_LLVM)
            .or_else(|| Self::installed("clang").into_iter().next())
    }

    /// The program at `path`, if it is gcc. Its banner has whatever name it was run by, so its
    /// macros decide.
    pub(crate) fn gcc_at(path: &Path) -> Option<Self> {
        let macros = answer(path, &["-dM", "-E", "-xc", "/dev/null"])?;
        let major = leading_number(macros.split_once("#define __GNUC__ ")?.1)?;
        (!macros.contains("__clang__")).then(|| Self { path: path.to_owned(), major })
    }

    /// The gcc to build with when `CC` names none, and no clang is fit.
    pub fn default_gcc() -> Option<Self> {
        ["gcc", "cc"].into_iter().find_map(|name| Self::gcc_at(&on_path(name)?))
    }

    /// The program `name` of the same release, such as this clang's `ld.lld`.
    pub fn companion(&self, name: &str) -> Option<Self> {
        let beside = self.path.canonicalize().ok().map(|path| path.with_file_name(name));
        Self::of_release(name, self.major, beside)
    }

    fn of_release(name: &str, major: u32, likeliest: Option<PathBuf>) -> Option<Self> {
        let candidates = [likeliest, on_path(format!("{name}-{major}")), on_path(name)];
        let mut tools = candidates.into_iter().flatten().filter_map(|path| Self::at(&path));
        tools.find(|tool| tool.major == major)
    }

    fn named(name: &str) -> Option<Self> {
        Self::at(&on_path(name)?)
    }
}

/// The Rust compiler that cargo would use in the current folder.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Rustc {
    /// Such as `1.95.0`.
    pub release: String,
    /// The release of the LLVM inside it.
    pub llvm_major: u32,
    /// Where it keeps `rust-lld` and the programs of the `llvm-tools` component.
    pub(crate) tools: PathBuf,
}

impl Rustc {
    /// Asks `$RUSTC`, or `rustc`.
    pub fn find() -> Option<Self> {
        let program = rustc_program();
        let version = answer(&program, &["-vV"])?;
        let field = |name| version.lines().find_map(|line| line.strip_prefix(name));
        let sysroot = answer(&program, &["--print", "sysroot"])?;
        Some(Self {
            release: field("release: ")?.to_owned(),
            llvm_major: leading_number(field("LLVM version: ")?)?,
            tools: [&sysroot, "lib/rustlib", field("host: ")?, "bin"].iter().collect(),
        })
    }

    /// The lld that comes with it, or else the newest on `PATH`.
    pub fn lld(&self) -> Option<Tool> {
        Tool::at(&self.tools.join("gcc-ld/ld.lld"))
            .or_else(|| Tool::installed("ld.lld").into_iter().next())
    }

    /// An `llvm-profdata` that reads the counts of the programs that it instruments.
    pub fn profdata(&self) -> Option<Tool> {
        Tool::of_release("llvm-profdata", self.llvm_major, Some(self.tools.join("llvm-profdata")))
    }
}

/// The `go` command of `PATH`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct GoTool {
    /// Where it is.
    pub path: PathBuf,
    /// Such as 26 for Go 1.26. A module in the current folder may have chosen it.
    pub minor: u32,
}

impl GoTool {
    /// Asks it for its release.
    pub fn find() -> Option<Self> {
        let path = on_path("go")?;
        let minor = leading_number(answer(&path, &["version"])?.split_once("go1.")?.1)?;
        Some(Self { path, minor })
    }
}

pub(crate) fn rustc_program() -> PathBuf {
    env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()).into()
}

/// The archiver for the objects of `compiler`. Only LLVM's own is sure to index bitcode.
pub(crate) fn archiver_for(compiler: Option<&Path>) -> Option<PathBuf> {
    let own = compiler.and_then(|path| Tool::at(path)?.companion("llvm-ar"));
    own.map(|tool| tool.path).or_else(|| on_path("ar"))
}

/// What a program prints, if it runs and succeeds.
pub(crate) fn answer(program: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}

fn major_in(version: &str) -> Option<u32> {
    ["clang version ", "LLD ", "LLVM version "]
        .iter()
        .find_map(|mark| leading_number(version.split_once(mark)?.1))
}

fn leading_number(text: &str) -> Option<u32> {
    text.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

fn path_folders() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

/// Where a shell would find `name`, passing over the links of compiler caches.
pub(crate) fn on_path(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    let name = Path::new(name.as_ref());
    let folders = if name.components().count() > 1 { vec![PathBuf::new()] } else { path_folders() };
    let is_program = |path: &PathBuf| {
        let runs =
            path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
        runs && path.canonicalize().is_ok_and(|real| !LAUNCHERS.iter().any(|it| real.ends_with(it)))
    };
    std::path::absolute(folders.iter().map(|folder| folder.join(name)).find(is_program)?).ok()
}

/// `name` and each `name-N` that a folder of `PATH` has.
pub(crate) fn versioned_names(name: &str) -> BTreeSet<String> {
    let is_wanted = |file: &String| {
        file.strip_prefix(name).is_some_and(|rest| {
            rest.is_empty() || rest.strip_prefix('-').is_some_and(|it| it.parse::<u32>().is_ok())
        })
    };
    let entries = path_folders().into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(is_wanted).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_from_each_vendor_s_banner() {
        assert_eq!(major_in("Debian clang version 22.1.8 (1~deb12u1)\nTarget: x"), Some(22));
        assert_eq!(major_in("Ubuntu LLD 19.1.7 (compatible with GNU linkers)"), Some(19));
        assert_eq!(major_in("LLVM (http://llvm.org/):\n  LLVM version 23.0.0git"), Some(23));
        assert_eq!(major_in("gcc (Debian 12.2.0-14) 12.2.0"), None);
    }

    #[test]
    fn a_versioned_clang_has_its_own_linker() {
        let clangs = Tool::installed("clang");
        assert!(clangs.is_sorted_by(|newer, older| newer.major > older.major));
        let clang = clangs.iter().find(|clang| clang.major == 19).expect("clang-19");
        assert_eq!(clang.companion("ld.lld").map(|lld| lld.major), Some(19));
    }
}
