//! The compilers of this machine, and the tools that they need.

use updraft_io::printable_path;
use updraft_toolchain::{GoTool, OLDEST_GCC, OLDEST_GO, OLDEST_LLVM, Rustc, Tool};

use crate::Verdict::{Limited, Missing, Works};
use crate::{Finding, Topic};

/// The compilers that are installed.
#[derive(Debug, Clone)]
pub struct Compilers {
    clangs: Vec<Tool>,
    gcc: Option<Tool>,
    rustc: Option<Rustc>,
    go: Option<GoTool>,
}

impl Compilers {
    /// Searches `PATH`.
    pub fn find() -> Self {
        Self {
            clangs: Tool::installed("clang"),
            gcc: Tool::default_gcc(),
            rustc: Rustc::find(),
            go: GoTool::find(),
        }
    }

    pub(crate) fn has_llvm(&self, major: u32) -> bool {
        self.clangs.iter().any(|clang| clang.major == major)
            || self.rustc.as_ref().is_some_and(|rustc| rustc.llvm_major == major)
    }

    /// Checks what optimizing a C or C++ program needs.
    pub fn examine_c(&self) -> Vec<Finding> {
        let mut findings = self.examine_clang();
        let has_clang = findings.iter().all(|finding| finding.verdict != Missing);
        let gcc = match &self.gcc {
            Some(gcc) if gcc.major >= OLDEST_GCC => {
                let when = if has_clang { "with CC=gcc" } else { "in place of clang" };
                let detail = format!(
                    "{}, is used {when}. It orders functions, and not their blocks",
                    located(gcc)
                );
                Finding::new(Works, Topic::Gcc, detail)
            }
            Some(gcc) => {
                let detail = format!(
                    "{}, is too old for updraft optimize, which needs {OLDEST_GCC}",
                    located(gcc)
                );
                Finding::new(if has_clang { Limited } else { Missing }, Topic::Gcc, detail)
                    .fix("Name a newer one in CC")
            }
            None if has_clang => return findings,
            None => Finding::new(Missing, Topic::Gcc, "not on PATH, and it or clang is needed")
                .fix("Run: sudo apt-get install gcc g++"),
        };
        for finding in
            findings.iter_mut().filter(|it| gcc.verdict == Works && it.verdict == Missing)
        {
            finding.verdict = Limited;
        }
        findings.push(gcc);
        findings
    }

    /// Checks what optimizing a Go program needs.
    pub fn examine_go(&self) -> Vec<Finding> {
        let Some(go) = &self.go else {
            return vec![Finding::new(
                Limited,
                Topic::Go,
                "not on PATH, and only Go programs need it",
            )];
        };
        let detail = format!("1.{}, {}", go.minor, printable_path(&go.path));
        if go.minor < OLDEST_GO {
            let detail =
                format!("{detail}, is too old for updraft optimize, which needs 1.{OLDEST_GO}");
            return vec![
                Finding::new(Missing, Topic::Go, detail).fix("Put a newer go first on PATH"),
            ];
        }
        vec![Finding::new(Works, Topic::Go, detail)]
    }

    fn examine_clang(&self) -> Vec<Finding> {
        let install = |major| {
            format!(
                "Run: sudo apt-get install clang-{major} lld-{major} (or your system's equivalent)"
            )
        };
        let Some(clang) = Tool::default_clang() else {
            return vec![
                Finding::new(Missing, Topic::Clang, "not on PATH").fix(install(OLDEST_LLVM)),
            ];
        };
        let major = clang.major;
        let mut detail = located(&clang);
        if major < OLDEST_LLVM {
            detail += &format!(" is too old for updraft optimize, which needs {OLDEST_LLVM}");
            return vec![Finding::new(Missing, Topic::Clang, detail).fix(install(OLDEST_LLVM))];
        }
        let others = self.clangs.iter().filter(|other| other.major != major);
        let others: Vec<_> = others.map(|other| other.major.to_string()).collect();
        if !others.is_empty() {
            detail += &format!(" (also installed: {})", others.join(", "));
        }
        let lld = match clang.companion("ld.lld") {
            Some(lld) => Finding::new(Works, Topic::Lld, located(&lld)),
            None => Finding::new(Missing, Topic::Lld, format!("no lld {major} on PATH"))
                .fix(install(major)),
        };
        let install_profdata = format!("sudo apt-get install llvm-{major} libclang-rt-{major}-dev");
        let profdata = profdata(clang.companion("llvm-profdata"), &install_profdata);
        vec![Finding::new(Works, Topic::Clang, detail), lld, profdata]
    }

    /// Checks what optimizing a Rust program needs.
    pub fn examine_rust(&self) -> Vec<Finding> {
        let Some(rustc) = &self.rustc else {
            let absent = Finding::new(Missing, Topic::Rustc, "not on PATH");
            return vec![absent.fix("Install it from https://rustup.rs")];
        };
        let version = format!("{}, with LLVM {}", rustc.release, rustc.llvm_major);
        if rustc.llvm_major < OLDEST_LLVM {
            let detail =
                format!("{version}, is too old for cargo updraft, which needs LLVM {OLDEST_LLVM}");
            return vec![Finding::new(Missing, Topic::Rustc, detail).fix("Run: rustup update")];
        }
        let lld = match rustc.lld() {
            Some(lld) => Finding::new(Works, Topic::Lld, located(&lld)),
            None => Finding::new(Missing, Topic::Lld, "not on PATH")
                .fix("Run: sudo apt-get install lld"),
        };
        let profdata = profdata(rustc.profdata(), "rustup component add llvm-tools");
        vec![Finding::new(Works, Topic::Rustc, version), lld, profdata]
    }
}

fn profdata(found: Option<Tool>, install: &str) -> Finding {
    match found {
        Some(tool) => Finding::new(Works, Topic::Profdata, located(&tool)),
        None => Finding::new(
            Limited,
            Topic::Profdata,
            "none of this release, and --pgo and --effort full need it",
        )
        .fix(format!("Run: {install}")),
    }
}

fn located(tool: &Tool) -> String {
    format!("{}, {}", tool.major, printable_path(&tool.path))
}
