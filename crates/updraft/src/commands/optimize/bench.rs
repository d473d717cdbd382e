//! Times the ordinary and the optimized binary against each other.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, Instant};

use updraft_toolchain::{copy_file, link_or_copy};

use super::phase::Phase;
use super::shown;
use super::statistics::{Ratio, median};
use super::workload::Workload;
use crate::terminal::warn;

const RUN_FOR: Duration = Duration::from_secs(20);
const USUAL_PAIRS: std::ops::RangeInclusive<u32> = 10..=100;
const NAMES: [&str; 2] = ["ordinary", "optimized"];

pub(super) struct Bench<'a> {
    pub(super) workload: &'a Workload,
    pub(super) pairs: Option<u32>,
    /// Where the build put the optimized binary. Each side runs from there in turn, so that it
    /// finds its files, and scripts and programs that load it find it.
    pub(super) place: &'a Path,
    pub(super) ordinary: &'a Path,
    pub(super) folder: &'a Path,
}

/// Runs the benchmark once, so that a mistake in it shows before the other builds.
pub(super) fn rehearse(phase: Phase, workload: &Workload, binary: &Path) -> anyhow::Result<()> {
    phase
        .run("the benchmark of the ordinary build", &mut workload.command(binary, phase.log()?)?)?;
    phase.finish("");
    Ok(())
}

impl Bench<'_> {
    /// Returns the lines of the result, and its verdict.
    pub(super) fn run(&self, phase: Phase) -> anyhow::Result<(String, &'static str)> {
        // Both are copied, as the way a file was written decides how the kernel maps it.
        copy_file(self.ordinary, &self.folder.join(NAMES[0]))?;
        copy_file(self.place, &self.folder.join(NAMES[1]))?;
        let original = self.folder.join("original");
        link_or_copy(self.place, &original)?;
        let result = self.compare(phase);
        link_or_copy(&original, self.place)?;
        result
    }

    fn compare(&self, phase: Phase) -> anyhow::Result<(String, &'static str)> {
        let (mut seconds, mut outputs) = ([vec![], vec![]], [HashSet::new(), HashSet::new()]);
        // Pair 0 warms the caches.
        for pair in 0..=self.pairs.unwrap_or(*USUAL_PAIRS.end()) {
            if self.pairs.is_none() && pair > *USUAL_PAIRS.start() && phase.elapsed() > RUN_FOR {
                break;
            }
            phase.show(format_args!("pair {pair}"));
            for side in if pair % 2 == 0 { [0, 1] } else { [1, 0] } {
                let (time, output) = self.time(&phase, NAMES[side])?;
                seconds[side].extend((pair > 0).then_some(time));
                outputs[side].insert(output);
            }
        }
        let ratios: Vec<_> =
            seconds[1].iter().zip(&seconds[0]).map(|(new, old)| new / old).collect();
        phase.finish(format_args!("{} pairs", ratios.len()));

        let ratio = Ratio::of_pairs(&ratios);
        let [before, after] = seconds.map(|mut times| median(&mut times));
        let output = if outputs[0].len() > 1 {
            "not compared, as it varies between runs of the ordinary build"
        } else if outputs[0] == outputs[1] {
            "the same from both builds"
        } else {
            let folder = shown(self.folder);
            warn(format_args!("the two builds print different things. Compare {folder}/*.out"));
            "DIFFERENT"
        };
        let Ratio { estimate, low, high } = ratio;
        let lines = format!(
            "Output     {output}\n\
             Time       {before:.3} s before, {after:.3} s after, paired ratio {estimate:.3} (95% interval {low:.3} to {high:.3})"
        );
        Ok((lines, ratio.verdict()))
    }

    /// One run's seconds, and a hash of its standard output.
    fn time(&self, phase: &Phase, name: &str) -> anyhow::Result<(f64, u64)> {
        link_or_copy(&self.folder.join(name), self.place)?;
        let output = self.folder.join(format!("{name}.out"));
        let mut command = self.workload.command(self.place, phase.log()?)?;
        command.stdout(File::create(&output)?);
        let started = Instant::now();
        phase.run(&format!("the benchmark of the {name} build"), &mut command)?;
        let seconds = started.elapsed().as_secs_f64();

        let (mut reader, mut hasher) = (BufReader::new(File::open(&output)?), DefaultHasher::new());
        while let chunk @ [_, ..] = reader.fill_buf()? {
            hasher.write(chunk);
            let length = chunk.len();
            reader.consume(length);
        }
        Ok((seconds, hasher.finish()))
    }
}
