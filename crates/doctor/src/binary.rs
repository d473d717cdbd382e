//! Whether a binary has what a layout needs.

use std::collections::BTreeMap;

use updraft_binary::{Binary, Compiler, Lack};
use updraft_io::printable;

use crate::Verdict::{Limited, Missing, Works};
use crate::{Compilers, Finding, Topic};

/// Checks whether `binary` can be laid out, with the `compilers` of this machine.
pub fn examine_binary(binary: &Binary, compilers: &Compilers) -> Vec<Finding> {
    if binary.require_block_map().is_err() {
        return vec![unusable_block_map(binary), build_id(binary)];
    }
    let mut findings = vec![block_map(binary), build_id(binary), names(binary)];
    findings.extend(binary.llvm_major().map(|major| compiler(binary, major, compilers)));
    findings
}

fn unusable_block_map(binary: &Binary) -> Finding {
    let map = binary.block_map();
    let (detail, fix) = if map.functions().is_empty() {
        ("it has no block map", binary.remedy(Lack::BlockMap))
    } else if map.blocks().is_empty() {
        ("its block map lists no blocks", "Build without -basic-block-address-map-skip-bb-entries")
    } else {
        (
            "it was stripped of its symbols, and profiles name functions",
            "Use the unstripped file (strip --strip-debug keeps what is needed)",
        )
    };
    let needs_none = matches!(binary.compiler(), Some(Compiler::Gcc | Compiler::Go));
    Finding::new(if needs_none { Limited } else { Missing }, Topic::BlockMap, detail).fix(fix)
}

fn block_map(binary: &Binary) -> Finding {
    let map = binary.block_map();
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
        return Finding::new(Works, Topic::BlockMap, detail);
    }
    let way = match binary.compiler() {
        Some(Compiler::Rustc) => "Set lto = \"fat\" in Cargo.toml",
        _ => "Build every object and static library with a map",
    };
    Finding::new(Limited, Topic::BlockMap, detail)
        .fix(format!("The rest cannot be laid out. {way}"))
}

fn build_id(binary: &Binary) -> Finding {
    match binary.build_id() {
        Some(id) => Finding::new(Works, Topic::BuildId, id.to_string()),
        None => Finding::new(
            Limited,
            Topic::BuildId,
            "none, so a recording of another build could pass for this one",
        )
        .fix(binary.remedy(Lack::BuildId)),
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
        Finding::new(Limited, Topic::Names, detail).fix(binary.remedy(Lack::UniqueNames))
    } else if nameless > 0 {
        Finding::new(
            Limited,
            Topic::Names,
            format!("{nameless} functions have no symbol, and cannot be laid out"),
        )
        .fix("Link without --discard-all, and strip no more than --strip-debug")
    } else {
        Finding::new(Works, Topic::Names, "every function has its own")
    }
}

fn compiler(binary: &Binary, major: u32, compilers: &Compilers) -> Finding {
    if compilers.has_llvm(major) {
        return Finding::new(Works, Topic::Compiler, format!("LLVM {major}, which is installed"));
    }
    let way = match binary.compiler() {
        Some(Compiler::Rustc) => "Install the Rust that built it with rustup".to_owned(),
        _ => format!("Run: sudo apt-get install clang-{major} lld-{major}"),
    };
    Finding::new(Limited, Topic::Compiler, format!("LLVM {major}, which is not installed"))
        .fix(format!("Only that release can apply its layout. {way}"))
}
