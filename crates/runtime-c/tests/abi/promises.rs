//! The ABI as a compiler and the dynamic linker see it, against what releases have promised.

use std::process::Command;

use updraft_testkit::promises::assert_kept;
use updraft_testkit::{run, scratch};

use crate::c_programs::build_and_run;
use crate::{in_crate, library};

/// A line of clang's syntax tree, such as `|-FieldDecl 0x1 <…> col:12 abc 'uint32_t':'unsigned'`.
struct Node<'a> {
    kind: &'a str,
    name: &'a str,
    c_type: String,
}

impl<'a> Node<'a> {
    fn parse(line: &'a str) -> Self {
        let mut parts = line.trim_start_matches(['|', '`', '-', ' ']).split('\'');
        let mut words = parts.next().unwrap().trim_end_matches(" definition").split_whitespace();
        let c_type = parts.next().unwrap_or_default().replace("struct ", "").replace("enum ", "");
        Self { kind: words.next().unwrap(), name: words.last().unwrap_or_default(), c_type }
    }
}

fn ask_clang(options: &[&str]) -> String {
    run(Command::new("clang-22").args(options).arg(in_crate("include/updraft_rt.h")))
}

/// A C statement that prints one fact.
fn fact(text: &str, values: &[String]) -> String {
    let values: String = values.iter().map(|value| format!(", (long long)({value})")).collect();
    format!("printf(\"{}\\n\"{values});\n", text.replace("{}", "%lld"))
}

fn constant(name: &str) -> String {
    fact(&format!("constant {name} = {{}}"), &[name.into()])
}

fn structure(name: &str, fields: &[&Node<'_>]) -> String {
    let field = |Node { name: field, c_type, .. }: &&Node<'_>| {
        let place = [format!("offsetof({name}, {field})"), format!("sizeof(({name}*)0)->{field}")];
        fact(&format!("struct {name}.{field}: {c_type}, at {{}}, size {{}}"), &place)
    };
    let whole = match name.strip_suffix("Options") {
        // It may grow, as long as its constructor takes the size of each earlier release.
        Some(handle) => {
            let constructor = handle.to_lowercase().replace("updraft", "updraft_") + "_new";
            format!(
                "for (size_t size = 0; size <= sizeof({name}); size++) {{
                    {handle} *handle;
                    if ({constructor}(&({name}){{.size = size}}, &handle) != UPDRAFT_STATUS_INVALID_ARGUMENT)
                        {}
                }}\n",
                fact(&format!("struct {name} can have size {{}}"), &["size".into()])
            )
        }
        None => fact(
            &format!("struct {name} has {} fields, size {{}}, alignment {{}}", fields.len()),
            &[format!("sizeof({name})"), format!("_Alignof({name})")],
        ),
    };
    fields.iter().map(field).chain([whole]).collect()
}

/// The statements for one declaration at the top level and the nodes within it.
fn declaration(top: &Node<'_>, inner: &[Node<'_>]) -> String {
    let Node { kind, name, c_type } = top;
    let children = |kind: &str| inner.iter().filter(|it| it.kind == kind).collect::<Vec<_>>();
    match *kind {
        "FunctionDecl" => {
            // With their names, as two parameters of one type could change places unnoticed.
            let parameters = children("ParmVarDecl").into_iter();
            let parameters =
                Vec::from_iter(parameters.map(|it| format!("{} {}", it.c_type, it.name)));
            let result = c_type.split('(').next().unwrap().trim();
            fact(&format!("function {name}({}) -> {result}", parameters.join(", ")), &[])
        }
        "TypedefDecl" => fact(&format!("type {name} = {c_type}"), &[]),
        "RecordDecl" if inner.is_empty() => String::new(),
        "RecordDecl" => structure(name, &children("FieldDecl")),
        "EnumDecl" => {
            let size = fact(&format!("enum {name} has size {{}}"), &[format!("sizeof({name})")]);
            children("EnumConstantDecl").iter().map(|it| constant(it.name)).chain([size]).collect()
        }
        _ => panic!("{name} is a {kind}, of which this test cannot record the ABI yet"),
    }
}

fn header_facts() -> String {
    let tree = ask_clang(&["-fsyntax-only", "-fno-color-diagnostics", "-Xclang", "-ast-dump"]);
    let lines = Vec::from_iter(tree.lines().skip(1));
    let mut statements = String::new();
    for group in lines.chunk_by(|_, next| !next.starts_with("|-") && !next.starts_with("`-")) {
        let nodes = Vec::from_iter(group.iter().map(|line| Node::parse(line)));
        if nodes[0].name.to_lowercase().starts_with("updraft") {
            statements += &declaration(&nodes[0], &nodes[1..]);
        }
    }
    for line in ask_clang(&["-E", "-dM"]).lines().filter(|it| it.starts_with("#define UPDRAFT_")) {
        if let [_, name, _, ..] = Vec::from_iter(line.split_whitespace())[..] {
            statements += &constant(name);
        }
    }
    let folder = scratch();
    let source = folder.path().join("facts.c");
    let includes = "#include <stdio.h>\n#include \"updraft_rt.h\"";
    std::fs::write(&source, format!("{includes}\nint main(void) {{\n{statements}}}\n")).unwrap();
    build_and_run(&source, "libupdraft_rt.so").1
}

#[test]
fn the_abi_of_every_release_is_kept() {
    let symbols = run(Command::new("nm")
        .args(["-D", "--defined-only", "-j"])
        .arg(library("libupdraft_rt.so")));
    let symbols = symbols.lines().map(|name| format!("symbol {name}"));
    let facts = header_facts();
    assert_kept(&in_crate("tests/abi/promised.txt"), facts.lines().map(Into::into).chain(symbols));
}
