//! The inlined calls, lines and discriminators of a program's functions, from DWARF.
//!
//! A symbolizer answers for one address at a time. A sample profile needs every instruction of each
//! function that ran, so this crate reads whole functions, and only from the units that hold them.
//!
//! ```no_run
//! let binary = updraft_binary::Binary::open("server".as_ref())?;
//! let address = 0x1234;
//! for function in updraft_frames::DebugInfo::open(&binary)?.functions_at(&[address])? {
//!     for frame in function.row_at(address).into_iter().flat_map(|row| function.frames(row)) {
//!         println!("{}:{}", frame.scope.name, frame.line);
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate is unstable: any release may change its interface.

mod budget;
mod code;
mod declarations;
mod discriminator;
mod error;
mod function;
mod info;
mod lines;
mod rows;
mod sections;
mod split;
mod subprograms;
mod units;

pub use discriminator::Discriminator;
pub use error::{Error, ErrorKind};
pub use function::{Frame, Function, Row, Scope};
pub use info::DebugInfo;
