//! What a binary has of the things that layout needs.

use std::collections::BTreeMap;

use updraft_binary::Binary;
use updraft_io::{printable, printable_path};
use updraft_toolchain::{Rustc, Tool};

use super::Finding;
use super::Verdict::{Limited, Missing, Works};

pub(super) fn examine(binary: &Binary, clangs: &[Tool], rustc: Option<&Rustc>) -> Vec<Finding> {
    let mut findings = vec![block_map(binary), build_id(binary)];
    if binary.require_block_map().is_ok() {
        findings.push(names(binary));
        findings.extend(binary.llvm_major().map(|major| compiler(major, clangs, rustc)));
    }
    findings
}

fn block_map(binary: &Binary) -> Finding {
    let map = match binary.require_block_map() {
        Ok(map) => map,
        Err(error) => {
            // The message is "FILE: PROBLEM. REMEDY", and the heading has the file already.
            let message = error.to_string();
            let message =
                message.trim_start_matches(&format!("{}: ", printable_path(binary.path())));
            let (problem, remedy) = message.split_once(". ").unwrap_or((message, ""));
            return Finding::new(Missing, "block map", problem).fix(remedy);
        }
    };
    let mapped: u64 = map.blocks().iter().map(|block| u64::from(block.size)).sum();
    let mut functions: Vec<_> =
        binary.symbols().iter().filter(|symbol| symbol.is_function).collect();
    functions.dedup_by_key(|symbol| symbol.address);
    let code = functions.iter().fold(0u64, |sum, symbol| sum.saturating_add(symbol.size));
    let percent = 100 * u128::from(mapped) / u128::from(code.max(mapped).max(1));
    let detail = format!(
        "{} blocks in {} functions, {percent}% of the code",
        map.blocks().len(),
        map.functions().len()
    );
    // Start-up code and padding are never mapped, and dominate only a tiny program.
    if percent >= 80 || code - mapped < 4096 {
        return Finding::new(Works, "block map", detail);
    }
    Finding::new(Limited, "block map", detail)
        .fix("The rest cannot be laid out. Build every object and static library with a map (for Rust, set lto = \"fat\")")
}

fn build_id(binary: &Binary) -> Finding {
    match binary.build_id() {
        Some(id) => Finding::new(Works, "build id", id.to_string()),
        None => Finding::new(
            Limited,
            "build id",
            "none, so a recording of another build could pass for this one",
        )
        .fix("Link with -Wl,--build-id"),
    }
}

fn names(binary: &Binary) -> Finding {
    let mut uses: BTreeMap<&[u8], u64> = BTreeMap::new();
    let mut nameless = 0;
    for function in binary.block_map().functions() {
        match binary.names(function).next() {
            Some(name) => *uses.entry(name).or_default() += 1,
            None => nameless += 1,
        }
    }
    uses.retain(|_, count| *count > 1);
    if let Some((name, _)) = uses.first_key_value() {
        let detail = format!(
            "{} functions share a name with another, such as {}",
            uses.values().sum::<u64>(),
            printable(name)
        );
        Finding::new(Limited, "names", detail).fix("Compile with -funique-internal-linkage-names")
    } else if nameless > 0 {
        Finding::new(
            Limited,
            "names",
            format!("{nameless} functions have no symbol, and cannot be laid out"),
        )
        .fix("Link without --discard-all, and strip no more than --strip-debug")
    } else {
        Finding::new(Works, "names", "every function has its own")
    }
}

fn compiler(major: u32, clangs: &[Tool], rustc: Option<&Rustc>) -> Finding {
    if clangs.iter().any(|clang| clang.major == major)
        || rustc.is_some_and(|rustc| rustc.llvm_major == major)
    {
        return Finding::new(Works, "compiler", format!("LLVM {major}, which is installed"));
    }
    Finding::new(Limited, "compiler", format!("LLVM {major}, which is not installed"))
        .fix(format!("Only that release can apply its layout. Run: sudo apt-get install clang-{major} lld-{major}"))
}
