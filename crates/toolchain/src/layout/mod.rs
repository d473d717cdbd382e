//! A layout with what is needed to reuse it, and its files.

mod drift;
mod earlier;
mod huge_pages;
mod join;
mod kept_heap;
mod order;
mod unwinding;
mod verify;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;
use std::slice;

use updraft_binary::{Binary, BlockMap, Function};
use updraft_generator::Profiles;
use updraft_io::{Lines, decode_text, read_file, replace_file};
use updraft_layout_formats::{CcProfile, CcVersion, FunctionProfile, LdProfile};

use crate::error::{cannot, fail, shown};
use crate::{Error, ErrorKind, LayoutFiles, files};
pub use drift::Drift;
pub use join::Part;
pub use kept_heap::KeptHeap;
pub(crate) use order::{GNU_LD_ORDER, GOLD_ORDER};
pub use unwinding::verify_unwinding;
pub use verify::{Tally, Verification};

const CC: &str = "cc.txt";
const LD: &str = "ld.txt";
const OPTIONS: &str = "llvm-options.txt";
const CLANG_OPTIONS: &str = "clang-options.txt";
const SCRIPT: &str = "sections.lds";
const HUGE_PAGES: &str = "huge-pages.s";
const KEPT_HEAP: &str = "kept-heap.s";
const SHAPES: &str = "shapes.txt";
const SHAPES_HEADER: &str = "updraft shapes 1";
const LIMIT: u64 = 1 << 30;

/// lld gives each function of the large code model an output section of its own, and orders only
/// within a section.
const LARGE_CODE_SCRIPT: &str = "OVERWRITE_SECTIONS { .ltext : { *(.ltext .ltext.*) } }\n";
/// From LLVM 23 on, the code generator's option only sets a minimum, and the driver's is needed too.
const PACKING: (&str, &str) = ("-align-all-functions=1", "-fpreferred-function-alignment=2");
const FIRST_LLVM_WITH_PREFERRED_ALIGNMENT: u32 = 23;

/// Where each block and function should go, and what the functions looked like when that was decided.
#[derive(Debug, Clone)]
pub struct Layout {
    cc: CcProfile,
    ld: LdProfile,
    llvm_options: Vec<String>,
    /// Options for clang's driver, which also shape its bitcode.
    clang_options: Vec<String>,
    has_large_code: bool,
    has_huge_pages: bool,
    /// The assembly source that keeps the heap, or nothing.
    kept_heap: String,
    orders_only_functions: bool,
    /// By each function's first name.
    shapes: BTreeMap<Box<[u8]>, u64>,
}

/// A function with the block map of its binary.
type Mapped<'a> = (&'a BlockMap, &'a Function);

/// The mapped functions of some binaries, under each of their names.
struct Functions<'a>(HashMap<&'a [u8], Mapped<'a>>);

impl<'a> Functions<'a> {
    fn of(binaries: &'a [Binary]) -> Self {
        let named = |binary: &'a Binary| {
            let map = binary.block_map();
            let functions = map.functions().iter();
            functions.flat_map(move |it| binary.names(it).map(move |name| (name, (map, it))))
        };
        Self(binaries.iter().flat_map(named).collect())
    }

    fn find(&self, names: &[Box<[u8]>]) -> Option<Mapped<'a>> {
        names.iter().find_map(|name| self.0.get(&**name).copied())
    }
}

impl Layout {
    /// The layout that was generated for `binary`.
    pub fn new(profiles: Profiles, binary: &Binary) -> Self {
        let functions = Functions::of(slice::from_ref(binary));
        let shapes = profiles.cc.functions.iter().filter_map(|profile| {
            let function = functions.find(&profile.names)?;
            Some((profile.names[0].clone(), drift::shape(function)))
        });
        let mut clang_options = Vec::new();
        if profiles.llvm_major >= FIRST_LLVM_WITH_PREFERRED_ALIGNMENT
            && profiles.llvm_options.contains(&PACKING.0)
        {
            clang_options.push(PACKING.1.to_owned());
        }
        Self {
            shapes: shapes.collect(),
            clang_options,
            has_large_code: binary.sections().iter().any(|it| it.name.starts_with(b".ltext")),
            has_huge_pages: false,
            kept_heap: String::new(),
            orders_only_functions: false,
            llvm_options: profiles.llvm_options.iter().map(|it| it.to_string()).collect(),
            cc: profiles.cc,
            ld: profiles.ld,
        }
    }

    /// Reads what [`save`](Self::save) wrote. Only `cc.txt` and `ld.txt` are required. An order of
    /// functions has the files of the GNU linkers in place of `cc.txt`.
    pub fn load(folder: &Path) -> Result<Self, Error> {
        let damaged = |name: &str, cause: &dyn std::fmt::Display| {
            Error::new(ErrorKind::File, format!("{}: {cause}", shown(&folder.join(name))))
        };
        let optional = |name: &str| {
            let path = folder.join(name);
            if path.exists() { read_file(&path, LIMIT) } else { Ok(Vec::new()) }
        };
        let read_ld = || {
            LdProfile::parse(&read_file(&folder.join(LD), LIMIT)?).map_err(|it| damaged(LD, &it))
        };
        let has_huge_pages = folder.join(HUGE_PAGES).exists();
        let kept_heap = decode_text(&optional(KEPT_HEAP)?).into_owned();
        if folder.join(GNU_LD_ORDER).exists() {
            return Ok(Self { has_huge_pages, kept_heap, ..Self::with_order(read_ld()?.symbols) });
        }
        let (cc, ld) = (read_cc(&folder.join(CC))?, read_ld()?);
        if cc.functions.is_empty() {
            fail!(File, "{} lists no function. Save the layout again", shown(&folder.join(CC)));
        }
        let shapes = parse_shapes(&optional(SHAPES)?).ok_or_else(|| {
            damaged(SHAPES, &"it is damaged, or from a newer updraft. Save the layout again")
        })?;
        let words =
            |text: Vec<u8>| decode_text(&text).split_whitespace().map(str::to_owned).collect();
        Ok(Self {
            cc,
            ld,
            llvm_options: words(optional(OPTIONS)?),
            clang_options: words(optional(CLANG_OPTIONS)?),
            has_large_code: folder.join(SCRIPT).exists(),
            has_huge_pages,
            kept_heap,
            orders_only_functions: false,
            shapes,
        })
    }

    /// Lets these functions keep the compiler's block order, and tells how many the layout had.
    /// They keep their place among the others.
    pub fn leave_out(&mut self, names: &[Box<[u8]>]) -> usize {
        let is_named =
            |profile: &mut FunctionProfile| profile.names.iter().any(|it| names.contains(it));
        self.cc.functions.extract_if(.., is_named).count()
    }

    /// Writes the layout's files into `folder`.
    pub fn save(&self, folder: &Path) -> Result<LayoutFiles, Error> {
        fs::create_dir_all(folder).map_err(cannot("create", folder))?;
        let mut shapes = format!("{SHAPES_HEADER}\n").into_bytes();
        for (name, shape) in &self.shapes {
            shapes.extend([format!("{shape:016x} ").as_bytes(), name, b"\n"].concat());
        }
        let lines =
            |options: &[String]| options.iter().map(|it| format!("{it}\n")).collect::<String>();
        let script = if self.has_large_code { LARGE_CODE_SCRIPT } else { "" };
        let huge_pages = if self.has_huge_pages { huge_pages::SOURCE } else { "" };
        let clang_options = &*lines(&self.clang_options);
        let [(gnu_ld, sections), (gold, list)] = self.linker_files();
        for (name, text) in [
            (CLANG_OPTIONS, clang_options),
            (SCRIPT, script),
            (HUGE_PAGES, huge_pages),
            (KEPT_HEAP, &self.kept_heap),
            (gnu_ld, &sections),
            (gold, &list),
        ] {
            if text.is_empty() {
                files::remove(&folder.join(name))?;
            } else {
                replace_file(&folder.join(name), text.as_bytes())?;
            }
        }
        let options = lines(&self.llvm_options).into_bytes();
        for (name, content) in
            [(SHAPES, shapes), (OPTIONS, options), (CC, self.cc.to_text(CcVersion::V1))]
        {
            if self.orders_only_functions {
                files::remove(&folder.join(name))?;
            } else {
                replace_file(&folder.join(name), &content)?;
            }
        }
        replace_file(&folder.join(LD), &self.ld.to_text())?;
        self.files_in(folder)
    }

    /// The files of this layout, which is saved in `folder`.
    pub fn files_in(&self, folder: &Path) -> Result<LayoutFiles, Error> {
        let folder = folder.canonicalize().map_err(cannot("read", folder))?;
        Ok(LayoutFiles {
            cc: folder.join(CC),
            ld: folder.join(LD),
            llvm_options: self.llvm_options.clone(),
            clang_options: self.clang_options.clone(),
            script: self.has_large_code.then(|| folder.join(SCRIPT)),
            huge_pages: self.has_huge_pages.then(|| folder.join(HUGE_PAGES)),
            kept_heap: (!self.kept_heap.is_empty()).then(|| folder.join(KEPT_HEAP)),
        })
    }
}

impl LayoutFiles {
    pub(crate) fn read_cc(&self) -> Result<CcProfile, Error> {
        read_cc(&self.cc)
    }
}

fn read_cc(path: &Path) -> Result<CcProfile, Error> {
    let damaged = |cause| Error::new(ErrorKind::File, format!("{}: {cause}", shown(path)));
    Ok(CcProfile::parse(&read_file(path, LIMIT)?).map_err(damaged)?.0)
}

fn parse_shapes(content: &[u8]) -> Option<BTreeMap<Box<[u8]>, u64>> {
    let lines = Lines::new(content);
    let mut lines = lines.iter().map(|(_, line)| line);
    if lines.next().is_some_and(|header| header != SHAPES_HEADER.as_bytes()) {
        return None;
    }
    let parse = |line: &[u8]| {
        let mut parts = line.splitn(2, |&byte| byte == b' ');
        let shape = u64::from_str_radix(str::from_utf8(parts.next()?).ok()?, 16).ok()?;
        Some((parts.next()?.into(), shape))
    };
    lines.map(parse).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_saved_shape_keeps_the_bytes_of_its_name() {
        let shapes = super::parse_shapes(b"\xef\xbb\xbfupdraft shapes 1\r\n\r\n2a f\xff \r\n");
        assert_eq!(Vec::from_iter(shapes.unwrap()), [(b"f\xff"[..].into(), 42)]);
    }
}
