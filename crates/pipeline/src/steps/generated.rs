//! The layouts of a build's binaries, on their way to becoming one.

use std::cmp::Reverse;
use std::os::unix::ffi::OsStrExt;

use updraft_binary::Binary;
use updraft_generator::{ErrorKind, Outline, Profiles};
use updraft_io::printable;
use updraft_report::Page;
use updraft_toolchain::{Layout, Part};

use crate::candidate::Candidate;
use crate::error::fail;
use crate::missed::Heat;
use crate::{Error, Portion};

/// What the generator has made for each binary that ran.
pub(super) struct Generated<'a> {
    binaries: &'a [Binary],
    /// The one that ran most is the first. There is at least one.
    each: Vec<OfBinary>,
}

struct OfBinary {
    index: usize,
    profiles: Profiles,
    outline: Outline,
}

impl OfBinary {
    fn events(&self) -> u64 {
        self.profiles.report.branches.saturating_add(self.profiles.report.hits)
    }
}

/// What `generate` makes of each binary that ran, with its index. It fails if none did.
pub(super) fn each_that_ran<Made>(
    binaries: &[Binary],
    generate: impl Fn(&Binary) -> Result<Made, updraft_generator::Error>,
) -> Result<Vec<(usize, Made)>, Error> {
    let (mut each, mut first_error) = (Vec::new(), None);
    for (index, binary) in binaries.iter().enumerate() {
        match generate(binary) {
            Ok(made) => each.push((index, made)),
            Err(error) if matches!(error.kind(), ErrorKind::Recording | ErrorKind::Empty) => {
                first_error.get_or_insert(error);
            }
            Err(error) => return Err(error.into()),
        }
    }
    first_error.filter(|_| each.is_empty()).map_or(Ok(each), |error| Err(error.into()))
}

/// The name that the build gives a binary, which its recorded copy does not have.
pub(super) fn name_of(binaries: &[Binary], index: usize, candidate: &Candidate) -> String {
    let built = candidate.built.as_ref().and_then(|built| built.with_trainers().nth(index));
    let path = built.map_or(binaries[index].path(), |it| &it.path);
    printable(path.file_name().unwrap_or_default().as_bytes()).to_string()
}

impl<'a> Generated<'a> {
    /// Leaves out the binaries that did not run, and fails if that is all of them.
    pub(super) fn for_each(
        binaries: &'a [Binary],
        generate: impl Fn(&Binary) -> Result<(Profiles, Outline), updraft_generator::Error>,
    ) -> Result<Self, Error> {
        let made = each_that_ran(binaries, generate)?.into_iter();
        let mut each: Vec<_> = made
            .map(|(index, (profiles, outline))| OfBinary { index, profiles, outline })
            .collect();
        each.sort_by_key(|it| Reverse(it.events()));
        Ok(Self { binaries, each })
    }

    pub(super) fn busiest(&self) -> &Binary {
        &self.binaries[self.each[0].index]
    }

    /// The page of the busiest binary.
    pub(super) fn page(&self) -> Page {
        Page::of_layout(self.busiest(), &self.each[0].outline, &self.each[0].profiles.report)
    }

    pub(super) fn branches(&self) -> u64 {
        self.each.iter().map(|it| it.profiles.report.branches).fold(0, u64::saturating_add)
    }

    /// The generator's warnings on the busiest binary, and one for each that did not run.
    pub(super) fn warnings(&self, candidate: &Candidate) -> Vec<String> {
        let idle = (0..self.binaries.len()).filter(|&at| self.each.iter().all(|it| it.index != at));
        let is_trained_itself = candidate.built.as_ref().is_none_or(|it| it.trainers.is_empty());
        let idle = idle.filter(|_| is_trained_itself).map(|index| {
            format!(
                "no code of {} was recorded, so it gets no layout of its own. Let the training run it",
                name_of(self.binaries, index, candidate)
            )
        });
        self.each[0].profiles.report.warnings.iter().map(ToString::to_string).chain(idle).collect()
    }

    /// Gives the candidate one layout for all binaries, and returns the functions that ran in them.
    pub(super) fn hand_to(self, candidate: &mut Candidate) -> Result<Heat, Error> {
        let delivered = candidate.built.as_ref().map_or(usize::MAX, |built| built.all().count());
        let delivered = &self.binaries[..delivered.min(self.binaries.len())];
        if self.binaries.len() > 1 {
            let portion = |it: &OfBinary| Portion {
                name: name_of(self.binaries, it.index, candidate),
                events: it.events(),
            };
            candidate.findings.portions = self.each.iter().map(portion).collect();
        }
        let weight = |it: &OfBinary| it.events().max(1) as f64;
        let total: f64 = self.each.iter().map(weight).sum();
        let (mut heat, mut parts, mut reports) = (Heat::default(), Vec::new(), Vec::new());
        for mut generated in self.each {
            let (binary, share) = (&self.binaries[generated.index], weight(&generated) / total);
            let own_heat = Heat::of(binary, &generated.outline, &generated.profiles);
            reports.push(std::mem::take(&mut generated.profiles.report));
            let mut part = Part::new(Layout::new(generated.profiles, binary));
            part.weights = own_heat.weights(share);
            parts.push(part);
            if generated.index < delivered.len() {
                heat.absorb(own_heat, share);
            }
        }
        candidate.findings.layout = reports.into_iter().next();
        candidate.layout = if self.binaries.len() == 1 {
            parts.pop().map(|part| part.layout)
        } else {
            let Some((layout, clashing)) = Layout::join(parts, delivered) else {
                fail!(
                    Layout,
                    "no function that ran can be laid out, as each is absent from the result or \
                     differs between its binaries. Optimize one binary, and train on that itself"
                );
            };
            heat.mark_unnameable(&clashing);
            Some(layout)
        };
        Ok(heat)
    }
}
