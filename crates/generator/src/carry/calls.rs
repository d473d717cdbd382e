//! Replays a path's calls and returns, and sorts its positions into the calls that the next build makes.

use std::ops::Range;

use rustc_hash::FxHashMap;
use updraft_binary::{Binary, LinkAddress, TransferKind};
use updraft_samples::{Path, Paths, Run, RunSpan};

use super::marks::{Mark, MarkId, NextBuild};
use super::names::Name;
use super::source::{Position, Source};
use crate::Error;

/// No instruction of any machine is longer.
const LONGEST_INSTRUCTION: u64 = 15;

/// One call of a function of the next build, with the calls that are inlined into it.
pub(super) struct Activation {
    /// The position of its graph.
    pub(super) function: u32,
    pub(super) marks: Vec<MarkId>,
    /// The recorded code that showed each mark, as the number of its stretch.
    pub(super) origins: Vec<u32>,
    /// When each mark was passed, on a clock that the whole path shares.
    pub(super) times: Vec<u32>,
}

/// The sorted addresses at which runs start.
pub(super) fn starts(paths: &Paths) -> Vec<u64> {
    let mut starts: Vec<_> = own_runs(paths).into_values().map(|it| it.0.0).collect();
    starts.sort_unstable();
    starts
}

fn own_runs(paths: &Paths) -> FxHashMap<Run, (LinkAddress, LinkAddress)> {
    let runs = paths.as_slice().iter().flat_map(|path| &path.runs);
    let own = runs.filter_map(|&run| match paths.locate(run) {
        RunSpan::Own(start, end) => Some((run, (start, end))),
        RunSpan::Foreign { .. } => None,
    });
    own.collect()
}

/// A straight run within one function.
struct Located {
    function: u32,
    start: u64,
    stretches: Range<usize>,
    /// The branch that ends it, and the address after that.
    end: Option<(TransferKind, u64)>,
}

/// One call of a function of the recorded build.
struct Frame {
    function: u32,
    /// The calling frame, and the stretch with the call.
    caller: Option<(usize, usize)>,
    /// Where a return to it lands, while it is in a call.
    resumes_at: Option<u64>,
    /// Whether the path shows its start, and its end.
    is_entered: bool,
    is_left: bool,
}

/// The recorded build's runs.
pub(super) struct RecordedCode<'a> {
    source: &'a Source,
    runs: FxHashMap<Run, Located>,
}

impl<'a> RecordedCode<'a> {
    pub(super) fn new(binary: &Binary, source: &'a Source, paths: &Paths) -> Result<Self, Error> {
        let mut runs = FxHashMap::default();
        for (run, (start, end)) in own_runs(paths) {
            let stretches = source.stretches_in(start.0, end.0);
            let passed = &source.stretches[stretches.clone()];
            let Some((first, last)) = passed.first().zip(passed.last()) else { continue };
            if first.start > start.0 || passed.iter().any(|it| it.function != first.function) {
                continue;
            }
            let limit = last.end.clamp(end.0, end.0.saturating_add(LONGEST_INSTRUCTION));
            let mut transfers = Vec::new();
            let code = binary.read_code(end..LinkAddress(limit))?;
            binary.machine().find_transfers(&code, end, &mut transfers);
            let end = transfers.first().map(|it| (it.kind, it.address.0 + u64::from(it.size)));
            runs.insert(run, Located { function: first.function, start: start.0, stretches, end });
        }
        Ok(Self { source, runs })
    }

    /// Returns the activations, and how many source positions the path passed.
    pub(super) fn replay(&self, path: &Path, next: &NextBuild) -> (Vec<Activation>, u64) {
        let (frames, runs) = self.frames(path);
        let mut sorter = Sorter {
            source: self.source,
            next,
            frames: &frames,
            contexts: FxHashMap::default(),
            activations: Vec::new(),
            exits: Vec::new(),
            time: 0,
            origin: 0,
        };
        // These frames were found from the innermost out, and each needs its caller's context.
        for frame in (0..frames.len()).rev().filter(|&it| !frames[it].is_entered) {
            sorter.context(frame, 0);
        }
        let mut positions = 0;
        for (frame, run) in runs {
            for index in run.stretches.clone() {
                let stretch = &self.source.stretches[index];
                sorter.origin = index as u32;
                let context = sorter.context(frame, stretch.scope);
                positions += u64::from(stretch.position.is_some());
                if let Some((Context { activation, inlined }, position)) =
                    context.zip(stretch.position)
                {
                    sorter.note(activation, Mark::At { context: inlined, position });
                }
            }
        }
        (sorter.finish(), positions)
    }

    /// The path's frames, and each of its runs with the frame that it is in.
    fn frames(&self, path: &Path) -> (Vec<Frame>, Vec<(usize, &Located)>) {
        let (mut frames, mut stack, mut runs) = (Vec::<Frame>::new(), Vec::new(), Vec::new());
        let mut outermost = None::<usize>;
        let mut previous = None::<&Located>;
        for run in &path.runs {
            let located = self.runs.get(run);
            let before = std::mem::replace(&mut previous, located);
            let Some(run) = located else { continue };
            let way = before.and_then(|it| it.end).map(|it| it.0);
            let is_jump = matches!(way, Some(TransferKind::Jump | TransferKind::Conditional));
            let is_entered = run.start == self.source.functions[run.function as usize].entry;
            let new = |caller| Frame {
                function: run.function,
                caller,
                resumes_at: None,
                is_entered,
                is_left: false,
            };
            if is_jump && before.is_some_and(|it| it.function == run.function) {
                // The frame stays the same.
            } else if is_entered {
                // A tail call keeps its caller's frame too, since the next build may inline it.
                let call = stack.last().copied().zip(before.map(|it| it.stretches.end - 1));
                stack.push(frames.len());
                frames.push(new(call));
            } else {
                // After an exception, any call of the function that waits for another will do.
                let is_resumed = |frame: &Frame| match (frame.resumes_at, way) {
                    (Some(address), Some(TransferKind::Return)) => address == run.start,
                    (waits, _) => waits.is_some() && frame.function == run.function,
                };
                while let Some(left) = stack.pop_if(|&mut it| !is_resumed(&frames[it])) {
                    frames[left].is_left = true;
                }
                if stack.is_empty() {
                    // The path started inside a call, and only now shows who made it.
                    let call =
                        self.source.stretches_in(run.start.saturating_sub(1), run.start).start;
                    if let Some(callee) = outermost.replace(frames.len())
                        && self.source.stretches[call].function == run.function
                    {
                        frames[callee].caller = Some((frames.len(), call));
                    }
                    stack.push(frames.len());
                    frames.push(new(None));
                }
            }
            let frame = *stack.last().expect("each way into a run leaves its frame");
            frames[frame].resumes_at =
                run.end.filter(|it| it.0 == TransferKind::Call).map(|it| it.1);
            runs.push((frame, run));
        }
        (frames, runs)
    }
}

/// Where the next build runs a call of the source.
#[derive(Clone, Copy)]
struct Context {
    activation: usize,
    /// It is 0 for the activation's own function.
    inlined: u32,
}

struct Sorter<'a> {
    source: &'a Source,
    next: &'a NextBuild,
    frames: &'a [Frame],
    /// By frame and scope. It is `None` where the next build has no graph.
    contexts: FxHashMap<(usize, u32), Option<Context>>,
    activations: Vec<Activation>,
    /// The activations whose end the path shows.
    exits: Vec<usize>,
    time: u32,
    /// The stretch that is being passed.
    origin: u32,
}

impl Sorter<'_> {
    fn context(&mut self, frame: usize, scope: u32) -> Option<Context> {
        if let Some(&known) = self.contexts.get(&(frame, scope)) {
            return known;
        }
        let own = &self.frames[frame];
        let called = &self.source.functions[own.function as usize].scopes[scope as usize];
        let call = called.caller.map(|(scope, position)| (frame, scope, position)).or_else(|| {
            let (frame, stretch) = own.caller?;
            let stretch = &self.source.stretches[stretch];
            Some((frame, stretch.scope, stretch.position))
        });
        let call = call.and_then(|(frame, scope, at)| Some((self.context(frame, scope)?, at)));
        let context = self.call(call, called.name, own);
        self.contexts.insert((frame, scope), context);
        context
    }

    /// The context of a callee that runs in `frame`.
    fn call(
        &mut self,
        call: Option<(Context, Option<Position>)>,
        callee: Name,
        frame: &Frame,
    ) -> Option<Context> {
        if let Some((Context { activation, inlined }, position)) = call {
            let caller = &self.next.functions[self.activations[activation].function as usize];
            if let Some(inlined) = caller.inlined(inlined, position, callee) {
                return Some(Context { activation, inlined });
            }
        }
        let function = self.next.function_named(callee)?;
        let activation = self.activations.len();
        self.activations.push(Activation {
            function,
            marks: Vec::new(),
            origins: Vec::new(),
            times: Vec::new(),
        });
        if frame.is_entered {
            if let Some((caller, _)) = call
                && !self.note(caller.activation, Mark::Calls(function))
            {
                self.note(caller.activation, Mark::CallsUnknown);
            }
            self.note(activation, Mark::Entry);
        }
        self.exits.extend(frame.is_left.then_some(activation));
        Some(Context { activation, inlined: 0 })
    }

    /// Returns whether the activation's function has that mark anywhere.
    fn note(&mut self, activation: usize, mark: Mark) -> bool {
        let Activation { function, marks, origins, times } = &mut self.activations[activation];
        let Some(id) = self.next.functions[*function as usize].id_of(mark) else { return false };
        self.time = self.time.saturating_add(1);
        marks.push(id);
        origins.push(self.origin);
        times.push(self.time);
        true
    }

    fn finish(mut self) -> Vec<Activation> {
        for activation in std::mem::take(&mut self.exits) {
            self.time = self.activations[activation].times.last().map_or(0, |it| it - 1);
            self.note(activation, Mark::Exit);
        }
        self.activations
    }
}
