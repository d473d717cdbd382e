//! A whole run, from the names of its inputs to its written files.

mod dot;
mod map_dump;
mod message;
mod request;

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use updraft_binary::{Binary, LinkAddress};
use updraft_generator::generate_with_plan;
use updraft_io::{StagedFile, is_same_file, read_file};
use updraft_layout_formats::parse_prefetch_sites;
use updraft_samples::Identify;

use crate::error::Failure;
use crate::monitor::Watch;
use crate::{Error, Observers, Options, Phase, Profiles, Status};
pub use request::Request;

const LARGEST_PREFETCH_FILE: u64 = 64 << 20;

/// What to read and write. This is Propeller's `PropellerOptions`.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Job {
    /// The ELF file.
    pub binary: PathBuf,
    /// Recordings of it, and files of branch frequencies.
    pub inputs: Vec<PathBuf>,
    /// A file that adds to [`Options::prefetches`], with a line of `SITE,TARGET` for each.
    pub prefetch_file: Option<PathBuf>,
    /// Where the cc profile goes.
    pub cc_profile: PathBuf,
    /// Where the ld profile goes.
    pub ld_profile: PathBuf,
    /// Where [`Profiles::llvm_options`] go, one a line.
    pub llvm_options_file: Option<PathBuf>,
    /// A folder for each function's graph in Graphviz's format, and an index of them.
    pub graph_folder: Option<PathBuf>,
    /// Where the block map goes, with counts and scores, as Propeller's binary `BbAddrMapPb`.
    pub map_dump: Option<PathBuf>,
    /// Whether to find the binary in recordings by its name, unless [`Options::identify`] has another way.
    pub ignore_build_id: bool,
    /// Whether the user asked for a [`StatusServer`](crate::StatusServer). The caller must then add
    /// one to the [`Observers`].
    pub http: bool,
    /// How to make the profiles.
    pub options: Options,
}

impl Job {
    /// Makes the profiles and writes them. After an error, existing profiles are as they were.
    pub fn run(&self, observers: &Observers<'_>) -> Result<Profiles, Error> {
        let names =
            ["Reading the binary", "Mapping profiles", "Laying out code", "Writing results"];
        let phases = names.map(Status::task);
        let whole = Status::group(
            "Generating profiles",
            [10, 500, 50, 1].into_iter().zip(phases.clone()).collect(),
        );
        let watch = Watch::start(whole, &observers.consumers)?;
        let advance = |phase: usize, share: f64| {
            phases[..phase].iter().for_each(|earlier| earlier.advance(1.0));
            phases[phase].advance(share);
            watch.update();
        };

        // An output that cannot be written fails before the work starts. None is replaced until all
        // are written.
        let outputs = [
            Some(&self.cc_profile),
            Some(&self.ld_profile),
            self.llvm_options_file.as_ref(),
            self.map_dump.as_ref(),
        ];
        self.refuse_overlap(outputs.into_iter().flatten())?;
        let staged = outputs.map(|path| path.map(|path| StagedFile::create(path)).transpose());
        let mut staged = staged.into_iter().collect::<Result<Vec<_>, _>>()?;

        let binary = Binary::open(&self.binary)?;
        let options = self.resolved_options(observers)?;
        advance(1, 0.0);
        let (mut profiles, plan) =
            generate_with_plan(&binary, &self.inputs, &options, &|phase, share| match phase {
                Phase::Reading => advance(1, share / 2.0),
                Phase::Graphs => advance(1, 0.5 + share / 2.0),
                Phase::Layout => advance(2, share),
                _ => {}
            })?;
        if self.llvm_options_file.is_some()
            && binary.compiler() != Some(updraft_binary::Compiler::Rustc)
        {
            warn_of_missing_driver_flag(&mut profiles);
        }

        let flags =
            profiles.llvm_options.iter().flat_map(|option| option.bytes().chain([b'\n'])).collect();
        let dump = if self.map_dump.is_some() { map_dump::encode(&plan) } else { Vec::new() };
        for (file, content) in
            staged.iter_mut().zip([profiles.cc_text(), profiles.ld.to_text(), flags, dump])
        {
            file.iter_mut().try_for_each(|file| file.append(&content))?;
        }
        self.graph_folder.iter().try_for_each(|folder| dot::write(folder, &plan))?;
        staged.into_iter().flatten().try_for_each(StagedFile::commit)?;
        advance(3, 1.0);
        if let Some(statistics) = &profiles.statistics {
            observers.telemetry.iter().for_each(|report| report(&binary, statistics));
        }
        Ok(profiles)
    }

    fn resolved_options(&self, observers: &Observers<'_>) -> Result<Options, Error> {
        let mut options = self.options.clone();
        if let Some(path) = &self.prefetch_file {
            let pairs = parse_prefetch_sites(&read_file(path, LARGEST_PREFETCH_FILE)?)
                .map_err(|cause| Failure::Line(path.clone(), cause))?;
            options.prefetches.extend(pairs.into_iter().map(|pair| pair.map(LinkAddress)));
        }
        options.statistics |= !observers.telemetry.is_empty();
        if self.ignore_build_id && matches!(options.identify, Identify::BuildId) {
            options.identify = Identify::Name(self.binary.as_os_str().as_bytes().into());
        }
        Ok(options)
    }

    fn refuse_overlap<'a>(
        &'a self,
        outputs: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<(), Failure> {
        let inputs = self.inputs.iter().chain([&self.binary]).chain(&self.prefetch_file);
        let mut taken = Vec::from_iter(inputs);
        for output in outputs.filter(|path| path.is_file() || !path.exists()) {
            if taken.iter().any(|path| is_same_file(path, output)) {
                return Err(Failure::NamedTwice(output.clone()));
            }
            taken.push(output);
        }
        Ok(())
    }
}

/// The file holds only `-mllvm` options, and from LLVM 23 on those alone do not pack functions.
fn warn_of_missing_driver_flag(profiles: &mut Profiles) {
    if profiles.llvm_major >= 23 && profiles.llvm_options.contains(&"-align-all-functions=1") {
        profiles.report.warnings.push(
            "from LLVM 23 on, also pass -fpreferred-function-alignment=2 to clang, or functions are not packed".into(),
        );
    }
}
