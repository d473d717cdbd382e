//! `updraft.toml` and `[package.metadata.updraft]`.

use std::fs;

use updraft_testkit::assert_mentions;

use crate::servers::json;
use crate::tree::Tree;

/// The build fails at once, after it has shown that it ran.
const SETTINGS: &str = "# Comments are allowed, même en français.\n\
    build = 'echo from the file; false'\nbinary = 'app'\ntrain = '{} 1'\npgo = true\n\
    bench = '{} 2'\nbench-pairs = 6\nbudget = 90\nrequire = ['faster']\nverbose = false\n";

fn tree_with(settings: impl AsRef<[u8]>) -> Tree {
    let tree = Tree::of("make");
    fs::write(tree.root.join("updraft.toml"), settings).unwrap();
    tree
}

#[test]
fn the_command_line_wins_over_the_same_key_and_over_those_that_it_conflicts_with() {
    let tree = tree_with(SETTINGS);
    assert_mentions(&tree.refuse("updraft optimize"), &["in updraft.toml", "from the file"]);
    assert_mentions(&tree.refuse("updraft optimize --build 'echo typed; false'"), &["typed"]);
    assert_mentions(&tree.refuse("updraft optimize --layout absent"), &["absent"]);
    assert_mentions(&tree.run("updraft optimize --print-flags"), &["UPDRAFT_CFLAGS="]);
    assert_mentions(&tree.refuse("updraft optimize --no-settings"), &["--build <CMD>"]);
    assert_mentions(&tree.refuse("updraft optimize --settings absent.toml"), &["absent.toml"]);

    let compared = json(&tree, "updraft compare /bin/true /bin/true --require same-output", 0);
    assert_eq!(compared["comparison"]["pairs"], 6);
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_run() {
    let text = format!("\u{feff}{}", SETTINGS.replace('\n', "\r\n"));
    let wide = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), wide] {
        assert_mentions(&tree_with(bytes).refuse("updraft optimize"), &["  from the file\n"]);
    }
}

#[test]
fn a_mistake_is_named_with_its_file_its_line_and_the_next_step() {
    for (line, words) in [
        ("bench_pairs = 9", "Did you mean bench-pairs?"),
        ("colour = 'red'", "--help lists"),
        ("[optimize]", "no table optimize"),
        ("\"\\u001b[2J\" = 1", "no setting \\"),
        ("pgo = 'yes'", "type string. Give it true or false"),
        ("test = ''", "test is empty"),
        ("test = 5", "type integer. Give it one text"),
        ("test = ['a', 'b']", "type array"),
        ("effort = 'most'", "choose among layout, full"),
        ("require = ['faster', 'smaller']", "cannot be 'smaller'"),
        ("bench-pairs = 2", "6..=500"),
        ("timeout = 'soon'", "give seconds"),
        ("layout = 'saved'", "cannot go with train of line 1"),
        ("settings = 'other.toml'", "on the command line"),
        ("build = make", "quotes"),
    ] {
        let tree = tree_with(format!("train = 'true'\n\n{line}\n"));
        assert_mentions(&tree.refuse("updraft optimize"), &["updraft.toml, line 3: ", words]);
        assert_mentions(&tree.run("updraft optimize --help"), &["--no-settings"]);
    }
}

#[test]
fn a_crate_takes_its_settings_from_the_manifest_of_its_package() {
    let tree = Tree::named("cargo", "crate");
    let add = |package: &str, lines: &str| {
        let path = tree.root.join(package).join("Cargo.toml");
        let before = fs::read_to_string(&path).unwrap();
        fs::write(path, format!("{before}\n[package.metadata.updraft]\n{lines}\n")).unwrap();
        before.lines().count() + 3
    };
    add("tool", "features = ['absent']\njobs = 1\narguments = ['--flag', 'input']");
    // Only cargo knows the feature, so its complaint shows that the setting has reached it.
    for script in ["cargo updraft", "cargo updraft --bin tool --", "cd tool; cargo updraft -- own"]
    {
        assert_mentions(&tree.refuse(script), &["tool/Cargo.toml", "absent"]);
    }
    let line = add("app", "trian = 'x'");
    let words =
        format!("app/Cargo.toml, line {line}: there is no setting trian. Did you mean train?");
    assert_mentions(&tree.refuse("cargo updraft -p my-app"), &[&words]);
    assert_mentions(&tree.refuse("cargo updraft"), &["Choose with --package"]);
}
