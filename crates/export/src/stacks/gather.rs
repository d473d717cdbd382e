//! Adds up the samples by call stack.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};
use updraft_binary::{Binary, RuntimeAddress};
use updraft_samples::listen::{Location, Recording, Sample};
use updraft_samples::{ErrorKind, Identify, ReadOptions};

use super::modules::{Modules, OWN};
use crate::Error;
use crate::numbering::Numbering;
use crate::profile::add;
use crate::recorded::Recorded;

/// A module's position, and a link-time address if its file was found.
pub(super) type Place = (u32, Option<u64>);

/// A place in one recording, or else the name of a kind of memory.
type Located = Result<Location, &'static str>;

pub(super) struct Gathered {
    pub(super) modules: Modules,
    pub(super) places: Numbering<Place>,
    /// By the numbers of a stack's places, innermost first.
    pub(super) weights: FxHashMap<Vec<u32>, u64>,
    /// An input whose samples have no callers.
    pub(super) without_stacks: Option<PathBuf>,
}

pub(super) fn gather(
    binary: &Binary,
    recorded: &Recorded,
    options: &ReadOptions,
) -> Result<Gathered, Error> {
    let mut gathered = Gathered::new(binary);
    for path in &recorded.files {
        let recording = match Recording::open_event(path, recorded.event.as_deref()) {
            // Counts without samples cannot be weighed against stacks, so all inputs lose theirs.
            Err(error) if error.kind() == ErrorKind::OtherInputKind => {
                let flat = Gathered::flat(binary, recorded);
                return Ok(Gathered { without_stacks: Some(path.clone()), ..flat });
            }
            other => other?,
        };
        let translate = match recording.translator(binary, &options.identify) {
            Err(error) if error.is_unrelated_recording() => continue,
            other => other?,
        };
        let in_binary = |location| translate(location).map(|address| address.0);
        let folded = Folded::of(&recording, &in_binary, recorded.is_timed())?;
        if !folded.has_callers && !folded.weights.is_empty() {
            gathered.without_stacks.get_or_insert_with(|| path.clone());
        }
        gathered.add(&recording, &in_binary, folded);
    }
    Ok(gathered)
}

impl Gathered {
    fn new(binary: &Binary) -> Self {
        let (places, weights) = Default::default();
        Self { modules: Modules::new(binary), places, weights, without_stacks: None }
    }

    fn flat(binary: &Binary, recorded: &Recorded) -> Self {
        let mut flat = Self::new(binary);
        for (address, count) in recorded.observations() {
            let stack = vec![flat.places.number((OWN, Some(address)))];
            add(flat.weights.entry(stack).or_default(), count);
        }
        flat
    }

    fn add(
        &mut self,
        recording: &Recording,
        in_binary: &impl Fn(Location) -> Option<u64>,
        folded: Folded,
    ) {
        let mut places = vec![(OWN, None); folded.places.list().len()];
        let mut elsewhere = BTreeMap::<usize, Vec<_>>::new();
        for (index, &place) in folded.places.list().iter().enumerate() {
            match place.map(|location| (location, in_binary(location))) {
                Ok((_, Some(address))) => places[index] = (OWN, Some(address)),
                Ok((location, None)) => {
                    elsewhere.entry(location.module).or_default().push((index, location));
                }
                Err(name) => places[index] = (self.modules.position(name.as_bytes(), None), None),
            }
        }
        for (module, locations) in elsewhere {
            let module = &recording.modules()[module];
            let position = self.modules.position(&module.path, module.build_id.as_ref());
            let file = self.modules.list()[position as usize].file.as_ref();
            let translate = file.and_then(|it| recording.translator(it, &Identify::BuildId).ok());
            for (index, location) in locations {
                let address = translate.as_ref().and_then(|translate| translate(location));
                places[index] = (position, address.map(|address| address.0));
            }
        }
        for (stack, weight) in folded.weights {
            let mut stack: Vec<_> = stack.into_iter().map(|it| places[it as usize]).collect();
            // Ten frames in a module without names say no more than one.
            stack.dedup_by(|one, other| one == other && one.1.is_none());
            let stack = stack.into_iter().map(|place| self.places.number(place)).collect();
            add(self.weights.entry(stack).or_default(), weight);
        }
    }
}

/// The stacks of one recording.
#[derive(Default)]
struct Folded {
    places: Numbering<Located>,
    weights: FxHashMap<Vec<u32>, u64>,
    has_callers: bool,
}

impl Folded {
    /// Takes the processes that ran the binary. A sample with branches weighs as many as it has.
    fn of(
        recording: &Recording,
        in_binary: &impl Fn(Location) -> Option<u64>,
        is_timed: bool,
    ) -> Result<Self, Error> {
        let mut processes = FxHashSet::default();
        recording.for_each_sample(|sample| {
            let mut seen = addresses(sample).chain(sample.branches().map(|branch| branch.from));
            if !processes.contains(&sample.pid())
                && seen.any(|address| sample.locate(address).and_then(in_binary).is_some())
            {
                processes.insert(sample.pid());
            }
        })?;
        let mut folded = Self::default();
        recording.for_each_sample(|sample| {
            let branches = sample.branch_count() as u64;
            let events = if is_timed { u64::from(branches == 0) } else { branches };
            let weight = sample.weight().saturating_mul(events);
            if weight == 0 || !processes.contains(&sample.pid()) {
                return;
            }
            let place =
                |address| sample.locate(address).ok_or_else(|| sample.outside(address).name());
            let stack: Vec<_> =
                addresses(sample).map(|it| folded.places.number(place(it))).collect();
            folded.has_callers |= stack.len() > 1;
            if !stack.is_empty() {
                add(folded.weights.entry(stack).or_default(), weight);
            }
        })?;
        Ok(folded)
    }
}

/// The sampled instruction, and then the calls that led to it. A return address may belong to the
/// next line or even the next function, so the byte before it stands for the call.
fn addresses<'a>(sample: &Sample<'a>) -> impl Iterator<Item = RuntimeAddress> + use<'a> {
    let mut chain = sample.call_chain();
    let newest_target = || sample.branches().next_back().map(|branch| branch.to);
    let innermost = chain.next().or(sample.address()).or_else(newest_target);
    innermost.into_iter().chain(chain.map(|address| RuntimeAddress(address.0.saturating_sub(1))))
}
