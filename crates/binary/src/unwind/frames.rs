//! Compares the stack frame at each jump between a function's parts with that at its target.

use gimli::{CfaRule, Register, RegisterRule, UnwindContext};
use rustc_hash::FxHashMap;

use super::{Checker, UnwindDefect, UnwindDefectKind, epilogue};
use crate::error::Problem;
use crate::{Block, Error, FunctionId, LinkAddress, TransferKind};

/// The rules for finding the caller's frame. Rules that are DWARF expressions cannot be compared,
/// and are left out.
#[derive(PartialEq)]
struct Frame {
    /// The register and the offset that give the canonical frame address.
    base: Option<(Register, i64)>,
    /// The registers that are saved on the stack, with their offsets.
    saved: Vec<(Register, i64)>,
}

/// The rows of a function's unwind table: each frame, with the address from which it applies, in
/// address order.
struct Rows(Vec<(LinkAddress, Frame)>);

impl Rows {
    fn at(&self, address: LinkAddress) -> Option<&Frame> {
        let after = self.0.partition_point(|(start, _)| *start <= address);
        self.0[..after].last().map(|(_, frame)| frame)
    }
}

/// Whether a jump and its target have the same frame. At the start of a part, LLVM describes all
/// registers as saved, even if the prologue has not run yet. No call is made before the prologue,
/// so only the frame addresses are compared there.
fn agree(source: Option<&Frame>, target: Option<&Frame>, at_entry: Option<&Frame>) -> bool {
    let [source_base, target_base, entry_base] =
        [source, target, at_entry].map(|frame| frame.map(|it| it.base));
    source == target || source_base == target_base && source_base == entry_base
}

/// The edges into a function's blocks. Each is given by the address of the instruction that jumps.
#[derive(Default)]
struct Edges {
    direct: FxHashMap<LinkAddress, Vec<LinkAddress>>,
    indirect: Vec<LinkAddress>,
}

impl Checker<'_> {
    /// Reports a block whose frame matches none of the edges into it. A single mismatch proves
    /// nothing: in any build, paths with different frames can share a call that never returns.
    pub(super) fn check_frames(&mut self, function: FunctionId) -> Result<(), Error> {
        let binary = self.binary;
        let (map, named) = (binary.block_map(), |problem| Error::new(binary.path(), problem));
        if map.ranges_of(&map[function]).len() < 2 {
            return Ok(());
        }
        let Some(rows) = self.rows(function).map_err(named)? else { return Ok(()) };
        let at_entry = rows.at(map[function].address);
        let edges = self.edges(function)?;
        let mut copies = FxHashMap::<u32, u32>::default();
        for block in map.blocks_of(&map[function]) {
            *copies.entry(block.number).or_default() += 1;
        }
        for range in map.ranges_of(&map[function]) {
            let own = range.address..map.end_of(range);
            for block in range.block_ids().map(|id| &map[id]) {
                let is_entry = block.address == map[function].address;
                if block.size == 0 || is_entry || block.flags.is_landing_pad() {
                    continue;
                }
                let frame = rows.at(block.address);
                // Cloning can leave a block unreachable, and LLVM then gives it the entry's frame.
                let may_be_unreachable =
                    copies[&block.number] > 1 && agree(at_entry, frame, at_entry);
                let sources = match edges.direct.get(&block.address) {
                    Some(direct) => direct,
                    None if may_be_unreachable => continue,
                    None => &edges.indirect,
                };
                let agrees =
                    sources.iter().position(|&source| agree(rows.at(source), frame, at_entry));
                self.budget.spend(agrees.unwrap_or(sources.len()) as u64).map_err(named)?;
                if agrees.is_some() || sources.iter().all(|source| own.contains(source)) {
                    continue;
                }
                let saved = frame.map(|it| &it.saved);
                let saves_the_same = |&source| rows.at(source).map(|it| &it.saved) == saved;
                if !(sources.iter().any(saves_the_same) && self.is_own_frame(block, frame)?) {
                    self.report(UnwindDefectKind::WrongFrame, block.address, Some(function));
                    break;
                }
            }
        }
        Ok(())
    }

    /// Whether `block` is an epilogue that takes down exactly this frame. LLVM hoists the first
    /// instruction of two epilogues above the jump to them, in any build, and leaves its rule behind.
    /// Then it is the jump's frame that is out of date.
    fn is_own_frame(&self, block: &Block, frame: Option<&Frame>) -> Result<bool, Error> {
        let Some(base) = frame.and_then(|it| it.base).filter(|_| block.flags.returns()) else {
            return Ok(false);
        };
        let end = LinkAddress(block.address.0.saturating_add(block.size.into()));
        let code = self.binary.read_code(block.address..end)?;
        Ok(epilogue::frame_base(self.binary.machine(), &code) == Some(base))
    }

    /// Reads the rows of all the function's parts. Returns `None` if `gimli` cannot evaluate a
    /// record, or if a part has none, which `check_coverage` reports.
    fn rows(&mut self, function: FunctionId) -> Result<Option<Rows>, Problem> {
        let (map, tables) = (self.binary.block_map(), &self.tables);
        let (mut rows, mut context) = (Vec::new(), UnwindContext::new());
        for range in map.ranges_of(&map[function]) {
            if map.end_of(range) == range.address {
                continue;
            }
            let Some(record) = tables.covering(range.address) else { return Ok(None) };
            self.budget.spend((record.entry_len() + record.cie().entry_len()) as u64)?;
            let Ok(mut table) = record.rows(&tables.frames, &tables.bases, &mut context) else {
                return Ok(None);
            };
            loop {
                let row = match table.next_row() {
                    Ok(Some(row)) => row,
                    Ok(None) => break,
                    // The part has a `DW_CFA_restore_state` whose `DW_CFA_remember_state` is in
                    // another part.
                    Err(gimli::Error::PopWithEmptyStack) => {
                        let (address, kind) = (range.address, UnwindDefectKind::WrongFrame);
                        self.result.defects.push(UnwindDefect {
                            address,
                            function: Some(function),
                            kind,
                        });
                        return Ok(None);
                    }
                    Err(_) => return Ok(None),
                };
                // A record can have rows beyond the end of its code, where the next part may begin.
                if !record.contains(row.start_address()) {
                    continue;
                }
                let mut saved = Vec::new();
                for (register, rule) in row.registers() {
                    if let RegisterRule::Offset(offset) = rule {
                        saved.push((*register, *offset));
                    }
                }
                saved.sort_unstable();
                self.budget.spend((size_of::<Frame>() + size_of_val(&saved[..])) as u64 / 8)?;
                let base = match *row.cfa() {
                    CfaRule::RegisterAndOffset { register, offset } => Some((register, offset)),
                    CfaRule::Expression(_) => None,
                };
                rows.push((LinkAddress(row.start_address()), Frame { base, saved }));
            }
        }
        rows.sort_by_key(|(start, _)| *start);
        Ok(Some(Rows(rows)))
    }

    fn edges(&mut self, function: FunctionId) -> Result<Edges, Error> {
        let (binary, map) = (self.binary, self.binary.block_map());
        let blocks = map.blocks_of(&map[function]);
        let ranges = map.ranges_of(&map[function]).iter();
        for size in ranges.map(|range| map.end_of(range).0.saturating_sub(range.address.0)) {
            self.budget.spend(size).map_err(|problem| Error::new(binary.path(), problem))?;
        }
        let (mut edges, mut transfers) = (Edges::default(), Vec::new());
        binary.visit_code(&map[function], |id, code| {
            let block = &map[id];
            transfers.clear();
            binary.machine().find_transfers(code, block.address, &mut transfers);
            for transfer in &transfers {
                match (transfer.kind, transfer.target) {
                    (TransferKind::Conditional | TransferKind::Jump, Some(target)) => {
                        edges.direct.entry(target).or_default().push(transfer.address);
                    }
                    (TransferKind::Jump, None) if !block.flags.returns() => {
                        edges.indirect.push(transfer.address);
                    }
                    _ => {}
                }
            }
            // A fall-through within a part needs no check, so it is recorded as an edge from the
            // next block to itself, which always agrees.
            if block.flags.falls_through() && !block.ends_range {
                let next = blocks[map[function].position_of(id) as usize + 1].address;
                edges.direct.entry(next).or_default().push(next);
            }
        })?;
        Ok(edges)
    }
}
