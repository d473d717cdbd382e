//! The fields that a recording's events put in their records.

use rustc_hash::FxHashMap;
use updraft_binary::RuntimeAddress;
use updraft_io::{ReadError, Reader};

const IP: u64 = 1;
const TID: u64 = 1 << 1;
const TIME: u64 = 1 << 2;
const ADDRESS: u64 = 1 << 3;
const READ: u64 = 1 << 4;
const CALL_CHAIN: u64 = 1 << 5;
const ID: u64 = 1 << 6;
const CPU: u64 = 1 << 7;
const PERIOD: u64 = 1 << 8;
const STREAM: u64 = 1 << 9;
const RAW: u64 = 1 << 10;
const BRANCH_STACK: u64 = 1 << 11;
const IDENTIFIER: u64 = 1 << 16;

const READ_TIMES: u64 = 0b11;
const READ_ID_AND_LOST: u64 = 0b10100;
const READ_GROUP: u64 = 1 << 3;

const SAMPLE_ID_ALL: u64 = 1 << 18;
const BRANCH_CALL_STACK: u64 = 1 << 11;
const BRANCH_HARDWARE_INDEX: u64 = 1 << 17;

/// The part of `perf_event_attr` that shapes records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Event {
    fields: u64,
    read_format: u64,
    branch_format: u64,
    has_trailers: bool,
}

/// A recording's events, and how a record names its own.
#[derive(Debug, Default)]
pub(super) struct Events {
    first: Option<Event>,
    by_id: FxHashMap<u64, Event>,
    differ: bool,
    lack_times: bool,
}

/// Source, target and flags, as the kernel stores them.
#[derive(Clone, Copy)]
pub(crate) struct StackEntry<'a>(&'a [u8; 24]);

pub(crate) struct Sample<'a> {
    pub(crate) address: Option<RuntimeAddress>,
    pub(crate) pid: u32,
    pub(crate) tid: u32,
    pub(crate) time: u64,
    /// Newest first. `None` if the event records no branches.
    stack: Option<&'a [[u8; 24]]>,
}

impl StackEntry<'_> {
    #[inline]
    pub(crate) fn ends(self) -> (RuntimeAddress, RuntimeAddress) {
        let words = self.0.as_chunks().0;
        (RuntimeAddress(u64::from_le_bytes(words[0])), RuntimeAddress(u64::from_le_bytes(words[1])))
    }
}

impl<'a> Sample<'a> {
    /// The taken branches, oldest first.
    pub(crate) fn branches(
        &self,
    ) -> Option<impl DoubleEndedIterator<Item = StackEntry<'a>> + ExactSizeIterator + Clone + use<'a>>
    {
        self.stack.map(|stack| stack.iter().rev().map(StackEntry))
    }
}

fn words(bits: u64) -> u64 {
    8 * u64::from(bits.count_ones())
}

fn skip_list(reader: &mut Reader<'_>, item_size: u64, what: &'static str) -> Result<(), ReadError> {
    let count = reader.u64(what)?;
    reader.bytes(count.saturating_mul(item_size), what).map(drop)
}

impl Event {
    pub(super) fn parse(mut attributes: Reader<'_>) -> Result<Self, ReadError> {
        attributes.bytes(24, "an event's attributes")?;
        let fields = attributes.u64("an event's sample type")?;
        let read_format = attributes.u64("an event's read format")?;
        let has_trailers = attributes.u64("an event's flags")? & SAMPLE_ID_ALL != 0;
        // The oldest attributes end before this field.
        let branch_format = attributes.bytes(24, "").and_then(|_| attributes.u64("")).unwrap_or(0);
        Ok(Self { fields, read_format, branch_format, has_trailers })
    }

    fn has(&self, field: u64) -> bool {
        self.fields & field != 0
    }

    fn sample<'a>(&self, mut reader: Reader<'a>) -> Result<Sample<'a>, ReadError> {
        reader.bytes(words(self.fields & IDENTIFIER), "a sample's event id")?;
        let mut optional = |field, what| self.has(field).then(|| reader.u64(what)).transpose();
        let address = optional(IP, "a sample's address")?.map(RuntimeAddress);
        let ids = optional(TID, "a sample's process id")?.unwrap_or(u64::MAX);
        let time = optional(TIME, "a sample's time")?.unwrap_or(0);
        let has_branches = self.has(BRANCH_STACK) && self.branch_format & BRANCH_CALL_STACK == 0;
        let stack = has_branches.then(|| self.stack(reader)).transpose()?;
        Ok(Sample { address, pid: ids as u32, tid: (ids >> 32) as u32, time, stack })
    }

    fn stack<'a>(&self, mut reader: Reader<'a>) -> Result<&'a [[u8; 24]], ReadError> {
        reader.bytes(
            words(self.fields & (ADDRESS | ID | STREAM | CPU | PERIOD)),
            "a sample's fields",
        )?;
        if self.has(READ) {
            let counters = if self.read_format & READ_GROUP != 0 {
                reader.u64("a counter count")?
            } else {
                1
            };
            reader.bytes(words(self.read_format & READ_TIMES), "counter times")?;
            reader.bytes(
                counters.saturating_mul(8 + words(self.read_format & READ_ID_AND_LOST)),
                "counter values",
            )?;
        }
        if self.has(CALL_CHAIN) {
            skip_list(&mut reader, 8, "a call chain")?;
        }
        if self.has(RAW) {
            let size = reader.u32("the size of raw data")?;
            reader.bytes(size.into(), "raw data")?;
        }
        let count = reader.u64("a branch count")?;
        reader.bytes(words(self.branch_format & BRANCH_HARDWARE_INDEX), "a branch stack index")?;
        Ok(reader
            .bytes(count.saturating_mul(24), "as many branches as the sample announces")?
            .as_chunks()
            .0)
    }
}

fn word_from_end(body: &[u8], bytes_after: u64) -> Option<u64> {
    let end = body.len().checked_sub(bytes_after as usize)?;
    body[..end].last_chunk().copied().map(u64::from_le_bytes)
}

impl Events {
    pub(super) fn add(&mut self, event: Event, ids: &[u8]) {
        self.differ |= *self.first.get_or_insert(event) != event;
        self.lack_times |= !(event.has(TIME) && event.has_trailers);
        self.by_id.extend(ids.as_chunks().0.iter().map(|&id| (u64::from_le_bytes(id), event)));
    }

    /// Whether samples and other records can be ordered by time.
    pub(super) fn have_times(&self) -> bool {
        !self.lack_times
    }

    /// perf keeps the id at one position for all events, so the first event tells where it is.
    fn named_by(&self, first: Event, id: impl FnOnce() -> Option<u64>) -> Event {
        let named = (self.differ && first.has(IDENTIFIER | ID)).then(id).flatten();
        named.and_then(|id| self.by_id.get(&id).copied()).unwrap_or(first)
    }

    pub(super) fn sample<'a>(&self, body: Reader<'a>) -> Result<Sample<'a>, ReadError> {
        let first =
            self.first.ok_or_else(|| body.expected("an event's attributes before its samples"))?;
        let before_id = if first.has(IDENTIFIER) {
            0
        } else {
            words(first.fields & (IP | TID | TIME | ADDRESS))
        };
        let id = || {
            body.rest().get(before_id as usize..)?.first_chunk().copied().map(u64::from_le_bytes)
        };
        self.named_by(first, id).sample(body)
    }

    /// The fields at the end of a record that is not a sample, if they include a time.
    fn trailer_fields(&self, body: &[u8]) -> Option<u64> {
        let first = self.first.filter(|_| self.have_times())?;
        let after_id = if first.has(IDENTIFIER) { 0 } else { words(first.fields & (STREAM | CPU)) };
        Some(self.named_by(first, || word_from_end(body, after_id)).fields)
    }

    /// Counting from the end keeps this right when a newer kernel makes the record longer.
    pub(super) fn trailer_time(&self, body: &[u8]) -> u64 {
        let time = |fields| word_from_end(body, words(fields & (ID | STREAM | CPU | IDENTIFIER)));
        self.trailer_fields(body).and_then(time).unwrap_or(0)
    }

    pub(super) fn trailer_processor_and_pid(&self, body: &[u8]) -> Option<(u32, u32)> {
        let fields = self.trailer_fields(body).filter(|it| it & (TID | CPU) == TID | CPU)?;
        let before = |later| word_from_end(body, words(fields & later)).map(|word| word as u32);
        before(IDENTIFIER).zip(before(TIME | ID | STREAM | CPU | IDENTIFIER))
    }
}
