use std::collections::BTreeSet;
use std::process::Command;

use updraft_testkit::run;

use crate::{in_crate, library};

#[test]
fn the_header_is_current_and_matches_the_library() {
    let config = cbindgen::Config::from_file(in_crate("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(in_crate("src/lib.rs"));
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);
    let path = in_crate("include/updraft_rt.h");
    if std::env::var_os("UPDRAFT_BLESS").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let header = std::fs::read_to_string(&path).unwrap();
    assert!(header.as_bytes() == generated, "the header is stale. Its top says how to refresh it");

    let code = header.lines().filter(|line| !line.trim_start().starts_with("//"));
    let words = code.flat_map(|line| line.split([' ', '*', '(']));
    let declared: BTreeSet<_> = words.filter(|word| word.starts_with("updraft_")).collect();
    let symbols =
        run(Command::new("nm").args(["-D", "--defined-only"]).arg(library("libupdraft_rt.so")));
    assert_eq!(declared, symbols.lines().filter_map(|line| line.split(' ').nth(2)).collect());

    run(Command::new("c++").args(["-fsyntax-only", "-Wall", "-Werror", "-xc++"]).arg(&path));
}
