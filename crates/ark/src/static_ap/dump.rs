//! The YAML that `aptool dump` writes.

use std::io::{self, Write};

use super::{Method, Profile, Receiver};
use crate::Text;
use crate::abc::{self, AbcFile, base_name};
use crate::printer::{Piece, Printer, put};

/// What a dump keeps. An empty list keeps everything, and a method must pass all three.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct DumpFilter {
    /// Files with the base name of one of these paths.
    pub files: Vec<Text>,
    /// Methods of a class with one of these descriptors.
    pub classes: Vec<Text>,
    /// Methods whose signature contains one of these.
    pub methods: Vec<Text>,
}

fn passes(values: &[Text], matches: impl Fn(&[u8]) -> bool) -> bool {
    values.is_empty() || values.iter().any(|value| matches(value))
}

struct Quoted<'a>(&'a [u8]);

impl Piece for Quoted<'_> {
    fn put(self, out: &mut Printer) {
        put!(out, "\"");
        for &byte in self.0 {
            match byte {
                b'\\' | b'"' => out.raw(&[b'\\', byte]),
                b'\n' => put!(out, "\\n"),
                b'\t' => put!(out, "\\t"),
                ..0x20 => put!(out, format_args!("\\x{byte:02x}")),
                _ => out.raw(&[byte]),
            }
        }
        put!(out, "\"");
    }
}

/// A method with what its abc file adds.
struct Named<'a> {
    offset: u32,
    method: &'a Method,
    code: Option<(&'a AbcFile, &'a abc::Method)>,
    class: Option<&'a Text>,
    signature: Option<Text>,
}

fn abc_at<'a>(abc_files: &[Option<&'a AbcFile>], index: i32) -> Option<&'a AbcFile> {
    *abc_files.get(usize::try_from(index).ok()?)?
}

impl Profile {
    /// Writes what `aptool dump` would. `abc_files` gives the code for each file index, or is empty.
    pub fn dump(
        &self,
        abc_files: &[Option<&AbcFile>],
        filter: &DumpFilter,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        let mut printer = Printer::new(sink);
        let out = &mut printer;
        if !self.class_context.is_empty() {
            put!(out, "ClassCtxStr: ", Quoted(&self.class_context), "\n");
        }
        let keeps_file = |name: Option<&Text>| {
            passes(&filter.files, |value| {
                name.is_some_and(|name| base_name(name) == base_name(value))
            })
        };
        let names = self.file_names.iter().enumerate().filter(|(_, name)| keeps_file(Some(name)));
        list(out, "PandaFiles:", "", names, |out, (index, name)| {
            put!(out, "  - index: ", index, "\n    file_name: ", Quoted(name), "\n");
        });

        put!(out, if self.files.is_empty() { "Methods: []\n" } else { "Methods:\n" });
        let files = self.files.iter().filter(|&(&index, _)| keeps_file(self.file_name(index)));
        out.each(files, |out, (&index, file)| {
            put!(out, "  - panda_file_index: ", index, "\n");
            let abc = abc_at(abc_files, index);
            let methods =
                file.methods.iter().map(|(&offset, method)| Named::new(offset, method, abc));
            let methods = methods.filter(|method| method.passes(filter));
            list(out, "    entries:", "", methods, |out, method| method.print(out, abc_files));
        });
        printer.finish()
    }
}

/// Prints `key`, then `[]` or else `inner` and the items.
fn list<'p, T>(
    out: &mut Printer<'p>,
    key: &str,
    inner: &str,
    items: impl IntoIterator<Item = T>,
    print: impl FnMut(&mut Printer<'p>, T),
) {
    let mut items = items.into_iter().peekable();
    match items.peek() {
        None => put!(out, key, " []\n"),
        Some(_) => put!(out, key, "\n", inner),
    }
    out.each(items, print);
}

impl<'a> Named<'a> {
    fn new(offset: u32, method: &'a Method, abc: Option<&'a AbcFile>) -> Self {
        let code = abc.and_then(|abc| Some((abc, abc.method(offset)?)));
        let class = code.and_then(|(abc, item)| Some(&abc.class(item.class)?.descriptor));
        let signature = code.and_then(|(abc, item)| abc.signature(item).ok());
        Self { offset, method, code, class, signature }
    }

    fn passes(&self, filter: &DumpFilter) -> bool {
        let contains = |text: &Text, part: &[u8]| {
            part.is_empty() || text.windows(part.len()).any(|window| window == part)
        };
        passes(&filter.classes, |value| self.class.is_some_and(|class| **class == *value))
            && passes(&filter.methods, |value| {
                self.signature.as_ref().is_some_and(|text| contains(text, value))
            })
    }

    fn site(&self, out: &mut Printer, indent: &str, pc: u32) {
        put!(out, indent, format_args!("- pc: 0x{pc:08X}\n"));
        if let Some(instruction) =
            self.code.and_then(|(abc, method)| abc.instruction_at(method, pc))
        {
            put!(out, indent, "  bytecode: ", Quoted(instruction.to_string().as_bytes()), "\n");
        }
    }

    fn print(&self, out: &mut Printer, abc_files: &[Option<&AbcFile>]) {
        const ENTRIES: &str = "          entries:\n";
        const RECORD: &str = "            ";
        put!(
            out,
            "      - method_index: ",
            self.offset,
            "\n        class_index: ",
            self.method.class,
            "\n"
        );
        for (key, value) in
            [("class_descriptor", self.class), ("method_signature", self.signature.as_ref())]
        {
            value.into_iter().for_each(|text| put!(out, "        ", key, ": ", Quoted(text), "\n"));
        }
        list(out, "        inline_caches:", "", &self.method.inline_caches, |out, cache| {
            self.site(out, "          ", cache.pc);
            put!(out, RECORD, "targets:\n");
            out.each(cache.slots, |out, slot| target(out, slot, abc_files));
        });
        list(out, "        branches:", ENTRIES, &self.method.branches, |out, branch| {
            self.site(out, RECORD, branch.pc);
            put!(out, RECORD, "  takenCount: ", branch.taken, "\n");
            put!(out, RECORD, "  notTakenCount: ", branch.not_taken, "\n");
        });
        list(out, "        throws:", ENTRIES, &self.method.throws, |out, throw| {
            self.site(out, RECORD, throw.pc);
            put!(out, RECORD, "  takenCount: ", throw.count, "\n");
        });
    }
}

fn target(out: &mut Printer, slot: Receiver, abc_files: &[Option<&AbcFile>]) {
    const INDENT: &str = "              ";
    if slot.is_megamorphic() {
        return put!(out, INDENT, "- megamorphic: true\n");
    }
    if slot.file < 0 {
        return put!(out, INDENT, "- unused: true\n");
    }
    put!(
        out,
        INDENT,
        "- class_index: ",
        slot.class,
        "\n",
        INDENT,
        "  panda_file_index: ",
        slot.file,
        "\n"
    );
    // aptool names only the classes that their own file refers to.
    let abc = abc_at(abc_files, slot.file).filter(|abc| abc.refers_to_class(slot.class));
    if let Some(class) = abc.and_then(|abc| abc.class(slot.class)) {
        put!(out, INDENT, "  class_descriptor: ", Quoted(&class.descriptor), "\n");
    }
}
