//! Checked byte reading, text decoding and atomic file replacement.
//!
//! ```
//! let mut reader = updraft_io::Reader::new(&[0x2a, 0, 0x80]);
//! assert_eq!(reader.u16("a version")?, 42);
//! let error = reader.uleb("a block count").unwrap_err();
//! assert_eq!(error.to_string(), "at offset 0x2: expected a block count");
//! # Ok::<(), updraft_io::ReadError>(())
//! ```

mod error;
mod guard;
mod lock;
mod numbers;
mod read;
mod reader;
mod staged;
mod text;
pub mod text_proto;

pub use error::{FileError, InputError};
pub use guard::{Content, is_same_file};
pub use lock::FileLock;
pub use numbers::{counted, grouped, readable_size};
pub use read::{read_file, read_rest, read_text};
pub use reader::{ReadError, Reader};
pub use staged::{StagedFile, replace_file};
pub use text::{Lines, decode_in_pieces, decode_text, printable, printable_path, shell_word};
