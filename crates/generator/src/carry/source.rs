//! The source positions of two builds, in terms that both share.

use updraft_binary::Binary;
use updraft_frames::{DebugInfo, Discriminator, Function, Row};

use super::names::{Name, Names};
use super::shifts::{Lines, Shifts};
use crate::Error;

/// A place within a source function, as the next build's source has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Position {
    /// Counted from the function's first line.
    line: i32,
    discriminator: u32,
}

/// A function, or one inlined call.
pub(super) struct Scope {
    pub(super) name: Name,
    /// The calling scope, which comes earlier, and the position of the call in it.
    pub(super) caller: Option<(u32, Option<Position>)>,
}

/// Instructions that share a scope and a position.
pub(super) struct Stretch {
    pub(super) start: u64,
    pub(super) end: u64,
    pub(super) scope: u32,
    pub(super) position: Option<Position>,
    /// An index into [`Source::functions`].
    pub(super) function: u32,
}

pub(super) struct SourceFunction {
    pub(super) entry: u64,
    pub(super) scopes: Vec<Scope>,
}

/// Some of one build's functions.
pub(super) struct Source {
    pub(super) functions: Vec<SourceFunction>,
    /// In address order.
    pub(super) stretches: Vec<Stretch>,
}

impl Source {
    /// Reads the functions at the sorted addresses, of the recorded build and of the next one.
    pub(super) fn of_builds(builds: [(&Binary, &[u64]); 2]) -> Result<[Self; 2], Error> {
        let [before, after] = builds.map(|(binary, at)| DebugInfo::open(binary)?.functions_at(at));
        let (before, after) = (before?, after?);
        let names = Names::of([&before, &after]);
        let lines = [&before, &after].map(|functions| lines_by_name(functions, &names));
        let shifts = lines[0].iter().zip(&lines[1]).map(|(old, new)| Shifts::between(old, new));
        let has_discriminators =
            before.iter().flat_map(|it| &it.rows).any(|row| row.discriminator != 0);
        let terms = Terms { names: &names, shifts: shifts.collect(), has_discriminators };
        let before = terms.restate(&before);
        Ok([before, Terms { shifts: Vec::new(), ..terms }.restate(&after)])
    }

    /// The stretches that overlap the addresses from `first` to `last`.
    pub(super) fn stretches_in(&self, first: u64, last: u64) -> std::ops::Range<usize> {
        let start = self.stretches.partition_point(|it| it.end <= first);
        start..self.stretches.partition_point(|it| it.start <= last).max(start)
    }
}

fn line_in(function: &Function, scope: u32, line: u32) -> Option<i32> {
    let start = function.scopes[scope as usize].start_line.filter(|_| line != 0)?;
    Some(line.wrapping_sub(start) as i32)
}

fn lines_by_name(functions: &[Function], names: &Names) -> Vec<Lines> {
    let mut lines = vec![Lines::new(); names.count()];
    for function in functions {
        let owners: Vec<_> = function.scopes.iter().map(|it| names.number(it) as usize).collect();
        for row in &function.rows {
            if let Some(line) = line_in(function, row.scope, row.line) {
                *lines[owners[row.scope as usize]].entry(line).or_default() |= row.columns;
            }
        }
    }
    lines
}

struct Terms<'a> {
    names: &'a Names,
    /// By name. It is empty for the next build.
    shifts: Vec<Shifts>,
    /// Whether the recorded build has any. Otherwise the next build's could not be matched.
    has_discriminators: bool,
}

impl Terms<'_> {
    fn restate(&self, functions: &[Function]) -> Source {
        let mut source = Source { functions: Vec::new(), stretches: Vec::new() };
        for (number, function) in (0..).zip(functions) {
            let names: Vec<_> = function.scopes.iter().map(|it| self.names.number(it)).collect();
            let position = |scope: u32, line, raw| {
                let line = line_in(function, scope, line)?;
                let shifts = self.shifts.get(names[scope as usize] as usize);
                let raw = if self.has_discriminators { raw } else { 0 };
                Some(Position {
                    line: shifts.map_or(line, |it| it.apply(line)),
                    discriminator: Discriminator::of_llvm(raw).base,
                })
            };
            let scopes = function.scopes.iter().zip(&names).map(|(scope, &name)| {
                let call = |it| (it, position(it, scope.call_line, scope.call_discriminator));
                Scope { name, caller: scope.parent.map(call) }
            });
            source
                .functions
                .push(SourceFunction { entry: function.entry, scopes: scopes.collect() });
            let stretch = |&Row { start, end, scope, line, discriminator, .. }| {
                let position = position(scope, line, discriminator);
                Stretch { start, end, scope, position, function: number }
            };
            source.stretches.extend(function.rows.iter().map(stretch));
        }
        source.stretches.sort_unstable_by_key(|it| it.start);
        source
    }
}
