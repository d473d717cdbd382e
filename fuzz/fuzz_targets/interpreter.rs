//! Look-ahead in a thread whose registers, code and data are all arbitrary.
#![no_main]

use updraft_interpreter::{Interpreter, Limits, MAX_SPANS, Registers, Span, Thread};

const PAGE: u64 = 4096;
const CODE: u64 = 0x10000;
const BRANCHES: usize = 64;

/// Every readable page repeats the input, so that any address leads somewhere.
struct Mirror {
    page: Vec<u8>,
    traits: u8,
}

impl Thread for Mirror {
    fn read(&mut self, spans: &[Span], buffer: &mut [u8]) -> usize {
        assert!(spans.len() <= MAX_SPANS);
        assert_eq!(spans.iter().map(|span| span.length).sum::<u64>(), buffer.len() as u64);
        let mut copied = 0;
        for span in spans {
            let (mut address, end) = (span.address, copied + span.length as usize);
            while copied < end {
                if address >> 47 != 0 || address / PAGE % 8 == 7 {
                    return copied;
                }
                let rest = &self.page[(address % PAGE) as usize..];
                let length = rest.len().min(end - copied);
                buffer[copied..][..length].copy_from_slice(&rest[..length]);
                (address, copied) = (address + length as u64, copied + length);
            }
        }
        copied
    }

    fn vector_state(&mut self) -> Option<&[u8]> {
        [None, Some(100), Some(512), Some(4096)][usize::from(self.traits & 3)]
            .map(|length| &self.page[..length])
    }

    fn is_constant(&mut self, address: u64) -> bool {
        self.traits & 4 != 0 && address / PAGE == CODE / PAGE
    }

    fn cycle_counter(&mut self) -> Option<u64> {
        (self.traits & 8 != 0).then_some(u64::MAX)
    }

    fn has_shadow_stack(&mut self) -> bool {
        self.traits & 16 != 0
    }
}

// The input is code, then a byte for each register, the flags and the thread's traits.
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((code, [general @ .., flags, traits])) = data.split_last_chunk::<18>() else { return };
    let Some(copies) = (PAGE as usize).checked_div(code.len()) else { return };
    let mut thread = Mirror { page: code.repeat(copies + 1), traits: *traits };
    thread.page.truncate(PAGE as usize);
    let mut registers = Registers::default();
    registers.general = general.map(edge_value);
    registers.rip = if traits & 32 == 0 { CODE } else { edge_value(*flags) };
    registers.rflags = u64::from(*flags) | u64::from(traits >> 6) << 10;
    registers.fs_base = edge_value(general[0]);

    // The second burst starts with the first one's caches, which must not change the answer.
    let mut interpreter = Interpreter::new();
    let [cold, warm] = [(); 2].map(|()| {
        let mut branches = Vec::new();
        let end =
            interpreter.run(&registers, &mut thread, Limits::branches(BRANCHES), &mut branches);
        assert!(branches.len() <= BRANCHES);
        (end, branches)
    });
    assert_eq!(cold, warm);
    interpreter.invalidate(CODE..CODE + PAGE);
});

/// A value near one of the places where arithmetic or addressing changes.
fn edge_value(byte: u8) -> u64 {
    let edges = [0, 64, CODE, 5 * PAGE, 7 * PAGE, 1 << 31, 1 << 47, 1 << 63];
    edges[usize::from(byte >> 5)].wrapping_add_signed(i64::from(byte & 31) - 16)
}
