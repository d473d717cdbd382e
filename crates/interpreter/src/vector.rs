//! The vector registers, which are fetched from the thread only when a burst reads them.

use iced_x86::Mnemonic;

use crate::float_stack::FloatStack;
use crate::machine::{Machine, Value};
use crate::width::byte_set;

/// The bytes of a 256-bit register or operand.
#[derive(Clone, Copy, Default)]
pub(crate) struct Vector {
    pub(crate) bytes: [u8; 32],
    /// A bit for each unknown byte.
    pub(crate) unknown: u32,
}

impl Vector {
    pub(crate) const ZERO: Self = Self { bytes: [0; 32], unknown: 0 };
    pub(crate) const UNKNOWN: Self = Self { bytes: [0; 32], unknown: u32::MAX };

    /// Element number `n`, of `size` bytes.
    #[inline(always)]
    pub(crate) fn lane(&self, size: usize, n: usize) -> Value {
        let mut word = [0; 8];
        word[..size].copy_from_slice(&self.bytes[n * size..][..size]);
        (self.unknown >> (n * size) & byte_set(size) == 0).then_some(u64::from_le_bytes(word))
    }

    #[inline(always)]
    pub(crate) fn set_lane(&mut self, size: usize, n: usize, value: Value) {
        self.bytes[n * size..][..size].copy_from_slice(&value.unwrap_or(0).to_le_bytes()[..size]);
        self.unknown &= !(byte_set(size) << (n * size));
        if value.is_none() {
            self.unknown |= byte_set(size) << (n * size);
        }
    }

    /// A vector of `length` bytes from its elements, with zeros above.
    #[inline(always)]
    pub(crate) fn build(length: usize, size: usize, mut lane: impl FnMut(usize) -> Value) -> Self {
        let mut vector = Self::ZERO;
        for n in 0..length / size {
            vector.set_lane(size, n, lane(n));
        }
        vector
    }

    /// A vector of `length` bytes, from the vector and the position that each element comes from.
    #[inline(always)]
    pub(crate) fn arrange<'a>(
        length: usize,
        size: usize,
        pick: impl Fn(usize) -> (&'a Self, usize),
    ) -> Self {
        let mut vector = Self::ZERO;
        for n in 0..length / size {
            let (source, from) = pick(n);
            vector.copy(n * size, source, from * size, size);
        }
        vector
    }

    /// Copies `length` bytes of `source`, known or not, from byte `from` to byte `to`.
    #[inline(always)]
    pub(crate) fn copy(&mut self, to: usize, source: &Self, from: usize, length: usize) {
        self.bytes[to..][..length].copy_from_slice(&source.bytes[from..][..length]);
        self.unknown &= !(byte_set(length) << to);
        self.unknown |= (source.unknown >> from & byte_set(length)) << to;
    }
}

/// `MXCSR`, in two parts because the sticky exception flags are often unknown on their own.
#[derive(Clone, Copy)]
pub(crate) struct FloatState {
    pub(crate) control: Option<u16>,
    pub(crate) exceptions: Option<u8>,
    pub(crate) origin: Mnemonic,
}

impl FloatState {
    pub(crate) fn new(mxcsr: Value, origin: Mnemonic) -> Self {
        Self {
            control: mxcsr.map(|mxcsr| mxcsr as u16 & !0x3f),
            exceptions: mxcsr.map(|mxcsr| mxcsr as u8 & 0x3f),
            origin,
        }
    }
}

#[derive(Default)]
pub(crate) struct VectorFile {
    pub(crate) registers: [Vector; 16],
    origins: [Mnemonic; 16],
    /// For the low and the high halves, a bit for each register that was written or fetched.
    present: [u16; 2],
    float: Option<FloatState>,
    stack: Option<FloatStack>,
}

impl VectorFile {
    /// Whether the low `length` bytes of a register need no fetch.
    #[inline(always)]
    pub(crate) fn holds(&self, number: usize, length: usize) -> bool {
        let [low, high] = self.present;
        (if length > 16 { low & high } else { low }) >> number & 1 != 0
    }
}

/// Where an `XSAVE` image keeps things. The first two parts are the same on every processor.
mod image {
    pub(super) const MXCSR: usize = 24;
    pub(super) const HALVES: [usize; 2] = [160, 576];
    /// A bit for each part that is not in its initial, all-zero state.
    pub(super) const PARTS_IN_USE: usize = 512;
}

impl Machine<'_> {
    #[cold]
    fn fetch_vectors(&mut self) -> FloatState {
        let saved = self.thread.vector_state().unwrap_or_default();
        let in_use = saved.get(image::PARTS_IN_USE).copied().unwrap_or(u8::MAX);
        let file = &mut self.vectors;
        for (half, start) in image::HALVES.into_iter().enumerate() {
            for n in (0..16).filter(|n| file.present[half] >> n & 1 == 0) {
                let mut content = Vector::ZERO;
                match saved.get(start + 16 * n..start + 16 * (n + 1)) {
                    Some(_) if in_use & 2 << half == 0 => {}
                    Some(bytes) => content.bytes[..16].copy_from_slice(bytes),
                    None => (content, file.origins[n]) = (Vector::UNKNOWN, Mnemonic::Xsave),
                }
                file.registers[n].copy(16 * half, &content, 0, 16);
            }
        }
        file.present = [u16::MAX; 2];
        file.stack = Some(match saved.first_chunk() {
            Some(_) if in_use & 1 == 0 => FloatStack::INITIAL,
            Some(start) => FloatStack::from_image(start),
            None => FloatStack::unknown(Mnemonic::Xsave),
        });
        let mxcsr = saved.get(image::MXCSR..).and_then(|rest| rest.first_chunk());
        let mxcsr = mxcsr.map(|&bytes| u32::from_le_bytes(bytes).into());
        *file.float.insert(FloatState::new(mxcsr, Mnemonic::Xsave))
    }

    /// A register, of which only the low `length` bytes mean anything.
    #[inline]
    pub(crate) fn vector(&mut self, number: usize, length: usize) -> Vector {
        if !self.vectors.holds(number, length) {
            self.fetch_vectors();
        }
        let vector = self.vectors.registers[number];
        if vector.unknown & byte_set(length) != 0 {
            self.origin = self.vectors.origins[number];
        }
        vector
    }

    /// Sets the low (0) or high (1) 16 bytes of a register from the same bytes of `value`.
    #[inline]
    pub(crate) fn set_half(&mut self, number: usize, half: usize, value: &Vector) {
        self.vectors.registers[number].copy(16 * half, value, 16 * half, 16);
        self.vectors.present[half] |= 1 << number;
        if value.unknown >> (16 * half) & 0xffff != 0 {
            self.vectors.origins[number] = self.origin;
        }
    }

    /// Clears the low (0) or high (1) 16 bytes of every register.
    #[inline]
    pub(crate) fn clear_halves(&mut self, half: usize) {
        self.vectors.registers.iter_mut().for_each(|r| r.copy(16 * half, &Vector::ZERO, 0, 16));
        self.vectors.present[half] = u16::MAX;
    }

    pub(crate) fn float_state(&mut self) -> FloatState {
        self.vectors.float.unwrap_or_else(|| self.fetch_vectors())
    }

    pub(crate) fn float_stack(&mut self) -> &mut FloatStack {
        self.float_state();
        self.vectors.stack.as_mut().expect("fetched with the rest")
    }

    pub(crate) fn set_float_state(&mut self, state: FloatState) {
        // Fetching later would undo the change.
        self.float_state();
        self.vectors.float = Some(state);
    }

    /// Notes that the current instruction may have raised any floating-point exception flag.
    pub(crate) fn forget_float_exceptions(&mut self) {
        let state = self.float_state();
        if state.exceptions.is_some() {
            self.set_float_state(FloatState { exceptions: None, origin: self.origin, ..state });
        }
    }
}
