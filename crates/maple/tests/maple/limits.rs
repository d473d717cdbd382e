//! Items share their strings, which must not multiply time or memory.

use updraft_maple::{Block, Profile};
use updraft_testkit::assert_mentions;

fn refusal(module: usize, name: usize) -> String {
    let mut profile = Profile::default();
    profile.classes =
        vec![Block { module: "m".repeat(module), items: vec!["c".repeat(name); 1000] }];
    Profile::from_bytes(&profile.to_bytes().unwrap()).unwrap_err().to_string()
}

#[test]
fn shared_strings_have_limits() {
    assert_mentions(&refusal(4097, 1), &["module name of at most 4,096 bytes"]);
    assert_mentions(&refusal(1, 10_000), &["128 times the file's size"]);
}
