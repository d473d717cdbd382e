//! Reads recordings and merged counts into a [`Tally`].

use std::collections::BTreeMap;
use std::path::Path;

use updraft_binary::{Binary, RuntimeAddress};
use updraft_io::printable;
use updraft_samples::listen::{Recording, Sample};
use updraft_samples::perf_writer::{BranchEntry, BranchType};
use updraft_samples::{ErrorKind, Kind, Merged, Row};

use crate::tally::{Site, Tally};
use crate::{Density, Error, Warning};

/// A run ends where a branch starts, and a branch is about this long.
const BRANCH_BYTES: u64 = 4;
const PAGE_BYTES: u64 = 4096;
/// Where merged counts mix runs with single samples, a sample weighs as much as an ordinary run.
const SAMPLE_BYTES: f64 = 32.0;

impl Tally {
    pub(crate) fn read(profiles: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let mut tally = Self::default();
        for (number, path) in profiles.iter().map(AsRef::as_ref).enumerate() {
            let is_truncated = match Recording::open(path) {
                Ok(recording) => {
                    let mut events = recording.overview().chosen();
                    let other = events.find(|it| !it.is_execution && it.samples > 0);
                    require_time(path, other.map(|it| &*it.name))?;
                    tally.add_recording(number, &recording)?;
                    recording.is_truncated()
                }
                Err(error) if error.kind() == ErrorKind::OtherInputKind => {
                    let merged = Merged::read(path)?;
                    require_time(path, merged.other_event())?;
                    tally.add_counts(number, &merged);
                    merged.total(Kind::TruncatedRecordings) > 0
                }
                Err(_) if Binary::open(path).is_ok() => {
                    return Err(Error::ProgramAsProfile(path.into()));
                }
                Err(error) => return Err(error.into()),
            };
            tally.warnings.extend(is_truncated.then(|| Warning::Truncated(path.into())));
        }
        Ok(tally)
    }

    fn add_recording(&mut self, number: usize, recording: &Recording) -> Result<(), Error> {
        let period = |sample: &Sample<'_>| sample.period().unwrap_or(1) as f64;
        let (mut samples, mut periods) = (0.0, 0.0);
        recording
            .for_each_sample(|it| (samples, periods) = (samples + 1.0, periods + period(it)))?;
        let modules = recording.modules().iter();
        let sites: Vec<_> = modules
            .map(|it| self.site_of(&String::from_utf8_lossy(&it.path), it.build_id.as_ref()))
            .collect();
        let is_look_ahead = recording.overview().is_look_ahead;
        let mut latest_burst = None;
        recording.for_each_sample(|sample| {
            let weight = period(sample) * samples / periods.max(1.0);
            let locate = |address| match sample.locate(address) {
                Some(location) => (sites[location.module], location.offset.0),
                None => (Site::Outside(sample.outside(address)), 0),
            };
            let branches = Vec::from_iter(sample.branches());
            // A burst's time belongs where the thread was stopped, and not where the burst leads.
            let start = branches.first().filter(|_| is_look_ahead).map(|it| it.from);
            let (mut site, offset) = locate(start.or(sample.address()).unwrap_or_default());
            let runs = runs_of(&branches, locate);
            if let (Site::File(index), []) = (site, &runs[..]) {
                self.files[index].code.add_span(offset, offset, weight);
            }
            if is_look_ahead {
                let earlier_part = (sample.tid(), sample.time().wrapping_sub(1));
                site = latest_burst.filter(|&(it, _)| it == earlier_part).map_or(site, |it| it.1);
                latest_burst = Some(((sample.tid(), sample.time()), site));
            }
            self.add_time((number, sample.pid()), site, weight);
            self.add_runs(&runs, site, weight);
        })?;
        Ok(())
    }

    /// Only the file that has the sample's time gets its density, so that slow code counts for more.
    fn add_runs(&mut self, runs: &[Run], site: Site, weight: f64) {
        let all_bytes: f64 = runs.iter().map(Run::bytes).sum();
        for run in runs {
            let weight = weight * run.bytes() / all_bytes;
            self.files[run.file].code.add_span(run.from, run.to, weight);
        }
        let Site::File(file) = site else { return };
        let own = || runs.iter().filter(|run| run.file == file && run.end != End::Unknown);
        let kibibytes = own().map(Run::bytes).sum::<f64>() / 1024.0;
        if kibibytes > 0.0 {
            let rate = |end| own().filter(|run| run.end == end).count() as f64 / kibibytes;
            let density = Density { forward_jumps: rate(End::ForwardJump), calls: rate(End::Call) };
            self.files[file].code.add_density(density, weight);
        }
    }

    /// Merged counts have neither times nor processes. Executed bytes stand for time, and each
    /// program for a process of its own.
    fn add_counts(&mut self, number: usize, merged: &Merged) {
        let mut spans = Vec::new();
        for part in merged.binaries() {
            let site = self.site_of(part.paths().first().unwrap_or(&"a file"), part.build_id());
            spans.extend(part.rows().iter().filter_map(span_of).map(|span| (site, span)));
        }
        for (place, [hits, _, runs, bytes]) in merged.outside() {
            let of_runs = bytes as f64 + runs as f64 * BRANCH_BYTES as f64;
            spans.push((Site::Outside(place), (0, 0, hits as f64 * SAMPLE_BYTES + of_runs)));
        }
        let all_bytes: f64 = spans.iter().map(|(_, span)| span.2).sum();
        // A query that picks some builds' rows leaves out the total.
        let samples = match merged.total(Kind::Samples) {
            0 => all_bytes / SAMPLE_BYTES,
            samples => samples as f64,
        };
        let mut times = BTreeMap::<Site, f64>::new();
        for (site, (from, to, bytes)) in spans {
            let weight = bytes * samples / all_bytes.max(1.0);
            *times.entry(site).or_default() += weight;
            if let Site::File(index) = site {
                self.files[index].code.add_span(from, to, weight);
            }
        }
        for (site, weight) in times {
            let process = self.program_at(site).map_or(u32::MAX, |index| index as u32);
            self.add_time((number, process), site, weight);
        }
    }
}

fn require_time(path: &Path, other_event: Option<&str>) -> Result<(), Error> {
    let error = |event| Error::NotTime { path: path.into(), event: printable(event).to_string() };
    other_event.map(error).map_or(Ok(()), Err)
}

/// The ends of the code that a row shows to have run, and the bytes that it stands for.
fn span_of(row: &Row) -> Option<(u64, u64, f64)> {
    let (from, count) = (row.from?.0, row.count as f64);
    match row.kind {
        Kind::Run => {
            let length = run_length(from, row.to?.0)?;
            Some((from, from + length, count * (length + BRANCH_BYTES) as f64))
        }
        Kind::Hit | Kind::SampledBranch | Kind::UntakenBranch => {
            Some((from, from, count * SAMPLE_BYTES))
        }
        _ => None,
    }
}

fn run_length(from: u64, to: u64) -> Option<u64> {
    to.checked_sub(from).filter(|&length| length < Row::LONGEST_RUN)
}

/// Straight code from one branch's target to the next branch.
struct Run {
    file: usize,
    from: u64,
    to: u64,
    end: End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    ForwardJump,
    /// Of a function in the same file.
    Call,
    Other,
    Unknown,
}

impl Run {
    fn bytes(&self) -> f64 {
        (self.to - self.from + BRANCH_BYTES) as f64
    }
}

fn runs_of(branches: &[BranchEntry], locate: impl Fn(RuntimeAddress) -> (Site, u64)) -> Vec<Run> {
    // Most branches stay within their page, and so within their mapping.
    let mut latest: Option<(u64, Site, u64)> = None;
    let targets = Vec::from_iter(branches.iter().map(|branch| {
        let (page, rest) = (branch.to.0 / PAGE_BYTES, branch.to.0 % PAGE_BYTES);
        let (_, site, start) = latest.filter(|&(known, ..)| known == page).unwrap_or_else(|| {
            let (site, offset) = locate(branch.to);
            (page, site, offset.wrapping_sub(rest))
        });
        latest = Some((page, site, start));
        (site, start.wrapping_add(rest))
    }));
    let run = |index: usize| {
        let (branch, (site, from)) = (&branches[index], targets[index - 1]);
        let Site::File(file) = site else { return None };
        let to = from.checked_add(run_length(branches[index - 1].to.0, branch.from.0)?)?;
        let stays = |index| targets.get(index).is_none_or(|it: &(Site, _)| it.0 == site);
        // A call into a library goes to a stub in this file first, which jumps on.
        let next_kind = branches.get(index + 1).and_then(BranchEntry::kind);
        let calls_stub = next_kind == Some(BranchType::IndirectJump) && !stays(index + 1);
        let end = match branch.kind() {
            Some(BranchType::Conditional | BranchType::Jump) if branch.to > branch.from => {
                End::ForwardJump
            }
            Some(BranchType::Call | BranchType::IndirectCall) if stays(index) && !calls_stub => {
                End::Call
            }
            Some(_) => End::Other,
            None => End::Unknown,
        };
        Some(Run { file, from, to, end })
    };
    (1..branches.len()).filter_map(run).collect()
}
