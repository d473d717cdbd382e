//! What a run has to tell its user.

use std::fmt;

use updraft_binary::{Binary, Lack};
use updraft_io::{counted, grouped, readable_size};
use updraft_layout::{BlockRef, Layout};
use updraft_samples::{Coverage, ReadStats, Samples};

use crate::graphs::Graphs;
use crate::{GraphStats, Options};

/// The figures of a run. It displays as a short summary.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The figures from reading the recordings.
    pub(crate) read: ReadStats,
    /// This is judged before any count is dropped, so that it agrees with `updraft check`.
    pub(crate) coverage: Option<Coverage>,
    /// The figures from building the graphs.
    pub(crate) graphs: GraphStats,
    /// Taken branches that start or end in the binary.
    pub branches: u64,
    /// Samples without branches that fell in the binary.
    pub hits: u64,
    /// Functions that were laid out.
    pub hot_functions: u64,
    /// Those of them that cannot be split, and so keep their blocks in one piece.
    pub unsplit_functions: u64,
    /// How much of an earlier layout stays, if there was one.
    pub(crate) kept: Option<Kept>,
    /// The share of another build's recorded source positions that were found in this one's blocks.
    pub(crate) carried_share: Option<f64>,
    /// Blocks that were given a place, without their copies.
    pub hot_blocks: u64,
    /// Their size in bytes.
    pub hot_bytes: u64,
    /// The size of all blocks in the block map.
    pub mapped_bytes: u64,
    /// What the layout should achieve. Only [`Preset::Best`](crate::Preset::Best) works it out.
    pub forecast: Option<Forecast>,
    /// What the user should know, one line for each kind.
    pub warnings: Vec<String>,
}

/// How much of an earlier layout a new one has kept.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Kept {
    /// The functions that have the same block order as before, and the same order among themselves.
    pub(crate) functions: u64,
    /// The functions that were laid out anew.
    pub(crate) fresh_functions: u64,
}

/// The predicted effect of a layout on the recorded workload.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// First-level instruction cache misses, as a ratio to the profiled build's.
    pub cache_misses: f64,
    /// Taken jumps and calls, as a ratio to the profiled build's.
    pub taken_branches: f64,
    /// The profiled build's misses per 1,000 instructions.
    pub miss_rate: f64,
    /// Whether it comes from recorded paths. One from counts alone is rough.
    pub is_from_paths: bool,
    /// Whether the samples were too few to show all the hot code, so that it looks smaller than it is.
    pub lacks_samples: bool,
    /// The taken branches of the profiled build.
    pub(crate) branches_before: u64,
}

impl Forecast {
    /// Whether instruction fetch costs enough for layout to matter much.
    pub fn is_fetch_bound(&self) -> bool {
        self.miss_rate >= 1.0
    }
}

impl fmt::Display for Forecast {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |ratio: f64| match (100.0 * (ratio - 1.0)).round() as i64 {
            0 => "no change in".into(),
            change => format!("{change:+}%"),
        };
        if self.is_fetch_bound() {
            let change = percent(self.cache_misses);
            let rate = self.miss_rate;
            write!(out, "{change} i-cache misses (now {rate:.0} per 1,000 instructions), ")?;
        }
        write!(out, "{} taken branches", percent(self.taken_branches))?;
        out.write_str(if self.is_from_paths { "" } else { " (rough, without long paths)" })
    }
}

impl Report {
    pub(crate) fn describe(
        &mut self,
        binary: &Binary,
        samples: Samples,
        graphs: &Graphs,
        layout: &Layout,
        llvm_major: u32,
        options: &Options,
    ) {
        self.graphs = graphs.stats.clone();
        self.hot_functions =
            graphs.program.functions.iter().filter(|function| function.has_run()).count() as u64;
        let map = binary.block_map();
        let is_original = |it: &BlockRef| {
            (it.block as usize) < map.blocks_of(&map[graphs.origins[it.function as usize]]).len()
        };
        let placed = || layout.blocks().filter(is_original).map(|block| &graphs.program[block]);
        let hot = || placed().filter(|block| block.frequency > 0);
        self.hot_blocks = hot().count() as u64;
        self.hot_bytes = hot().map(|block| u64::from(block.size)).sum();
        self.mapped_bytes = map.blocks().iter().map(|block| u64::from(block.size)).sum();

        self.take_from(samples);
        if let Some(own) = binary.llvm_major().filter(|&own| own != llvm_major) {
            self.warnings.push(format!(
                "the binary was built by LLVM {own}, and the profile is for {llvm_major}. Block IDs hold only for the same compiler"
            ));
        }
        self.warn_of_losses(binary);
        self.warn_of_few_samples(options);
        if let Some(forecast) = self.forecast.filter(|it| !it.is_fetch_bound() && !it.lacks_samples)
            && !options.is_chosen_by_timing
        {
            self.warnings.push(format!(
                "this workload has little to gain from layout: its code already stays in the instruction cache \
                 ({:.1} misses per 1,000 instructions). Measure before you adopt the result",
                forecast.miss_rate
            ));
        }
    }

    /// Completes the report on an order of whole functions.
    pub(crate) fn describe_order(&mut self, binary: &Binary, samples: Samples, options: &Options) {
        self.coverage = Some(samples.coverage());
        self.take_from(samples);
        self.warn_of_losses(binary);
        self.warn_of_few_samples(options);
    }

    fn take_from(&mut self, samples: Samples) {
        self.branches = samples.counts.own_branches();
        self.hits = samples.counts.own_hits();
        self.read = samples.stats;
        self.warnings.extend(samples.remarks);
        if let Some(first) = samples.skipped.first() {
            self.warnings
                .push(format!("skipped {} of the recordings. {first}", samples.skipped.len()));
        }
    }

    /// What was laid out: blocks, or else whole functions.
    fn hot_parts(&self) -> String {
        let functions = counted(self.hot_functions, "function");
        match self.hot_blocks {
            0 => functions,
            blocks => format!("{} in {functions}", counted(blocks, "block")),
        }
    }

    fn warn_of_losses(&mut self, binary: &Binary) {
        let Self { read, graphs, .. } = self;
        let by_name = format!(
            "recordings matched by file name, with no build id to confirm it ({}, and give `perf record -z` --buildid-mmap)",
            binary.remedy(Lack::BuildId)
        );
        let namesakes = format!(
            "hot functions left alone because another has the same name ({})",
            binary.remedy(Lack::UniqueNames)
        );
        let losses = [
            (
                read.truncated_files,
                "recordings that end early, of which the whole records were used",
            ),
            (read.files_matched_by_name, &by_name),
            (graphs.ambiguous_functions, &namesakes),
            (
                graphs.unnamed_functions,
                "hot functions left alone because they have no usable symbol",
            ),
        ];
        self.warnings.extend(
            losses
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, what)| format!("{what}: {count}")),
        );
    }

    fn warn_of_few_samples(&mut self, options: &Options) {
        let Some(coverage) = self.coverage else { return };
        let factor = coverage.shortfall();
        if factor > 1 {
            if let Some(forecast) = &mut self.forecast {
                forecast.lacks_samples = true;
            }
            let within = match coverage.samples {
                0 => String::new(),
                samples => format!(" in {}", counted(samples, "sample")),
            };
            let hot = match self.hot_blocks {
                0 => counted(self.hot_functions, "hot function"),
                blocks => format!("{} hot blocks", grouped(blocks)),
            };
            let way = options.way_to_more_samples;
            let way = way.unwrap_or("or with a higher --overhead for `updraft record`");
            self.warnings.push(format!(
                "{} branches and hits{within} are few for {hot}. Record at least {factor} times as long, {way}",
                grouped(coverage.observations),
            ));
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = [(self.branches, "branch"), (self.hits, "timer sample")].into_iter();
        let kinds: Vec<_> = kinds.filter(|it| it.0 > 0).map(|it| counted(it.0, it.1)).collect();
        let files = counted(self.read.files, "file");
        let processes = counted(self.read.processes, "process");
        // A file of branch frequencies names no processes.
        let origin =
            if self.read.processes > 0 { format!("{processes} in {files}") } else { files };
        if let Some(share) = self.carried_share {
            let percent = 100.0 * share;
            writeln!(
                out,
                "Read       the recorded paths, with {percent:.0}% of their source positions found in this build"
            )?;
        } else if self.read.files == 0 && self.hot_blocks > 0 {
            writeln!(out, "Read       the counts that the compiler took from its profile")?;
        } else {
            writeln!(out, "Read       {} from {origin}", kinds.join(" and "))?;
        }
        let impossible = [
            (self.read.backward_runs, "run backwards"),
            (self.graphs.runs_across_functions, "cross functions"),
            (self.graphs.runs_past_a_jump, "pass a jump"),
        ];
        let reasons: Vec<_> = impossible
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(count, why)| format!("{} {why}", grouped(*count)))
            .collect();
        if !reasons.is_empty() {
            writeln!(out, "Dropped    impossible ranges: {}", reasons.join(", "))?;
        }
        write!(
            out,
            "Hot code   {}, {} of {}",
            self.hot_parts(),
            readable_size(self.hot_bytes),
            readable_size(self.mapped_bytes)
        )?;
        if self.unsplit_functions > 0 {
            let functions = counted(self.unsplit_functions, "function");
            write!(out, "\nUnsplit    {functions} that the compiler could not safely split")?;
        }
        match self.kept {
            Some(Kept { functions: 0, .. }) => {
                write!(
                    out,
                    "\nKept       nothing of the saved layout, which no longer suits the program"
                )?;
            }
            Some(Kept { functions, fresh_functions }) => write!(
                out,
                "\nKept       {} as in the saved layout, and laid out {} anew",
                counted(functions, "function"),
                grouped(fresh_functions)
            )?,
            None => {}
        }
        self.forecast.iter().try_for_each(|forecast| write!(out, "\nPredicted  {forecast}"))
    }
}
