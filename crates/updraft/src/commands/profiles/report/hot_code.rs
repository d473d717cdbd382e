//! The main findings of a profile: where its heat is, and where types are unstable.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use updraft_io::grouped;
use updraft_report::{Column, Kind, Page, Table};

use crate::commands::profiles::table::percent;

/// Sets the findings, from the tables of `page`.
pub(super) fn describe(page: &mut Page) {
    let titled = |titles: &[&str]| page.tables.iter().position(|it| titles.contains(&&*it.title));
    let Some(methods) = titled(&["Hottest methods", "Hottest functions"]) else {
        page.findings = page.notes.drain(..page.notes.len().min(1)).collect();
        return;
    };
    let files = titled(&["Hottest modules"]).is_none().then(|| by_file(&page.tables[methods]));
    page.tables.splice(methods + 1..methods + 1, files.flatten());

    // Modules come first, as their names say more than those of methods.
    let hottest = page.tables.iter().rev().filter(|table| table.title != "Hottest lines");
    page.findings = hottest.filter_map(concentration).collect();
    if page.findings.is_empty() {
        page.findings.push("No method has a count above 0, so record a longer run.".into());
    }
    page.findings.extend(unstable_sites(&page.tables));
}

fn position(table: &Table, kind: Kind) -> Option<usize> {
    table.columns.iter().position(|column| column.kind == kind)
}

/// A ranked table's first column is its heat.
fn heat(row: &[String]) -> u128 {
    row[0].parse().unwrap_or(0)
}

/// A static profile knows no modules but its abc files.
fn by_file(methods: &Table) -> Option<Table> {
    let (file, mut totals) = (position(methods, Kind::Group)?, BTreeMap::<_, (u128, u64)>::new());
    for row in &methods.rows {
        let total = totals.entry(&row[file]).or_default();
        *total = (total.0 + heat(row), total.1 + 1);
    }
    let mut totals: Vec<_> = totals.into_iter().collect();
    totals.sort_by_key(|&(_, total)| Reverse(total));
    let rows = totals
        .into_iter()
        .map(|(name, (heat, count))| vec![heat.to_string(), count.to_string(), name.clone()]);
    let columns = vec![
        Column::new(&methods.columns[0].heading, Kind::Number),
        Column::new("methods", Kind::Number),
        Column::new(&methods.columns[file].heading, Kind::Group),
    ];
    Some(Table::new("Hottest files", columns, rows.collect()))
}

/// Such as "3 of 120 methods have half of the calls, led by draw with 31.0%."
fn concentration(table: &Table) -> Option<String> {
    let (things, unit) = (table.title.strip_prefix("Hottest ")?, &table.columns[0].heading);
    let subject = position(table, Kind::Name).or(position(table, Kind::Group))?;
    let first = table.rows.first()?;
    // Rounded shares cannot be added up.
    if first[0].ends_with('%') {
        let (leader, share) = (short(&first[subject]), &first[0]);
        return Some(format!("The hottest function is {leader}, with {share} of the execution."));
    }
    let total: u128 = table.rows.iter().map(|row| heat(row)).sum();
    let is_only_group = table.rows.len() == 1 && table.columns[subject].kind == Kind::Group;
    if total == 0 || is_only_group {
        return None;
    }
    let mut sum = 0;
    let needed = 1 + table.rows.iter().position(|row| {
        sum += heat(row);
        2 * sum >= total
    })?;
    let (leader, share) = (short(&first[subject]), percent(heat(first), total));
    let [few, all] = [needed, table.rows.len()].map(|count| grouped(count as u64));
    Some(match needed {
        1 => format!("One {}, {leader}, has {share} of the {unit}.", things.trim_end_matches('s')),
        _ => format!(
            "{few} of {all} {things} have half of the {unit}, led by {leader} with {share}."
        ),
    })
}

fn unstable_sites(tables: &[Table]) -> Option<String> {
    let (mut kinds, mut methods) = (Vec::new(), BTreeMap::<_, u64>::new());
    for table in tables.iter().filter(|table| table.title.ends_with("morphic sites")) {
        let kind = table.title.trim_end_matches(" sites").to_lowercase();
        kinds.push(format!("{} {kind}", grouped(table.rows.len() as u64)));
        let (name, group) = (position(table, Kind::Name)?, position(table, Kind::Group));
        for row in &table.rows {
            *methods.entry((heat(row), &row[name], group.map(|it| &row[it]))).or_default() += 1;
        }
    }
    let ((_, worst, _), sites) = methods.into_iter().max_by_key(|&(key, sites)| (sites, key.0))?;
    let (kinds, worst) = (kinds.join(" and "), short(worst));
    Some(format!("Type-unstable sites: {kinds}. {worst} has the most, with {sites}."))
}

/// Drops the first folders of a long name.
pub(super) fn short(name: &str) -> String {
    const LONGEST: usize = 40;
    match name.char_indices().nth_back(LONGEST).filter(|_| !name.contains('(')) {
        Some((cut, _)) => {
            name[cut..].find('/').map_or(name.into(), |slash| format!("…{}", &name[cut + slash..]))
        }
        None => name.into(),
    }
}
