//! Makes a page of what `show` prints, so that the two cannot disagree.

use anyhow::Result;
use updraft_report::{Column, Kind, Page, Table};

use crate::commands::profiles::table::Data;

/// `printed` is a summary with its tables as [`Data`]. Its other lines become the notes.
pub(super) fn page(printed: &[u8]) -> Result<Page> {
    let mut page = Page::default();
    for line in String::from_utf8_lossy(printed).lines().filter(|line| !line.is_empty()) {
        let Some(Data { title, headings, rows }) = Data::from_line(line).transpose()? else {
            page.notes.push(line.into());
            continue;
        };
        let columns = headings.iter().map(|heading| column(heading)).collect();
        page.tables.push(Table::new(title, columns, rows).without_empty_columns());
    }
    Ok(page)
}

fn column(heading: &str) -> Column {
    let name = heading.trim_start_matches('>');
    let kind = match name {
        "method" | "function" => Kind::Name,
        "module" | "class" | "file" => Kind::Group,
        "pc" | "pid" => Kind::Position,
        _ if name != heading => Kind::Number,
        _ => Kind::Text,
    };
    Column::new(name, kind)
}
