//! Extracts what a [`Binary`](crate::Binary) holds, reading only the sections that it needs.

use std::fs::File;

use object::read::elf::{
    FileHeader, ProgramHeader, Rela, SectionHeader, SectionTable, Sym, SymbolTable,
};
use object::{Endianness, ReadCache, ReadRef, SectionIndex, StringTable, SymbolIndex, elf};
use rustc_hash::FxHashMap;
use updraft_io::Reader;

use crate::binary::Contents;
use crate::compiler::Compiler;
use crate::error::Problem;
use crate::map_decoder::{Encoding, decode_section};
use crate::{
    BlockMap, BuildId, FileKind, FileOffset, LinkAddress, Machine, Section, Segment, Symbol,
    producer,
};

const BLOCK_MAP: u32 = 0x6fff_4c0a;
const UNVERSIONED_BLOCK_MAP: u32 = 0x6fff_4c08;

const MOST_EXPANSION: u64 = 32;

type Data<'a> = &'a ReadCache<&'a File>;
type Symbols<'a, Elf> = SymbolTable<'a, Elf, Data<'a>>;

pub(crate) fn parse(file: &File) -> Result<Contents, Problem> {
    let data = &ReadCache::new(file);
    match object::FileKind::parse(data) {
        Ok(object::FileKind::Elf64) => {
            Parser::<elf::FileHeader64<Endianness>>::new(data)?.contents()
        }
        Ok(object::FileKind::Elf32) => {
            Parser::<elf::FileHeader32<Endianness>>::new(data)?.contents()
        }
        _ => Err(Problem::NotElf),
    }
}

struct Parser<'a, Elf: FileHeader> {
    data: Data<'a>,
    header: &'a Elf,
    endian: Endianness,
    kind: FileKind,
    sections: SectionTable<'a, Elf, Data<'a>>,
    symbols: Symbols<'a, Elf>,
    /// The address of each code section.
    code: FxHashMap<SectionIndex, u64>,
}

impl<'a, Elf: FileHeader<Endian = Endianness>> Parser<'a, Elf> {
    fn new(data: Data<'a>) -> Result<Self, Problem> {
        let header = Elf::parse(data)?;
        let endian = header.endian()?;
        let kind = match header.e_type(endian) {
            elf::ET_REL => FileKind::Relocatable,
            elf::ET_EXEC => FileKind::Executable,
            _ => FileKind::PositionIndependent,
        };
        let sections = header.sections(endian, data)?;
        let symbols = sections.symbols(endian, data, elf::SHT_SYMTAB)?;
        let mut parser =
            Self { data, header, endian, kind, sections, symbols, code: FxHashMap::default() };
        parser.refuse_overlap()?;
        parser.place_code();
        Ok(parser)
    }

    /// Rejects a file whose headers refer to the same bytes many times, because those bytes would
    /// be read and kept in memory once for each header.
    fn refuse_overlap(&self) -> Result<(), Problem> {
        let (endian, file_size) = (self.endian, self.data.len().unwrap_or(0));
        let sections = self.sections.iter().filter(|section| {
            let kind = section.sh_type(endian);
            matches!(kind.0, BLOCK_MAP | UNVERSIONED_BLOCK_MAP)
                || [elf::SHT_NOTE, elf::SHT_RELA].contains(&kind)
        });
        let segments = self.header.program_headers(endian, self.data)?.iter();
        let notes = segments.filter(|segment| segment.p_type(endian) == elf::PT_NOTE);
        let sizes = (sections.map(|section| section.sh_size(endian).into()))
            .chain(notes.map(|segment| segment.p_filesz(endian).into()));
        // A section or segment that is larger than the file is never read, so it does not count.
        let total = sizes.filter(|&size| size <= file_size).fold(0, u64::saturating_add);
        match total / MOST_EXPANSION <= file_size {
            true => Ok(()),
            false => Err(Problem::Inflated("the sum of its sections")),
        }
    }

    fn place_code(&mut self) {
        let is_code = |section: &Elf::SectionHeader| {
            section.sh_flags(self.endian).0 & elf::SHF_EXECINSTR.0 != 0
        };
        let mut code: Vec<_> =
            self.sections.enumerate().filter(|(_, section)| is_code(section)).collect();
        // The kernel packs a module's code in this order, and keeps start-up code elsewhere.
        code.sort_by_key(|(_, section)| self.name(section).starts_with(b".init"));
        let mut next = 0u64;
        for (index, section) in code {
            let mut address = section.sh_addr(self.endian).into();
            if self.kind == FileKind::Relocatable {
                address = next
                    .checked_next_multiple_of(section.sh_addralign(self.endian).into())
                    .unwrap_or(next);
                next = address.saturating_add(section.sh_size(self.endian).into());
            }
            self.code.insert(index, address);
        }
    }

    fn name(&self, section: &Elf::SectionHeader) -> &'a [u8] {
        self.sections.section_name(self.endian, section).unwrap_or_default()
    }

    fn contents(self) -> Result<Contents, Problem> {
        let block_map = self.block_map()?;
        let comments = match self.sections.section_by_name(self.endian, b".comment") {
            Some((_, section)) => section.data(self.endian, self.data)?,
            None => &[],
        };
        let symbols = self.code_symbols(&self.symbols)?;
        Ok(Contents {
            has_split_stacks: symbols.iter().any(|symbol| &*symbol.name == b"__morestack"),
            kind: self.kind,
            machine: match self.header.e_machine(self.endian) {
                elf::EM_X86_64 => Machine::X86_64,
                elf::EM_386 => Machine::I386,
                elf::EM_AARCH64 => Machine::AArch64,
                _ => Machine::Other,
            },
            build_id: self.build_id(),
            segments: self.segments()?,
            sections: self.code_sections(),
            symbols,
            exports: self.exports().unwrap_or_default(),
            llvm_major: producer::llvm_major(
                comments,
                block_map.functions().iter().map(|it| it.version).max(),
            ),
            compiler: match self.sections.section_by_name(self.endian, b".go.buildinfo") {
                Some(_) => Some(Compiler::Go),
                None => Compiler::named_in(comments),
            },
            block_map,
            has_pseudo_probes: self
                .sections
                .section_by_name(self.endian, b".pseudo_probe")
                .is_some(),
            has_dwarf: [&b".debug_info"[..], b".zdebug_info"]
                .iter()
                .any(|name| self.sections.section_by_name(self.endian, name).is_some()),
            got: [&b".got.plt"[..], b".got"]
                .iter()
                .find_map(|name| self.sections.section_by_name(self.endian, name))
                .map(|(_, section)| section.sh_addr(self.endian).into()),
        })
    }

    fn build_id(&self) -> Option<BuildId> {
        let in_sections = self.sections.iter().map(|section| section.notes(self.endian, self.data));
        let segments = self.header.program_headers(self.endian, self.data).ok()?;
        let in_segments = segments.iter().map(|segment| segment.notes(self.endian, self.data));
        let mut notes = in_sections
            .chain(in_segments)
            .flatten()
            .flatten()
            .flat_map(|notes| notes.map_while(Result::ok));
        let note = notes.find(|note| {
            note.name() == b"GNU" && note.n_type(self.endian) == elf::NT_GNU_BUILD_ID
        })?;
        BuildId::new(note.desc())
    }

    fn segments(&self) -> Result<Vec<Segment>, Problem> {
        let endian = self.endian;
        let headers = self.header.program_headers(endian, self.data)?.iter();
        let mut segments = Vec::new();
        // Only a file that has the segment with its own headers shows where the others were.
        let has_start = headers
            .clone()
            .any(|it| it.p_type(endian) == elf::PT_LOAD && it.p_filesz(endian).into() > 0);
        // A debug file has lost its segments' offsets. Linkers put each segment at the first free
        // offset that agrees with its address, so the offsets can be worked out again.
        let mut first_free = 0u64;
        for header in headers.filter(|header| header.p_type(endian) == elf::PT_LOAD) {
            let address: u64 = header.p_vaddr(endian).into();
            let size: u64 = header.p_memsz(endian).into();
            let padding =
                address.wrapping_sub(first_free).checked_rem(header.p_align(endian).into());
            let packed = first_free.wrapping_add(padding.unwrap_or(0));
            first_free = packed.wrapping_add(size);
            if header.p_flags(endian).0 & elf::PF_X.0 != 0 {
                let is_stored = !has_start || header.p_filesz(endian).into() > 0;
                let offset = if is_stored { header.p_offset(endian).into() } else { packed };
                segments.push(Segment {
                    offset: FileOffset(offset),
                    address: LinkAddress(address),
                    size,
                });
            }
        }
        Ok(segments)
    }

    fn code_sections(&self) -> Vec<Section> {
        let file_size = self.data.len().unwrap_or(0);
        let mut sections = Vec::new();
        for (index, header) in self.sections.enumerate() {
            let size: u64 = header.sh_size(self.endian).into();
            let Some(&address) = self.code.get(&index).filter(|_| size > 0) else { continue };
            let stored = header
                .file_range(self.endian)
                .filter(|&(at, size)| at.saturating_add(size) <= file_size);
            sections.push(Section {
                name: self.name(header).into(),
                addresses: LinkAddress(address)..LinkAddress(address.saturating_add(size)),
                offset: stored.map(|(offset, _)| FileOffset(offset)),
            });
        }
        sections.sort_by_key(|section| section.addresses.start);
        sections
    }

    fn code_address(
        &self,
        table: &Symbols<'a, Elf>,
        index: SymbolIndex,
    ) -> Result<Option<u64>, Problem> {
        let symbol = table.symbol(index)?;
        let section = table.symbol_section(self.endian, symbol, index)?;
        let value: u64 = symbol.st_value(self.endian).into();
        let base = section.and_then(|section| self.code.get(&section));
        Ok(base.map(|base| {
            if self.kind == FileKind::Relocatable { base.wrapping_add(value) } else { value }
        }))
    }

    fn exports(&self) -> Option<Vec<Symbol>> {
        let table = || self.sections.symbols(self.endian, self.data, elf::SHT_DYNSYM).ok();
        self.code_symbols(&self.symbols.is_empty().then(table)??).ok()
    }

    fn code_symbols(&self, table: &Symbols<'a, Elf>) -> Result<Vec<Symbol>, Problem> {
        if table.is_empty() {
            return Ok(Vec::new());
        }
        // The whole string table is read at once, because the cache would make one read for each
        // name.
        let names = self.sections.section(table.string_section())?.data(self.endian, self.data)?;
        let names: StringTable<'_> = StringTable::new(names);
        // Many symbols can share a name or its suffix, so the total size of the copies is limited.
        let mut room = self.data.len().unwrap_or(0).saturating_mul(MOST_EXPANSION).min(1 << 30);
        let mut symbols = Vec::new();
        for (index, symbol) in table.enumerate().skip(1) {
            let is_function = symbol.st_type() == elf::STT_FUNC;
            if (is_function || symbol.st_type() == elf::STT_NOTYPE)
                && let Some(address) = self.code_address(table, index)?
            {
                let name = symbol.name(self.endian, names)?;
                let left = room.checked_sub(name.len() as u64);
                room = left.ok_or(Problem::Inflated("the sum of its symbols' names"))?;
                symbols.push(Symbol {
                    name: name.into(),
                    address: LinkAddress(address),
                    size: symbol.st_size(self.endian).into(),
                    is_function,
                    is_local: symbol.is_local(),
                });
            }
        }
        symbols.sort_by_key(|symbol| symbol.address);
        Ok(symbols)
    }

    fn block_map(&self) -> Result<BlockMap, Problem> {
        let is_map = |section: &Elf::SectionHeader| {
            matches!(section.sh_type(self.endian).0, BLOCK_MAP | UNVERSIONED_BLOCK_MAP)
        };
        let mut relocated = FxHashMap::default();
        if self.kind == FileKind::Relocatable {
            for section in
                self.sections.iter().filter(|section| section.sh_type(self.endian) == elf::SHT_RELA)
            {
                let target = self.sections.section(section.info_link(self.endian))?;
                if is_map(target) {
                    self.relocate(section, target.sh_offset(self.endian).into(), &mut relocated)?;
                }
            }
        }
        let mut map = BlockMap::default();
        for section in self.sections.iter().filter(|section| is_map(section)) {
            let reader = Reader::at(
                section.data(self.endian, self.data)?,
                section.sh_offset(self.endian).into(),
            );
            let encoding = Encoding {
                has_versions: section.sh_type(self.endian).0 == BLOCK_MAP,
                has_wide_addresses: self.header.is_type_64(),
                relocated: &relocated,
            };
            decode_section(reader.big_endian(self.endian == Endianness::Big), &encoding, &mut map)?;
        }
        map.index();
        Ok(map)
    }

    /// Computes the addresses that a linker would write into a block map, keyed by file offset.
    fn relocate(
        &self,
        relocations: &Elf::SectionHeader,
        map_offset: u64,
        relocated: &mut FxHashMap<u64, u64>,
    ) -> Result<(), Problem> {
        for relocation in
            relocations.rela(self.endian, self.data)?.map_or(&[][..], |(list, _)| list)
        {
            if let Some(address) = self.code_address(
                &self.symbols,
                SymbolIndex(relocation.r_sym(self.endian, false) as usize),
            )? {
                relocated.insert(
                    map_offset.wrapping_add(relocation.r_offset(self.endian).into()),
                    address.wrapping_add_signed(relocation.r_addend(self.endian).into()),
                );
            }
        }
        Ok(())
    }
}
