//! What a program shows to the loader and to other programs, which no candidate may change.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use object::read::elf::{Dyn, ElfFile, FileHeader, ProgramHeader, Sym};
use object::{Architecture, Endianness, Object, ReadCache, ReadRef, elf};
use updraft_io::printable;

/// Linkers differ in which of their own symbols they export.
const OF_THE_LINKER: [&str; 17] = [
    "_init",
    "_fini",
    "_start",
    "_end",
    "end",
    "_edata",
    "edata",
    "_etext",
    "etext",
    "__etext",
    "__bss_start",
    "__data_start",
    "data_start",
    "_IO_stdin_used",
    "__TMC_END__",
    "_fp_hw",
    "_dl_relocate_static_pie",
];
const NAMED_AT_MOST: usize = 3;

/// The facts of the first two fields are in words that can follow "has".
#[derive(Debug, Default)]
pub(super) struct Interface {
    /// A candidate must have these and no others.
    exact: BTreeSet<String>,
    /// A candidate must have these, and may have more.
    hardening: BTreeSet<String>,
    /// Start-up code is for x86-64, and does nothing in a shared library.
    pub(super) takes_start_up_code: bool,
    imports: BTreeSet<Vec<u8>>,
}

impl Interface {
    /// A file that is not ELF, such as a script that a build makes, has none.
    pub(super) fn of(path: &Path) -> Self {
        let Ok(file) = File::open(path) else { return Self::default() };
        let wide = Self::read::<elf::FileHeader64<_>>(&file);
        wide.or_else(|| Self::read::<elf::FileHeader32<_>>(&file)).unwrap_or_default()
    }

    /// The rest of a sentence that starts with "it", if `candidate` is not the same program.
    pub(super) fn change_in(&self, candidate: &Self) -> Option<String> {
        let lost = self.exact.difference(&candidate.exact);
        let lost = name_some("lacks", lost.chain(self.hardening.difference(&candidate.hardening)));
        lost.or_else(|| name_some("adds", candidate.exact.difference(&self.exact)))
    }

    /// A static program has no imports, and may have lost its symbols, so it may call anything.
    pub(super) fn may_call(&self, function: &str) -> bool {
        self.imports.is_empty() || self.imports.contains(function.as_bytes())
    }

    fn read<Elf: FileHeader<Endian = Endianness>>(file: &File) -> Option<Self> {
        let data = &ReadCache::new(file);
        let parsed = ElfFile::<Elf, _>::parse(data).ok()?;
        let (endian, header) = (parsed.endian(), parsed.elf_header());
        let mut interface = Self::default();
        let is_movable = header.e_type(endian) == elf::ET_DYN;
        interface.exact.extend(is_movable.then(|| "position independence".into()));
        let is_program = !is_movable
            || parsed.elf_program_headers().iter().any(|it| it.p_type(endian) == elf::PT_INTERP);
        interface.takes_start_up_code = is_program && parsed.architecture() == Architecture::X86_64;
        interface.read_segments(&parsed)?;
        interface.read_dynamic_section(&parsed)?;
        interface.read_symbols(&parsed)?;
        Some(interface)
    }

    fn read_segments<'a, Elf: FileHeader>(
        &mut self,
        file: &ElfFile<'a, Elf, impl ReadRef<'a>>,
    ) -> Option<()> {
        let endian = file.endian();
        for segment in file.elf_program_headers() {
            let is_executable = segment.p_flags(endian).contains(elf::PF_X);
            self.hardening.extend(match segment.p_type(endian) {
                elf::PT_GNU_RELRO => Some("read-only relocations".into()),
                elf::PT_GNU_STACK if !is_executable => {
                    Some("a stack that cannot be executed".into())
                }
                _ => None,
            });
            // A program that needs an executable stack crashes without it.
            if segment.p_type(endian) == elf::PT_GNU_STACK && is_executable {
                self.exact.insert("an executable stack".into());
            }
            let Some(mut notes) = segment.notes(endian, file.data()).ok()? else { continue };
            while let Some(note) = notes.next().ok()? {
                for property in note.gnu_properties(endian).into_iter().flatten().flatten() {
                    let guards: &[_] = match property.pr_type() {
                        elf::GNU_PROPERTY_X86_FEATURE_1_AND => &["IBT", "a shadow stack"],
                        elf::GNU_PROPERTY_AARCH64_FEATURE_1_AND => &["BTI", "PAC"],
                        _ => continue,
                    };
                    let bits = property.data_u32(endian).ok()?;
                    let set = guards.iter().enumerate().filter(|it| bits >> it.0 & 1 == 1);
                    self.hardening.extend(set.map(|it| it.1.to_string()));
                }
            }
        }
        Some(())
    }

    fn read_dynamic_section<'a, Elf: FileHeader>(
        &mut self,
        file: &ElfFile<'a, Elf, impl ReadRef<'a>>,
    ) -> Option<()> {
        let (endian, sections) = (file.endian(), file.elf_section_table());
        let Some((entries, link)) = sections.dynamic(endian, file.data()).ok()? else {
            return Some(());
        };
        let strings = sections.strings(endian, file.data(), link).ok()?;
        for entry in entries {
            let value: u64 = entry.d_val(endian).into();
            let kind = match entry.d_tag(endian) {
                elf::DT_NEEDED => "the needed library",
                elf::DT_SONAME => "the soname",
                elf::DT_RPATH | elf::DT_RUNPATH => "the library path",
                elf::DT_FLAGS if value & elf::DF_BIND_NOW.0 != 0 => {
                    self.hardening.insert("immediate binding".into());
                    continue;
                }
                _ => continue,
            };
            let text = entry.string(endian, strings).ok()?;
            // The loader is always there, and linkers differ in whether they list it.
            if !text.starts_with(b"ld-linux") {
                self.exact.insert(format!("{kind} {}", printable(text)));
            }
        }
        Some(())
    }

    fn read_symbols<'a, Elf: FileHeader>(
        &mut self,
        file: &ElfFile<'a, Elf, impl ReadRef<'a>>,
    ) -> Option<()> {
        let (endian, symbols) = (file.endian(), file.elf_dynamic_symbol_table());
        let versions = file.elf_section_table().versions(endian, file.data()).ok()?;
        for (index, symbol) in symbols.enumerate() {
            let name = symbols.symbol_name(endian, symbol).ok()?;
            if symbol.is_undefined(endian) {
                self.imports.extend((!name.is_empty()).then(|| name.to_vec()));
                continue;
            }
            let version = versions.as_ref().and_then(|table| {
                table.version(table.version_index(endian, index).index()).ok().flatten()
            });
            // A copy of a library's variable has that library's version. The copies of an inline C++
            // function come and go with inlining, and each user has its own.
            let is_foreign = version.is_some_and(|it| it.file().is_some())
                || symbol.st_bind() != elf::STB_GLOBAL && name.starts_with(b"_Z");
            // GNU ld also exports the name of each version, and the bounds of sections.
            let is_of_linker = OF_THE_LINKER.iter().any(|it| it.as_bytes() == name)
                || version.is_some_and(|it| it.name() == name)
                || name.starts_with(b"__start_")
                || name.starts_with(b"__stop_");
            if !symbol.is_local() && !is_foreign && !is_of_linker {
                let version = version.map(|it| format!("@{}", printable(it.name())));
                let name = printable(name);
                self.exact
                    .insert(format!("the exported symbol {name}{}", version.unwrap_or_default()));
            }
        }
        Some(())
    }
}

fn name_some<'a>(verb: &str, facts: impl Iterator<Item = &'a String>) -> Option<String> {
    let facts: Vec<_> = facts.map(String::as_str).collect();
    let (named, rest) = facts.split_at(facts.len().min(NAMED_AT_MOST));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!named.is_empty()).then(|| format!("{verb} {}{more}", named.join(", ")))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    const SOURCE: &str = "#include <stdio.h>\nint api(void) { return fputs(\"\", stdout); }\n\
        int main(void) { return api(); }";

    fn built_with(flags: &str) -> Interface {
        let folder = updraft_testkit::scratch();
        std::fs::write(folder.path().join("a.c"), SOURCE).unwrap();
        std::fs::write(folder.path().join("v1"), "V1 { global: api; local: *; };").unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("clang-22 -O2 a.c {flags}")]).current_dir(folder.path());
        updraft_testkit::run(&mut shell);
        Interface::of(&folder.path().join("a.out"))
    }

    fn change(before: &str, after: &str) -> Option<String> {
        built_with(before).change_in(&built_with(after))
    }

    #[test]
    #[cfg(target_arch = "x86_64")]
    fn libraries_and_what_a_program_may_call_are_known() {
        for (flags, expected) in [
            ("", (true, false)),
            ("-no-pie -s", (true, false)),
            ("-static -s", (true, true)),
            ("-shared -fPIC", (false, false)),
            ("-s -w -Dfputs=mlockall", (true, true)),
            ("-shared -fPIC -w -Dfputs=mlockall", (false, true)),
        ] {
            let it = built_with(flags);
            assert_eq!((it.takes_start_up_code, it.may_call("mlockall")), expected, "{flags}");
        }
    }

    #[test]
    fn another_linker_and_lto_change_nothing() {
        for flags in [
            "",
            "-rdynamic",
            "-rdynamic -fno-pic -no-pie",
            "-static",
            "-shared -fPIC -Wl,--version-script=v1",
        ] {
            assert_eq!(change(flags, &format!("{flags} -fuse-ld=lld -flto=thin")), None, "{flags}");
        }
    }

    #[test]
    fn each_kind_of_change_is_named() {
        let guarded = "-shared -fPIC -nostdlib -fcf-protection";
        for (before, after, words) in [
            ("-rdynamic", "", "lacks the exported symbol api"),
            ("-shared -fPIC -Wl,--version-script=v1", "-shared -fPIC", "symbol api@V1"),
            ("", "-Wl,--no-as-needed -lm", "adds the needed library libm.so.6"),
            ("-Wl,-rpath,/a", "-Wl,-rpath,/b", "lacks the library path /a"),
            ("", "-no-pie", "lacks position independence"),
            ("-Wl,-z,now", "", "lacks immediate binding"),
            ("", "-Wl,-z,norelro", "lacks read-only relocations"),
            ("", "-Wl,-z,execstack", "lacks a stack that cannot be executed"),
            (guarded, &format!("{guarded}=branch"), "lacks a shadow stack"),
        ] {
            updraft_testkit::assert_mentions(&change(before, after).expect(words), &[words]);
        }
    }
}
