//! Finds how far edits have moved each line of a function, without the text of its source.
//!
//! The columns at which a line has code are much the same in any build, and differ from line to
//! line. So the lines are aligned to share as many columns as possible, with few changes of shift.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

/// Each line with code, and its [columns](updraft_frames::Row::columns).
pub(super) type Lines = BTreeMap<i32, u64>;

/// An edit must bring this many columns together. Lines have some in common by chance.
const COLUMNS_PER_EDIT: i64 = 4;
/// This bounds the work for a huge function.
const FURTHEST: i32 = 1000;

/// The lines from which a new shift holds, in order.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Shifts(Vec<(i32, i32)>);

/// The best alignment so far that ends with one shift.
#[derive(Clone, Copy)]
struct Alignment {
    columns: i64,
    /// Its latest edit, unless it has none.
    edit: Option<usize>,
}

struct Edit {
    line: i32,
    shift: i32,
    previous: Option<usize>,
}

impl Shifts {
    pub(super) fn between(old: &Lines, new: &Lines) -> Self {
        let mut best = Alignment { columns: 0, edit: None };
        let mut by_shift = FxHashMap::from_iter([(0, best)]);
        let mut edits = Vec::new();
        for (&line, &columns) in old {
            let base = best;
            let near = new.range(line.saturating_sub(FURTHEST)..=line.saturating_add(FURTHEST));
            for (&other, &others) in near.filter(|&(_, &others)| columns & others != 0) {
                let (shift, edited) = (other - line, base.columns - COLUMNS_PER_EDIT);
                let own = by_shift.entry(shift).or_insert(Alignment { columns: i64::MIN, ..base });
                if own.columns < edited {
                    edits.push(Edit { line, shift, previous: base.edit });
                    *own = Alignment { columns: edited, edit: Some(edits.len() - 1) };
                }
                own.columns += i64::from((columns & others).count_ones());
                if own.columns > best.columns {
                    best = *own;
                }
            }
        }
        let chosen = std::iter::successors(best.edit, |&it| edits[it].previous);
        let mut shifts: Vec<_> = chosen.map(|it| (edits[it].line, edits[it].shift)).collect();
        shifts.reverse();
        Self(shifts)
    }

    /// Where an old line is now.
    pub(super) fn apply(&self, line: i32) -> i32 {
        let earlier = &self.0[..self.0.partition_point(|it| it.0 <= line)];
        line.saturating_add(earlier.last().map_or(0, |it| it.1))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// A build has code for only some of a line's columns.
    fn built(source: &[u64], random: &mut Rng) -> Lines {
        let some = |&columns: &u64| columns & (random.u64(..) | random.u64(..));
        (0..).zip(source.iter().map(some)).filter(|it| it.1 != 0).collect()
    }

    #[test]
    fn lines_are_found_after_edits_and_stay_without_any() {
        for seed in 0..20 {
            let random = &mut Rng::with_seed(seed);
            let line = |random: &mut Rng| (0..3).fold(0, |all, _| all | 1u64 << random.u32(3..50));
            let old: Vec<_> = (0..300).map(|_| line(random)).collect();
            let lines = built(&old, random);
            assert_eq!(Shifts::between(&lines, &built(&old, random)), Shifts::default());

            let mut edited: Vec<_> = old.iter().copied().zip((0..).map(Some)).collect();
            for _ in 0..5 {
                let at = random.usize(..edited.len() - 8);
                let inserted: Vec<_> =
                    (0..random.u32(..20)).map(|_| (line(random), None)).collect();
                edited.splice(at..at + random.usize(..8), inserted);
            }
            let (new, origins): (Vec<_>, Vec<_>) = edited.into_iter().unzip();
            let shifts = Shifts::between(&lines, &built(&new, random));
            let is_lost =
                |&(now, then): &(i32, Option<i32>)| then.is_some_and(|it| shifts.apply(it) != now);
            let lost = (0..).zip(origins).filter(is_lost).count();
            assert!(lost <= 12, "seed {seed}: {lost}");
        }
    }
}
