//! `updraft record` and `updraft doctor`, on real processes. `perf` reads the results.

#![cfg(target_arch = "x86_64")]

mod doctor;
mod endings;
mod readers;
mod sources;
mod support;
mod transparency;
mod trees;
