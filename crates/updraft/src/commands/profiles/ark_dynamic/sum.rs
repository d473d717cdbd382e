//! A merge, in which one thread reads an input while another adds the one before it.

use std::mem::ManuallyDrop;
use std::thread;

use anyhow::{Context, Result, bail};
use updraft_ark::dynamic_ap::{Profile, Run};
use updraft_io::counted;

use super::{ArkDynamic, content, heap};
use crate::commands::profiles::input::{Input, shown};
use crate::commands::profiles::merge::{MergePolicy, Merger, Rejection};
use crate::terminal;

/// Adding fewer methods takes too little time to be worth a thread.
const METHODS_FOR_A_THREAD: usize = 1000;

pub(super) struct Sum {
    profile: Option<Profile>,
    /// The last input, which was accepted and is not yet in `profile`.
    pending: Option<Run>,
    /// Holds each input in turn. A freed one would be cut up for methods, and the next would not fit.
    buffer: Vec<u8>,
    policy: MergePolicy,
    threshold: u32,
    methods_read: usize,
    has_warned: bool,
}

impl Sum {
    pub(super) fn new(policy: MergePolicy) -> Self {
        let threshold = policy.hotness_threshold.unwrap_or(ArkDynamic::DEFAULT_THRESHOLD);
        Self {
            profile: None,
            pending: None,
            buffer: Vec::new(),
            policy,
            threshold,
            methods_read: 0,
            has_warned: false,
        }
    }

    fn add_pending(&mut self) {
        if let (Some(run), Some(sum)) = (self.pending.take(), &mut self.profile) {
            run.merge_into(sum).expect("it was checked against this sum");
        }
    }

    /// Reads `input`, and brings the sum up to date meanwhile.
    fn read(&mut self, input: Input) -> Result<Run> {
        heap::prepare_for(input.size());
        let mut buffer = std::mem::take(&mut self.buffer);
        if input.size() > buffer.capacity() as u64 {
            // Unused room takes no memory, and serves larger inputs and at last the result.
            // If there is not even enough for this input, the read says so.
            buffer = Vec::new();
            let _ = buffer.try_reserve_exact((input.size() as usize).saturating_mul(3));
        }
        let (threshold, mut unread, mut run) = (self.threshold, Some(input), None);
        let mut read = || {
            if let Some(input) = unread.take() {
                run = Some(input.parse_in(&mut buffer, |bytes| Run::from_bytes(bytes, threshold)));
            }
        };
        thread::scope(|scope| {
            if self.pending.as_ref().is_some_and(|run| run.methods_read() >= METHODS_FOR_A_THREAD) {
                // If the system has no thread to give, the input is read below.
                let _ = thread::Builder::new().spawn_scoped(scope, &mut read);
            }
            self.add_pending();
        });
        read();
        self.buffer = buffer;
        run.expect("one of the threads has read it")
    }
}

impl Merger for Sum {
    fn add(&mut self, input: Input) -> Result<(), Rejection> {
        let path = input.path().to_owned();
        let new = self.read(input)?;
        let sum = self.profile.get_or_insert_with(|| Profile::new(new.format()));
        let conflict = new.check(sum).map_err(|error| Rejection::Skip(error.to_string()))?;
        if let Some(conflict) = conflict.filter(|_| !self.policy.allow_different_builds) {
            if conflict.is_certain() || !self.policy.trust_checksums {
                return Err(Rejection::OtherBuild(conflict.to_string()));
            }
            if !std::mem::replace(&mut self.has_warned, true) {
                terminal::warn(format_args!(
                    "{} seems to be of another build than the inputs before it: {conflict}",
                    shown(&path)
                ));
            }
        }
        self.methods_read += new.methods_read();
        self.pending = Some(new);
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<(Vec<u8>, String)> {
        self.add_pending();
        drop(self.buffer);
        let mut profile = self.profile.context("no input was usable")?;
        profile.drop_cold(self.threshold);
        if profile.records.is_empty() && !self.policy.allow_empty {
            let (read, threshold) = (counted(self.methods_read, "method"), self.threshold);
            bail!(
                "they hold {read}, and none reaches the hotness threshold of {threshold}. Lower it, or record a longer run"
            );
        }
        // The process is about to end, and freeing each method would add a tenth to its time.
        let profile = ManuallyDrop::new(profile);
        Ok((profile.to_bytes()?, content(&profile)))
    }
}
