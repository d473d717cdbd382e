//! What the status server needs of an HTTP request.

use std::io::{self, BufRead, BufReader, Read};

const LONGEST_REQUEST: u64 = 16 << 10;

pub(super) struct Request {
    pub(super) method: String,
    /// Without any query.
    pub(super) path: String,
    /// Whether it names no host but this one.
    pub(super) is_local: bool,
}

impl Request {
    pub(super) fn read(client: impl Read) -> io::Result<Self> {
        let lines = BufReader::new(client.take(LONGEST_REQUEST)).lines();
        let head: Vec<_> = lines
            .take_while(|line| !line.as_ref().is_ok_and(String::is_empty))
            .collect::<Result<_, _>>()?;
        let mut words = head.first().map_or("", String::as_str).split([' ', '?']);
        let mut word = || words.next().unwrap_or_default().to_owned();
        Ok(Self { method: word(), path: word(), is_local: head.iter().all(|it| is_local(it)) })
    }
}

/// Keeps a web page from reading the status through a name that its owner points at loopback.
fn is_local(header: &str) -> bool {
    let Some((_, host)) =
        header.split_once(':').filter(|(name, _)| name.eq_ignore_ascii_case("host"))
    else {
        return true;
    };
    let name = host.trim().trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix(':');
    ["127.0.0.1", "localhost", "[::1]"].contains(&name.unwrap_or(host.trim()))
}
