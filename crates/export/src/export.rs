//! One export, from files to bytes.

use std::path::PathBuf;

use updraft_binary::Binary;

use crate::recorded::Recorded;
use crate::{Error, ErrorKind, Format, Gcc, Kind, Options, Report, folded, gcov, llvm, pprof};

/// A profile, and what its user should know.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exported {
    /// The content of the file.
    pub bytes: Vec<u8>,
    /// The figures and warnings.
    pub report: Report,
}

/// Makes a profile of `binary` from recordings, merged counts or branch frequencies.
pub fn export(binary: &Binary, inputs: &[PathBuf], options: &Options) -> Result<Exported, Error> {
    refuse_foreign_options(options)?;
    let recorded = Recorded::read(binary, inputs, &options.read)?;
    match options.format {
        Format::Llvm | Format::LlvmText => llvm::export(&[(binary, recorded)], options),
        Format::Gcov => gcov::export(&[(binary, recorded)], options),
        Format::Pprof => pprof::export(binary, &recorded, options),
        Format::Folded => folded::export(binary, &recorded, options),
    }
}

/// Makes one profile for the compiler of several binaries. Those that did not run are left out.
pub fn export_together(
    binaries: &[Binary],
    inputs: &[PathBuf],
    options: &Options,
) -> Result<Exported, Error> {
    if let [binary] = binaries {
        return export(binary, inputs, options);
    }
    refuse_foreign_options(options)?;
    let read = |binary| Ok((binary, Recorded::read(binary, inputs, &options.read)?));
    let (first, mut recorded) = made_of_each(binaries, read)?;
    recorded.insert(0, first);
    match options.format {
        Format::Llvm | Format::LlvmText => llvm::export(&recorded, options),
        Format::Gcov => gcov::export(&recorded, options),
        Format::Pprof | Format::Folded => Err(Error::usage("this format holds only one binary")),
    }
}

/// The first result and the others, less the binaries without samples. It fails if none is left.
pub(crate) fn made_of_each<'a, Input, Made>(
    inputs: &'a [Input],
    make: impl Fn(&'a Input) -> Result<Made, Error>,
) -> Result<(Made, Vec<Made>), Error> {
    let (mut made, mut first_error) = (Vec::new(), None);
    for input in inputs {
        match make(input) {
            Ok(result) => made.push(result),
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Empty) => {
                first_error.get_or_insert(error);
            }
            Err(error) => return Err(error),
        }
    }
    if made.is_empty() {
        return Err(first_error.unwrap_or_else(|| Error::usage("name a binary")));
    }
    Ok((made.remove(0), made))
}

/// Fails if an option belongs to another format, since it would have no effect.
fn refuse_foreign_options(options: &Options) -> Result<(), Error> {
    let is_llvm = matches!(options.format, Format::Llvm | Format::LlvmText);
    let is_gcov = options.format == Format::Gcov;
    let is_kind_foreign = options.kind.is_some_and(|kind| !is_gcov || kind != Kind::Line);
    if !is_llvm && (is_kind_foreign || options.all_contexts || options.literal) {
        Err(Error::usage("--kind, --all-contexts and --literal need --to llvm or --to llvm-text"))
    } else if !is_llvm && !is_gcov && options.unsampled.is_some() {
        Err(Error::usage("--unsampled needs --to llvm or --to gcov"))
    } else if !is_gcov && options.gcc != Gcc::OfBinary {
        Err(Error::usage("--gcc needs --to gcov"))
    } else {
        Ok(())
    }
}
