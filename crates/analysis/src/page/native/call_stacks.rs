//! Reads the call stacks of recordings, and names their frames.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use updraft_binary::RuntimeAddress;
use updraft_report::execution::{Frame, FrameId, Stacks};
use updraft_samples::listen::{Location, Recording, Sample};
use updraft_samples::{Identify, Kind, Outside};

use super::binaries::file_name;
use super::functions::{Functions, Home, readable};
use crate::error::{Error, ErrorKind, Result};
use crate::families::native::Counts;
use crate::input::Input;

/// Weights are whole numbers, so a branch or a sample of average period weighs this much.
const UNIT_WEIGHT: f64 = 1024.0;

/// Where a frame was: in a binary, or outside all of them.
type Place = std::result::Result<Location, Outside>;

/// One recording's samples, by stack.
#[derive(Default)]
struct Folded {
    places: Vec<Place>,
    /// The positions in `places`, outermost first.
    stacks: BTreeMap<Vec<u32>, Amount>,
    /// Its branches, or else its samples. Files are weighed against each other by these.
    observations: u64,
    has_call_chains: bool,
}

#[derive(Default)]
struct Amount {
    /// The periods, or for look-ahead the branches.
    events: f64,
    samples: u64,
}

/// Every sample of the `files`, or `None` if none has a call stack.
pub(super) fn read(
    files: &[PathBuf],
    event: Option<&str>,
    functions: &mut Functions,
) -> Result<Option<Stacks>> {
    // A pipe cannot be read again.
    if !files.iter().all(|path| path.is_file() && path != "-") {
        return Ok(None);
    }
    let mut stacks = Stacks::default();
    let mut without_samples = Vec::new();
    let (mut has_call_chains, mut is_look_ahead) = (false, true);
    for path in files {
        // The file has been read once, so it is intact, and this is merged counts or Arm SPE.
        let Ok(recording) = Recording::open_event(path, event) else {
            without_samples.push(path);
            continue;
        };
        let folded = Folded::of(&recording)?;
        has_call_chains |= folded.has_call_chains;
        is_look_ahead &= recording.overview().is_look_ahead;
        let frames = frames_of(&folded.places, &recording, functions, &mut stacks);
        folded.add_to(&mut stacks, &frames);
    }
    if !has_call_chains {
        return Ok(None);
    }
    for path in without_samples {
        let merged = Counts::read(Input::open(path)?, event)?.merged;
        let observed = merged.binaries().into_iter().map(|it| it.total(Kind::Observations) as f64);
        let outside = merged.outside().into_iter();
        let outside = outside.map(|(_, [hits, branches, ..])| hits as f64 + branches as f64);
        let weight = observed.chain(outside).sum::<f64>() * UNIT_WEIGHT;
        stacks.add(&[], weight as u64, merged.total(Kind::Samples));
    }
    stacks.unit = if is_look_ahead { "the taken branches" } else { "the samples" }.into();
    Ok(Some(stacks))
}

fn place_of(sample: &Sample<'_>, address: RuntimeAddress) -> Place {
    sample.locate(address).ok_or_else(|| sample.outside(address))
}

impl Folded {
    fn of(recording: &Recording) -> Result<Self> {
        let mut folded = Self::default();
        let is_look_ahead = recording.overview().is_look_ahead;
        let mut positions = HashMap::new();
        let mut stack = Vec::new();
        let add = |sample: &Sample<'_>| {
            // A return address may be the first of the next line, or even of the next function.
            let callers =
                sample.call_chain().skip(1).map(|it| RuntimeAddress(it.0.saturating_sub(1)));
            let innermost = sample.call_chain().next();
            folded.has_call_chains |= innermost.is_some();
            stack.clear();
            for address in innermost.or(sample.address()).into_iter().chain(callers) {
                stack.push(*positions.entry(place_of(sample, address)).or_insert_with_key(|&it| {
                    folded.places.push(it);
                    folded.places.len() as u32 - 1
                }));
            }
            // A sample without a chain must not pass for one in an outermost function.
            stack.extend(innermost.is_none().then_some(NO_CHAIN));
            stack.reverse();

            let branches = sample.branch_count().max(1) as u64;
            folded.observations += branches;
            let events = if is_look_ahead { branches } else { sample.period().unwrap_or(1) };
            let amount = match folded.stacks.get_mut(&stack) {
                Some(amount) => amount,
                None => folded.stacks.entry(stack.clone()).or_default(),
            };
            amount.events += events as f64;
            amount.samples += 1;
        };
        recording.for_each_sample(add).map_err(|cause| Error::of(ErrorKind::File, cause))?;
        Ok(folded)
    }

    /// `frames` has those of each place.
    fn add_to(&self, stacks: &mut Stacks, frames: &[Frames]) {
        let events: f64 = self.stacks.values().map(|amount| amount.events).sum();
        let scale = UNIT_WEIGHT * self.observations as f64 / events.max(1.0);
        let ids = vec![stacks.id(Frame::Other("[no call stack]".into()))];
        let no_chain = Frames { ids, is_function: false };
        for (places, amount) in &self.stacks {
            let mut stack = Vec::new();
            for &place in places {
                let Frames { ids, is_function } = frames.get(place as usize).unwrap_or(&no_chain);
                // Ten frames in a kernel without symbols say no more than one.
                if *is_function || stack.last() != ids.last() {
                    stack.extend(ids);
                }
            }
            stacks.add(&stack, (amount.events * scale).round() as u64, amount.samples);
        }
    }
}

/// It stands in a stack for the callers that were not recorded.
const NO_CHAIN: u32 = u32::MAX;

/// A function and the calls that were inlined into it, or else a stretch of code without names.
#[derive(Clone, Default)]
struct Frames {
    ids: Vec<FrameId>,
    is_function: bool,
}

/// The frames of each of the `places`.
fn frames_of(
    places: &[Place],
    recording: &Recording,
    functions: &mut Functions,
    stacks: &mut Stacks,
) -> Vec<Frames> {
    let mut frames = vec![Frames::default(); places.len()];
    let mut by_module = BTreeMap::<usize, Vec<(usize, Location)>>::new();
    for (position, place) in places.iter().enumerate() {
        match *place {
            Ok(location) => {
                by_module.entry(location.module).or_default().push((position, location))
            }
            Err(place) => {
                frames[position].ids = vec![stacks.id(Frame::Function(functions.outside(place)))]
            }
        }
    }
    let stored = recording.stored_symbols();
    let named = functions.binaries.named.clone();
    let in_named =
        named.as_ref().and_then(|it| recording.translator(&it.binary, &Identify::BuildId).ok());
    for (number, locations) in by_module {
        let module = &recording.modules()[number];
        let path = String::from_utf8_lossy(&module.path);
        let is_named =
            in_named.as_ref().is_some_and(|link| locations.iter().any(|it| link(it.1).is_some()));
        let opened = if is_named {
            named.clone()
        } else {
            functions.binaries.recorded(module.build_id.as_ref(), &[&path], false)
        };
        let home = Home { file_name: file_name(&path), opened, stored: stored.get(&number) };
        let link = home
            .opened
            .as_ref()
            .and_then(|it| recording.translator(&it.binary, &Identify::BuildId).ok());
        for (position, location) in locations {
            let address = link.as_ref().and_then(|link| link(location));
            let function = functions.at(&home, location.offset, address);
            let mut ids = vec![stacks.id(Frame::Function(function))];
            if let Some((opened, address)) = home.opened.as_ref().zip(address) {
                let inlined = opened.lines.inlined_at(address).into_iter();
                ids.extend(
                    inlined.map(|name| stacks.id(Frame::Inlined(readable(name.as_bytes())))),
                );
            }
            let is_stored =
                home.stored.is_some_and(|symbols| symbols.at(location.offset).is_some());
            let is_function = is_stored || functions.list[function].entry.is_some();
            frames[position] = Frames { ids, is_function };
        }
    }
    frames
}
