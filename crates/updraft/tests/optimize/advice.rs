//! Advice is in the terms of the toolchain that built the program.

use updraft_testkit::assert_mentions;

use crate::tree::Tree;

#[test]
fn each_compiler_s_user_hears_only_of_its_own_flags() {
    let tree = Tree::named("gcc", "tree");
    tree.run(
        "echo 'fn main() {}' >a.rs; rustc -Clink-arg=-Wl,--build-id=none a.rs -o rust
        echo 'package main; func main() {}' >a.go; GOCACHE=$PWD/cache go build -o go a.go
        gcc *.c -o gcc; clang-22 *.c -o clang",
    );
    let own = [
        ("clang", &["-fbasic-block-address-map"][..]),
        ("rust", &["RUSTFLAGS=-Cllvm-args", "RUSTFLAGS=-Clink-arg"]),
        ("gcc", &["CC=gcc"]),
        ("go", &["--to pprof", "-ldflags"]),
    ];
    for (file, words) in own {
        let examined = tree.run(&format!("updraft doctor {file} | sed -n '/^{file}$/,$p'"));
        let refusal = tree
            .refuse(&format!("updraft layout --binary {file} --cc-profile c --ld-profile l a.rs"));
        assert_mentions(&examined, words);
        assert_mentions(&refusal, &words[..1]);
        for foreign in own.iter().filter(|it| it.0 != file).flat_map(|it| it.1) {
            assert!(
                !examined.contains(foreign) && !refusal.contains(foreign),
                "{examined}{refusal}"
            );
        }
    }
}

#[test]
fn an_old_go_is_refused_however_the_build_shows_its_language() {
    let tree = Tree::named("gcc", "tree");
    let refuse = |build: &str| {
        tree.refuse(&format!("updraft optimize --build '{build}' --binary app --train {{}}"))
    };
    let old = ["is Go 1.19", "needs 1.21"];
    assert_mentions(&refuse("go build -o app"), &old);
    // A C project may have a go.mod for its tools.
    tree.run("echo 'module tools' >go.mod");
    assert_mentions(&refuse("false"), &["Using clang"]);
    tree.run("rm *.c");
    assert_mentions(&refuse("false"), &old);
    assert_mentions(&tree.run("updraft doctor"), &["1.19", "needs 1.21"]);
}
