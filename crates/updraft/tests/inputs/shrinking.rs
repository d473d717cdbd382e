//! A file that shrinks while it is read gives an error.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use updraft_testkit::assert_mentions;

use crate::furnished;
use crate::support::CC;

fn cut(path: &Path, size: u64) {
    File::options().write(true).open(path).unwrap().set_len(size).unwrap();
}

#[test]
fn a_recording_shrinks_between_its_two_passes() {
    let bench = furnished();
    let files = [bench.path("perf.data")];
    let shrink = |_| cut(&files[0], 1000);
    let error = updraft_samples::read(&bench.binary(), &files, &Default::default(), &shrink);
    assert_mentions(&error.unwrap_err().to_string(), &["perf.data", "shrank"]);
}

#[test]
fn a_binary_shrinks_before_its_code_is_read() {
    let bench = furnished();
    let binary = bench.binary();
    cut(binary.path(), 100);
    let error = binary.read_code(binary.sections()[0].addresses.clone()).unwrap_err();
    assert_mentions(&error.to_string(), &["app", "shrank"]);
    assert!(binary.compile_units().is_err());
}

#[test]
fn a_text_that_shrinks_is_not_taken_for_a_shorter_one() {
    let bench = furnished();
    bench.put("order.txt", [CC, &"# comment\n".repeat(1000)].concat());
    bench.run("mkfifo pipe");
    let diff = bench.command("updraft diff order.txt pipe").stderr(Stdio::piped()).spawn().unwrap();
    // This waits until the command has opened its first file and come to its second.
    let mut pipe = File::create(bench.path("pipe")).unwrap();
    cut(&bench.path("order.txt"), CC.len() as u64);
    pipe.write_all(CC.as_bytes()).unwrap();
    drop(pipe);
    let result = diff.wait_with_output().unwrap();
    assert_eq!(result.status.code(), Some(2));
    assert_mentions(&String::from_utf8_lossy(&result.stderr), &["order.txt", "shrank"]);
}
