//! Reads the inputs, and notes what is wrong with them.

use std::fs::File;
use std::path::PathBuf;

use tempfile::NamedTempFile;
use updraft_binary::{Binary, Lack};
use updraft_io::{FileError, grouped};
use updraft_samples::{Counts, ReadOptions};

use super::Recorded;
use crate::Error;

impl Recorded {
    pub(crate) fn read(
        binary: &Binary,
        inputs: &[PathBuf],
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let (mut files, mut copies) = (inputs.to_vec(), Vec::new());
        for file in files.iter_mut().filter(|it| it.exists() && !it.is_file() && !it.is_dir()) {
            let copy = NamedTempFile::new().and_then(|mut copy| {
                std::io::copy(&mut File::open(&file)?, &mut copy).map(|_| copy)
            });
            let copy = copy.map_err(|cause| FileError::new("read", file, cause))?;
            *file = copy.path().to_owned();
            copies.push(copy);
        }
        let mut samples = updraft_samples::read(binary, &files, options, &|_| {})?;
        let mut warnings = Vec::from_iter(keep_one_kind(&mut samples.counts));
        warnings.append(&mut samples.remarks);
        if let Some(first) = samples.skipped.first() {
            warnings.push(format!("skipped {} of the recordings. {first}", samples.skipped.len()));
        }
        if samples.stats.truncated_files > 0 {
            warnings.push("a recording ends early, and only its start was read".into());
        }
        if samples.stats.files_matched_by_name > 0 {
            warnings.push(format!(
                "no build id confirms that this binary is the one that ran. {}",
                binary.remedy(Lack::BuildId)
            ));
        }
        Ok(Self { samples, files, warnings, event: options.event.clone(), _copies: copies })
    }
}

/// Times and counts cannot be added up, so the rarer kind goes.
fn keep_one_kind(counts: &mut Counts) -> Option<String> {
    let (branches, hits) = (counts.own_branches(), counts.own_hits());
    let mut timed = Counts::default();
    timed.hits = std::mem::take(&mut counts.hits);
    let dropped = if hits > branches {
        *counts = timed;
        format!("{} branches", grouped(branches))
    } else {
        format!("{} timer samples", grouped(hits))
    };
    (branches > 0 && hits > 0).then(|| {
        format!("branches and timer samples cannot be added up, so {dropped} were left out")
    })
}
