//! `updraft optimize` and `cargo updraft`, on small programs with the real compilers.

// Elsewhere there may be only timer samples, which these tiny programs are too short for.
#![cfg(target_arch = "x86_64")]

mod advice;
mod again;
mod cargo;
mod cmake;
mod extension;
mod failures;
mod files;
mod full;
mod gcc;
mod kept_heap;
mod killing;
mod make;
mod meson;
mod missed;
mod newer_compilers;
mod results;
mod saved;
mod servers;
mod settings;
mod tree;
