//! Reading, writing and analysing JIT logs.

mod analysis;
mod corpus;
mod reading;
mod round_trip;

use updraft_jit::{Event, Log, Summary};

fn events(text: &str) -> Vec<Event> {
    Log::parse(text).entries.into_iter().map(|entry| entry.event).collect()
}

fn summary(text: &str) -> Summary {
    Summary::of(&Log::parse(text))
}

fn reasons(counts: &std::collections::BTreeMap<String, u64>) -> Vec<(&str, u64)> {
    counts.iter().map(|(reason, &count)| (reason.as_str(), count)).collect()
}
