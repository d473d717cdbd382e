//! Derives the layout of a build from the recordings that gave it its sample profile.

use updraft_binary::Binary;
use updraft_generator::{Deployed, generate_for_next_build};

use super::generated::Generated;
use crate::candidate::Candidate;
use crate::copies::open_all;
use crate::run::Run;
use crate::{Achievement, Error, PhaseKind, Task};

impl Run<'_> {
    pub(super) fn carry_over(&self, candidate: &mut Candidate) -> Result<(), Error> {
        let phase = self.reporter.start(PhaseKind::LayOut)?;
        let binaries = open_all(&candidate.unstripped())?;
        let profiled = open_all(&candidate.profiled.binaries)?;
        let options = self.layout_options(&binaries);
        let generate = |binary: &Binary| {
            // Both lists are in the order of --binary.
            let earlier = binaries.iter().zip(&profiled).find(|it| std::ptr::eq(it.0, binary));
            let deployed = Deployed {
                binary: earlier.map_or(&profiled[0], |it| it.1),
                recordings: &candidate.recordings,
                peak_of: &|name| candidate.profiled.peaks.of_symbol(name),
            };
            generate_for_next_build(binary, deployed, &options)
        };
        let generated = Generated::for_each(&binaries, generate)?;
        candidate.page = Some(self.reporter.time(Task::MakePage, || generated.page()));
        phase.finish(Achievement::Done);
        generated.hand_to(candidate).map(drop)
    }
}
