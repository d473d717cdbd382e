use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};

use super::check::answer;
use super::family::detect;
use super::flags::{Build, Flags, Heat};
use super::input::{Input, shown};
use super::table::{self, Top, counted};

/// Say what changed between two profiles
///
/// Exits with 0 if their content is the same, 1 if it differs, and 2 on an error.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  updraft diff monday.ap tuesday.ap")]
pub(crate) struct Args {
    /// The earlier profile
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The later profile
    #[arg(value_name = "B")]
    after: PathBuf,
    #[command(flatten)]
    top: Top,
    #[command(flatten)]
    build: Build,
}

/// A method and the module or file that it is in.
pub(super) type Label = [String; 2];

struct Site {
    label: Label,
    place: String,
    states: [String; 2],
}

/// What a family found to differ.
#[derive(Default)]
pub(crate) struct Changes {
    /// The heading of the methods' counts.
    unit: &'static str,
    gained: Vec<(Label, u64)>,
    lost: Vec<(Label, u64)>,
    shifts: Vec<(Label, [u64; 2])>,
    types: Vec<Site>,
    site_counts: Vec<Site>,
    /// Differences that fit no list, as sentences.
    pub(super) others: Vec<String>,
}

/// Joins two collections by key, in the order of the keys.
pub(super) fn pair_up<K: Ord, V>(
    sides: [impl IntoIterator<Item = (K, V)>; 2],
) -> BTreeMap<K, [Option<V>; 2]> {
    let mut pairs = BTreeMap::<K, [Option<V>; 2]>::new();
    for (side, items) in sides.into_iter().enumerate() {
        for (key, value) in items {
            pairs.entry(key).or_default()[side].get_or_insert(value);
        }
    }
    pairs
}

impl Changes {
    pub(super) fn new(unit: &'static str) -> Self {
        Self { unit, ..Self::default() }
    }

    /// Notes a method's count on each side that has it.
    pub(super) fn method(&mut self, counts: [Option<u64>; 2], label: impl FnOnce() -> Label) {
        match counts {
            [None, Some(count)] => self.gained.push((label(), count)),
            [Some(count), None] => self.lost.push((label(), count)),
            [Some(before), Some(after)] if before != after => {
                self.shifts.push((label(), [before, after]))
            }
            _ => {}
        }
    }

    /// Notes a site that saw other types.
    pub(super) fn types(
        &mut self,
        label: Label,
        place: impl ToString,
        states: [Option<String>; 2],
    ) {
        self.types.push(Site::new(label, place.to_string(), states));
    }

    /// Notes a branch, throw or block whose counts differ.
    pub(super) fn site_counts(
        &mut self,
        label: Label,
        place: impl ToString,
        states: [Option<String>; 2],
    ) {
        self.site_counts.push(Site::new(label, place.to_string(), states));
    }

    fn is_empty(&self) -> bool {
        let methods = self.gained.len() + self.lost.len() + self.shifts.len();
        methods + self.types.len() + self.site_counts.len() + self.others.len() == 0
    }

    fn print(mut self, top: Top, out: &mut dyn Write) -> io::Result<()> {
        if self.is_empty() {
            return writeln!(out, "The profiles have the same content.");
        }
        let (gained, lost) = (counted(self.gained.len(), "method"), self.lost.len());
        let (shifts, types) =
            (counted(self.shifts.len(), "count shift"), counted(self.types.len(), "site"));
        writeln!(out, "{gained} gained, {lost} lost, {shifts}, {types} with other types.")?;
        self.others.iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;

        let unit = format!(">{}", self.unit);
        for (title, methods) in
            [("Methods gained", &mut self.gained), ("Methods lost", &mut self.lost)]
        {
            methods.sort_by_key(|&(_, count)| Reverse(count));
            table::print(
                out,
                title,
                [&unit, "method", "in"],
                methods,
                top,
                |([name, home], count)| [count.to_string(), name.clone(), home.clone()],
            )?;
        }
        self.shifts.sort_by_key(|&(_, [before, after])| Reverse(before.abs_diff(after)));
        let (title, headings) =
            (format!("Shifts in {}", self.unit), [">change", ">before", ">after", "method", "in"]);
        table::print(
            out,
            &title,
            headings,
            &self.shifts,
            top,
            |([name, home], [before, after])| {
                let change = format!("{:+}", i128::from(*after) - i128::from(*before));
                [change, before.to_string(), after.to_string(), name.clone(), home.clone()]
            },
        )?;
        for (title, sites) in [
            ("Sites whose types changed", &self.types),
            ("Sites whose counts changed", &self.site_counts),
        ] {
            table::print(
                out,
                title,
                ["method", ">pc", "before", "after", "in"],
                sites,
                top,
                |site| {
                    let ([name, home], [before, after]) = (site.label.clone(), site.states.clone());
                    [name, site.place.clone(), before, after, home]
                },
            )?;
        }
        Ok(())
    }
}

impl Site {
    fn new(label: Label, place: String, states: [Option<String>; 2]) -> Self {
        let [before, mut after] = states.map(|state| state.unwrap_or_else(|| "not seen".into()));
        if before == after {
            after += " (other details)";
        }
        Self { label, place, states: [before, after] }
    }
}

pub(super) fn run(args: &Args) -> Result<ExitCode> {
    if args.before == *"-" && args.after == *"-" {
        bail!("standard input can be only one of the two profiles. Name a file for the other");
    }
    let (before, after) = (Input::open(&args.before)?, Input::open(&args.after)?);
    let (family, other) = (detect(&before)?, detect(&after)?);
    if family.name() != other.name() {
        let (first, second) = (shown(&args.before), shown(&args.after));
        bail!(
            "{first} is {}, but {second} is {}. Name two of one kind",
            family.name(),
            other.name()
        );
    }
    let flags = Flags::new(&args.build, Heat::default());
    flags.ensure_apply(family, &before)?;
    let changes = family.diff(before, after, &flags)?;
    let (status, mut out) = (u8::from(!changes.is_empty()), BufWriter::new(io::stdout().lock()));
    answer(status, changes.print(args.top, &mut out).and_then(|()| out.flush()))
}
