//! Text files as people save them, and names that are not UTF-8.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use updraft_testkit::run;

use crate::support::{Bench, CC, updraft};
use crate::{LAYOUT, furnished};

const GENERATE: &str =
    "compat generate_propeller_profiles --binary=app --cc_profile=cc.txt --ld_profile=ld.txt";
const CREATE: &str = "compat create_llvm_prof --binary=app --format=propeller --out=cc.txt --propeller_symorder=ld.txt";

/// What a command prints, and what it writes to `cc.txt`.
fn result(bench: &Bench, command: &mut Command) -> (String, Vec<u8>) {
    bench.put("cc.txt", "");
    (run(command), fs::read(bench.path("cc.txt")).unwrap())
}

#[test]
fn line_ends_marks_and_padding_change_nothing() {
    let bench = furnished();
    let options = "input_profiles {\nname: 'perf.data'\n}\n# note\nwrite_cfg_profile: true\n";
    for (text, arguments) in [
        (options, format!("{LAYOUT} --options @text")),
        (
            "# note\n0x1010,0x1100\n4096,4352\n",
            format!("{LAYOUT} --llvm 22 --prefetch text perf.data"),
        ),
        ("perf.data\n# note\n2,perf.data\n", "merge -o cc.txt @text".into()),
        ("--profile=perf.data\n--llvm=16\n", format!("{GENERATE} --flagfile=text")),
        ("perf.data\nperf.data\n", format!("{CREATE} --profile=@text")),
        (CC, "show text --format json".into()),
    ] {
        let outcome = |content: &[u8]| {
            bench.put("text", content);
            result(&bench, &mut bench.command(&format!("updraft {arguments}")))
        };
        let (expected, marked) = (outcome(text.as_bytes()), format!("\u{feff}{text}"));
        let variants: [Vec<u8>; _] = [
            marked.replace('\n', "\r\n").into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.replace('\n', "\r").into(),
            format!("\n \n{}", text.replace('\n', " \t\n\n")).into(),
            text.trim_end().into(),
        ];
        for variant in variants {
            assert!(outcome(&variant) == expected, "{arguments}: {}", variant.escape_ascii());
        }
    }
}

#[test]
fn names_need_not_be_utf8() {
    let bench = furnished();
    let odd = |text: &str| -> Vec<u8> {
        text.bytes().map(|byte| if byte == b'?' { 0xe9 } else { byte }).collect()
    };
    let path = |name: &str| bench.folder().join(OsStr::from_bytes(&odd(name)));
    fs::copy(bench.path("perf.data"), path("caf?.data")).unwrap();
    fs::write(path("list?"), odd("caf?.data\n")).unwrap();
    fs::write(path("weights?"), odd("1,caf?.data\n")).unwrap();
    fs::write(path("flags?"), odd("--profile=caf?.data\n")).unwrap();
    fs::write(path("options?"), odd("input_profiles { name: 'caf?.data' }")).unwrap();
    let written = |line: String| {
        let words = line.split(' ').map(|word| OsStr::from_bytes(&odd(word)).to_owned());
        result(&bench, updraft().args(words).current_dir(bench.folder())).1
    };
    let message = "input_profiles{name:'caf?.data'}";
    for (command, plain, others) in [
        (
            "merge -o cc.txt",
            "perf.data",
            &["caf?.data", "@list?", "@weights?", "--weighted-input 1,caf?.data"][..],
        ),
        (
            LAYOUT,
            "perf.data",
            &["caf?.data", "--options @options?", &format!("--options {message}")],
        ),
        (
            GENERATE,
            "--profile=perf.data",
            &["--flagfile=flags?", &format!("--propeller_options={message}")],
        ),
        (CREATE, "--profile=perf.data", &["--profile=@list?"]),
    ] {
        let expected = written(format!("{command} {plain}"));
        assert!(!expected.is_empty());
        for other in others {
            assert!(written(format!("{command} {other}")) == expected, "{command} {other}");
        }
    }
}
