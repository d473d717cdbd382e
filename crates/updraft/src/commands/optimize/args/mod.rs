//! The two command lines.

mod cargo;
mod clang;
mod config;
mod shared;

pub(super) use cargo::CargoArgs;
pub(super) use clang::ClangArgs;
pub(super) use shared::{Effort, SharedArgs};
