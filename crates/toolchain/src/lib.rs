//! Drives clang, lld and cargo, and verifies what they produced.
//!
//! ```
//! let rustc = updraft_toolchain::Rustc::find().expect("rustc runs this example");
//! assert!(rustc.llvm_major >= updraft_toolchain::OLDEST_LLVM);
//! ```

mod discovery;

pub use discovery::{OLDEST_LLVM, Rustc, Tool};
