//! Ark bytecode: what `--abc` loads, and a family of its own for `show` and `check`.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::{Serialize, Serializer};
use serde_json::json;
use updraft_ark::Text;
use updraft_ark::abc::{self, AbcFile, Method};
use updraft_io::counted;

use super::check::Findings;
use super::family::Family;
use super::flags::{Flag, Flags};
use super::input::{BadContent, Input, shown};
use super::input_list::add_folder;
use super::show::{Format, View, print_json};
use super::table;

pub(crate) struct Bytecode {
    /// For an entry of a package, the package's path joined with the entry's.
    pub(crate) path: PathBuf,
    pub(crate) file: AbcFile,
}

/// Loads an abc file, a package, or all of those below a folder.
pub(crate) fn load_abc(path: &Path) -> Result<Vec<Bytecode>> {
    let mut files = Vec::new();
    if path.is_dir() {
        let mut paths = Vec::new();
        add_folder(path, &mut paths)?;
        // A build folder holds other archives too, and none of them is worth opening.
        let is_package =
            |path: &Path| path.extension().is_some_and(|ending| ending == "hap" || ending == "hsp");
        for path in paths.iter().filter(|path| path.exists()) {
            let input = Input::open(path)?;
            if abc::is_abc(input.head()) || is_package(path) {
                files.extend(read(input)?);
            }
        }
    } else {
        files = read(Input::open(path)?)?;
    }
    if files.is_empty() {
        bail!(
            "{} holds no Ark bytecode. Name an .abc file, a .hap package or a folder of those",
            shown(path)
        );
    }
    Ok(files)
}

fn read(input: Input) -> Result<Vec<Bytecode>> {
    let path = input.path().to_owned();
    if abc::is_abc(input.head()) {
        let file = AbcFile::from_bytes(input.into_bytes()?)
            .map_err(|cause| BadContent::unreadable(&path, &cause))?;
        return Ok(vec![Bytecode { path, file }]);
    }
    if !abc::is_package(input.head()) {
        return Ok(Vec::new());
    }
    let entries = abc::read_package(&input.into_bytes()?).map_err(|cause| BadContent {
        path: path.clone(),
        problem: format!("is a damaged package: {cause}"),
        advice: "Build it again",
    })?;
    let inside =
        |entry: &[u8]| OsStr::from_bytes(&[path.as_os_str().as_bytes(), entry].join(&b'/')).into();
    Ok(entries.into_iter().map(|(entry, file)| Bytecode { path: inside(&entry), file }).collect())
}

/// `file:line` of an instruction, or of the method's start. Empty without debug info.
pub(super) fn source(file: &AbcFile, method: &Method, pc: Option<u32>) -> String {
    let lines = file.lines(method).unwrap_or_default();
    let line = pc.map_or_else(|| lines.first_line(), |pc| lines.line(pc));
    match (lines.file.as_ref().filter(|name| !name.is_empty()), line) {
        (_, None) => String::new(),
        (None, Some(line)) => format!("line {line}"),
        (Some(name), Some(line)) => {
            let base_name = name.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or(name);
            format!("{}:{line}", updraft_io::printable(base_name))
        }
    }
}

/// The text of the instruction at `pc`, and its source line.
pub(super) fn site(code: Option<(&AbcFile, &Method)>, pc: u32) -> [String; 2] {
    let found = code.and_then(|(file, method)| {
        Some((file.instruction_at(method, pc)?, source(file, method, Some(pc))))
    });
    found.map(|(instruction, source)| [instruction.to_string(), source]).unwrap_or_default()
}

pub(super) struct Abc;

impl Bytecode {
    /// This file's checksum, as a static profile's class context spells it.
    pub(crate) fn checksum(&self) -> Text {
        format!("{:08x}", self.file.checksum()).as_bytes().into()
    }

    fn methods(&self) -> impl Iterator<Item = &Method> {
        self.file.classes().iter().flat_map(|class| &class.methods)
    }

    fn version(&self) -> String {
        self.file.version().map(|part| part.to_string()).join(".")
    }

    fn describe(&self) -> String {
        let runtime = if self.file.is_static() { "static" } else { "dynamic" };
        let (classes, methods) = (
            counted(self.file.classes().len(), "class"),
            counted(self.methods().count(), "method"),
        );
        let (path, version, checksum) = (shown(&self.path), self.version(), self.file.checksum());
        format!(
            "{path}: {runtime} bytecode {version}, checksum {checksum:08x}, {classes}, {methods}"
        )
    }

    fn to_json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct File<'a, C> {
            checksum: u32,
            classes: C,
            path: Cow<'a, str>,
            r#static: bool,
            version: [u8; 4],
        }
        #[derive(Serialize)]
        struct Class<'a, M> {
            descriptor: &'a Text,
            foreign: bool,
            methods: M,
            offset: u32,
        }
        let file = &self.file;
        let method = |method: &Method| {
            let lines = file.lines(method).unwrap_or_default();
            let code = file.instructions(method).map(|code| {
                code.iter().map(|each| json!({"pc": each.pc, "line": lines.line(each.pc), "text": each.to_string()})).collect::<Vec<_>>()
            });
            json!({"offset": method.offset, "name": method.name, "source_file": lines.file, "instructions": code})
        };
        let classes = file.classes().iter().map(move |class| Class {
            descriptor: &class.descriptor,
            foreign: class.is_foreign,
            methods: Lazily(class.methods.iter().map(method)),
            offset: class.offset,
        });
        File {
            checksum: file.checksum(),
            classes: Lazily(classes),
            path: self.path.to_string_lossy(),
            r#static: file.is_static(),
            version: file.version(),
        }
    }
}

/// A list whose items are made as they are written. As JSON values, an app's instructions take gigabytes.
struct Lazily<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Lazily<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

fn read_some(input: Input) -> Result<Vec<Bytecode>> {
    let (path, files) = (input.path().to_owned(), read(input)?);
    if files.is_empty() {
        let (problem, advice) =
            ("is an archive without Ark bytecode".into(), "Unpack it, and name a file in it");
        bail!(BadContent { path, problem, advice });
    }
    Ok(files)
}

impl Family for Abc {
    fn name(&self) -> &'static str {
        "Ark bytecode or a package"
    }

    fn recognizes(&self, head: &[u8]) -> bool {
        abc::is_abc(head) || abc::is_package(head)
    }

    fn flags(&self) -> &'static [Flag] {
        &[]
    }

    fn show(&self, input: Input, _: &Flags, view: View, out: &mut dyn Write) -> Result<()> {
        if view.format == Format::Upstream {
            bail!(
                "{} is bytecode, which has no upstream dump. Use --format json for its instructions",
                shown(input.path())
            );
        }
        let files = read_some(input)?;
        if view.format == Format::Json {
            let files = Lazily(files.iter().map(Bytecode::to_json));
            return print_json(out, "ark-bytecode", BTreeMap::from([("files", files)]), &[]);
        }
        files.iter().try_for_each(|bytecode| writeln!(out, "{}", bytecode.describe()))?;
        let mut methods: Vec<_> = files
            .iter()
            .flat_map(|each| each.methods().map(|method| (&each.file, method)))
            .collect();
        let size = |&(file, method): &(&AbcFile, &Method)| file.code(method).map_or(0, <[u8]>::len);
        methods.sort_by_key(|method| Reverse(size(method)));
        let headings = [">bytes", ">offset", "method", "source", "class"];
        Ok(table::print(
            out,
            "Largest methods",
            headings,
            &methods,
            view.top,
            |found @ &(file, method)| {
                let class = file
                    .class(method.class)
                    .map(|class| class.descriptor.to_string())
                    .unwrap_or_default();
                [
                    size(found).to_string(),
                    method.offset.to_string(),
                    method.name.to_string(),
                    source(file, method, None),
                    class,
                ]
            },
        )?)
    }

    fn check(&self, input: Input, _: &Flags) -> Result<Findings> {
        Ok(Findings::new(read_some(input)?.iter().map(Bytecode::describe)))
    }
}
