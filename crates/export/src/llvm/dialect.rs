//! How LLVM reads names and discriminators.

use updraft_frames::Discriminator;

use crate::lines::Dialect;
use crate::names::{self, Name};

pub(super) struct Llvm {
    pub(super) is_flow_sensitive: bool,
    pub(super) literal: bool,
}

impl Dialect for Llvm {
    fn name(&self, name: &str) -> Name {
        names::for_llvm(name)
    }

    fn discriminator(&self, raw: u32) -> u32 {
        if self.is_flow_sensitive { raw } else { Discriminator::of_llvm(raw).base }
    }

    fn factor(&self, raw: u32) -> u64 {
        if self.is_flow_sensitive { 1 } else { Discriminator::of_llvm(raw).factor.into() }
    }

    /// All such code in a function shares one record, which would make a cold block look hot.
    fn counts_line_zero(&self) -> bool {
        self.literal
    }
}
