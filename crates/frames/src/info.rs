//! Opens a program's debug information, and shares out its units among threads.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use gimli::DwarfPackage;
use rayon::prelude::*;
use updraft_binary::{Binary, DebugSections, FileKind, Lack};

use crate::budget::{Budget, Meter};
use crate::code::{Code, covers_any};
use crate::declarations::Place;
use crate::error::Problem;
use crate::sections::{PackageSections, Sections, Slice};
use crate::split::{Link, SplitUnits};
use crate::units::{self, Units};
use crate::{Error, Function, subprograms};

/// The debug information of an executable or a shared library.
pub struct DebugInfo {
    /// The file that holds `sections`.
    path: PathBuf,
    sections: Sections,
    supplement: Option<Sections>,
    package: Option<(PathBuf, PackageSections)>,
    code: Code,
    /// The units that have code, in the file's order.
    index: Vec<Indexed>,
    missing: Mutex<BTreeSet<PathBuf>>,
}

struct Indexed {
    unit: usize,
    ranges: Vec<Range<u64>>,
    split: Option<Link>,
}

/// The work that one thread takes at a time. Units are given by their positions.
enum Task<'a> {
    Whole(usize),
    Packaged {
        unit: usize,
        row: u32,
        path: &'a Path,
        package: &'a DwarfPackage<Slice<'a>>,
    },
    /// Link-time optimization can put several units into one `.dwo` file.
    Split(PathBuf, Vec<usize>),
}

/// Reads something from a unit.
trait Visit<T>: Fn(Place<'_, '_>, &mut Meter<'_>) -> Result<T, Problem> + Sync {}

impl<T, F: Fn(Place<'_, '_>, &mut Meter<'_>) -> Result<T, Problem> + Sync> Visit<T> for F {}

impl DebugInfo {
    /// Loads the sections of the binary or of its debug file, and finds out which unit holds which code.
    pub fn open(binary: &Binary) -> Result<Self, Error> {
        if binary.kind() == FileKind::Relocatable {
            return Err(Error::new(binary.path(), Problem::NotLinked));
        }
        let file = binary.debug_sections()?;
        let package = match binary.debug_package() {
            Some(path) => Some((path.clone(), Sections::of_package(&DebugSections::open(&path)?)?)),
            None => None,
        };
        let mut info = Self {
            path: file.path().to_owned(),
            sections: Sections::of_program(&file)?,
            supplement: file.supplement()?.as_ref().map(Sections::of_program).transpose()?,
            package,
            code: Code::of(binary),
            index: Vec::new(),
            missing: Mutex::default(),
        };
        info.index = info.read_index().map_err(|problem| Error::new(&info.path, problem))?;
        if info.index.is_empty() {
            let problem = binary.missing_debug_file().map_or(
                Problem::NoDebugInfo(binary.remedy(Lack::SourceLines)),
                Problem::MissingDebugFile,
            );
            return Err(Error::new(binary.path(), problem));
        }
        Ok(info)
    }

    /// The functions that cover any of the link-time addresses, sorted by entry. No two overlap: of
    /// functions that the linker folded into one, the first in the file is returned.
    ///
    /// Functions in [missing files](Self::missing_files) are left out. That is an error only if no
    /// function remains.
    pub fn functions_at(&self, sorted_addresses: &[u64]) -> Result<Vec<Function>, Error> {
        let found =
            self.visit(|unit| covers_any(&unit.ranges, sorted_addresses), &|place: Place<
                '_,
                '_,
            >,
                                                                            meter: &mut Meter<
                '_,
            >| {
                subprograms::read(place, &self.code, sorted_addresses, meter)
            })?;
        if found.is_empty()
            && let Some(missing) = self.missing_files().into_iter().next()
        {
            return Err(Error::new(&self.path, Problem::MissingSplitFile(missing)));
        }
        let mut taken = BTreeMap::new();
        let mut functions: Vec<_> = found.into_iter().flatten().collect();
        functions.retain(|function| claim(&mut taken, &function.ranges));
        functions.sort_unstable_by_key(|function| function.entry);
        Ok(functions)
    }

    /// The distinct `DW_AT_producer` strings of the units that have code, sorted. They name each
    /// compiler and its version. Units that cannot be read are left out.
    pub fn producers(&self) -> Vec<String> {
        self.producers_of(|_| true)
    }

    /// Like [`producers`](Self::producers), for the units that cover any of the addresses.
    pub fn producers_at(&self, sorted_addresses: &[u64]) -> Vec<String> {
        self.producers_of(|unit| covers_any(&unit.ranges, sorted_addresses))
    }

    /// The `.dwo` files that were needed so far, and are missing or from another build.
    pub fn missing_files(&self) -> Vec<PathBuf> {
        self.missing.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    fn producers_of(&self, is_wanted: impl Fn(&Indexed) -> bool) -> Vec<String> {
        let found = self.visit(is_wanted, &|place: Place<'_, '_>, meter: &mut Meter<'_>| {
            let root = place.unit.entry(place.unit.header.root_offset())?;
            let Some(producer) = root.attr_value(gimli::DW_AT_producer) else { return Ok(None) };
            units::text(&place.units.dwarf, place.unit, producer, meter)
        });
        let distinct: BTreeSet<_> = found.into_iter().flatten().flatten().collect();
        distinct.iter().map(|producer| producer.to_string()).collect()
    }

    fn budget(&self) -> Budget {
        let shared = self.supplement.as_ref().map_or(0, |sections| sections.bytes);
        let packaged = self.package.as_ref().map_or(0, |(_, sections)| sections.bytes);
        Budget::new(self.sections.bytes + shared + packaged)
    }

    fn units(&self) -> Result<Units<'_>, Problem> {
        let mut dwarf = self.sections.dwarf();
        let Some(shared) = &self.supplement else { return Units::new(dwarf, None) };
        dwarf.set_sup(shared.dwarf());
        Units::new(dwarf, Some(Units::new(shared.dwarf(), None)?))
    }

    fn read_index(&self) -> Result<Vec<Indexed>, Problem> {
        let units = self.units()?;
        let budget = self.budget();
        let read = |position| {
            let meter = &mut budget.meter();
            budget.spend(1)?;
            let unit = units.parse(position, meter)?;
            let root = unit.entry(unit.header.root_offset())?;
            let ranges = units::ranges(&units.dwarf, &unit, root.attrs(), &self.code, meter)?;
            Ok(Indexed { unit: position, ranges, split: Link::of(&units.dwarf, &unit, meter)? })
        };
        // Collecting all results first makes the error the same for any number of threads.
        let all: Vec<Result<_, Problem>> = (0..units.len()).into_par_iter().map(read).collect();
        let mut index = all.into_iter().collect::<Result<Vec<_>, _>>()?;
        index.retain(|unit| !unit.ranges.is_empty());
        Ok(index)
    }

    /// Visits the wanted units in parallel, and returns the results in the file's order.
    fn visit<T: Send>(
        &self,
        is_wanted: impl Fn(&Indexed) -> bool,
        visit: &impl Visit<T>,
    ) -> Result<Vec<T>, Error> {
        let units = self.units().map_err(|problem| Error::new(&self.path, problem))?;
        let package = match &self.package {
            Some((path, sections)) => {
                Some((path, sections.package().map_err(|cause| Error::new(path, cause.into()))?))
            }
            None => None,
        };
        let mut tasks = Vec::new();
        let mut split = BTreeMap::<_, Vec<_>>::new();
        for indexed in self.index.iter().filter(|unit| is_wanted(unit)) {
            let unit = indexed.unit;
            let Some(link) = &indexed.split else {
                tasks.push(Task::Whole(unit));
                continue;
            };
            if let Some((path, package)) = &package
                && let Some(row) = package.cu_index.find(link.id.0)
            {
                tasks.push(Task::Packaged { unit, row, path, package });
            } else {
                split.entry(link.locate(&self.path)).or_default().push(unit);
            }
        }
        tasks.extend(split.into_iter().map(|(path, units)| Task::Split(path, units)));

        let budget = self.budget();
        let run = |task| self.run(task, &units, &budget, visit);
        let results: Vec<_> = tasks.par_iter().with_max_len(1).map(run).collect();
        let mut found = Vec::new();
        for result in results {
            found.extend(result?);
        }
        found.sort_by_key(|&(unit, _)| unit);
        Ok(found.into_iter().map(|(_, value)| value).collect())
    }

    fn run<T>(
        &self,
        task: &Task<'_>,
        units: &Units<'_>,
        budget: &Budget,
        visit: &impl Visit<T>,
    ) -> Result<Vec<(usize, T)>, Error> {
        let in_program = |problem| Error::new(&self.path, problem);
        budget.spend(1).map_err(in_program)?;
        let meter = &mut budget.meter();
        let sections;
        let (path, dwarf, skeletons) = match task {
            &Task::Whole(position) => {
                let unit = &units.parse(position, meter).map_err(in_program)?;
                let value = visit(Place { units, unit, skeleton: None }, meter);
                return Ok(vec![(position, value.map_err(in_program)?)]);
            }
            Task::Packaged { unit, row, path, package } => {
                let dwarf = package.cu_sections(*row, &units.dwarf);
                let dwarf = dwarf.map_err(|cause| Error::new(path, cause.into()))?;
                (*path, dwarf, std::slice::from_ref(unit))
            }
            Task::Split(path, _) if !path.is_file() => {
                self.note_missing(path);
                return Ok(Vec::new());
            }
            Task::Split(path, skeletons) => {
                sections = Sections::of_dwo(&DebugSections::open(path)?)?;
                budget.add_input(sections.bytes);
                let mut dwarf = sections.dwarf();
                dwarf.make_dwo(&units.dwarf);
                (path.as_path(), dwarf, &skeletons[..])
            }
        };
        let in_file = |problem| Error::new(path, problem);
        let mut split = SplitUnits::new(dwarf, meter).map_err(in_file)?;
        let mut found = Vec::new();
        for &position in skeletons {
            let skeleton = units.parse(position, meter).map_err(in_program)?;
            let value = split.visit(&units.dwarf, &skeleton, |place| visit(place, meter));
            match value.map_err(in_file)? {
                Some(value) => found.push((position, value)),
                None => self.note_missing(path),
            }
        }
        Ok(found)
    }

    fn note_missing(&self, path: &Path) {
        self.missing.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
    }
}

/// Adds `ranges` to `taken`, which maps starts to ends, unless one of them overlaps what is there.
fn claim(taken: &mut BTreeMap<u64, u64>, ranges: &[Range<u64>]) -> bool {
    let is_free = |range: &Range<u64>| {
        taken.range(..range.end).next_back().is_none_or(|(_, &end)| end <= range.start)
    };
    let are_free = ranges.iter().all(is_free);
    if are_free {
        taken.extend(ranges.iter().map(|range| (range.start, range.end)));
    }
    are_free
}

impl fmt::Debug for DebugInfo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("DebugInfo").field("path", &self.path).finish_non_exhaustive()
    }
}
