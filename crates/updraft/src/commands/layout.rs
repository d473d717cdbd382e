use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use updraft_binary::Binary;
use updraft_io::{StagedFile, printable};
use updraft_propeller::{Options, Phase, Preset, generate};

use crate::terminal;

/// Turn recordings into compiler and linker profiles
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  updraft layout --binary app --cc-profile cc.txt --ld-profile ld.txt perf.data"
)]
pub(super) struct Args {
    /// The program or library that was recorded, built with a block map
    #[arg(long, value_name = "ELF")]
    binary: PathBuf,
    /// Where to write the block order, for -fbasic-block-sections=list=FILE
    #[arg(long, value_name = "FILE")]
    cc_profile: PathBuf,
    /// Where to write the symbol order, for -Wl,--symbol-ordering-file=FILE
    #[arg(long, value_name = "FILE")]
    ld_profile: PathBuf,
    /// Where to write the code generator options that suit the layout, one a line, for -mllvm
    #[arg(long, value_name = "FILE")]
    compiler_flags: Option<PathBuf>,
    /// The layout algorithm
    #[arg(long, value_enum, default_value_t)]
    preset: PresetName,
    /// The LLVM release that will read the profiles [default: the one that built the binary]
    #[arg(long, value_name = "MAJOR")]
    llvm: Option<u32>,
    /// Recordings of the binary, from `updraft record` or `perf record`
    #[arg(value_name = "PROFILE", required = true)]
    profiles: Vec<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum PresetName {
    /// updraft's own
    #[default]
    Best,
    /// The same result as Google's Propeller library
    Propeller,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let outputs: Vec<_> =
        [&args.cc_profile, &args.ld_profile].into_iter().chain(&args.compiler_flags).collect();
    refuse_overlap(&outputs, args.profiles.iter().chain([&args.binary]))?;
    // An unwritable output shows before the work, and none is replaced until all are written.
    let mut staged =
        outputs.iter().map(|path| StagedFile::create(path)).collect::<Result<Vec<_>, _>>()?;

    let mut options = Options::default();
    options.llvm_major = args.llvm;
    options.preset = match args.preset {
        PresetName::Best => Preset::Best,
        PresetName::Propeller => Preset::Propeller(Default::default()),
    };
    let profiles = with_progress_bar(|progress| {
        anyhow::Ok(generate(&Binary::open(&args.binary)?, &args.profiles, &options, progress)?)
    })?;

    let flags =
        profiles.llvm_options.iter().flat_map(|option| option.bytes().chain([b'\n'])).collect();
    for (file, content) in staged.iter_mut().zip([profiles.cc_text(), profiles.ld.to_text(), flags])
    {
        file.append(&content)?;
    }
    staged.into_iter().try_for_each(StagedFile::commit)?;
    profiles.report.warnings.iter().for_each(terminal::warn);
    let (cc, ld) = (shown(&args.cc_profile), shown(&args.ld_profile));
    writeln!(
        std::io::stdout(),
        "{}\nWrote      {cc} and {ld}, for LLVM {}",
        profiles.report,
        profiles.llvm_major
    )?;
    Ok(ExitCode::SUCCESS)
}

fn shown(path: &Path) -> impl std::fmt::Display {
    printable(path.as_os_str().as_bytes())
}

fn refuse_overlap<'a>(
    outputs: &[&PathBuf],
    inputs: impl Iterator<Item = &'a PathBuf>,
) -> anyhow::Result<()> {
    let identity = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let mut taken: Vec<_> = inputs.map(|path| identity(path)).collect();
    for output in outputs.iter().filter(|path| path.is_file() || !path.exists()) {
        let own = identity(output);
        ensure!(
            own.is_none() || !taken.contains(&own),
            "{} is named twice, so writing it would lose data. Give each output a path of its own",
            shown(output)
        );
        taken.push(own);
    }
    Ok(())
}

/// The bar draws only on a terminal.
fn with_progress_bar<T>(work: impl FnOnce(&(dyn Fn(Phase, f64) + Sync)) -> T) -> T {
    let style = ProgressStyle::with_template("{msg:20} {bar:30} {percent:>3}%")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(100).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.set_message("Reading the binary");
    work(&|phase, share| {
        let (message, start, weight) = match phase {
            Phase::Reading => ("Reading recordings", 5.0, 60.0),
            Phase::Graphs => ("Building graphs", 65.0, 10.0),
            _ => ("Laying out", 75.0, 25.0),
        };
        bar.set_position((start + weight * share) as u64);
        bar.set_message(message);
    })
}
