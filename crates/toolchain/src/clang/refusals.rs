//! Finds the functions that the compiler cannot build as the layout asks.
//!
//! The machine code shows most ties between blocks, but not all: labels may be named only in data,
//! or by inline assembly. The assembler's error then names no function, so they are found by bisection.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Output;

use object::{Object, ObjectSymbol, ReadCache};
use updraft_io::{Lines, read_file};
use updraft_layout_formats::{CcProfile, CcVersion, FunctionProfile};

use crate::cc::Invocation;
use crate::wrapper::Plan;
use crate::{Error, Placement, Stage, files};

const LIMIT: u64 = 1 << 30;
/// Under LTO each trial generates the whole program's code.
const MOST_TRIALS: usize = 64;

fn list(plan: &Plan) -> PathBuf {
    plan.links().join("refused.txt")
}

/// The functions that the wrappers of the last build left out.
pub(crate) fn noted(plan: &Plan) -> Result<Vec<Box<[u8]>>, Error> {
    let path = list(plan);
    let text = if path.exists() { read_file(&path, LIMIT)? } else { Vec::new() };
    Ok(Lines::new(&text).iter().map(|(_, name)| name.into()).collect())
}

/// Repeats a failed compilation with as much of the layout as works. The answer is `None` if it
/// fails without the layout too.
pub(super) fn compile_without_them(
    plan: &Plan,
    invocation: &Invocation,
    compile: impl Fn(&Stage) -> Result<Output, Error>,
) -> Result<Option<Output>, Error> {
    let Some(layout) = plan.stage.layout() else { return Ok(None) };
    let mut reduced = layout.clone();
    reduced.cc = plan.links().join(format!("{}.cc.txt", std::process::id()));
    let stage = Stage { placement: Placement::LaidOut(reduced.clone()), ..plan.stage.clone() };
    let compile_with = |functions: &[FunctionProfile]| {
        let mut profile = CcProfile::default();
        profile.functions = functions.to_vec();
        files::write(&reduced.cc, &profile.to_text(CcVersion::V1))?;
        compile(&stage)
    };
    if !compile_with(&[])?.status.success() {
        return Ok(None);
    }
    let mut profile = layout.read_cc()?;
    if let ([object], false) = (&invocation.outputs[..], invocation.links)
        && let Some(defined) = defined_symbols(object)
    {
        profile.functions.retain(|it| it.names.iter().any(|name| defined.contains(name)));
    }
    let (accepted, refused) =
        bisect(&profile.functions, |it| Ok(compile_with(it)?.status.success()))?;
    let names = refused.iter().filter_map(|function| function.names.first());
    let lines: Vec<u8> = names.flat_map(|name| [name, &b"\n"[..]].concat()).collect();
    files::append(&list(plan), &lines)?;
    compile_with(&accepted).map(Some)
}

pub(super) fn defined_symbols(path: &Path) -> Option<HashSet<Box<[u8]>>> {
    let cache = ReadCache::new(File::open(path).ok()?);
    let object = object::File::parse(&cache).ok()?;
    let defined = object.symbols().filter(|symbol| !symbol.is_undefined());
    Some(defined.flat_map(|symbol| symbol.name_bytes()).map(Box::from).collect())
}

/// Divides `items`, which fail together, into those that work together and the rest.
fn bisect<T: Clone>(
    items: &[T],
    mut works: impl FnMut(&[T]) -> Result<bool, Error>,
) -> Result<(Vec<T>, Vec<T>), Error> {
    let (mut accepted, mut refused) = (Vec::new(), Vec::new());
    // Each of these groups is known to fail, or has yet to be tried.
    let mut pending = vec![(items, true)];
    let mut trials = 0;
    while let Some((group, is_known_to_fail)) = pending.pop() {
        let mut try_adding = |part: &[T]| {
            trials += 1;
            let is_accepted = trials <= MOST_TRIALS && works(&[&accepted, part].concat())?;
            if is_accepted {
                accepted.extend_from_slice(part);
            }
            Ok::<_, Error>(is_accepted)
        };
        if !is_known_to_fail && try_adding(group)? {
            continue;
        }
        let (first, second) = group.split_at(group.len() / 2);
        if first.is_empty() {
            refused.extend_from_slice(group);
        } else if try_adding(first)? {
            pending.push((second, true));
        } else {
            pending.extend([(second, false), (first, true)]);
        }
    }
    Ok((accepted, refused))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_failing_items_are_refused() {
        let items: Vec<u32> = (0..1000).collect();
        for bad in [&[0][..], &[999], &[3, 4], &[17, 500, 998]] {
            let works = |some: &[u32]| Ok(!some.iter().any(|it| bad.contains(it)));
            let (accepted, refused) = bisect(&items, works).unwrap();
            assert_eq!((accepted.len(), &refused[..]), (items.len() - bad.len(), bad));
        }
    }

    #[test]
    fn the_trials_are_limited() {
        let mut trials = 0;
        let never = |_: &[u8]| {
            trials += 1;
            Ok(false)
        };
        let (accepted, refused) = bisect(&[0; 1000], never).unwrap();
        assert_eq!((accepted.len(), refused.len(), trials), (0, 1000, MOST_TRIALS));
    }
}
