//! Holds the command lines to what releases have promised. The rest is in `tests/promises`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, Command, CommandFactory};
use updraft_testkit::promises::{assert_kept, breach, promised};

/// Only updraft's own wrappers and packaging call these.
const INTERNAL: [&str; 2] = [updraft_toolchain::WRAPPER_COMMAND, "manual-pages"];

fn snapshot(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/promises/snapshots").join(name)
}

/// Each command and subcommand, with the words that lead to it.
fn with_subcommands(words: String, mut command: Command) -> Vec<(String, Command)> {
    command.build();
    let mut all = vec![(words.clone(), command.clone())];
    for verb in command.get_subcommands() {
        let name = verb.get_name();
        if name == "help" {
            // Its subcommands only repeat the others' names.
            all.push((format!("{words} help"), Command::new("help")));
        } else if !INTERNAL.contains(&name) {
            all.extend(with_subcommands(format!("{words} {name}"), verb.clone()));
        }
    }
    all
}

/// A default that the code applies after parsing, where the help gives it as a number or a choice.
fn stated_default(argument: &Arg) -> Option<String> {
    let help = argument.get_help()?.to_string();
    let value = help.split_once("[default: ")?.1.split([',', ']']).next()?;
    let is_choice = argument.get_possible_values().iter().any(|it| it.matches(value, false));
    (is_choice || value.parse::<u64>().is_ok()).then(|| value.into())
}

fn argument_facts(argument: &Arg) -> Vec<String> {
    let mut facts =
        vec![if argument.is_required_set() { "is required" } else { "is optional" }.into()];
    let shorts = argument
        .get_short()
        .into_iter()
        .chain(argument.get_all_short_aliases().unwrap_or_default());
    facts.extend(shorts.map(|short| format!("is also -{short}")));
    let aliases = argument.get_all_aliases().unwrap_or_default();
    facts.extend(aliases.iter().map(|alias| format!("is also --{alias}")));

    let count = argument.get_num_args().unwrap();
    let sign = if argument.is_require_equals_set() { " after =" } else { "" };
    let forms = [
        (count.min_values() == 0, "takes no value".into()),
        (count.max_values() > 0, format!("takes a value{sign}")),
        (count.max_values() > 1, "takes several values".into()),
        (matches!(argument.get_action(), ArgAction::Append), "can be repeated".into()),
        (matches!(argument.get_action(), ArgAction::SetTrue), "is off by default".into()),
        (argument.is_last_set(), "comes after --".into()),
    ];
    facts.extend(forms.into_iter().filter_map(|(holds, fact)| holds.then_some(fact)));
    facts.extend(argument.get_value_delimiter().map(|it| format!("is split at '{it}'")));
    if count.takes_values() {
        for value in argument.get_possible_values() {
            facts.extend(value.get_name_and_aliases().map(|name| format!("can be {name}")));
        }
        let defaults = argument.get_default_values().iter().map(|it| it.display().to_string());
        facts
            .extend(defaults.chain(stated_default(argument)).map(|it| format!("defaults to {it}")));
    }
    facts
}

#[test]
fn flags_keep_their_names_values_and_defaults() {
    let tools = super::compat::definitions()
        .flat_map(|tool| with_subcommands(format!("updraft compat {}", tool.get_name()), tool));
    let mut facts = Vec::new();
    for (words, command) in
        with_subcommands("updraft".into(), super::Command::command()).into_iter().chain(tools)
    {
        let words = words.replace("updraft cargo", "cargo updraft");
        facts.extend(command.get_all_aliases().map(|alias| format!("{words} is also {alias}")));
        for argument in command.get_arguments() {
            let name = match (argument.get_long(), argument.get_index()) {
                (Some(long), _) => format!("--{long}"),
                (_, Some(index)) => format!("<{index}>"),
                _ => format!("-{}", argument.get_short().unwrap()),
            };
            facts.extend(argument_facts(argument).iter().map(|it| format!("{words} {name} {it}")));
        }
        facts.push(words);
    }
    assert_kept(&snapshot("flags.txt"), facts);
}

/// What the definitions do not tell: which flags go together, and which values their parsers take.
#[test]
fn command_lines_still_parse_and_use_every_flag() {
    let (snapshot, mut used) = (snapshot("command-lines.txt"), BTreeSet::new());
    for line in promised(&snapshot) {
        let line = line.replace("cargo updraft", "updraft cargo");
        let words = Vec::from_iter(line.split(' '));
        if let Err(error) = super::Command::command().try_get_matches_from(&words) {
            panic!("{}", breach(&snapshot, &format!("{line}\n{error}")));
        }
        let flags = words.iter().filter_map(|word| word.strip_prefix("--")?.split('=').next());
        used.extend(flags.map(|flag| format!("updraft {} --{flag}", words[1])));
    }
    for (words, command) in with_subcommands("updraft".into(), super::Command::command()) {
        let flags = command.get_arguments().filter_map(Arg::get_long);
        for flag in flags.filter(|flag| !["help", "version"].contains(flag)) {
            let flag = format!("{words} --{flag}");
            assert!(used.contains(&flag), "add a line with `{flag}` to {}", snapshot.display());
        }
    }
}
