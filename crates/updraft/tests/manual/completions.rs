use std::process::Command;

use updraft_testkit::{output, run, scratch};

use crate::updraft;

/// Each script prints what its shell offers for the line in `LINE`, after loading `_$PROGRAM`.
const BASH: &str = r#"
source "./_$PROGRAM"
read -ra COMP_WORDS <<<"$LINE"
[[ $LINE != *' ' ]] || COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
[[ $(complete -p "$PROGRAM") =~ -F\ ([^ ]+) ]]
"${BASH_REMATCH[1]}" "$PROGRAM" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo "${COMPREPLY[@]}"
"#;
const FISH: &str = "source ./_$PROGRAM; complete --do-complete $LINE | string split --fields 1 \\t";
/// zsh completes only at a terminal. There Ctrl-T inserts every match, and `keep` saves the line.
const ZSH: &str = r#"
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; bindkey -e'
zpty -w shell 'every() { _main_complete _complete; compstate[insert]=all; compstate[list]= }'
zpty -w shell 'zle -C every complete-word every; bindkey "^T" every'
zpty -w shell 'keep() { print -r -- $@ >offered; exit }; echo READY$?'
zpty -r shell seen '*READY0*'
zpty -w shell "$LINE"$'\C-t\C-akeep '
while zpty -r shell seen; do :; done
cut -d " " -f $(wc -w <<<${LINE}x)- offered
"#;

fn offered(shell: &str, line: &str) -> Vec<String> {
    let program = line.split(' ').next().unwrap();
    let folder = scratch();
    let script = run(&mut updraft(&["completions", shell, program]));
    std::fs::write(folder.path().join(format!("_{program}")), script).unwrap();
    let mut command = Command::new("timeout");
    command.args(["120", shell]).args(match shell {
        "bash" => ["--norc", "-c", BASH],
        "zsh" => ["-f", "-c", ZSH],
        _ => ["--no-config", "-c", FISH],
    });
    command.env("PROGRAM", program).env("LINE", line).env("TERM", "xterm");
    let printed = run(command.env("HOME", folder.path()).current_dir(&folder));
    let mut words: Vec<_> =
        printed.split_whitespace().map(|word| word.trim_end_matches('=').to_owned()).collect();
    words.sort();
    words
}

fn completes(shell: &str) {
    for (line, expected) in [
        ("updraft c", "check compare compat completions"),
        ("updraft m", "merge migrate"),
        ("updraft optimize --tr", "--train --train-runs"),
        ("updraft record --source ", "auto hardware lookahead timer"),
        ("updraft compat gen", "generate_propeller_profiles"),
        ("updraft compat create_llvm_prof --propeller_sp", "--propeller_split_only"),
        ("updraft compat profdump --ho", "--hotness-threshold"),
        ("cargo-updraft --ben", "--bench --bench-pairs"),
    ] {
        assert_eq!(offered(shell, line).join(" "), expected, "{shell}: {line}");
    }
}

#[test]
fn bash() {
    completes("bash");
}

#[test]
fn zsh() {
    completes("zsh");
}

#[test]
fn fish() {
    completes("fish");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ended = output(updraft(&["completions", "zsh"]).stdout(writer));
    assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
}
