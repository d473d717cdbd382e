//! ELF files and their basic-block address maps.
//!
//! ```
//! let binary = updraft_binary::Binary::open(&std::env::current_exe()?)?;
//! assert!(binary.symbols().iter().any(|symbol| &*symbol.name == b"main"));
//! let advice = binary.require_block_map().unwrap_err().to_string();
//! assert!(advice.contains("-Cllvm-args=-basic-block-address-map"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod binary;
mod block_map;
mod build_id;
mod compiler;
mod debug_files;
mod debug_sections;
mod demangle;
mod dwarf;
mod elf;
mod error;
mod instruction;
mod lines;
mod map_decoder;
mod producer;
mod ties;
mod transfer;
mod units;
mod unwind;

pub use address::{FileOffset, LinkAddress, RuntimeAddress};
pub use binary::{Binary, FileKind, Machine, Section, Segment, Symbol};
pub use block_map::{
    Block, BlockFlags, BlockId, BlockMap, BlockProfile, BlockRange, Function, FunctionId, Successor,
};
pub use build_id::BuildId;
pub use compiler::{Compiler, Lack};
pub use debug_sections::DebugSections;
pub use demangle::{demangle, is_made_unique};
pub use error::Error;
pub use instruction::Instruction;
pub use lines::{SourceLine, SourceLines};
pub use ties::Tie;
pub use transfer::{Transfer, TransferKind};
pub use units::CompileUnits;
pub use unwind::{Patch, UnwindCheck, UnwindDefect, UnwindDefectKind};
