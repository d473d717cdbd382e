//! Arm SPE packets, and the records that carry them in `perf.data`.

use super::recording::{CPU, Event, IDENTIFIER, Recording, pair, words};

pub(crate) const ANY_THREAD: u32 = u32::MAX;
const SPE_UNIT: u64 = 9;

/// One retired branch.
#[derive(Clone, Copy, Default)]
pub(crate) struct Branch {
    pub(crate) address: u64,
    /// `None` for a conditional branch that ran on.
    pub(crate) target: Option<u64>,
    pub(crate) thread: Option<u32>,
    pub(crate) ticks: Option<u64>,
}

pub(crate) fn packet(header: u8, payload: u64) -> Vec<u8> {
    [&[header], &payload.to_le_bytes()[..1 << (header >> 4 & 3)]].concat()
}

impl Branch {
    pub(crate) fn taken((address, target): (u64, u64)) -> Self {
        Self { address, target: Some(target), ..Self::default() }
    }

    pub(crate) fn packets(&self) -> Vec<u8> {
        // The top byte says non-secure, and gives the exception level.
        let tagged = |address: u64| {
            address & u64::MAX >> 8 | if address >> 63 == 1 { 0xa0 << 56 } else { 1 << 63 }
        };
        let is_untaken = u64::from(self.target.is_none());
        let packets = [
            Some(packet(0xb0, tagged(self.address))),
            self.thread.map(|thread| packet(0x65, thread.into())),
            Some(packet(0x4a, is_untaken)),
            Some(packet(0x52, 2 | is_untaken << 6)),
            Some(packet(0x99, 17)),
            Some(packet(0xb1, tagged(self.target.unwrap_or(self.address.wrapping_add(4))))),
            Some(self.ticks.map_or(vec![0, 0, 1], |ticks| packet(0x71, ticks))),
        ];
        packets.into_iter().flatten().flatten().collect()
    }
}

pub(crate) fn packets(branches: impl IntoIterator<Item = Branch>) -> Vec<u8> {
    branches.into_iter().flat_map(|branch| branch.packets()).collect()
}

impl Recording {
    pub(crate) fn spe() -> Self {
        let mut recording =
            Self::of(&[Event { source: SPE_UNIT, fields: CPU | IDENTIFIER, ..Event::default() }]);
        recording.raw(70, 0, &words(&[4, SPE_UNIT, 1]));
        recording
    }

    /// One buffer of processor 0.
    pub(crate) fn trace(&mut self, thread: u32, packets: &[u8]) -> &mut Self {
        let size = packets.len().next_multiple_of(8);
        self.raw(71, 0, &words(&[size as u64, 0, 0, pair(0, thread), 0]));
        self.records.extend(packets.iter().chain(&[0; 8]).take(size));
        self
    }

    /// Gives processor 0 to a process.
    pub(crate) fn switch_to(&mut self, pid: u32) -> &mut Self {
        self.stamped(14, 1 << 13, pair(1, 1), &[]).stamped(14, 0, pair(pid, pid), &[])
    }
}

/// `BranchFrequenciesProto` in binary form, from each entry's fields in order.
pub(crate) fn frequencies(taken: &[[u64; 3]], untaken: &[[u64; 2]]) -> Vec<u8> {
    fn varint(value: u64) -> Vec<u8> {
        if value < 0x80 {
            vec![value as u8]
        } else {
            [vec![value as u8 | 0x80], varint(value >> 7)].concat()
        }
    }
    let entry = |tag: u8, values: &[u64]| {
        let fields: Vec<u8> = (1..)
            .zip(values)
            .flat_map(|(number, &it)| [vec![number << 3], varint(it)].concat())
            .collect();
        [vec![tag, fields.len() as u8], fields].concat()
    };
    taken
        .iter()
        .flat_map(|it| entry(0x0a, it))
        .chain(untaken.iter().flat_map(|it| entry(0x12, it)))
        .collect()
}
