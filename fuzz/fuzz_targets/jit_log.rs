//! JIT logs of every form, and their analysis.
#![no_main]

use std::time::Duration;

use updraft_jit::{Log, Origin, Summary};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let log = Log::parse(&updraft_io::decode_text(data));
    serde_json::to_writer(std::io::sink(), &(&log, Summary::of(&log))).unwrap();

    let origin = Origin::new(Duration::from_secs(1_760_000_000), 1, 2);
    for entry in log.entries.iter().take(8) {
        Log::parse(&entry.event.to_hilog(&origin));
        entry.event.to_system_event(&origin);
    }
});
