//! Decodes a unit's line table.

use std::ops::Range;

use gimli::ColumnType;

use crate::budget::Meter;
use crate::code::{Code, covers_any};
use crate::error::Problem;
use crate::sections::Unit;

/// The place of the code from `address` up to the next entry. Line 0 stands for no place.
#[derive(Clone, Copy, Default)]
pub(crate) struct Line {
    pub(crate) address: u64,
    pub(crate) file: u32,
    pub(crate) line: u32,
    pub(crate) discriminator: u32,
    /// It is 0 if the code has none.
    pub(crate) column: u32,
}

/// The entries of the sequences that overlap the sorted `wanted` ranges, in address order. Of
/// several entries for one address, the last one counts, as it does for LLVM's symbolizer.
pub(crate) fn decode(
    unit: &Unit<'_>,
    wanted: &[Range<u64>],
    code: &Code,
    meter: &mut Meter<'_>,
) -> Result<Vec<Line>, Problem> {
    let Some(program) = unit.line_program.clone() else { return Ok(Vec::new()) };
    meter.spend(program.header().unit_length() * size_of::<Line>())?;
    let starts: Vec<_> = wanted.iter().map(|range| range.start).collect();
    let is_wanted = |sequence: Range<u64>| {
        let before = &wanted[..starts.partition_point(|&start| start <= sequence.start)];
        code.contains(sequence.start)
            && (before.last().is_some_and(|range| sequence.start < range.end)
                || covers_any(&[sequence], &starts))
    };
    let mut sequences = Vec::new();
    let mut current: Vec<Line> = Vec::new();
    let mut rows = program.rows();
    while let Some((_, row)) = rows.next_row()? {
        let address = row.address();
        current.pop_if(|last| last.address == address);
        if !row.end_sequence() {
            let line = row.line().map_or(0, |line| line.get() as u32);
            let (file, discriminator) = (row.file_index() as u32, row.discriminator() as u32);
            let column = match row.column() {
                ColumnType::LeftEdge => 0,
                ColumnType::Column(column) => column.get() as u32,
            };
            current.push(Line { address, file, line, discriminator, column });
        } else if current.first().is_some_and(|first| is_wanted(first.address..address)) {
            current.push(Line { address, ..Line::default() });
            sequences.push(std::mem::take(&mut current));
        } else {
            current.clear();
        }
    }
    // Functions that the linker folded have a sequence each. It keeps the code of the first.
    sequences.sort_by_key(|sequence| sequence[0].address);
    let mut lines: Vec<Line> = Vec::new();
    for sequence in sequences {
        if lines.last().is_none_or(|end| end.address <= sequence[0].address) {
            lines.extend(sequence);
        }
    }
    Ok(lines)
}
