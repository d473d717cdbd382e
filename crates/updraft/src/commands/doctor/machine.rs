//! The sources and toolchains of this machine.

use updraft_io::printable_path;
use updraft_record::Source;
use updraft_toolchain::{OLDEST_LLVM, Rustc, Tool};

use super::Finding;
use super::Verdict::{Limited, Missing, Works};

pub(super) fn sources() -> Vec<Finding> {
    let trials: Vec<_> =
        Source::ALL.iter().map(|&source| (source, updraft_record::check(source))).collect();
    let best = trials.iter().find(|(_, trial)| trial.is_ok()).map(|(source, _)| *source);
    let has_branches = best.is_some_and(|best| best != Source::Timer);
    let describe = |(source, trial): (Source, Result<(), updraft_record::Unavailable>)| match trial
    {
        Ok(()) if best == Some(source) => {
            Finding::new(Works, source.to_string(), "works, and is the default")
        }
        Ok(()) => Finding::new(Works, source.to_string(), "works"),
        Err(why) => Finding::new(
            if has_branches { Limited } else { Missing },
            source.to_string(),
            why.reason,
        )
        .fix(why.remedy),
    };
    let mut findings: Vec<_> = trials.into_iter().map(describe).collect();
    if best == Some(Source::LookAhead)
        && let Err(why) = updraft_record::check_attaching(Source::LookAhead)
    {
        findings.push(Finding::new(Limited, "record -p", why.reason).fix(why.remedy));
    }
    findings
}

pub(super) fn clang(installed: &[Tool]) -> Vec<Finding> {
    let install = |major| {
        format!("Run: sudo apt-get install clang-{major} lld-{major} (or your system's equivalent)")
    };
    let Some(clang) = Tool::default_clang() else {
        return vec![Finding::new(Missing, "clang", "not on PATH").fix(install(OLDEST_LLVM))];
    };
    let major = clang.major;
    if major < OLDEST_LLVM {
        let detail = format!(
            "{} is too old for updraft optimize, which needs {OLDEST_LLVM}",
            located(&clang)
        );
        return vec![Finding::new(Missing, "clang", detail).fix(install(OLDEST_LLVM))];
    }
    let others: Vec<_> = installed
        .iter()
        .filter(|other| other.major != major)
        .map(|other| other.major.to_string())
        .collect();
    let also = if others.is_empty() {
        String::new()
    } else {
        format!(" (also installed: {})", others.join(", "))
    };
    vec![
        Finding::new(Works, "clang", located(&clang) + &also),
        tool("lld", clang.companion("ld.lld"), || {
            Finding::new(Missing, "lld", format!("no lld {major} on PATH")).fix(install(major))
        }),
        profdata(
            clang.companion("llvm-profdata"),
            format!("sudo apt-get install llvm-{major} libclang-rt-{major}-dev"),
        ),
    ]
}

pub(super) fn rust(rustc: Option<&Rustc>) -> Vec<Finding> {
    let Some(rustc) = rustc else {
        return vec![
            Finding::new(Missing, "rustc", "not on PATH").fix("Install it from https://rustup.rs"),
        ];
    };
    let version = format!("{}, with LLVM {}", rustc.release, rustc.llvm_major);
    if rustc.llvm_major < OLDEST_LLVM {
        let detail =
            format!("{version}, is too old for cargo updraft, which needs LLVM {OLDEST_LLVM}");
        return vec![Finding::new(Missing, "rustc", detail).fix("Run: rustup update")];
    }
    vec![
        Finding::new(Works, "rustc", version),
        tool("lld", rustc.lld(), || {
            Finding::new(Missing, "lld", "not on PATH").fix("Run: sudo apt-get install lld")
        }),
        profdata(rustc.profdata(), "rustup component add llvm-tools".into()),
    ]
}

fn profdata(found: Option<Tool>, command: String) -> Finding {
    tool("llvm-profdata", found, || {
        Finding::new(Limited, "llvm-profdata", "none of this release, and --pgo needs it")
            .fix(format!("Run: {command}"))
    })
}

fn tool(name: &str, found: Option<Tool>, absent: impl FnOnce() -> Finding) -> Finding {
    found.map_or_else(absent, |tool| Finding::new(Works, name, located(&tool)))
}

fn located(tool: &Tool) -> String {
    format!("{}, {}", tool.major, printable_path(&tool.path))
}
