//! The fields of Propeller's options message, as `--options` and `--propeller_options` take it.

use std::collections::BTreeSet;
use std::process::Command;

use updraft_propeller::Job;
use updraft_testkit::promises::{assert_kept, breach};
use updraft_testkit::run;

use crate::{in_tests, snapshot};

const VALUES: [(&str, &str); 4] =
    [("a boolean", "true"), ("an integer", "2"), ("a fraction", "0.5"), ("a string", "'ab'")];

fn parse(message: &str) -> Option<Job> {
    let mut job = Job::default();
    job.merge_message(message).ok().map(|()| job)
}

/// The parser has no table to list, so each word that its crate has in quotes is tried.
fn quoted_words() -> BTreeSet<String> {
    let mut grep = Command::new("grep");
    grep.args(["-rohE", r#""([a-z_]{2,}|[A-Z][A-Z0-9_]+)""#])
        .arg(in_tests("../../../propeller/src"));
    run(&mut grep).lines().map(|word| word.trim_matches('"').into()).collect()
}

#[test]
fn fields_keep_their_names_and_values() {
    let (constants, names): (Vec<_>, Vec<_>) =
        quoted_words().into_iter().partition(|word| word.starts_with(char::is_uppercase));
    let constants = constants.iter().map(|word| (word.as_str(), word.as_str()));
    let values = Vec::from_iter(VALUES.into_iter().chain(constants));

    // Each message with the text that opens it, which has the one field that is required.
    let mut messages = vec![(String::new(), String::new(), "")];
    for name in &names {
        let openings = [format!("{name} {{"), format!("{name} {{ name: 'a'")];
        let opening =
            openings.into_iter().find(|opening| parse(&format!("{opening} }}")).is_some());
        messages.extend(opening.map(|opening| (format!("{name}."), opening, "}")));
    }
    let mut facts = Vec::new();
    for (prefix, opening, closing) in &messages {
        for name in &names {
            let is_taken = |(_, value): &&(_, &str)| {
                parse(&format!("{opening} {name}: {value} {closing}")).is_some()
            };
            facts.extend(
                values
                    .iter()
                    .filter(is_taken)
                    .map(|(kind, _)| format!("{prefix}{name} takes {kind}")),
            );
        }
    }
    assert_kept(&snapshot("options.txt"), facts);
}

/// Stating a default must change nothing.
#[test]
fn fields_keep_their_defaults() {
    let snapshot = snapshot("option-defaults.txt");
    let settings = |text: &str| {
        let base = "code_layout_params {} path_profile_options { enable_cloning: true }";
        let mut job = parse(base).unwrap();
        job.merge_message(text).ok().map(|()| format!("{job:?}"))
    };
    for default in updraft_testkit::promises::promised(&snapshot) {
        assert!(settings(&default) == settings(""), "{}", breach(&snapshot, &default));
    }
}
