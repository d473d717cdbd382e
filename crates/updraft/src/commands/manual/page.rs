//! One manual page for each command and subcommand.

use std::io::{self, Write};
use std::path::Path;

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use updraft_io::replace_file;

pub(super) fn write_all(mut program: Command, folder: &Path) -> anyhow::Result<()> {
    program.build();
    let other = if program.get_name() == "updraft" { "cargo-updraft" } else { "updraft" };
    write_tree(&program, other, folder)
}

fn write_tree(command: &Command, related: &str, folder: &Path) -> anyhow::Result<()> {
    let name = command.get_display_name().unwrap_or(command.get_name());
    replace_file(&folder.join(format!("{name}.1")), &render(command, name, related)?)?;
    command.get_subcommands().try_for_each(|verb| write_tree(verb, name, folder))
}

fn render(command: &Command, name: &str, related: &str) -> io::Result<Vec<u8>> {
    // The synopsis of `--help` is shorter than the generator's, and names the required values.
    let usage = command.clone().render_usage().to_string();
    let man = Man::new(command.clone().override_usage(usage.replacen("Usage:", "", 1)));

    let mut page = Vec::new();
    let (title, version) = (name.to_uppercase(), env!("CARGO_PKG_VERSION"));
    writeln!(page, r#".TH {title} 1 "" "updraft {version}" "updraft manual""#)?;
    // Flags must not be hyphenated, and long ones leave lines that cannot be justified.
    writeln!(page, ".nh\n.ad l")?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    man.render_options_section(&mut page)?;
    if command.has_subcommands() {
        man.render_subcommands_section(&mut page)?;
    }
    ending(command, related).to_writer(&mut page)?;
    Ok(page)
}

/// The generator would run the lines of the examples together.
fn ending(command: &Command, related: &str) -> Roff {
    let mut roff = Roff::new();
    if let Some(text) = command.get_after_help().map(ToString::to_string) {
        let examples = text.strip_prefix("Examples:\n");
        roff.control("SH", [if examples.is_some() { "EXAMPLES" } else { "NOTES" }]);
        roff.control("nf", []);
        for line in examples.unwrap_or(&text).lines() {
            roff.text([roman(line)]);
        }
        roff.control("fi", []);
    }
    roff.control("SH", ["SEE ALSO"]).text([bold(related), roman("(1)")]);
    roff.control("PP", []).text([roman("The full manual is in /usr/share/doc/updraft.")]);
    roff
}
