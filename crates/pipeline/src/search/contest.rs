//! How the candidates of a search did, as values, as text and as a table.

use std::time::Duration;

use updraft_io::readable_size;
use updraft_report::{Column, Kind, Table};

use super::{HeapUse, TimeShare};
use crate::missed::percent;
use crate::recipe::BASELINE;
use crate::{Comparison, Measure, Scale};

/// The candidates of a search.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Contest {
    /// The ordinary build is the first, and the others are in the order of the plan.
    pub entries: Vec<Entry>,
    /// The name of the one that was delivered.
    pub winner: String,
    /// What the entries' times are. It is `None` if there was no race.
    pub measure: Option<Measure>,
    /// The unit and the direction of the benchmark's figure, if that is the measure.
    pub scale: Option<Scale>,
    /// The recipes that the budget had no room for.
    pub untried: Vec<String>,
    /// Where the winner's CPU time goes. It is empty if that could not be recorded.
    pub time_shares: Vec<TimeShare>,
    /// How much of its heap the winner holds on to, and to what effect.
    pub heap: Option<HeapUse>,
}

/// One candidate.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Entry {
    /// The name of its recipe, and of its folder.
    pub name: String,
    /// The time of its builds and training, beyond those of the candidate that it builds on.
    pub build_time: Duration,
    /// The size of its file.
    pub file_bytes: u64,
    /// What became of it.
    pub standing: Standing,
}

/// What became of a candidate.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Standing {
    /// It passed its checks, and there was no race.
    Passed,
    /// It ran in the race.
    Timed {
        /// Its median seconds, or its median figure.
        median: f64,
        /// That over the ordinary build's, from paired rounds.
        ratio: f64,
    },
    /// It could not be made, or failed a check. The reason may have several lines.
    Dropped(String),
}

impl Entry {
    /// Its name, time, ratio, size and build time.
    fn cells(&self, scale: Option<&Scale>) -> [String; 5] {
        let (median, ratio) = match self.standing {
            Standing::Timed { median, ratio } => (
                scale.map_or(format!("{median:.3} s"), |it| it.show(median)),
                format!("{ratio:.3}"),
            ),
            _ => Default::default(),
        };
        let build_time = format!("{:.0} s", self.build_time.as_secs_f64());
        [self.name.clone(), median, ratio, readable_size(self.file_bytes), build_time]
    }

    /// The first line of why it was dropped, and the last, which names the log.
    fn short_reason(&self) -> Option<String> {
        let Standing::Dropped(reason) = &self.standing else { return None };
        let mut lines = reason.lines();
        let first = lines.next().unwrap_or_default().trim_end_matches(':');
        Some(lines.last().map_or(first.to_owned(), |last| format!("{first}. {last}")))
    }
}

impl Contest {
    fn headings(&self) -> [String; 5] {
        let time = self.measure.unwrap_or(Measure::Cpu).title();
        ["Candidate", time, "Ratio", "Size", "Build"].map(String::from)
    }

    /// The table for a terminal.
    pub(crate) fn table_lines(&self) -> Vec<String> {
        let width = self.entries.iter().map(|it| it.name.len()).fold("Candidate".len(), usize::max);
        let cells = |entry: &Entry| entry.cells(self.scale.as_ref());
        let figures =
            self.entries.iter().map(|it| cells(it)[1].chars().count()).fold(10, usize::max);
        let row = |[name, time, ratio, size, build]: [String; 5]| {
            format!("{name:width$} {time:>figures$} {ratio:>6} {size:>9} {build:>7}")
        };
        let rows = self.entries.iter().map(|entry| match entry.short_reason() {
            Some(reason) => format!("{:width$}  dropped: {reason}", entry.name),
            None => row(cells(entry)),
        });
        [row(self.headings())].into_iter().chain(rows).chain([String::new()]).collect()
    }

    /// The table for a page.
    pub(crate) fn table(&self) -> Table {
        let headings = self.headings().into_iter().chain(["Outcome".into()]);
        let columns = headings.map(|heading| Column::new(heading, Kind::Text));
        let rows = self.entries.iter().map(|entry| {
            let mut cells = entry.cells(self.scale.as_ref()).to_vec();
            let chosen = if entry.name == self.winner { "chosen" } else { "" };
            if entry.short_reason().is_some() {
                cells[1..].fill(String::new());
            }
            cells.push(entry.short_reason().map_or(chosen.into(), |it| format!("dropped: {it}")));
            cells
        });
        Table::new("Candidates", columns.collect(), rows.collect())
    }

    /// The lines of the summary that follow the verdict.
    pub(crate) fn conclusions(&self) -> Vec<String> {
        let mut lines = vec![format!("Chosen     {}", self.choice())];
        lines.extend(self.heap.map(|it| format!("Heap       {it}")));
        if !self.time_shares.is_empty() {
            let share = |it: &TimeShare| format!("{} in {}", percent(it.share), it.place);
            let shares: Vec<_> = self.time_shares.iter().map(share).collect();
            lines.push(format!("Time left  {}", shares.join(", ")));
        }
        if !self.untried.is_empty() {
            lines.push(format!(
                "Untried    {}. Raise --budget to try more",
                self.untried.join(", ")
            ));
        }
        lines
    }

    /// A page's main finding.
    pub(crate) fn finding(&self, comparison: Option<&Comparison>) -> String {
        let gain = comparison.filter(|_| self.winner != BASELINE).map(|it| {
            format!(" Its {} is {} of the ordinary build's.", it.measure, it.deciding_ratio())
        });
        format!("The result is {}.{}", self.choice(), gain.unwrap_or_default())
    }

    fn choice(&self) -> String {
        if self.winner != BASELINE {
            self.winner.clone()
        } else if self.entries.len() == 1 {
            "the ordinary build, as the budget had room for no candidate".into()
        } else if self.entries[1..].iter().all(|it| matches!(it.standing, Standing::Dropped(_))) {
            "the ordinary build, as no candidate was made that passes its checks".into()
        } else {
            "the ordinary build, as no candidate was measurably faster".into()
        }
    }
}
