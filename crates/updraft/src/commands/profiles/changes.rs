//! What differs between two profiles, in terms that all families share.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};
use updraft_io::counted;

use super::native::name_cell;
use super::table::{self, Top, share};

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
    /// Native code has functions, and not methods.
    has_functions: bool,
    /// What each overlap was measured by, and its value from 0 to 1.
    pub(super) overlaps: Vec<(&'static str, f64)>,
    shares: Vec<(Label, [f64; 2])>,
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

/// The part that two distributions have in common, from 0 to 1. `None` if one is empty.
pub(super) fn overlap<K: Ord>(sides: [impl IntoIterator<Item = (K, f64)>; 2]) -> Option<f64> {
    let (mut weights, mut totals) = (BTreeMap::<K, [f64; 2]>::new(), [0.0; 2]);
    for (side, items) in sides.into_iter().enumerate() {
        for (key, weight) in items {
            weights.entry(key).or_default()[side] += weight;
            totals[side] += weight;
        }
    }
    let common = weights.values().map(|[one, other]| (one / totals[0]).min(other / totals[1]));
    (!totals.contains(&0.0)).then(|| common.sum::<f64>().min(1.0))
}

impl Changes {
    pub(super) fn of_functions(unit: &'static str) -> Self {
        Self { has_functions: true, ..Self::new(unit) }
    }

    /// Notes a function's share of each side.
    pub(super) fn shares(&mut self, label: Label, shares: [f64; 2]) {
        self.shares.extend((share(shares[0]) != share(shares[1])).then_some((label, shares)));
    }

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

    pub(super) fn is_empty(&self) -> bool {
        let methods = self.gained.len() + self.lost.len() + self.shifts.len() + self.shares.len();
        methods + self.types.len() + self.site_counts.len() + self.others.len() == 0
    }

    /// Puts the largest changes first.
    pub(super) fn sort(&mut self) {
        self.gained.sort_by_key(|&(_, count)| Reverse(count));
        self.lost.sort_by_key(|&(_, count)| Reverse(count));
        self.shifts.sort_by_key(|&(_, [before, after])| Reverse(before.abs_diff(after)));
        let size = |(_, [before, after]): &(Label, [f64; 2])| (after - before).abs();
        self.shares.sort_by(|one, other| size(other).total_cmp(&size(one)));
    }

    pub(super) fn to_json(&self) -> Value {
        fn changed<T: serde::Serialize>(
            ([name, home], [before, after]): &(Label, [T; 2]),
        ) -> Value {
            json!({ "name": name, "in": home, "before": before, "after": after })
        }
        let one_sided = |([name, home], count): &(Label, u64)| json!({ "name": name, "in": home, "count": count });
        let site = |site: &Site| {
            let mut entry = changed(&(site.label.clone(), site.states.clone()));
            entry["place"] = site.place.as_str().into();
            entry
        };
        let overlaps = self.overlaps.iter().map(|&(unit, value)| (unit.replace(' ', "_"), value));
        json!({
            "same": self.is_empty(),
            "overlap": overlaps.collect::<Value>(),
            "notes": self.others,
            "shares": self.shares.iter().map(changed).collect::<Value>(),
            "gained": self.gained.iter().map(one_sided).collect::<Value>(),
            "lost": self.lost.iter().map(one_sided).collect::<Value>(),
            "shifts": self.shifts.iter().map(changed).collect::<Value>(),
            "types": self.types.iter().map(site).collect::<Value>(),
            "site_counts": self.site_counts.iter().map(site).collect::<Value>(),
        })
    }

    fn print_totals(&self, noun: &str, out: &mut dyn Write) -> io::Result<()> {
        let overlaps =
            self.overlaps.iter().map(|&(unit, value)| format!("{} by {unit}", share(value)));
        if let Some(overlaps) = overlaps.reduce(|list, next| list + ", " + &next) {
            writeln!(out, "Overlap: {overlaps}.")?;
        }
        let (gained, lost) = (counted(self.gained.len(), noun), self.lost.len());
        let (shifts, types) =
            (counted(self.shifts.len(), "count shift"), counted(self.types.len(), "site"));
        if !self.has_functions {
            writeln!(out, "{gained} gained, {lost} lost, {shifts}, {types} with other types.")?;
        } else if self.gained.len() + lost > 0 {
            writeln!(out, "{gained} gained, {lost} lost.")?;
        }
        self.others.iter().try_for_each(|sentence| writeln!(out, "{sentence}"))
    }

    pub(super) fn print(&self, top: Top, out: &mut dyn Write) -> io::Result<()> {
        if self.is_empty() {
            return writeln!(out, "The profiles have the same content.");
        }
        let (noun, plural) =
            if self.has_functions { ("function", "Functions") } else { ("method", "Methods") };
        self.print_totals(noun, out)?;

        let headings = [">change", ">before", ">after", "in", noun];
        table::print(
            out,
            "Shifts in share",
            headings,
            &self.shares,
            top,
            |([name, home], [before, after])| {
                let change = format!("{:+.1}", 100.0 * (after - before));
                [change, share(*before), share(*after), home.clone(), name_cell(name)]
            },
        )?;
        let unit = format!(">{}", self.unit);
        for (change, methods) in [("gained", &self.gained), ("lost", &self.lost)] {
            table::print(
                out,
                &format!("{plural} {change}"),
                [&unit, noun, "in"],
                methods,
                top,
                |([name, home], count)| [count.to_string(), name.clone(), home.clone()],
            )?;
        }
        let (title, headings) =
            (format!("Shifts in {}", self.unit), [">change", ">before", ">after", noun, "in"]);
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
