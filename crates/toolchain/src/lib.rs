//! Drives clang, gcc, cargo and Go, and verifies what they produced.
//!
//! A [`Project`] is built once for each [`Stage`], by its own build system. Wrappers around its
//! compilers add the flags that its [`Toolchain`] gives for the stage. The caller starts the build
//! and shows its progress.
//!
//! ```
//! use updraft_toolchain::{Capability, Clang, Placement, Stage, Toolchain};
//!
//! let mapped = Stage::new(Placement::Mapped, Default::default());
//! assert!(Clang.capabilities().contains(&Capability::BlockMap));
//! assert!(Clang.flags(&mapped).compile.contains(&"-fbasic-block-address-map".into()));
//! ```

mod build_command;
mod cargo;
mod cc;
mod clang;
mod discovery;
mod error;
mod files;
mod gcc;
mod go;
mod inputs;
mod key;
mod layout;
mod ledger;
mod linked;
mod lld;
mod llvm;
mod origins;
mod project;
mod stage;
mod toolchain;
mod wrapper;

pub use build_command::BuildRequest;
pub use cargo::{CargoProject, CargoRequest, PackageSettings, Rust};
pub use cc::{CcProject, ClangProject};
pub use clang::Clang;
pub use discovery::{GoTool, OLDEST_GCC, OLDEST_GO, OLDEST_LLVM, Rustc, Tool};
pub use error::{Error, ErrorKind, shown};
pub use files::{WorkFolder, copy_file, link_or_copy};
pub use gcc::counts::{copy_counts, remove_counts};
pub use inputs::Inputs;
pub use layout::{Drift, KeptHeap, Layout, Part, Tally, Verification, verify_unwinding};
pub use project::{Built, Ending, Project};
pub use stage::{LayoutFiles, Pgo, Placement, Stage, Tuning};
pub use toolchain::{Capability, Flags, SampleFormat, Toolchain};
pub use wrapper::{WRAPPER_COMMAND, run_wrapper};
