//! `updraft record` and `updraft doctor`, on real processes. `perf` reads the results.

#![cfg(target_arch = "x86_64")]

mod doctor;
mod endings;
mod estimate;
mod fairness;
mod readers;
mod signals;
mod sources;
mod stacks;
mod support;
mod transparency;
mod trees;
