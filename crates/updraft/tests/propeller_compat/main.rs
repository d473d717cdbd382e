//! What replaces Google's generators: their inputs, directives, options and command lines.

mod aarch64;
mod command_lines;
mod corpus;
mod directives;
mod frequencies;
mod monitoring;
mod real_tools;
mod spe;
#[path = "../layout/support/mod.rs"]
mod support;

use std::process::Command;

use support::Bench;

fn old_tool(bench: &Bench, flags: &str) -> Command {
    bench.command(&format!(
        "updraft compat create_llvm_prof --format=propeller --binary=app --out=cc.txt --propeller_symorder=ld.txt {flags}"
    ))
}

fn new_tool(bench: &Bench, flags: &str, message: &str) -> Command {
    let mut command = bench.command(&format!(
        "updraft compat generate_propeller_profiles --binary=app --cc_profile=cc.txt --ld_profile=ld.txt {flags}"
    ));
    command.arg(format!("--propeller_options={message}"));
    command
}
