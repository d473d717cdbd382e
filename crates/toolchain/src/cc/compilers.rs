//! Chooses clang or gcc, and puts wrappers where a build looks for compilers.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use updraft_io::{printable, shell_word};

use super::split_words;
use crate::discovery::{LAUNCHERS, on_path, versioned_names};
use crate::error::{cannot, fail, shown};
use crate::gcc::{self, Gcc, Linker};
use crate::wrapper::Dialect;
use crate::{Error, OLDEST_GCC, OLDEST_LLVM, Tool, files};

/// CMake looks for these beside the compiler.
const NEIGHBOURS: [&str; 3] = ["llvm-ar", "llvm-ranlib", "clang-scan-deps"];

/// The names of the drivers for C and for C++: any compiler's, gcc's and clang's.
const NAMES: [[&str; 3]; 2] = [["cc", "gcc", "clang"], ["c++", "g++", "clang++"]];
const C: usize = 0;
const CXX: usize = 1;

/// The value of `CC` or `CXX`.
#[derive(Clone)]
struct Choice {
    tool: Tool,
    is_gcc: bool,
    options: Vec<OsString>,
}

impl Choice {
    fn at(path: &Path) -> Option<Self> {
        let clang = Tool::at(path).map(|tool| (tool, false));
        let (tool, is_gcc) = clang.or_else(|| Some((Tool::gcc_at(path)?, true)))?;
        Some(Self { tool, is_gcc, options: Vec::new() })
    }

    /// The compiler for a build that names none: clang if it can follow a layout, or else gcc.
    fn by_default() -> Option<Self> {
        let clang = Tool::default_clang().and_then(|tool| Self::at(&tool.path));
        if clang
            .as_ref()
            .is_some_and(|it| it.tool.major >= OLDEST_LLVM && lld_for(&it.tool).is_some())
        {
            return clang;
        }
        Tool::default_gcc().and_then(|tool| Self::at(&tool.path)).or(clang)
    }

    fn from_variable(variable: &str) -> Result<Option<Self>, Error> {
        Self::named(variable, env::var_os(variable).unwrap_or_default())
    }

    /// `variable` is where the user has given `value`.
    fn named(variable: &str, value: OsString) -> Result<Option<Self>, Error> {
        let is_one_path = Path::new(&value).is_file();
        let words = if is_one_path { vec![value.clone()] } else { split_words(value.as_bytes()) };
        let is_launcher =
            |word: &OsString| LAUNCHERS.iter().any(|it| Path::new(word).ends_with(it));
        let mut words = words.into_iter().skip_while(is_launcher);
        let Some(program) = words.next() else { return Ok(None) };
        let value = printable(value.as_bytes());
        // A path such as /usr/lib/ccache/gcc stands for the compiler of that name.
        let cached = Path::new(&program).file_name().filter(|_| Path::new(&program).is_symlink());
        let Some(path) = on_path(&program).or_else(|| on_path(cached?)) else {
            fail!(
                Tool,
                "{variable} is {value}, which is not installed. Correct or unset {variable}"
            );
        };
        let Some(choice) = Self::at(&path) else {
            fail!(
                Tool,
                "{variable} is {value}, which is neither clang nor gcc. Set {variable} to one of \
                 them, or unset it"
            );
        };
        Ok(Some(Self { options: words.collect(), ..choice }))
    }

    /// The driver of the same compiler for `language`, which is a place in [`NAMES`].
    fn sibling(&self, language: usize) -> Option<Self> {
        let renamed = |path: &Path| {
            let name = path.file_name()?.to_str()?;
            let mut pairs = NAMES[1 - language].into_iter().zip(NAMES[language]).rev();
            let other = pairs.find_map(|(from, to)| {
                name.rsplit_once(from).map(|(prefix, suffix)| format!("{prefix}{to}{suffix}"))
            });
            Some(path.with_file_name(other?))
        };
        let real = self.tool.path.canonicalize().ok()?;
        let usual = (!self.is_gcc).then(|| real.with_file_name(NAMES[language][2]));
        let of_real = usual.or_else(|| renamed(&real));
        // `c++` can be gcc where `cc` is clang.
        let mut others =
            renamed(&self.tool.path).into_iter().chain(of_real).filter_map(|it| Self::at(&it));
        others.find(|other| other.is_gcc == self.is_gcc && other.tool.major == self.tool.major)
    }

    fn family(&self) -> &'static str {
        if self.is_gcc { "gcc" } else { "clang" }
    }

    fn name(&self) -> &OsStr {
        self.tool.path.file_name().unwrap_or_default()
    }

    /// The value to give the build. A configure step stores it, so it must name the same compiler
    /// after the run. It is the bare name if `PATH` leads to that compiler, and otherwise the
    /// wrapper, which outlives the run.
    fn value(&self, wrappers: &Path) -> OsString {
        let wrapper = wrappers.join(self.name()).into_os_string();
        let needs_quotes = shell_word(wrapper.as_bytes()) != wrapper.as_bytes();
        let is_on_path = on_path(self.name()).as_ref() == Some(&self.tool.path);
        let program = if is_on_path || needs_quotes { self.name() } else { &wrapper };
        let words = [program].into_iter().chain(self.options.iter().map(|it| &**it));
        OsString::from_vec(words.map(OsStr::as_bytes).collect::<Vec<_>>().join(&b' '))
    }
}

fn lld_for(clang: &Tool) -> Option<Tool> {
    let newest = || Tool::installed("ld.lld").into_iter().find(|it| it.major >= OLDEST_LLVM);
    clang.companion("ld.lld").or_else(newest)
}

/// The compilers of a run. It displays as the main one, for the user to read.
pub(crate) struct Compilers {
    c: Choice,
    /// A compiler can be installed without its C++ driver.
    cxx: Option<Choice>,
    /// gcc keeps the build's own linker.
    lld: Option<Tool>,
    /// The gcc that `cc` is outside the run, if clang takes its place unasked.
    displaced: Option<Tool>,
}

impl Compilers {
    pub(crate) fn choose(given: Option<&OsStr>) -> Result<Self, Error> {
        let (c, cxx) = match given {
            Some(given) => (Choice::named("--cc", given.to_owned())?, None),
            None => (Choice::from_variable("CC")?, Choice::from_variable("CXX")?),
        };
        let is_named = c.is_some() || cxx.is_some();
        let c = c.or_else(|| cxx.as_ref().map(|it| it.sibling(C).unwrap_or_else(|| it.clone())));
        let Some(c) = c.or_else(Choice::by_default) else {
            fail!(
                Tool,
                "no C compiler was found. Install clang and lld {OLDEST_LLVM} or newer, or gcc, or set CC"
            );
        };
        let cxx = cxx.or_else(|| c.sibling(CXX));
        if let Some(cxx) = cxx
            .as_ref()
            .filter(|cxx| cxx.is_gcc != c.is_gcc || c.is_gcc && cxx.tool.major != c.tool.major)
        {
            fail!(
                Tool,
                "CC is {} {} and CXX is {} {}, which cannot share a profile. Set both to one \
                 compiler, or unset one",
                c.family(),
                c.tool.major,
                cxx.family(),
                cxx.tool.major
            );
        }
        let (oldest, wanted) =
            if c.is_gcc { (OLDEST_GCC, "gcc") } else { (OLDEST_LLVM, "clang and lld") };
        if let Some(old) = [&c].into_iter().chain(&cxx).find(|it| it.tool.major < oldest) {
            fail!(
                Tool,
                "{} is {} {}. Install {wanted} {oldest} or newer, and name it in CC and CXX",
                shown(&old.tool.path),
                old.family(),
                old.tool.major
            );
        }
        if c.is_gcc {
            return Ok(Self { c, cxx, lld: None, displaced: None });
        }
        let Some(lld) = lld_for(&c.tool) else {
            fail!(
                Tool,
                "lld orders the functions, and was not found. Install lld {}",
                c.tool.major
            );
        };
        let displaced = on_path("cc").filter(|_| !is_named).and_then(|cc| Tool::gcc_at(&cc));
        Ok(Self { c, cxx, lld: Some(lld), displaced })
    }

    /// The compiler for C.
    pub(super) fn main(&self) -> &Tool {
        &self.c.tool
    }

    /// The toolchain, if it is gcc. Each link finds out which linker it has.
    pub(super) fn gcc(&self) -> Option<Gcc> {
        let root = env::current_dir().ok().filter(|it| it.to_str().is_some());
        self.c.is_gcc.then(|| Gcc { major: self.c.tool.major, linker: Linker::default(), root })
    }

    /// The same for a build without wrappers, whose linker `CC` and `LDFLAGS` choose.
    pub(crate) fn gcc_for_own_build(&self) -> Result<Option<Gcc>, Error> {
        let Some(gcc) = self.gcc() else { return Ok(None) };
        let of_link = split_words(env::var_os("LDFLAGS").unwrap_or_default().as_bytes());
        let linker = Linker::of(&self.c.tool.path, &[&self.c.options[..], &of_link].concat())?;
        Ok(Some(Gcc { linker, ..gcc }))
    }

    /// Each with its place in [`NAMES`].
    fn choices(&self) -> impl Iterator<Item = (usize, &Choice)> {
        self.cxx.iter().map(|cxx| (CXX, cxx)).chain([(C, &self.c)])
    }

    pub(super) fn linkers(&self) -> Vec<(PathBuf, PathBuf)> {
        let with_lld = |(_, choice): (_, &Choice)| {
            Some((choice.tool.path.clone(), self.lld.as_ref()?.path.clone()))
        };
        self.choices().filter_map(with_lld).collect()
    }

    /// The folder of the wrappers.
    pub(super) fn wrappers(work: &Path) -> PathBuf {
        work.join("bin")
    }

    /// How to treat the compiler that a build asks for by this usual name.
    fn dialect_of(&self, name: &str, path: &Path) -> Dialect {
        let major = |ask: fn(&Path) -> Option<Tool>| match name.rsplit_once('-') {
            Some((_, suffix)) => suffix.parse().ok(),
            None => Some(ask(path)?.major),
        };
        match (self.c.is_gcc, name.starts_with("clang")) {
            (false, true) if major(Tool::at) >= Some(OLDEST_LLVM) => Dialect::Clang,
            // Each release of gcc has its own formats for counts and for LTO.
            (true, false) if major(Tool::gcc_at) == Some(self.c.tool.major) => Dialect::Gcc,
            _ => Dialect::Unfit,
        }
    }

    /// Wraps every name that a build may ask for. Generic names, such as `cc`, lead to the chosen
    /// compiler. Every other name leads to the compiler that it names.
    pub(super) fn install(&self, work: &Path) -> Result<(), Error> {
        let folder = &Self::wrappers(work);
        std::fs::create_dir_all(folder).map_err(cannot("create", folder))?;
        let mut wrappers = BTreeMap::<OsString, _>::new();
        for name in NAMES.iter().flat_map(|names| &names[1..]).flat_map(|it| versioned_names(it)) {
            if let Some(path) = on_path(&name).filter(|it| !it.starts_with(folder)) {
                wrappers.insert(name.clone().into(), (self.dialect_of(&name, &path), path));
            }
        }
        for (language, choice) in self.choices() {
            let [open, gcc, clang] = NAMES[language];
            let (dialect, usual) =
                if choice.is_gcc { (Dialect::Gcc, gcc) } else { (Dialect::Clang, clang) };
            let chosen = (dialect, choice.tool.path.clone());
            wrappers.entry(usual.into()).or_insert(chosen.clone());
            wrappers
                .extend([open.as_ref(), choice.name()].map(|name| (name.into(), chosen.clone())));
        }
        // An earlier run may have left it, for another compiler.
        files::remove(&folder.join(NAMES[CXX][0]))?;
        for (name, (dialect, compiler)) in wrappers {
            if compiler.starts_with(folder) {
                fail!(
                    Tool,
                    "{} is updraft's own wrapper. Set CC to {} itself",
                    shown(&compiler),
                    self.c.family()
                );
            }
            dialect.install(&folder.join(name), Some(&compiler))?;
        }
        let real = self.main().path.canonicalize().map_err(cannot("read", &self.main().path))?;
        for name in NEIGHBOURS {
            let (neighbour, link) = (real.with_file_name(name), folder.join(name));
            files::remove(&link)?;
            if neighbour.exists() && !self.c.is_gcc {
                std::os::unix::fs::symlink(neighbour, &link).map_err(cannot("write", &link))?;
            }
        }
        if self.c.is_gcc { gcc::lto_cache::install(work, &self.main().path) } else { Ok(()) }
    }

    pub(super) fn offer_to(&self, build: &mut Command, folder: &Path) {
        for (language, choice) in self.choices() {
            build.env(["CC", "CXX"][language], choice.value(folder));
        }
    }
}

impl fmt::Display for Compilers {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {} ({})", self.c.family(), self.main().major, shown(&self.main().path))?;
        self.displaced.iter().try_for_each(|gcc| {
            write!(out, " in place of cc, which is gcc {}. To keep gcc, set CC=gcc", gcc.major)
        })
    }
}
