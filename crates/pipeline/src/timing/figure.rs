//! A figure that the benchmark prints, such as requests a second.

use regex_lite::{Captures, Regex, RegexBuilder};
use updraft_io::printable;

use crate::Error;
use crate::error::fail;

const GROUP: &str = "figure";

/// Which way a figure improves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Better {
    /// As for throughput.
    Higher,
    /// As for latency.
    Lower,
}

/// What a figure is counted in, and which way it improves.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scale {
    /// The unit, for the user to read. It may be empty.
    pub unit: String,
    /// Which way it improves.
    pub better: Better,
}

impl Scale {
    /// A value with four digits or more, and the unit.
    pub(crate) fn show(&self, value: f64) -> String {
        let number = if value >= 1000.0 {
            updraft_io::grouped(value.round() as u64).to_string()
        } else {
            format!("{value:.*}", (3.0 - value.log10().floor()).min(12.0) as usize)
        };
        format!("{number} {}", printable(&self.unit)).trim_end().to_owned()
    }
}

/// How to find the figure in what the benchmark prints.
#[derive(Debug, Clone)]
pub struct Figure {
    pattern: String,
    expression: Regex,
    pub(crate) scale: Scale,
}

impl Figure {
    /// `pattern` is a regular expression in which one `{}` stands for the number.
    pub fn new(pattern: &str, scale: Scale) -> Result<Self, Error> {
        let shown = printable(pattern).to_string();
        if pattern.matches("{}").count() != 1 {
            fail!(
                Config,
                "--figure '{shown}' needs one {{}} where the number is, as in '{{}} requests per second'"
            );
        }
        // Where commas divide columns, they do not group digits.
        let groups = if pattern.contains(',') { "" } else { r"(?:,\d{3})*" };
        let number = format!(r"(?P<{GROUP}>-?(?:\d+{groups}(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)");
        let whole = pattern.replace("{}", &number);
        match RegexBuilder::new(&whole).multi_line(true).crlf(true).build() {
            Ok(expression) => Ok(Self { pattern: shown, expression, scale }),
            Err(cause) => fail!(
                Config,
                "--figure '{shown}' is not a regular expression: {cause}. Put \\ before a bracket, \
                 * or + that is meant as text"
            ),
        }
    }

    /// The geometric mean of all matches, or else what is wrong with `text` and the next step.
    pub(crate) fn read(&self, text: &str) -> Result<f64, String> {
        let pattern = &self.pattern;
        let found = self.expression.captures_iter(text).filter_map(|it| value_of(text, &it));
        let values = found.collect::<Result<Vec<_>, _>>();
        match values.map_err(|flaw| format!("--figure '{pattern}' finds {flaw}"))?.as_slice() {
            [] => Err(format!("nothing matches --figure '{pattern}'. Compare it with the output")),
            [only] => Ok(*only),
            all => Ok((all.iter().map(|it| it.ln()).sum::<f64>() / all.len() as f64).exp()),
        }
    }
}

/// Refuses a number of which the match may have only a part, or whose unit may change unseen.
fn value_of(text: &str, found: &Captures) -> Option<Result<f64, String>> {
    let (whole, number) = (found.get(0)?, found.name(GROUP)?);
    let (before, after) = (&text.as_bytes()[..number.start()], &text.as_bytes()[number.end()..]);
    let (opens, closes) = (number.start() == whole.start(), number.end() == whole.end());
    let is_part = matches!(before, [.., b'0'..=b'9'] | [.., b'0'..=b'9', b'.'])
        || matches!(after, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
        || opens && matches!(before, [.., b'0'..=b'9', b','])
        || closes && matches!(after, [b',', b'0'..=b'9', ..]);
    let digits = number.as_str();
    Some(match digits.replace(',', "").parse::<f64>() {
        _ if is_part => Err(format!(
            "{digits}, which is only part of a number. Put the text on both sides of the number into \
             the pattern, and have the benchmark print a decimal point"
        )),
        _ if closes && matches!(after, [b'A'..=b'Z' | b'a'..=b'z' | 0x80.., ..]) => Err(format!(
            "{digits} with a unit after it, which could change from run to run. Put the unit into \
             the pattern"
        )),
        Ok(value) if value.is_normal() && value > 0.0 => Ok(value),
        _ => Err(format!(
            "{digits}, and a ratio needs figures above 0. Check that the benchmark did its work, and \
             that the pattern matches no line of progress"
        )),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(pattern: &str, text: &str) -> Result<f64, String> {
        let scale = Scale { unit: String::new(), better: Better::Higher };
        Figure::new(pattern, scale).map_err(|it| it.to_string())?.read(text)
    }

    #[test]
    fn numbers_are_read_as_tools_print_them() {
        for (pattern, text, value) in [
            ("{} requests per", "GET: rps=0.0\rGET: 81300.5 requests per second\n", 81300.5),
            ("^Requests/sec: +{}$", "Latency 3\r\nRequests/sec:   1,234,567.25\r\n", 1234567.25),
            ("99% +{}ms", "  90%  1.1ms\n  99%  2.50ms", 2.5),
            ("^get,{},", "get,100,200,3", 100.0),
            ("took {}", "took 1.5e-3.", 0.0015),
            ("{} ops", "4 ops\n9 ops", 6.0),
        ] {
            assert!((read(pattern, text).unwrap() / value - 1.0).abs() < 1e-12, "{pattern}");
        }
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        for (pattern, text, complaint) in [
            ("{} ops", "12,5 ops", "only part"),
            ("ops: {}", "ops: 12,5", "only part"),
            ("ops.*{}", "ops: 125", "only part"),
            ("99% +{}", "99% 950.00us", "unit"),
            ("{} ops", "0.00 ops", "above 0"),
            ("{} ops", "-3 ops", "above 0"),
            ("{} ops", "1e999 ops", "above 0"),
            ("{} ops", "nan ops", "nothing matches"),
            ("ops", "", "needs one {}"),
            ("p(99 {}", "", "not a regular expression"),
        ] {
            assert!(read(pattern, text).unwrap_err().contains(complaint), "{pattern} in {text}");
        }
    }
}
