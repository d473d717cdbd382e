//! Reduces any number of recordings to the samples of one binary.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use updraft_binary::Binary;

use crate::error::{Problem, list};
use crate::input::Input;
use crate::perf::{AddressSpaces, Index, Piece};
use crate::stitch::{self, Fragment};
use crate::tally::Tally;
use crate::{Accept, Counts, Error, Identify, InputKind, Paths, ReadStats, target};

const BYTES_PER_BRANCH: u64 = 24;

/// What to take from recordings.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// How to recognize the binary.
    pub identify: Identify,
    /// About how many branches to keep as paths, spread evenly over the input, at 8 bytes each.
    pub path_budget: u64,
    /// Which kinds of file may be read together.
    pub accept: Accept,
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
    fn new(mut index: Index, binary: &Binary, identify: &Identify) -> Result<Self, Problem> {
        let selection = target::select(binary, identify, &index.files)?;
        let windows = |mapping: &_, name: Option<&_>| target::windows(binary, mapping, name);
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
        piece.for_each_spe_record(&recording.index, &mut self.buffer, |record, pid, moment| {
            let spaces = &recording.spaces;
            let windows = moment.map_or_else(|| spaces.last_mapped(pid), |it| spaces.at(pid, it));
            self.tally.count_spe(record, windows);
        })?;
        Ok(fragments)
    }
}

/// Reads files of any [`InputKind`], in parallel and in bounded memory. `progress` gets the share done.
///
/// It is an error if a file is damaged, or if the binary ran in none.
pub fn read(
    binary: &Binary,
    files: &[PathBuf],
    options: &ReadOptions,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Samples, Error> {
    let (recordings, mut samples) = open_all(binary, files, options)?;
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

enum Opened {
    Recording(Box<Recording>),
    Counts(Counts),
}

/// Gives the recordings that are still to be parsed, and the samples of all other files.
fn open_all(
    binary: &Binary,
    files: &[PathBuf],
    options: &ReadOptions,
) -> Result<(Vec<Recording>, Samples), Error> {
    let open = |path: &PathBuf| match Input::open(path)? {
        Input::Counts(counts) => Ok((InputKind::Frequencies, Opened::Counts(counts))),
        Input::Perf(index) => {
            let recording = Recording::new(*index, binary, &options.identify)?;
            Ok((recording.index.kind(), Opened::Recording(Box::new(recording))))
        }
    };
    let (mut recordings, mut samples, mut accept) =
        (Vec::new(), Samples::default(), options.accept);
    for (path, opened) in files.iter().zip(files.par_iter().map(open).collect::<Vec<_>>()) {
        let admitted = opened.and_then(|(kind, opened)| accept.admit(kind).map(|()| opened));
        match admitted.map_err(|problem| Error::new(path, problem)) {
            Ok(Opened::Recording(recording)) => recordings.push(*recording),
            Ok(Opened::Counts(counts)) => {
                samples.stats.files += 1;
                samples.counts.absorb(counts);
            }
            Err(error) if error.is_unrelated_recording() => samples.skipped.push(error),
            Err(error) => return Err(error),
        }
    }
    match recordings.first() {
        Some(first) => samples.binaries = target::binaries_among(&first.index.files),
        None if samples.stats.files == 0 && !samples.skipped.is_empty() => {
            return Err(samples.skipped.swap_remove(0));
        }
        None => {}
    }
    Ok((recordings, samples))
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
