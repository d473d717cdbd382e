use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::compiler::{Compiler, Lack};
use crate::debug_files::{self, DebugLink};
use crate::error::Problem;
use crate::{
    BlockId, BlockMap, BuildId, CompileUnits, DebugSections, Error, FileOffset, Function,
    LinkAddress, SourceLines, elf,
};

/// An ELF file's description. Its code stays on disk until it is asked for.
///
/// A stripped program and its debug file count as one binary, whichever of them is opened.
#[derive(Debug)]
pub struct Binary {
    path: PathBuf,
    /// The path of `file`, which differs from `path` if that is a debug file.
    code_path: PathBuf,
    file: File,
    contents: Contents,
    debug_file: OnceLock<Option<PathBuf>>,
}

#[derive(Debug)]
pub(crate) struct Contents {
    pub(crate) kind: FileKind,
    pub(crate) machine: Machine,
    pub(crate) build_id: Option<BuildId>,
    pub(crate) segments: Vec<Segment>,
    pub(crate) sections: Vec<Section>,
    pub(crate) symbols: Vec<Symbol>,
    /// The symbols of `.dynsym`, which are read only if the file was stripped.
    pub(crate) exports: Vec<Symbol>,
    pub(crate) block_map: BlockMap,
    pub(crate) llvm_major: Option<u32>,
    pub(crate) compiler: Option<Compiler>,
    /// The address of the global offset table.
    pub(crate) got: Option<u64>,
    pub(crate) has_pseudo_probes: bool,
    /// Whether it was built with `-fsplit-stack`.
    pub(crate) has_split_stacks: bool,
    pub(crate) has_dwarf: bool,
}

impl Contents {
    fn has_code(&self) -> bool {
        self.sections.is_empty() || self.sections.iter().any(|section| section.offset.is_some())
    }

    /// Takes from a program's debug file what stripping removed.
    fn complete_from(&mut self, debug_file: Self) {
        if self.symbols.is_empty() {
            self.symbols = debug_file.symbols;
        }
        if self.block_map.functions().is_empty() {
            self.block_map = debug_file.block_map;
        }
        self.llvm_major = debug_file.llvm_major.or(self.llvm_major);
        self.compiler = debug_file.compiler.or(self.compiler);
        self.has_pseudo_probes |= debug_file.has_pseudo_probes;
        self.has_split_stacks |= debug_file.has_split_stacks;
    }
}

/// How a file is loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// It is loaded at a fixed address.
    Executable,
    /// It can be loaded at any address, as a PIE or a shared object can.
    PositionIndependent,
    /// A kernel module or an object file. Its code sections get consecutive addresses from 0.
    Relocatable,
}

/// An instruction set.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Machine {
    /// x86-64.
    X86_64,
    /// 32-bit x86.
    I386,
    /// 64-bit Arm.
    AArch64,
    /// An instruction set that updraft cannot decode.
    Other,
}

/// A piece of the file that is loaded as code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segment {
    /// Its start in the file.
    pub offset: FileOffset,
    /// Its start in memory.
    pub address: LinkAddress,
    /// Its length in memory.
    pub size: u64,
}

/// A section of code.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Section {
    /// Its name, such as `.text`.
    pub name: Box<[u8]>,
    /// The addresses that it covers.
    pub addresses: Range<LinkAddress>,
    pub(crate) offset: Option<FileOffset>,
}

/// A `.symtab` entry in a section of code.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Symbol {
    /// The name as the linker knows it, which need not be UTF-8.
    pub name: Box<[u8]>,
    /// Where it starts.
    pub address: LinkAddress,
    /// Its length in bytes.
    pub size: u64,
    /// Whether its type is `STT_FUNC`. The symbols of split-off parts are labels without a type.
    pub is_function: bool,
    /// Whether it is private to one compile unit.
    pub is_local: bool,
}

impl Binary {
    /// Reads the headers, the symbols and any block map.
    ///
    /// A stripped program takes its symbols from its debug file, which is found as gdb finds it.
    /// The environment variable `UPDRAFT_DEBUG_PATH` lists folders to search before
    /// `/usr/lib/debug`. A debug file takes its code from the program, if that is found by name.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut binary = Self::open_alone(path)?;
        if !binary.has_code() {
            let mut programs = debug_files::programs_of(path).flat_map(|it| Self::open_alone(&it));
            if let Some(mut program) = programs.find(Self::has_code) {
                program.contents.complete_from(binary.contents);
                program.debug_file = OnceLock::from(Some(binary.path.clone()));
                return Ok(Self { path: binary.path, ..program });
            }
        } else if binary.symbols().is_empty() {
            let debug_file = binary.find_debug_file();
            binary.debug_file = OnceLock::from(debug_file.as_ref().map(|it| it.path.clone()));
            if let Some(debug_file) = debug_file {
                binary.contents.complete_from(debug_file.contents);
            }
        }
        Ok(binary)
    }

    fn open_alone(path: &Path) -> Result<Self, Error> {
        let metadata = path.metadata().map_err(|cause| Error::reading(path, cause))?;
        if !metadata.is_file() {
            return Err(Error::new(path, Problem::NotElf));
        }
        let file = File::open(path).map_err(|cause| Error::reading(path, cause))?;
        let contents = elf::parse(&file).map_err(|problem| Error::new(path, problem))?;
        let (path, code_path) = (path.to_owned(), path.to_owned());
        Ok(Self { path, code_path, file, contents, debug_file: OnceLock::new() })
    }

    fn find_debug_file(&self) -> Option<Self> {
        let paths = debug_files::debug_files_of(&self.code_path, &self.file, self.build_id());
        paths.flat_map(|path| Self::open_alone(&path)).next()
    }

    /// The path with which it was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file that holds the code. It is the program if a debug file was opened.
    pub fn code_path(&self) -> &Path {
        &self.code_path
    }

    /// Whether the code can be read. It cannot in a debug file whose program was not found.
    pub fn has_code(&self) -> bool {
        self.contents.has_code()
    }

    /// The separate file that holds its debug information, if one was needed and found.
    pub fn debug_file(&self) -> Option<&Path> {
        if self.contents.has_dwarf {
            return None;
        }
        self.debug_file.get_or_init(|| Some(self.find_debug_file()?.path)).as_deref()
    }

    /// The name of the debug file that it links to, if that is missing or from another build.
    pub fn missing_debug_file(&self) -> Option<PathBuf> {
        if self.contents.has_dwarf || self.debug_file().is_some() {
            return None;
        }
        Some(DebugLink::of(&self.file)?.name)
    }

    /// Opens the file that holds its debug information, if any does, and otherwise its own.
    pub fn debug_sections(&self) -> Result<DebugSections, Error> {
        match self.debug_file() {
            Some(path) => DebugSections::open(path),
            None => {
                let path = &self.code_path;
                let file = self.file.try_clone().map_err(|cause| Error::reading(path, cause))?;
                DebugSections::new(path, file)
            }
        }
    }

    /// The `.dwp` file that holds its split debug information, if there is one.
    pub fn debug_package(&self) -> Option<PathBuf> {
        let program = self.code_path.canonicalize().unwrap_or_else(|_| self.code_path.clone());
        let mut stems = vec![self.code_path.clone(), program.clone()];
        if let Some(debug_file) = self.debug_file() {
            stems.push(debug_file.to_owned());
            stems.extend(program.file_name().map(|name| debug_file.with_file_name(name)));
        }
        stems.iter().map(|stem| stem.with_added_extension("dwp")).find(|path| path.is_file())
    }

    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    pub(crate) fn contents(&self) -> &Contents {
        &self.contents
    }

    /// How it is loaded.
    pub fn kind(&self) -> FileKind {
        self.contents.kind
    }

    /// Its instruction set.
    pub fn machine(&self) -> Machine {
        self.contents.machine
    }

    /// Its GNU build id.
    pub fn build_id(&self) -> Option<&BuildId> {
        self.contents.build_id.as_ref()
    }

    /// The major version of the LLVM that wrote the block map, if the file shows it.
    pub fn llvm_major(&self) -> Option<u32> {
        self.contents.llvm_major
    }

    /// The compiler that built it, if the file shows it.
    pub fn compiler(&self) -> Option<Compiler> {
        self.contents.compiler
    }

    /// How to build it so that it no longer has this `lack`, in the terms of its own compiler. It
    /// is a sentence without its full stop.
    pub fn remedy(&self, lack: Lack) -> &'static str {
        lack.remedy(self.compiler())
    }

    /// The executable segments, in file order.
    pub fn segments(&self) -> &[Segment] {
        &self.contents.segments
    }

    /// The code sections, in address order.
    pub fn sections(&self) -> &[Section] {
        &self.contents.sections
    }

    /// The code section that holds `address`.
    pub fn section_at(&self, address: LinkAddress) -> Option<&Section> {
        let after = self.sections().partition_point(|section| section.addresses.start <= address);
        self.sections()[..after].last().filter(|section| section.addresses.contains(&address))
    }

    /// The symbols in code, by address and then in table order.
    pub fn symbols(&self) -> &[Symbol] {
        &self.contents.symbols
    }

    /// The symbols that start at `address`.
    pub fn symbols_at(&self, address: LinkAddress) -> &[Symbol] {
        let from =
            &self.symbols()[self.symbols().partition_point(|symbol| symbol.address < address)..];
        &from[..from.partition_point(|symbol| symbol.address == address)]
    }

    /// The function that holds `address`. If the file has a block map, an address in a split-off
    /// part gives the function that the part belongs to. In a stripped file with no debug
    /// file, only exported functions are found.
    pub fn function_at(&self, address: LinkAddress) -> Option<&Symbol> {
        /// How many symbols are searched backwards. Labels and aliases can come between a
        /// function's symbol and an address in it.
        const MOST_SKIPPED: usize = 64;
        let map = self.block_map();
        let entry = map.source_block(address).map(|block| map[map[block].function].address);
        let address = entry.unwrap_or(address);
        let symbols =
            if self.symbols().is_empty() { &self.contents.exports } else { self.symbols() };
        let before = &symbols[..symbols.partition_point(|symbol| symbol.address <= address)];
        let near = before[before.len().saturating_sub(MOST_SKIPPED)..].iter();
        let holders = near.filter(|symbol| address.0 - symbol.address.0 < symbol.size);
        holders.min_by_key(|symbol| (std::cmp::Reverse(symbol.address), !symbol.is_function))
    }

    /// A function's name and aliases. A symbol at the same address but of another size belongs to a
    /// different function, and is left out.
    pub fn names<'a>(
        &'a self,
        function: &Function,
    ) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        let symbols = self.symbols_at(function.address).iter();
        let functions = symbols.filter(|symbol| symbol.is_function && symbol.size > 0);
        let size = functions.clone().next().map(|first| first.size);
        functions.filter(move |symbol| Some(symbol.size) == size).map(|symbol| &*symbol.name)
    }

    /// The block map, which is empty if the file has none.
    pub fn block_map(&self) -> &BlockMap {
        &self.contents.block_map
    }

    /// The block map. If there is none, the error says how to build the file with one.
    pub fn require_block_map(&self) -> Result<&BlockMap, Error> {
        let map = self.block_map();
        let problem = if map.functions().is_empty() {
            Problem::NoMap(self.remedy(Lack::BlockMap))
        } else if map.blocks().is_empty() {
            Problem::NoBlocks
        } else if !self.symbols().iter().any(|symbol| symbol.is_function) {
            Problem::Stripped
        } else {
            return Ok(map);
        };
        Err(Error::new(&self.path, problem))
    }

    /// Reads the compile units from DWARF. The result is empty if the file has no DWARF or is not
    /// yet linked.
    pub fn compile_units(&self) -> Result<CompileUnits, Error> {
        if self.kind() == FileKind::Relocatable {
            return Ok(CompileUnits::default());
        }
        let file = self.debug_sections()?;
        CompileUnits::read(&file, self.debug_package())
            .map_err(|problem| Error::new(file.path(), problem))
    }

    /// Reads the line tables from DWARF. The result is empty if the file has no DWARF or is not yet
    /// linked.
    pub fn source_lines(&self) -> Result<SourceLines, Error> {
        if self.kind() == FileKind::Relocatable {
            return Ok(SourceLines::default());
        }
        let file = self.debug_sections()?;
        SourceLines::read(&file).map_err(|problem| Error::new(file.path(), problem))
    }

    /// Reads machine code, up to the end of the section where it starts. The result is empty
    /// unless the binary [has code](Self::has_code).
    pub fn read_code(&self, addresses: Range<LinkAddress>) -> Result<Vec<u8>, Error> {
        let Some(Section { addresses: section, offset: Some(offset), .. }) =
            self.section_at(addresses.start)
        else {
            return Ok(Vec::new());
        };
        let mut code =
            vec![0; addresses.end.min(section.end).0.saturating_sub(addresses.start.0) as usize];
        let position = offset.0 + (addresses.start.0 - section.start.0);
        self.file
            .read_exact_at(&mut code, position)
            .map_err(|cause| Error::reading(&self.code_path, cause))?;
        Ok(code)
    }

    /// Visits a function's blocks with their code, which is empty where the file has none.
    pub fn visit_code(
        &self,
        function: &Function,
        mut visit: impl FnMut(BlockId, &[u8]),
    ) -> Result<(), Error> {
        let map = self.block_map();
        for range in map.ranges_of(function) {
            let code = self.read_code(range.address..map.end_of(range))?;
            for id in range.block_ids() {
                let start = map[id].address.0.wrapping_sub(range.address.0) as usize;
                let bytes = code.get(start..).and_then(|rest| rest.get(..map[id].size as usize));
                visit(id, bytes.unwrap_or_default());
            }
        }
        Ok(())
    }
}
