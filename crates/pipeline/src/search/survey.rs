//! Samples the result once, to see where its time goes.

use std::fs::File;
use std::path::PathBuf;

use updraft_io::printable;
use updraft_record::{Options, Source};
use updraft_samples::Reduction;

use crate::copies::open_all;
use crate::error::cannot;
use crate::phase::Phase;
use crate::timing::{BENCHMARK, Bench};
use crate::{Achievement, Error};

const SMALLEST_SHARE: f64 = 0.01;

/// A part of the result's CPU time.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TimeShare {
    /// The file's name, or else words such as `its own code` and `the kernel`.
    pub place: String,
    /// Its share, from 0 to 1.
    pub share: f64,
}

/// The largest part comes first. Timer samples show only user mode, so the kernel's share is given.
pub(super) fn survey(
    bench: &Bench,
    phase: Phase,
    programs: &[PathBuf],
    kernel_share: f64,
) -> Result<Vec<TimeShare>, Error> {
    let mut options = Options::new(bench.folder().join("perf.data"));
    options.preferred = Some(Source::Timer);
    (options.only, options.also) = (Some(bench.place[0].clone()), bench.place[1..].to_vec());
    options.call_stacks = false;
    let binaries = open_all(programs)?;
    bench.with_place(|place| {
        place.give_to(programs)?;
        bench.stopwatch.workload.job(&phase, BENCHMARK, place.path()).record(&options)
    })?;
    let file = File::open(&options.output).map_err(cannot("read", &options.output))?;
    let Reduction { merged, sampled, .. } =
        Reduction::read_rest(&options.output, Vec::new(), file, None)?;
    phase.finish(Achievement::Done);

    let Some(sampled) = sampled else { return Ok(Vec::new()) };
    // Several binaries are told apart by their names.
    let own = if let [binary] = &binaries[..] { merged.parts_of(binary) } else { Vec::new() };
    let files = merged.binaries().into_iter().map(|part| {
        let name = part.paths().first().and_then(|path| path.rsplit('/').next());
        let name = if own.contains(&part) { "its own code" } else { name.unwrap_or("a file") };
        (printable(name).to_string(), sampled.within(&part).iter().map(|it| it.1.share).sum())
    });
    let outside =
        sampled.outside().map(|(place, portion)| (place.name().to_owned(), portion.share));
    let in_user_mode =
        files.chain(outside).map(|(place, share)| (place, share * (1.0 - kernel_share)));
    let all = in_user_mode.chain([("the kernel".into(), kernel_share)]);
    let mut shares: Vec<_> = all.map(|(place, share)| TimeShare { place, share }).collect();
    shares.retain(|it| it.share >= SMALLEST_SHARE);
    shares.sort_by(|one, other| other.share.total_cmp(&one.share));
    Ok(shares)
}
