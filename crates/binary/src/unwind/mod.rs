//! Checks that an exception can pass through a linked file: that the unwinder finds the record of
//! each part of a function, that the parts agree on the stack frame, and that exception tables
//! lead to the landing pads.

mod call_sites;
mod epilogue;
mod frames;
mod landing_pads;
mod tables;

use std::fmt;

use updraft_io::printable;

use crate::error::Problem;
use crate::{Binary, Error, FileKind, FileOffset, FunctionId, LinkAddress, demangle};
use tables::{Sections, Tables};

/// What [`Binary::check_unwinding`] looked at, and what it found.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct UnwindCheck {
    /// The functions and parts of functions that have unwind information.
    pub parts: usize,
    /// The landing pads that an exception table leads to.
    pub landing_pads: usize,
    /// The defects, in address order.
    pub defects: Vec<UnwindDefect>,
}

/// A place where an exception or a backtrace would go wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct UnwindDefect {
    /// The code that is affected.
    pub address: LinkAddress,
    /// Its function, if that is in the block map.
    pub function: Option<FunctionId>,
    /// What is wrong.
    pub kind: UnwindDefectKind,
}

impl UnwindDefect {
    /// Describes the place and the effect, as in `at 0x1f40 in work(): ...`. The text is safe to
    /// print.
    pub fn describe(&self, binary: &Binary) -> String {
        let entry = self.function.map_or(self.address, |it| binary.block_map()[it].address);
        let Self { address: LinkAddress(address), kind, .. } = self;
        match binary.function_at(entry) {
            Some(symbol) => format!(
                "at {address:#x} in {}: {kind}",
                printable(&*demangle(&String::from_utf8_lossy(&symbol.name)))
            ),
            None => format!("at {address:#x}: {kind}"),
        }
    }
}

/// The ways in which unwinding goes wrong. Each displays as a clause of an error message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum UnwindDefectKind {
    /// No exception table leads to a landing pad, as when it is at offset 0 of its part.
    LostLandingPad,
    /// An exception table leads to something that is no landing pad of the function.
    StrayLandingPad,
    /// An exception table is cut short, or describes calls outside its part.
    DamagedExceptionTable,
    /// A part has no unwind information, although the function's entry has.
    UncoveredPart,
    /// The index in `.eh_frame_hdr` leads to another record than the one for this code.
    HiddenRecord,
    /// The unwind information gives a block another stack frame than it gives the jumps to that
    /// block.
    WrongFrame,
    /// The index in `.eh_frame_hdr` is out of order, so the unwinder's binary search can miss any record.
    UnsortedIndex,
}

impl fmt::Display for UnwindDefectKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::LostLandingPad => "an exception would skip its handler or cleanup",
            Self::StrayLandingPad => "an exception would land on code that is no handler",
            Self::DamagedExceptionTable => "the exception table is damaged",
            Self::UncoveredPart => "a split-off part has no unwind information",
            Self::HiddenRecord => "the unwinder would find the record of other code",
            Self::WrongFrame => "a split-off part has the unwind information of another frame",
            Self::UnsortedIndex => "the index of the unwind information is out of order",
        })
    }
}

/// Bytes to write over a linked file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Patch {
    /// The position of the bytes in the file.
    pub offset: FileOffset,
    /// The new content.
    pub bytes: [u8; 4],
}

/// A limit on the work of a check. In a damaged file, many functions can refer to one large table
/// or piece of code, which would take quadratic time.
struct Budget(u64);

impl Budget {
    fn spend(&mut self, amount: u64) -> Result<(), Problem> {
        let left = self.0.checked_sub(amount);
        self.0 = left.ok_or(Problem::Inflated("its unwind information"))?;
        Ok(())
    }
}

struct Checker<'a> {
    binary: &'a Binary,
    tables: Tables<'a>,
    budget: Budget,
    result: UnwindCheck,
}

impl Binary {
    /// Reads the unwind information and the exception tables as the unwinder would. Without a
    /// block map, only hidden records and handlers at offset 0 can be found.
    pub fn check_unwinding(&self) -> Result<UnwindCheck, Error> {
        let named = |problem| Error::new(self.path(), problem);
        if self.kind() == FileKind::Relocatable {
            return Ok(UnwindCheck::default());
        }
        let sections = Sections::read(self.file()).map_err(named)?;
        let mut checker = Checker {
            binary: self,
            tables: Tables::parse(&sections, self.machine()).map_err(named)?,
            budget: Budget(crate::dwarf::expansion_limit(self.file())),
            result: UnwindCheck::default(),
        };
        checker.check_records().map_err(named)?;
        for function in (0..self.block_map().functions().len() as u32).map(FunctionId) {
            // A linker leaves the map of a discarded function, with an address outside the code.
            let entry = self.block_map()[function].address;
            if self.section_at(entry).is_none() || checker.tables.covering(entry).is_none() {
                continue;
            }
            checker.check_coverage(function);
            checker.check_landing_pads(function).map_err(named)?;
            checker.check_frames(function)?;
        }
        let mut result = checker.result;
        result.defects.sort_unstable();
        result.defects.dedup();
        Ok(result)
    }

    /// The corrections that make `.eh_frame_hdr` lead to every record.
    ///
    /// lld indexes one record for each address, and may choose one that covers no code. It also
    /// sorts signed offsets as unsigned, which is wrong if there is code on both sides of the
    /// index, as in the large code model.
    pub fn unwind_index_patches(&self) -> Result<Vec<Patch>, Error> {
        let named = |problem| Error::new(self.path(), problem);
        let sections = Sections::read(self.file()).map_err(named)?;
        Ok(Tables::parse(&sections, self.machine()).map_err(named)?.index_patches())
    }
}

impl Checker<'_> {
    fn report(
        &mut self,
        kind: UnwindDefectKind,
        address: LinkAddress,
        function: Option<FunctionId>,
    ) {
        self.result.defects.push(UnwindDefect { address, function, kind });
    }

    /// Runs the checks that need no block map.
    fn check_records(&mut self) -> Result<(), Problem> {
        let map = self.binary.block_map();
        if let Some(address) = self.tables.first_unsorted() {
            self.report(UnwindDefectKind::UnsortedIndex, address, None);
        }
        for position in 0..self.tables.records().len() {
            let record = &self.tables.records()[position];
            let start = LinkAddress(record.initial_address());
            if self.binary.section_at(start).is_none() {
                continue;
            }
            let function = map.source_block(start).map(|block| map[block].function);
            let is_hidden = !self.tables.is_indexed(record);
            let has_lost_handler = function.is_none()
                && landing_pads::has_lost_handler(&self.tables, record, &mut self.budget)?;
            self.result.parts += 1;
            if is_hidden {
                self.report(UnwindDefectKind::HiddenRecord, start, function);
            }
            if has_lost_handler {
                self.report(UnwindDefectKind::LostLandingPad, start, None);
            }
        }
        Ok(())
    }

    fn check_coverage(&mut self, function: FunctionId) {
        let map = self.binary.block_map();
        for range in map.ranges_of(&map[function]).iter().skip(1) {
            let end = map.end_of(range);
            let record = self.tables.covering(range.address);
            if end > range.address && record.is_none_or(|record| record.end_address() < end.0) {
                self.report(UnwindDefectKind::UncoveredPart, range.address, Some(function));
            }
        }
    }
}
