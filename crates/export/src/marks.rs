//! What a compiler leaves in an ELF file besides code and DWARF.

use std::fs::File;
use std::path::Path;

use object::{Object, ObjectSection, ObjectSymbol, ReadCache};
use updraft_binary::Binary;
use updraft_io::FileError;

use crate::Error;
use crate::compiler::Compiler;

#[derive(Debug, Default)]
pub(crate) struct Marks {
    pub(crate) compiler: Option<Compiler>,
    /// Whether late passes numbered their copies of code in the discriminators.
    pub(crate) is_flow_sensitive: bool,
    /// The section `.pseudo_probe`.
    pub(crate) probes: Vec<u8>,
    /// The section `.pseudo_probe_desc`.
    pub(crate) descriptions: Vec<u8>,
}

impl Marks {
    pub(crate) fn read(binary: &Binary) -> Result<Self, Error> {
        let mut own = Self::of_file(binary.code_path())?;
        own.compiler = binary.compiler().or(own.compiler);
        let Some(debug_file) = binary.debug_file() else { return Ok(own) };
        let mut marks = Self::of_file(debug_file)?;
        // Tools differ in which sections they leave in the program.
        if marks.probes.is_empty() {
            (marks.probes, marks.descriptions) = (own.probes, own.descriptions);
        }
        marks.compiler = own.compiler;
        marks.is_flow_sensitive |= own.is_flow_sensitive;
        Ok(marks)
    }

    fn of_file(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(|cause| FileError::new("read", path, cause))?;
        Self::parse(&ReadCache::new(file)).map_err(|cause| Error::new(path, cause))
    }

    fn parse(data: &ReadCache<File>) -> object::Result<Self> {
        let elf = object::File::parse(data)?;
        let section = |name| elf.section_by_name(name).map_or(Ok(&[][..]), |it| it.data());
        // Distributions remove the comments, but Rust's standard library still shows.
        let is_rust = section(".comment")?.is_empty()
            && String::from_utf8_lossy(section(".rodata")?).contains("RUST_BACKTRACE");
        let mut variables = elf.symbols().filter(|it| it.kind() == object::SymbolKind::Data);
        Ok(Self {
            compiler: is_rust.then_some(Compiler::Rustc),
            is_flow_sensitive: variables.any(|it| it.name() == Ok("__llvm_fs_discriminator__")),
            probes: section(".pseudo_probe")?.to_vec(),
            descriptions: section(".pseudo_probe_desc")?.to_vec(),
        })
    }
}
