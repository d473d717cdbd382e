//! Cuts a function's code wherever its innermost scope or its line changes.

use std::collections::BinaryHeap;
use std::ops::Range;

use crate::Row;
use crate::lines::Line;

/// A range of code that belongs to an inlined call.
pub(crate) struct Span {
    pub(crate) range: Range<u64>,
    pub(crate) scope: u32,
}

/// `ranges` must be sorted and disjoint, and `lines` sorted. Where spans overlap, the highest scope
/// wins, since children come after their parents.
pub(crate) fn rows(ranges: &[Range<u64>], mut spans: Vec<Span>, lines: &[Line]) -> Vec<Row> {
    spans.sort_unstable_by_key(|span| span.range.start);
    let mut waiting = spans.into_iter().peekable();
    let mut open = BinaryHeap::new();
    let mut rows: Vec<Row> = Vec::new();
    for range in ranges {
        let mut start = range.start;
        let mut next_line = lines.partition_point(|line| line.address <= start);
        while start < range.end {
            while let Some(span) = waiting.next_if(|span| span.range.start <= start) {
                open.push((span.scope, span.range.end));
            }
            while open.peek().is_some_and(|&(_, end)| end <= start) {
                open.pop();
            }
            while lines.get(next_line).is_some_and(|line| line.address <= start) {
                next_line += 1;
            }
            let (scope, scope_end) = open.peek().copied().unwrap_or((0, range.end));
            let next_span = waiting.peek().map_or(range.end, |span| span.range.start);
            let line_end = lines.get(next_line).map_or(range.end, |line| line.address);
            let end = range.end.min(scope_end).min(next_span).min(line_end);
            let Line { line, discriminator, column, .. } =
                lines[..next_line].last().copied().unwrap_or_default();
            let columns = u64::from(column != 0) << (column % 64);
            rows.push(Row { start, end, scope, line, discriminator, columns });
            start = end;
        }
    }
    rows
}

/// Joins neighbours that differ only in their columns, or in what a row leaves out.
pub(crate) fn join_equal(rows: &mut Vec<Row>) {
    rows.dedup_by(|next, row| {
        let continues =
            *next == Row { start: row.end, end: next.end, columns: next.columns, ..*row };
        if continues {
            row.end = next.end;
            row.columns |= next.columns;
        }
        continues
    });
    rows.shrink_to_fit();
}
