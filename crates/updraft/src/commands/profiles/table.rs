//! Ranked lists for the terminal.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

/// One long cell should not push every other row's columns off the screen.
const MAX_PADDED_WIDTH: usize = 56;

/// How many rows of each list to print.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Top {
    /// Rows to print of each list, or 0 for all
    #[arg(long = "top", value_name = "N", default_value_t = 10)]
    rows: usize,
    #[arg(skip)]
    as_data: bool,
}

impl Top {
    pub(super) const ALL: Self = Self { rows: 0, as_data: false };
    /// Prints each list whole, as a line of [`Data`].
    pub(super) const DATA: Self = Self { rows: 0, as_data: true };
}

/// A list for `report` to read back.
#[derive(Serialize, Deserialize)]
pub(super) struct Data {
    pub(super) title: String,
    pub(super) headings: Vec<String>,
    pub(super) rows: Vec<Vec<String>>,
}

impl Data {
    /// No other line starts so, since control characters in names are escaped.
    const MARK: char = '\x1e';

    pub(super) fn from_line(line: &str) -> Option<serde_json::Result<Self>> {
        line.strip_prefix(Self::MARK).map(serde_json::from_str)
    }
}

/// Prints the first of `items` under `title`, and nothing if there are none.
///
/// A heading that starts with `>` aligns its column to the right. Empty columns are left out.
pub(super) fn print<T, const N: usize>(
    out: &mut dyn Write,
    title: &str,
    headings: [&str; N],
    items: &[T],
    top: Top,
    cells: impl Fn(&T) -> [String; N],
) -> io::Result<()> {
    let shown = if top.rows == 0 { items.len() } else { top.rows.min(items.len()) };
    match items.len() {
        0 => return Ok(()),
        _ if top.as_data => {
            let rows = items.iter().map(|item| cells(item).into()).collect();
            let data =
                Data { title: title.into(), headings: headings.map(Into::into).into(), rows };
            return writeln!(out, "{}{}", Data::MARK, serde_json::to_string(&data)?);
        }
        all if all == shown => writeln!(out, "\n{title} ({all})")?,
        all => writeln!(out, "\n{title} ({shown} of {all}; --top 0 lists all)")?,
    }
    let mut rows = vec![headings.map(|heading| heading.trim_start_matches('>').to_owned())];
    rows.extend(items[..shown].iter().map(cells));
    let used: Vec<usize> =
        (0..N).filter(|&column| rows[1..].iter().any(|row| !row[column].is_empty())).collect();
    let widest =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(|column| widest(column).min(MAX_PADDED_WIDTH));
    for row in &rows {
        let cell = |&column: &usize| match headings[column].starts_with('>') {
            true => format!("  {:>1$}", row[column], widths[column]),
            false => format!("  {:1$}", row[column], widths[column]),
        };
        writeln!(out, "{}", used.iter().map(cell).collect::<String>().trim_end())?;
    }
    Ok(())
}

/// `part` of `whole` in percent. Only all of it gives 100%.
pub(super) fn percent(part: u128, whole: u128) -> String {
    let tenths = part * 1000 / whole.max(1);
    format!("{}.{}%", tenths / 10, tenths % 10)
}

/// Like [`percent`], for a share from 0 to 1.
pub(super) fn share(share: f64) -> String {
    const PARTS: u128 = 1_000_000_000;
    percent((share * PARTS as f64).round() as u128, PARTS)
}

/// Which of two outcomes has at least 90% of at least 10 runs, with its share.
pub(super) fn bias(outcomes: [(&str, u64); 2]) -> Option<String> {
    let total = u128::from(outcomes[0].1) + u128::from(outcomes[1].1);
    let (name, count) =
        outcomes.into_iter().find(|&(_, count)| 10 * u128::from(count) >= 9 * total)?;
    (total >= 10).then(|| format!("{} {name}", percent(count.into(), total)))
}
