//! llvm-propeller's `generate_propeller_profiles`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

use anyhow::ensure;
use updraft_samples::{Accept, InputKind};

use super::generator;
use super::google_flags::{Flag, split_paths};
use crate::commands::layout::message_text;

#[rustfmt::skip]
pub(super) const FLAGS: &[Flag] = &[
    ("binary", "", "The ELF file"),
    ("profile", "", "Input files, as A,B"),
    ("profile_type", "", "PERF_LBR, PERF_SPE or FREQUENCIES_PROTO (default: what the files hold)"),
    ("cc_profile", "", "Where the cc profile goes"),
    ("ld_profile", "", "Where the ld profile goes"),
    ("propeller_options", "", "A PropellerOptions message in protobuf's text form"),
];

const KINDS: [(&str, InputKind); 3] = [
    ("PERF_LBR", InputKind::Samples),
    ("PERF_SPE", InputKind::Spe),
    ("FREQUENCIES_PROTO", InputKind::Frequencies),
];

pub(super) fn run(arguments: &[OsString]) -> anyhow::Result<ExitCode> {
    generator::run("generate_propeller_profiles", FLAGS, arguments, |flags, job| {
        (job.options.write_counts, job.options.build_id_comment) = (true, true);
        job.options.accept =
            flags.input_kind("profile_type", &KINDS)?.map_or(Accept::Alike, Accept::Only);
        job.merge_message(&message_text(flags.value("propeller_options").as_bytes()))?;
        let paths = [
            ("binary", &mut job.binary),
            ("cc_profile", &mut job.cc_profile),
            ("ld_profile", &mut job.ld_profile),
        ];
        for (name, path) in paths {
            flags.given(name).into_iter().for_each(|given| *path = given.into());
            ensure!(!path.as_os_str().is_empty(), "--{name} is missing. See --help");
        }
        job.inputs.extend(split_paths(flags.value("profile"), b','));
        ensure!(
            !job.inputs.is_empty() || job.prefetch_file.is_some(),
            "--profile is missing. See --help"
        );
        Ok(())
    })
}
