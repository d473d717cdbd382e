//! What a binary's headers and symbols say against changing its heap.

use std::fs::File;
use std::path::Path;

use object::read::elf::{ElfFile64, FileHeader, ProgramHeader};
use object::{Endianness, Object, ObjectSymbol, ReadCache, elf};

const COUNTING_ADDRESS_SPACE: [&str; 5] =
    ["setrlimit", "setrlimit64", "prlimit", "prlimit64", "mlockall"];

pub(super) struct Fitness {
    /// That code is for x86-64, and does nothing in a shared library.
    pub(super) takes_start_up_code: bool,
    /// It may limit or lock its own address space, against which a reserve of heap would count.
    pub(super) counts_address_space: bool,
}

impl Fitness {
    /// `None` unless `path` is a 64-bit ELF file.
    pub(super) fn of(path: &Path) -> Option<Self> {
        let data = ReadCache::new(File::open(path).ok()?);
        let file = ElfFile64::<Endianness, _>::parse(&data).ok()?;
        let (endian, header) = (file.endian(), file.elf_header());
        let is_program = header.e_type(endian) == elf::ET_EXEC
            || file.elf_program_headers().iter().any(|it| it.p_type(endian) == elf::PT_INTERP);
        // A static program has no imports, and may have lost its symbols, so nothing clears it.
        let mut imports = file.dynamic_symbols().filter(|it| it.is_undefined()).peekable();
        Some(Self {
            takes_start_up_code: is_program && header.e_machine(endian) == elf::EM_X86_64,
            counts_address_space: imports.peek().is_none()
                || imports.any(|it| it.name().is_ok_and(|it| COUNTING_ADDRESS_SPACE.contains(&it))),
        })
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn libraries_and_programs_that_limit_themselves_are_known() {
        let folder = updraft_testkit::scratch();
        for (call, flags, expected) in [
            ("getpid()", "", (true, false)),
            ("getpid()", "-no-pie -s", (true, false)),
            ("getpid()", "-static -s", (true, true)),
            ("getpid()", "-shared -fPIC", (false, false)),
            ("mlockall(1)", "-s", (true, true)),
            ("setrlimit(9, 0)", "-shared -fPIC", (false, true)),
        ] {
            let script = format!("echo 'int main() {{ {call}; }}' | gcc -w -std=c89 {flags} -xc -");
            updraft_testkit::run(Command::new("sh").args(["-c", &script]).current_dir(&folder));
            let fitness = Fitness::of(&folder.path().join("a.out")).unwrap();
            assert_eq!(
                (fitness.takes_start_up_code, fitness.counts_address_space),
                expected,
                "{script}"
            );
        }
    }
}
