//! `updraft completions` and the manual pages, both made from the definitions of the arguments.

mod page;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, ValueEnum};

use super::compat;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Print a shell's completion script
    #[command(after_help = "\
Examples:
  source <(updraft completions bash)
  updraft completions fish > ~/.config/fish/completions/updraft.fish")]
    Completions {
        /// The shell that will read it
        shell: Shell,
        /// The command to complete
        #[arg(value_enum, default_value_t = Program::Updraft)]
        program: Program,
    },
    /// Write every manual page into a folder. It serves `packaging/deb`.
    #[command(hide = true)]
    ManualPages { folder: PathBuf },
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Shell {
    Bash,
    Zsh,
    Fish,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Program {
    Updraft,
    CargoUpdraft,
}

impl Program {
    /// The command line as users see it: nothing hidden, and each `compat` tool a subcommand.
    fn definition(self) -> clap::Command {
        let parsed = super::Command::command();
        let program = match self {
            Self::Updraft => {
                let shown = parsed.get_subcommands().filter(|verb| !verb.is_hide_set());
                let verbs = shown.map(|verb| match verb.get_name() {
                    "compat" => group("compat", verb).subcommands(compat::definitions()),
                    _ => verb.clone(),
                });
                group("updraft", &parsed).version(env!("CARGO_PKG_VERSION")).subcommands(verbs)
            }
            Self::CargoUpdraft => {
                let verb = parsed.find_subcommand("cargo").expect("what cargo-updraft runs");
                verb.clone().name("cargo-updraft").hide(false)
            }
        };
        program.disable_help_subcommand(true)
    }
}

/// An empty command with the description and the place of `original`.
fn group(name: &'static str, original: &clap::Command) -> clap::Command {
    clap::Command::new(name)
        .about(original.get_about().cloned().unwrap_or_default())
        .display_order(original.get_display_order())
        .subcommand_required(true)
}

pub(super) fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Completions { shell, program } => {
            io::stdout().write_all(&completion_script(shell, program))?;
        }
        Command::ManualPages { folder } => {
            for program in Program::value_variants() {
                page::write_all(program.definition(), &folder)?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// The generator panics when a write fails, so it gets a buffer and not the pipe.
fn completion_script(shell: Shell, program: Program) -> Vec<u8> {
    let generator = match shell {
        Shell::Bash => clap_complete::Shell::Bash,
        Shell::Zsh => clap_complete::Shell::Zsh,
        Shell::Fish => clap_complete::Shell::Fish,
    };
    let mut definition = program.definition();
    let name = definition.get_name().to_owned();
    let mut script = Vec::new();
    clap_complete::generate(generator, &mut definition, name, &mut script);
    script
}
