//! What a running layout and a running JIT tell a monitor.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use updraft_runtime::Clock;
use updraft_runtime::jit::{Compilation, Diagnostics, Options, Sink, Tier};
use updraft_testkit::promises::{assert_kept, breach};

use crate::{Folder, snapshot};

/// Pages of the status server, fetched while `updraft layout` waits for its recording.
pub(crate) fn status_pages<const N: usize>(folder: &Folder, paths: [&str; N]) -> [String; N] {
    let mut layout = folder
        .shell("updraft layout --http --binary shop --cc-profile c --ld-profile l /dev/stdin");
    let layout = layout.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = layout.spawn().unwrap();
    let (mut notes, mut note) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    notes.read_line(&mut note).unwrap();
    let (_, port) = note.split_once("http://127.0.0.1:").expect(&note);
    let port: u16 = port.trim_end().trim_end_matches('/').parse().unwrap();

    let pages = paths.map(|path| {
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        let (request, mut answer) = (format!("GET {path} HTTP/1.1\r\n\r\n"), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.1 200"), "{}", breach(path.as_ref(), &answer));
        answer.split_once("\r\n\r\n").unwrap().1.to_owned()
    });
    let recording = fs::read(folder.path("lookahead.data")).unwrap();
    child.stdin.take().unwrap().write_all(&recording).unwrap();
    assert!(child.wait().unwrap().success());
    pages
}

/// A JIT that has written both reports for each tier to `events`.
pub(crate) fn jit_diagnostics(events: &Path) -> Diagnostics {
    let (seconds, mut options) = (Arc::new(AtomicU64::new(0)), Options::new("shop"));
    let now = seconds.clone();
    options.clock = Clock::new(move || Duration::from_secs(now.load(Relaxed)));
    options.sinks.push(Sink::system_events(File::create(events).unwrap()));
    let jit = Diagnostics::new(options);
    for tier in [Tier::Baseline, Tier::Optimizing] {
        (0..100).for_each(|_| jit.trigger(tier));
        seconds.fetch_add(61, Relaxed);
        let mut compilation = Compilation::new(tier, "Cart.total", Duration::from_millis(9));
        compilation.main_time = Duration::from_millis(4);
        jit.compiled(&compilation);
    }
    jit
}

/// The type of each family, and the name and labels of each sample.
fn facts(metrics: &str) -> impl Iterator<Item = String> {
    metrics.lines().filter_map(|line| {
        if let Some(comment) = line.strip_prefix("# ") {
            let (name, kind) = comment.strip_prefix("TYPE ")?.split_once(' ')?;
            return Some(format!("{name} is a {kind}"));
        }
        // A bundle is the user's, and a phase's name is prose.
        let mut pieces = Vec::from_iter(line.rsplit_once(' ')?.0.split('"'));
        for at in (1..pieces.len()).step_by(2) {
            if pieces[at - 1].ends_with("bundle=") || pieces[at - 1].ends_with("phase=") {
                pieces[at] = "*";
            }
        }
        Some(pieces.join("\""))
    })
}

#[test]
fn metrics_keep_their_names_types_and_labels() {
    let folder = Folder::new();
    let [layout, ..] = status_pages(&folder, ["/metrics", "/", "/statusz"]);
    let jit = jit_diagnostics(&folder.path("new-events.jsonl")).open_metrics();
    assert_kept(&snapshot("metrics.txt"), facts(&layout).chain(facts(&jit)));
}
