//! ELF files that LLVM's `yaml2obj` makes from a list of blocks.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use updraft_testkit::run;

pub(crate) const BUILD_ID: &str = "0102030405060708090a0b0c0d0e0f1011121314";

pub(crate) struct Elf {
    pub(crate) kind: &'static str,
    pub(crate) machine: &'static str,
    /// In hex, or empty for none.
    pub(crate) build_id: &'static str,
    /// The offset, address and size of each executable segment.
    pub(crate) segments: Vec<(u64, u64, u64)>,
    pub(crate) map_version: u8,
    pub(crate) functions: Vec<Function>,
    /// Symbols of `.text` without a type.
    pub(crate) labels: Vec<(&'static str, u64)>,
}

pub(crate) struct Function {
    section: String,
    names: Vec<String>,
    /// Each has an address, and blocks of ID, offset, size and flags.
    ranges: Vec<(u64, Vec<[u64; 4]>)>,
}

fn range_end((address, blocks): &(u64, Vec<[u64; 4]>)) -> u64 {
    address + blocks.last().map_or(0, |[_, offset, size, _]| offset + size)
}

impl Elf {
    /// A PIE from lines of `function ADDRESS SECTION NAME…`, `block ID OFFSET SIZE FLAGS` and, to
    /// split a function, `range ADDRESS`. Only addresses are hex.
    pub(crate) fn new(blocks: &str) -> Self {
        let mut functions = Vec::<Function>::new();
        let range = |address| (u64::from_str_radix(address, 16).unwrap(), Vec::new());
        for line in blocks.lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["function", address, section, ref names @ ..] => functions.push(Function {
                    section: section.into(),
                    names: names.iter().map(|&name| name.into()).collect(),
                    ranges: vec![range(address)],
                }),
                ["range", address] => functions.last_mut().unwrap().ranges.push(range(address)),
                ["block", id, offset, size, flags] => {
                    let (_, blocks) = functions.last_mut().unwrap().ranges.last_mut().unwrap();
                    blocks.push([id, offset, size, flags].map(|word| word.parse().unwrap()));
                }
                _ => assert_eq!(line.trim(), ""),
            }
        }
        Self {
            kind: "DYN",
            machine: "X86_64",
            build_id: BUILD_ID,
            segments: vec![(0x1000, 0x1000, 0x1000)],
            map_version: 5,
            functions,
            labels: Vec::new(),
        }
    }

    pub(crate) fn write(&self, path: &Path) {
        let Self { kind, machine, .. } = self;
        let mut yaml = format!(
            "--- !ELF\nFileHeader: {{Class: ELFCLASS64, Data: ELFDATA2LSB, Type: ET_{kind}, Machine: EM_{machine}}}\n\
             ProgramHeaders: [\n"
        );
        for (offset, address, size) in &self.segments {
            let place = format!("Offset: {offset}, VAddr: {address}, MemSize: {size}");
            writeln!(yaml, " {{Type: PT_LOAD, Flags: [PF_X, PF_R], {place}}},").unwrap();
        }
        yaml += &format!(" ]\nSections:\n{}{}", self.code_sections(), self.block_map());
        if !self.build_id.is_empty() {
            let note = format!("{{Name: GNU, Type: NT_GNU_BUILD_ID, Desc: '{}'}}", self.build_id);
            yaml += &format!(
                "- {{Name: .note.gnu.build-id, Type: SHT_NOTE, AddressAlign: 4, Notes: [{note}]}}\n"
            );
        }
        yaml += &format!("Symbols: [\n{} ]\n", self.symbols());
        let source = path.with_extension("yaml");
        std::fs::write(&source, yaml).unwrap();
        run(Command::new("yaml2obj-22").arg(&source).arg("-o").arg(path));
        std::fs::remove_file(source).unwrap();
    }

    /// x86 code is all `ret`, so that every address decodes to a branch.
    fn code_sections(&self) -> String {
        let mut extents = BTreeMap::new();
        for function in &self.functions {
            for range in &function.ranges {
                let (start, end) = extents.entry(&function.section).or_insert((u64::MAX, 0));
                (*start, *end) = (range.0.min(*start), range_end(range).max(*end));
            }
        }
        let section = |(name, (start, end)): (_, (u64, u64))| {
            let content = match self.machine {
                "X86_64" => format!("Content: '{}'", "c3".repeat((end - start) as usize)),
                _ => format!("Size: {}", end - start),
            };
            format!(
                "- {{Name: {name}, Type: SHT_PROGBITS, Flags: [SHF_ALLOC, SHF_EXECINSTR], Address: {start}, {content}}}\n"
            )
        };
        extents.into_iter().map(section).collect()
    }

    fn block_map(&self) -> String {
        let mut entries = String::new();
        for Function { ranges, .. } in &self.functions {
            let features = if ranges.len() > 1 { 8 } else { 0 };
            write!(entries, "   {{Version: {}, Feature: {features}, BBRanges: [", self.map_version)
                .unwrap();
            for (address, blocks) in ranges {
                write!(entries, "{{BaseAddress: {address}, BBEntries: [").unwrap();
                let mut end = 0;
                for [id, offset, size, flags] in blocks {
                    let gap = offset - std::mem::replace(&mut end, offset + size);
                    write!(
                        entries,
                        "{{ID: {id}, AddressOffset: {gap}, Size: {size}, Metadata: {flags}}},"
                    )
                    .unwrap();
                }
                entries += "]},";
            }
            entries += "]},\n";
        }
        format!(
            "- Name: .llvm_bb_addr_map\n  Type: SHT_LLVM_BB_ADDR_MAP\n  Entries: [\n{entries}   ]\n"
        )
    }

    fn symbols(&self) -> String {
        let mut symbols = String::new();
        for (number, Function { section, names, ranges }) in self.functions.iter().enumerate() {
            let (address, size) = (ranges[0].0, range_end(&ranges[0]) - ranges[0].0);
            for name in names {
                // yaml2obj drops the suffix, which lets two symbols have one name.
                let place = format!("Section: {section}, Value: {address}, Size: {size}");
                writeln!(symbols, " {{Name: '{name} ({number})', Type: STT_FUNC, {place}}},")
                    .unwrap();
            }
        }
        for (name, address) in &self.labels {
            writeln!(symbols, " {{Name: {name}, Section: .text, Value: {address}}},").unwrap();
        }
        symbols
    }
}
