//! The x87 registers.

use std::array;

use iced_x86::Mnemonic;

#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Empty,
    Known(u128),
    /// It may also be empty.
    Unknown(Mnemonic),
}

#[derive(Clone, Copy)]
pub(crate) struct FloatStack {
    /// From the top of the stack down.
    pub(crate) slots: [Slot; 8],
    pub(crate) control: Option<u16>,
    /// What made `control` unknown.
    pub(crate) origin: Mnemonic,
}

impl FloatStack {
    /// What a thread has before its first x87 instruction.
    pub(crate) const INITIAL: Self =
        Self { slots: [Slot::Empty; 8], control: Some(0x37f), origin: Mnemonic::INVALID };

    pub(crate) fn unknown(origin: Mnemonic) -> Self {
        Self { slots: [Slot::Unknown(origin); 8], control: None, origin }
    }

    /// Reads the start of an `FXSAVE` or `XSAVE` image.
    pub(crate) fn from_image(image: &[u8; 160]) -> Self {
        // Values are saved from the top down, but their tags by physical register.
        let occupied = image[4].rotate_right((image[3] >> 3 & 7).into());
        let registers = image[32..].as_chunks::<16>().0;
        let slots = array::from_fn(|n| match occupied >> n & 1 {
            0 => Slot::Empty,
            _ => Slot::Known(u128::from_le_bytes(registers[n]) & ((1 << 80) - 1)),
        });
        Self { slots, control: Some(u16::from_le_bytes([image[0], image[1]])), ..Self::INITIAL }
    }
}
