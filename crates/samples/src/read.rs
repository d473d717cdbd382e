//! Reduces any number of recordings to the samples of one binary.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use updraft_binary::Binary;

use crate::error::{Problem, list};
use crate::perf::{AddressSpaces, Index, Piece};
use crate::stitch::{self, Fragment};
use crate::tally::Tally;
use crate::{Counts, Error, Identify, Paths, ReadStats, target};

const BYTES_PER_BRANCH: u64 = 24;

/// What to take from recordings.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// How to recognize the binary.
    pub identify: Identify,
    /// About how many branches to keep as paths, spread evenly over the input, at 8 bytes each.
    pub path_budget: u64,
}

/// What recordings say about one binary.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Samples {
    /// The totals of all files.
    pub counts: Counts,
    /// A share of the execution itself.
    pub paths: Paths,
    /// How much survived each stage.
    pub stats: ReadStats,
    /// Recordings that were left out because they belong to another program or build.
    pub skipped: Vec<Error>,
    binaries: Vec<Box<[u8]>>,
}

impl Samples {
    /// Names the binaries that ran beside this one, for a message.
    pub fn binaries_present(&self) -> String {
        list(&self.binaries)
    }
}

struct Recording {
    index: Index,
    spaces: AddressSpaces,
    is_unconfirmed: bool,
}

impl Recording {
    fn open(path: &std::path::Path, binary: &Binary, identify: &Identify) -> Result<Self, Problem> {
        let mut index = Index::read(path)?;
        let selection = target::select(binary, identify, &index.files)?;
        let windows = |mapping: &_, is_kernel| target::windows(binary, mapping, is_kernel);
        let spaces = AddressSpaces::replay(&mut index, &selection.files, windows);
        Ok(Self { index, spaces, is_unconfirmed: selection.is_unconfirmed })
    }
}

/// Results carry the number of their piece, which makes them independent of the threads.
#[derive(Default)]
struct Worker {
    buffer: Vec<u8>,
    tally: Tally,
    fragments: Vec<(usize, Vec<Fragment>)>,
    failure: Option<(usize, Error)>,
}

impl Worker {
    fn parse(
        &mut self,
        recording: &Recording,
        piece: &Piece,
        path_base: Option<u64>,
    ) -> Result<Vec<Fragment>, Problem> {
        let mut fragments = Vec::new();
        piece.for_each_sample(&recording.index, &mut self.buffer, |sample, moment| {
            let windows = recording.spaces.at(sample.pid, moment);
            self.tally.count(sample, windows);
            if let Some((base, windows)) = path_base.zip(windows) {
                stitch::extend(&mut fragments, sample, windows, base);
            }
        })?;
        Ok(fragments)
    }
}

/// Reads `perf.data` files, in parallel and in bounded memory. `progress` gets the share done.
///
/// It is an error if a file is damaged, or if the binary ran in none.
pub fn read(
    binary: &Binary,
    files: &[PathBuf],
    options: &ReadOptions,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Samples, Error> {
    let open = |path: &PathBuf| {
        Recording::open(path, binary, &options.identify).map_err(|it| Error::new(path, it))
    };
    let (mut recordings, mut samples) = (Vec::new(), Samples::default());
    for opened in files.par_iter().map(open).collect::<Vec<_>>() {
        match opened {
            Ok(recording) => recordings.push(recording),
            Err(error) if error.is_unrelated_recording() => samples.skipped.push(error),
            Err(error) => return Err(error),
        }
    }
    match recordings.first() {
        Some(first) => samples.binaries = target::binaries_among(&first.index.files),
        None if !samples.skipped.is_empty() => return Err(samples.skipped.swap_remove(0)),
        None => {}
    }
    for Recording { index, spaces, is_unconfirmed } in &recordings {
        samples.stats.files += 1;
        samples.stats.truncated_files += u64::from(index.is_truncated);
        samples.stats.files_matched_by_name += u64::from(*is_unconfirmed);
        samples.stats.processes += spaces.process_count();
    }

    samples.paths.base = binary.sections().first().map_or(0, |section| section.addresses.start.0);
    let mut workers = parse_all(&recordings, options.path_budget, samples.paths.base, progress);
    if let Some((_, error)) =
        workers.iter_mut().filter_map(|it| it.failure.take()).min_by_key(|&(piece, _)| piece)
    {
        return Err(error);
    }
    let mut fragments = Vec::new();
    for worker in workers {
        worker.tally.add_to(&mut samples.counts, &mut samples.stats);
        fragments.extend(worker.fragments);
    }
    fragments.sort_by_key(|&(piece, _)| piece);
    samples.paths.paths = stitch::join(fragments.into_iter().flat_map(|(_, fragments)| fragments));
    Ok(samples)
}

fn parse_all(
    recordings: &[Recording],
    path_budget: u64,
    base: u64,
    progress: &(dyn Fn(f64) + Sync),
) -> Vec<Worker> {
    let total =
        recordings.iter().map(|recording| recording.index.sample_bytes).sum::<u64>().max(1) as f64;
    let kept_share = path_budget.saturating_mul(BYTES_PER_BRANCH) as f64 / total;
    let keeps_paths = |piece: usize| {
        (piece as f64 * kept_share).ceil() < ((piece + 1) as f64 * kept_share).ceil()
    };
    let done = AtomicU64::new(0);
    let pieces = recordings
        .iter()
        .flat_map(|recording| recording.index.pieces().map(move |piece| (recording, piece)));
    let pieces = std::sync::Mutex::new(pieces.enumerate());
    let work = |_| {
        let mut worker = Worker::default();
        let next = || pieces.lock().ok()?.next();
        while let Some((number, (recording, piece))) = next() {
            let parsed = piece.and_then(|piece| {
                progress((done.fetch_add(piece.size(), Ordering::Relaxed) as f64 / total).min(1.0));
                worker.parse(recording, &piece, keeps_paths(number).then_some(base))
            });
            match parsed {
                Ok(fragments) if fragments.is_empty() => {}
                Ok(fragments) => worker.fragments.push((number, fragments)),
                Err(problem) => {
                    worker.failure = Some((number, Error::new(recording.index.path(), problem)));
                    break;
                }
            }
        }
        worker
    };
    // Each worker has tables of its own, and more than this would only wait for memory.
    (0..rayon::current_num_threads().min(16)).into_par_iter().map(work).collect()
}
