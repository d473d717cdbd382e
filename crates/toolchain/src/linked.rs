//! What happens to a file between the linker and the rest of its build.

use std::collections::HashSet;
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use object::read::elf::{ElfFile, FileHeader, SectionHeader, Sym};
use object::{Endianness, ReadCache, elf};
use updraft_binary::{Binary, BuildId};

use crate::error::{cannot, fail, shown};
use crate::wrapper::{Plan, run_compiler};
use crate::{Error, files};

/// Keeps the file with its symbols, and then does the stripping that was taken out of the link.
pub(crate) fn finish(plan: &Plan, output: &Path, strip: bool) -> Result<(), Error> {
    if let Some(id) = BuildId::of_file(output) {
        repair_unwind_index(output)?;
        if plan.stage.layout().is_some() {
            give_parts_a_type(output)?;
        }
        let kept = plan.links().join(id.to_string());
        // GNU strip rewrites a file in place, so a hard link would not keep its symbols. Only the
        // likely result is copied, as a copy of every file would double the size of the build.
        if strip || may_become(output, &plan.names) {
            files::copy_over(output, &kept)?;
        } else {
            let _ = fs::hard_link(output, &kept);
        }
    }
    if strip {
        let Some(tool) = &plan.strip else {
            fail!(Tool, "the build strips its output. Install binutils")
        };
        if !run_compiler(Command::new(tool).arg("--strip-all").arg(output))?.success() {
            fail!(Tool, "{} failed on {}. Build without stripping", shown(tool), shown(output));
        }
    }
    Ok(())
}

/// Whether a link's `output` may be a file that is being optimized, under a temporary name.
pub(crate) fn may_become(output: &Path, names: &[String]) -> bool {
    let stem = |name: &str| name.split('.').next().unwrap_or_default().replace('-', "_");
    let own = stem(&output.file_name().unwrap_or_default().to_string_lossy());
    names.iter().any(|name| own.contains(&stem(name)) || stem(name).contains(&own))
}

/// The file at `path` as it was before any stripping.
pub(crate) fn unstripped(links: &Path, path: &Path) -> PathBuf {
    let kept = BuildId::of_file(path).map(|id| links.join(id.to_string()));
    kept.filter(|kept| kept.exists()).unwrap_or_else(|| path.to_owned())
}

/// The functions that have no block map.
pub(crate) struct Unmapped {
    /// Their percentage of all function bytes.
    pub(crate) percent: u64,
    /// The percentage of their own bytes that is Rust.
    pub(crate) rust_percent: u64,
}

impl Unmapped {
    /// Measures them, and returns `None` if they are too few to matter.
    pub(crate) fn if_notable(binary: &Binary) -> Option<Self> {
        let (mut all, mut unmapped, mut rust, mut previous) = (0_u64, 0_u64, 0_u64, None);
        for symbol in binary.symbols().iter().filter(|it| it.is_function && it.size > 0) {
            if previous.replace(symbol.address) != Some(symbol.address) {
                all = all.saturating_add(symbol.size);
                if binary.block_map().source_block(symbol.address).is_none() {
                    unmapped = unmapped.saturating_add(symbol.size);
                    rust = rust.saturating_add(if is_rust(&symbol.name) { symbol.size } else { 0 });
                }
            }
        }
        // Start-up code is most of a tiny program.
        (unmapped > 16 << 10 && unmapped > all / 5).then(|| Self {
            percent: unmapped / (all / 100),
            rust_percent: rust / (unmapped / 100),
        })
    }
}

/// The older of Rust's two manglings is that of C++, with a hash as its last part.
fn is_rust(symbol: &[u8]) -> bool {
    let is_hash = |part: &[u8]| part.starts_with(b"17h") && part.ends_with(b"E");
    symbol.starts_with(b"_R") || symbol.starts_with(b"_ZN") && symbol.windows(20).any(is_hash)
}

/// lld can write an index in which the unwinder misses functions, so that exceptions end the
/// program. GNU ld, which the ordinary build may use, does not.
fn repair_unwind_index(path: &Path) -> Result<(), Error> {
    // The build's other outputs may be of any kind. The result is checked by itself later.
    let Ok(patches) = Binary::open(path).and_then(|it| it.unwind_index_patches()) else {
        return Ok(());
    };
    let file = File::options().write(true).open(path).map_err(cannot("write", path))?;
    for patch in patches {
        file.write_all_at(&patch.bytes, patch.offset.0).map_err(cannot("write", path))?;
    }
    Ok(())
}

/// LLVM leaves the symbols of split-off parts without a type, and backtraces then skip them.
fn give_parts_a_type(path: &Path) -> Result<(), Error> {
    let binary = Binary::open(path)?;
    let map = binary.block_map();
    let parts = map.functions().iter().flat_map(|function| map.ranges_of(function).iter().skip(1));
    let starts: HashSet<_> = parts.map(|range| range.address.0).collect();
    let file = File::options().read(true).write(true).open(path).map_err(cannot("write", path))?;
    let places = untyped_symbols::<elf::FileHeader64<_>>(&file, &starts, 4)
        .or_else(|| untyped_symbols::<elf::FileHeader32<_>>(&file, &starts, 12));
    const LOCAL_FUNCTION: u8 = 2;
    for place in places.unwrap_or_default() {
        file.write_all_at(&[LOCAL_FUNCTION], place).map_err(cannot("write", path))?;
    }
    Ok(())
}

/// The file offset of the `st_info` byte of each untyped local symbol at one of `addresses`.
fn untyped_symbols<Elf: FileHeader<Endian = Endianness>>(
    file: &File,
    addresses: &HashSet<u64>,
    info_offset: u64,
) -> Option<Vec<u64>> {
    let cache = ReadCache::new(file);
    let parsed = ElfFile::<Elf, _>::parse(&cache).ok()?;
    let (endian, table) = (parsed.endian(), parsed.elf_symbol_table());
    let start: u64 =
        parsed.elf_section_table().section(table.section()).ok()?.sh_offset(endian).into();
    let parts = (0_u64..).zip(table.iter()).filter(|(_, symbol)| {
        symbol.st_type() == elf::STT_NOTYPE
            && symbol.st_bind() == elf::STB_LOCAL
            && symbol.st_size(endian).into() > 0
            && addresses.contains(&symbol.st_value(endian).into())
    });
    Some(
        parts
            .map(|(index, _)| start + index * size_of::<Elf::Sym>() as u64 + info_offset)
            .collect(),
    )
}
