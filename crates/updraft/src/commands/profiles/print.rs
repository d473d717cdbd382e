//! Prints listings and answers.

use std::io::{self, Write};
use std::process::ExitCode;

use updraft_analysis::listing::{Cell, Listing, Part, Role, Table};
use updraft_analysis::shown;

/// One long cell should not push every other row's columns off the screen.
const MAX_PADDED_WIDTH: usize = 56;

pub(super) fn listing(listing: &Listing, out: &mut dyn Write) -> io::Result<()> {
    listing.parts.iter().try_for_each(|part| match part {
        Part::Origin(path, text) => writeln!(out, "{}: {text}", shown(path)),
        Part::Line(text) => writeln!(out, "{text}"),
        Part::Remark(text) => writeln!(out, "\n{text}"),
        Part::Table(it) => table(it, out),
    })
}

fn table(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let Table { title, columns, total_rows, .. } = table;
    match table.rows.len() {
        shown if shown == *total_rows => writeln!(out, "\n{title} ({shown})")?,
        shown => writeln!(out, "\n{title} ({shown} of {total_rows}; --top 0 lists all)")?,
    }
    let mut rows: Vec<Vec<String>> = vec![columns.iter().map(|it| it.heading.into()).collect()];
    rows.extend(table.rows.iter().map(|row| row.iter().map(Cell::to_string).collect()));
    let width = |column: usize| {
        let widest = rows.iter().map(|row| row[column].chars().count()).max();
        widest.unwrap_or(0).min(MAX_PADDED_WIDTH)
    };
    let widths: Vec<usize> = (0..columns.len()).map(width).collect();
    for row in &rows {
        let mut line = String::new();
        for ((cell, column), &width) in row.iter().zip(columns).zip(&widths) {
            line += &match column.role {
                Role::Number | Role::Position => format!("  {cell:>width$}"),
                Role::Name | Role::Group | Role::Text => format!("  {cell:width$}"),
            };
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// Prints JSON on one line. It also escapes the control characters that JSON allows, which a
/// terminal would obey.
pub(crate) fn json(answer: &serde_json::Value, out: &mut dyn Write) -> io::Result<()> {
    let mut line = String::new();
    for character in answer.to_string().chars() {
        if character.is_control() {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    writeln!(out, "{line}")
}

/// The status is the answer, so it must survive a reader that stops early.
pub(crate) fn exit_with(status: u8, printed: io::Result<()>) -> anyhow::Result<ExitCode> {
    match printed {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(status)),
    }
}
