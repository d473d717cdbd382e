//! `--print-flags`, for people who wire a layout into their own build.

use std::io::Write;
use std::process::ExitCode;

use updraft_io::{printable, shell_word};
use updraft_pipeline::Search;
use updraft_toolchain::{BuildRequest, Pgo, Placement, SampleFormat, Stage};

use super::args::{Effort, SharedArgs};

pub(super) fn print_for_build(
    request: &BuildRequest,
    args: &SharedArgs,
) -> anyhow::Result<ExitCode> {
    let (toolchain, stage) = (request.toolchain()?, stage(args)?);
    toolchain.check(&stage)?;
    let flags = toolchain.flags(&stage);
    if toolchain.sample_format() == SampleFormat::Pprof {
        return print(&[("UPDRAFT_GOFLAGS", flags.compile)]);
    }
    print(&[("UPDRAFT_CFLAGS", flags.compile), ("UPDRAFT_LDFLAGS", flags.link)])
}

pub(super) fn print_for_rustc(args: &SharedArgs) -> anyhow::Result<ExitCode> {
    print(&[("UPDRAFT_RUSTFLAGS", stage(args)?.rustc_flags())])
}

fn stage(args: &SharedArgs) -> anyhow::Result<Stage> {
    if let Some(saved) = args.saved()? {
        return Ok(saved.stage()?);
    }
    let mut stage = match args.effort {
        Effort::Layout => Stage::new(Placement::Mapped, Pgo::Off),
        Effort::Full => Search::recordable(),
    };
    let profile = args.pgo_profile.as_ref().map(std::path::absolute).transpose()?;
    stage.pgo = profile.map_or(Pgo::Off, Pgo::Use);
    Ok(stage)
}

/// Prints assignments. Make passes the values to a shell again, so a flag with a space has quotes.
fn print(variables: &[(&str, Vec<String>)]) -> anyhow::Result<ExitCode> {
    // Flags are text, so a path that is not UTF-8 would be printed as another path.
    let is_unfit = |it: char| it.is_control() || it == char::REPLACEMENT_CHARACTER;
    if let Some(flag) = variables.iter().flat_map(|it| &it.1).find(|flag| flag.contains(is_unfit)) {
        anyhow::bail!(
            "the flag {} cannot be printed for a build. Move that file to a path of plain UTF-8",
            printable(flag)
        );
    }
    for (name, flags) in variables {
        let quoted = |flag: &String| {
            let pieces: Vec<_> = flag.split('=').map(|it| shell_word(it.as_bytes())).collect();
            pieces.join(&b'=')
        };
        let value = flags.iter().map(quoted).collect::<Vec<_>>().join(&b' ');
        std::io::stdout()
            .write_all(&[name.as_bytes(), b"=", &shell_word(&value), b"\n"].concat())?;
    }
    Ok(ExitCode::SUCCESS)
}
