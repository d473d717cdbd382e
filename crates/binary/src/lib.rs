//! ELF files and their basic-block address maps.

mod address;
mod build_id;

pub use address::{FileOffset, LinkAddress, RuntimeAddress};
pub use build_id::BuildId;
