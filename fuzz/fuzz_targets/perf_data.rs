//! `perf.data` in every form, with branch stacks, timer samples or SPE packets.
#![no_main]

use updraft_fuzz::native::{PROGRAM, lay_out, put, recordings};
use updraft_fuzz::{accepted, seed};
use updraft_samples::Merged;

libfuzzer_sys::fuzz_target!(init: seed("perf_data", recordings()), |data: &[u8]| {
    let path = put("perf.data", data);
    if let Some(merged) = accepted(Merged::read(&path)) {
        merged.binaries().iter().for_each(|binary| drop(binary.rows()));
    }
    lay_out(&PROGRAM, &path, data.len() / 8);
});
