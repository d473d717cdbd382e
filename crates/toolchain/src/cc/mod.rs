//! C and C++ builds, and all that clang and gcc have in common. gcc defined the command line, and
//! clang follows it.

mod command_line;
mod compilers;
mod project;
mod reuse;
mod settings;
mod words;
pub(crate) mod wrapper;

pub(crate) use command_line::{Invocation, is_source};
pub(crate) use compilers::Compilers;
pub use project::{CcProject, ClangProject};
pub(crate) use settings::in_effect;
pub(crate) use words::{expand, join_words, split_words};
pub(crate) use wrapper::Call;
