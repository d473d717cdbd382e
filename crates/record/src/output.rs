//! The file being recorded, and the tally of what is in it.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};
use updraft_binary::{BuildId, FileOffset, RuntimeAddress};
use updraft_io::FileError;
use updraft_samples::perf_writer::{Context, Event, Mapping, PerfWriter};

use crate::coverage::Coverage;
use crate::procfs::Region;
use crate::{Error, Source, Summary};

const FLUSH_BYTES: usize = 256 << 10;
const FLUSH_PERIOD: Duration = Duration::from_millis(100);

pub(crate) struct Output {
    pub(crate) writer: PerfWriter<File>,
    pub(crate) summary: Summary,
    place: Place,
    flushed_at: Instant,
    has_flushed_samples: bool,
    failure: Option<io::Error>,
    coverage: Coverage,
    processes: FxHashSet<u32>,
    threads: FxHashSet<u32>,
    names: FxHashMap<u32, Vec<u8>>,
}

impl Output {
    pub(crate) fn create(path: &Path, source: Source) -> Result<Self, FileError> {
        let event = match source {
            Source::Hardware => Event::Cycles,
            Source::LookAhead => Event::LookAhead,
            Source::Timer => Event::Timer,
        };
        let describe = |cause| FileError::new("write", path, cause);
        let (place, file) = Place::open(path).map_err(describe)?;
        Ok(Self {
            writer: PerfWriter::new(file, event).map_err(describe)?,
            summary: Summary::new(source),
            place,
            flushed_at: Instant::now(),
            has_flushed_samples: false,
            failure: None,
            coverage: Coverage::default(),
            processes: FxHashSet::default(),
            threads: FxHashSet::default(),
            names: FxHashMap::default(),
        })
    }

    pub(crate) fn mapping(&mut self, context: Context, region: &Region, id: Option<&BuildId>) {
        let mapping = Mapping {
            start: RuntimeAddress(region.addresses.start),
            length: region.addresses.end - region.addresses.start,
            offset: FileOffset(region.offset),
            path: if region.path.is_empty() { b"//anon" } else { &region.path },
            build_id: id,
        };
        self.writer.mapping(context, &mapping);
    }

    /// Writes a thread's name, if it is news.
    pub(crate) fn name_thread(&mut self, context: Context, name: &[u8]) {
        if self.names.get(&context.tid).is_none_or(|known| known != name) {
            self.writer.name(context, name, false);
            self.names.insert(context.tid, name.to_vec());
        }
    }

    /// Counts a sample that was given to the writer. `places` identify the code that it reached.
    pub(crate) fn count(
        &mut self,
        context: Context,
        branches: usize,
        places: impl Iterator<Item = u64>,
    ) {
        self.summary.samples += 1;
        self.summary.branches += branches as u64;
        self.processes.insert(context.pid);
        self.threads.insert(context.tid);
        self.coverage.add_sample(places);
    }

    /// After a failure, sampling would only slow the target.
    pub(crate) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Whether a flush should not wait for a quiet moment any longer.
    pub(crate) fn is_overdue(&self) -> bool {
        self.writer.pending_bytes() >= 16 * FLUSH_BYTES
            || self.flushed_at.elapsed() >= 5 * FLUSH_PERIOD
    }

    /// Call it while no thread is held, since a disk can be slow.
    pub(crate) fn flush_if_due(&mut self) {
        if self.writer.pending_bytes() >= FLUSH_BYTES || self.flushed_at.elapsed() >= FLUSH_PERIOD {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if self.failure.is_none() {
            self.failure = self.writer.flush().err();
            self.has_flushed_samples |= self.failure.is_none() && self.summary.samples > 0;
            self.flushed_at = Instant::now();
        }
    }

    /// Completes the file. `watched_threads` only explains an empty result.
    pub(crate) fn finish(mut self, watched_threads: u64) -> Result<Summary, Error> {
        self.flush();
        let Self { writer, mut summary, mut place, coverage, .. } = self;
        if summary.samples == 0 && summary.status.is_none() {
            let cpu_seconds = summary.cpu_time.as_secs_f64();
            return Err(Error::NoSamples { threads: watched_threads, cpu_seconds });
        }
        let written = self.failure.map_or_else(|| writer.finish(), Err);
        if let Err(cause) = written.and_then(|file| place.commit(&file)) {
            let cause = FileError::new("write", &place.requested, cause);
            return Err(match place.created.take_if(|_| self.has_flushed_samples) {
                Some(kept) => Error::CutShort { cause, kept },
                None => cause.into(),
            });
        }
        summary.processes = self.processes.len() as u64;
        summary.threads = self.threads.len() as u64;
        summary.unseen_share = coverage.unseen_share();
        summary.shortfall = coverage.shortfall(0.005);
        Ok(summary)
    }
}

/// Where the bytes go until the recording is complete.
///
/// A recorder that is killed must leave its samples where the user finds them, and must not have
/// touched an earlier recording. So a new path is written directly, and an existing one is
/// replaced at the end by `PATH.partial`.
struct Place {
    requested: PathBuf,
    /// The file to remove if nothing comes of the recording. `None` for a device.
    created: Option<PathBuf>,
    replaces: Option<PathBuf>,
}

impl Place {
    fn open(path: &Path) -> io::Result<(Self, File)> {
        // A recording shows where a process has its code, so like `perf` we keep it private.
        let create =
            |path: &Path| File::options().write(true).create_new(true).mode(0o600).open(path);
        let place = |created, replaces| Self { requested: path.to_owned(), created, replaces };
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let link = fs::read_link(path);
                let new = link.map_or_else(|_| path.to_owned(), |to| path.with_file_name(to));
                let file = create(&new)?;
                return Ok((place(Some(new), None), file));
            }
            other => other?,
        };
        if existing.file_type().is_fifo() || existing.file_type().is_socket() {
            return Err(io::Error::other("a recording cannot go to a pipe. Name a file"));
        }
        if !existing.is_file() {
            return Ok((place(None, None), File::options().write(true).open(path)?));
        }
        let target = fs::canonicalize(path)?;
        // An earlier partial file is a recording too, and may even be in use.
        for attempt in 1.. {
            let suffix = if attempt == 1 { "partial".into() } else { format!("partial{attempt}") };
            let partial = target.with_added_extension(suffix);
            let file = match create(&partial) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
                other => other?,
            };
            // Some file systems have no modes.
            let _ = file
                .set_permissions(fs::Permissions::from_mode(existing.permissions().mode() & 0o777));
            return Ok((place(Some(partial), Some(target)), file));
        }
        Err(ErrorKind::AlreadyExists.into())
    }

    fn commit(&mut self, file: &File) -> io::Result<()> {
        if let Some(created) = &self.created {
            file.sync_all()?;
            self.replaces.iter().try_for_each(|target| fs::rename(created, target))?;
        }
        self.created = None;
        Ok(())
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        if let Some(created) = &self.created {
            let _ = fs::remove_file(created);
        }
    }
}
