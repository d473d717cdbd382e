//! Profiles of the Maple Java runtime.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, anyhow};
use updraft_io::{counted, printable};
use updraft_maple::{FunctionName, Hotness, Kind, Options, Profile};

use super::check::{Findings, Verdict};
use super::diff::{Changes, Label, pair_up};
use super::family::Family;
use super::flags::{Flag, Flags};
use super::input::{Input, shown};
use super::merge::{MergePolicy, Merger, Rejection};
use super::show::{Format, View, print_json};
use super::table::{self, Top};
use crate::terminal;

pub(super) struct Maple;

/// The kinds that are plain sets.
const SETS: [(Kind, &str); 6] = [
    (Kind::Class, "Classes used"),
    (Kind::Field, "Classes with reflected fields"),
    (Kind::Method, "Classes with reflected methods"),
    (Kind::Signature, "Reflected signatures"),
    (Kind::ReflectionString, "Reflection strings"),
    (Kind::Literal, "Literals"),
];

fn options(flags: &Flags) -> Options {
    let mut options = Options::default();
    options.dex_name = flags.build.dex.clone().unwrap_or_default();
    options.expected_package = flags.build.package.clone();
    options.hot_rate = flags.heat.hot_rate.unwrap_or(options.hot_rate);
    options.hot_count = flags.heat.hot_count;
    options
}

fn load<'a>(profile: &'a Profile, options: &Options, path: &Path) -> Result<Hotness<'a>> {
    Hotness::new(profile, options).map_err(|error| {
        anyhow!("cannot use {}: {error}. Check the file and --package", shown(path))
    })
}

fn origin(profile: &Profile) -> String {
    let owner = match (&profile.package, profile.is_app) {
        (Some(package), _) => format!("the app {}", printable(package)),
        (None, true) => "an app".into(),
        (None, false) => "the system".into(),
    };
    format!(
        "Maple profile of {owner} (version {})",
        profile.version.map(|part| part.to_string()).join(".")
    )
}

fn content(profile: &Profile) -> String {
    let functions: usize = profile.functions.iter().map(|block| block.items.len()).sum();
    format!("{} in {}", counted(functions, "function"), counted(profile.modules().len(), "module"))
}

fn label(name: &FunctionName) -> Label {
    [
        format!("{}{}", printable(&name.method), printable(&name.signature)),
        printable(&name.class).to_string(),
    ]
}

/// Says so if the dex filter leaves no module.
fn unmatched_dex(profile: &Profile, options: &Options) -> Option<String> {
    let modules = profile.modules();
    let names =
        modules.iter().map(|module| printable(module).to_string()).collect::<Vec<_>>().join(", ");
    (!modules.is_empty() && !modules.iter().any(|module| options.keeps_module(profile, module)))
        .then(|| {
            format!(
                "the dex name {} contains none of its modules: {names}",
                printable(&options.dex_name)
            )
        })
}

impl Family for Maple {
    fn name(&self) -> &'static str {
        "a Maple profile"
    }

    fn recognizes(&self, head: &[u8]) -> bool {
        updraft_maple::is_profile(head)
    }

    fn flags(&self) -> &'static [Flag] {
        &[Flag::Dex, Flag::Package, Flag::HotRate, Flag::HotCount]
    }

    fn show(&self, input: Input, flags: &Flags, view: View, out: &mut dyn Write) -> Result<()> {
        let (path, options) = (input.path().to_owned(), options(flags));
        let profile = input.parse(Profile::from_bytes)?;
        let hotness = load(&profile, &options, &path)?;
        if let Some(problem) = unmatched_dex(&profile, &options) {
            terminal::warn(format_args!("{}: {problem}", shown(&path)));
        }
        match view.format {
            Format::Json => print_json(out, "maple", &profile, &[]),
            Format::Upstream => Ok(hotness.dump(out)?),
            Format::Text => {
                writeln!(out, "{}: {}", shown(&path), origin(&profile))?;
                Ok(print_summary(&profile, &hotness, &options, view.top, out)?)
            }
        }
    }

    fn check(&self, input: Input, flags: &Flags) -> Result<Findings> {
        let (profile, options) = (input.parse(Profile::from_bytes)?, options(flags));
        let caveat = "The format has no checksum, so only its structure was checked".into();
        let mut findings = Findings::new([origin(&profile), content(&profile), caveat]);
        let ranges: usize = profile.counter_ranges.iter().map(|block| block.items.len()).sum();
        if let skipped @ 1.. = ranges - profile.block_counters().count() {
            findings.lines.push(format!(
                "The block counters of {} are out of range, and are ignored",
                counted(skipped, "function")
            ));
        }
        let other_package = Hotness::new(&profile, &options).err().map(|error| error.to_string());
        for problem in other_package.into_iter().chain(unmatched_dex(&profile, &options)) {
            findings.add(Verdict::Unrelated, format!("Mismatch: {problem}"));
        }
        Ok(findings)
    }

    fn diff(&self, before: Input, after: Input, flags: &Flags) -> Result<Changes> {
        let (paths, options) =
            ([&before, &after].map(|input| input.path().to_owned()), options(flags));
        let profiles = [before.parse(Profile::from_bytes)?, after.parse(Profile::from_bytes)?];
        let mut changes = compare(&[
            load(&profiles[0], &options, &paths[0])?,
            load(&profiles[1], &options, &paths[1])?,
        ]);
        let [old, new] = &profiles;
        if (old.is_app, &old.package) != (new.is_app, &new.package) {
            changes.others.insert(
                0,
                format!("The first is a {}, and the second a {}.", origin(old), origin(new)),
            );
        }
        let [old, new] = [old, new].map(|side| {
            side.text_counters.iter().map(|line| (&line.name, line.count)).collect::<BTreeSet<_>>()
        });
        changes.others.extend((old != new).then(|| "The text counters differ.".into()));
        Ok(changes)
    }

    fn merger(&self, policy: MergePolicy) -> Option<Box<dyn Merger>> {
        Some(Box::new(Sum { merger: updraft_maple::Merger::default(), policy }))
    }
}

fn print_summary(
    profile: &Profile,
    hotness: &Hotness,
    options: &Options,
    top: Top,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut functions: Vec<_> =
        hotness.functions().map(|function| (function, function.name.key())).collect();
    functions.sort_by_key(|(function, _)| Reverse(function.calls));
    write!(out, "{}", counted(functions.len(), "function"))?;
    if let Some(threshold) = hotness.threshold() {
        let hot = functions.iter().filter(|(_, key)| hotness.is_function_hot(key)).count();
        write!(out, ", {hot} hot (from {})", counted(threshold, "call"))?;
    }
    writeln!(out, ", {} with block counters.", hotness.keys(Kind::CounterRange).len())?;

    let headings = [">calls", "hot", "phase", "blocks run", "method", "class"];
    table::print(out, "Hottest functions", headings, &functions, top, |(function, key)| {
        let hot = if hotness.is_function_hot(key) { "yes" } else { "no" };
        let blocks = hotness.block_counters(key).map(|blocks| {
            format!(
                "{} of {}",
                blocks.counts.iter().filter(|&&count| count > 0).count(),
                blocks.counts.len()
            )
        });
        let [method, class] = label(&function.name);
        [
            function.calls.to_string(),
            hot.into(),
            function.layout.to_string(),
            blocks.unwrap_or_default(),
            method,
            class,
        ]
    })?;

    let mut calls: BTreeMap<&str, u64> =
        profile.modules().into_iter().map(|module| (module, 0)).collect();
    for block in &profile.functions {
        *calls.entry(&block.module).or_default() +=
            block.items.iter().map(|item| u64::from(item.calls)).sum::<u64>();
    }
    let mut modules: Vec<_> =
        calls.into_iter().filter(|(module, _)| options.keeps_module(profile, module)).collect();
    modules.sort_by_key(|&(_, calls)| Reverse(calls));
    if functions.is_empty() {
        table::print(out, "Modules", ["name"], &modules, top, |(module, _)| {
            [printable(module).to_string()]
        })?;
    } else {
        table::print(
            out,
            "Hottest modules",
            [">calls", "module"],
            &modules,
            top,
            |(module, calls)| [calls.to_string(), printable(module).to_string()],
        )?;
    }
    SETS.into_iter().try_for_each(|(kind, title)| {
        table::print(out, title, ["name"], &hotness.keys(kind), top, |key| {
            let name =
                if kind == Kind::Signature { updraft_maple::demangle(key) } else { (*key).into() };
            [printable(&name).to_string()]
        })
    })
}

fn compare(sides: &[Hotness; 2]) -> Changes {
    let mut changes = Changes::new("calls");
    let mut rephased = 0;
    for (name, pair) in pair_up(
        sides.each_ref().map(|side| side.functions().map(|function| (&function.name, function))),
    ) {
        changes.method(pair.map(|function| function.map(|function| function.calls.into())), || {
            label(name)
        });
        rephased += usize::from(matches!(pair, [Some(old), Some(new)] if old.layout != new.layout));
    }
    let counters = sides.each_ref().map(|side| {
        side.keys(Kind::CounterRange).into_iter().filter_map(|key| side.block_counters(key))
    });
    for (name, pair) in pair_up(counters.map(|side| side.map(|blocks| (blocks.name, blocks)))) {
        if pair[0] != pair[1] {
            changes.site_counts(
                label(name),
                "",
                pair.map(|blocks| blocks.map(|blocks| format!("blocks {:?}", blocks.counts))),
            );
        }
    }
    for (kind, title) in SETS {
        let keys =
            pair_up(sides.each_ref().map(|side| side.keys(kind).into_iter().map(|key| (key, ()))));
        let [gained, lost] =
            [0, 1].map(|side| keys.values().filter(|pair| pair[side].is_none()).count());
        changes
            .others
            .extend((gained + lost > 0).then(|| format!("{title}: {gained} gained, {lost} lost.")));
    }
    let strings = sides[0]
        .keys(Kind::ReflectionString)
        .into_iter()
        .map(|key| sides.each_ref().map(|side| side.reflection_layout(key)));
    rephased += strings.filter(|[old, new]| new.is_some() && old != new).count();
    changes.others.extend(
        (rephased > 0).then(|| format!("Functions and strings used in another phase: {rephased}.")),
    );
    changes
}

struct Sum {
    merger: updraft_maple::Merger,
    policy: MergePolicy,
}

impl Merger for Sum {
    fn add(&mut self, input: Input) -> Result<(), Rejection> {
        let profile = input.parse(Profile::from_bytes)?;
        if let Some(conflict) =
            self.merger.conflict_with(&profile).filter(|_| !self.policy.allow_different_builds)
        {
            return Err(Rejection::OtherBuild(conflict.to_string()));
        }
        self.merger.add(&profile);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<(Vec<u8>, String)> {
        let profile = self.merger.finish();
        Ok((profile.to_bytes()?, content(&profile)))
    }
}
