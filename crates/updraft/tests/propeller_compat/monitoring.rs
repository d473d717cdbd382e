//! Progress consumers, telemetry and the status server.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Stdio;
use std::sync::Mutex;

use updraft_propeller::{Consumer, Job, Observers, Statistics, Status, StatusServer};
use updraft_testkit::{assert_mentions, run_failing};

use crate::support::*;

#[derive(Default)]
struct Log {
    lines: Mutex<Vec<String>>,
    refuses: bool,
}

impl Log {
    fn add(&self, line: String) {
        self.lines.lock().unwrap().push(line);
    }

    fn take(&self) -> Vec<String> {
        let mut lines = std::mem::take(&mut *self.lines.lock().unwrap());
        lines.dedup();
        lines
    }
}

impl Consumer for Log {
    fn start(&self, status: &Status) -> io::Result<()> {
        self.update(status);
        if self.refuses { Err(io::Error::other("refused")) } else { Ok(()) }
    }

    fn update(&self, status: &Status) {
        self.add(format!(
            "{} {}",
            status.percent(),
            status.job().replace("Generating profiles", "")
        ));
    }

    fn stop(&self) {
        self.add("stop".into());
    }
}

fn job(bench: &Bench) -> Job {
    let mut job = Job::default();
    (job.binary, job.inputs) = (bench.path("app"), vec![bench.put("perf.data", ordinary().file())]);
    (job.cc_profile, job.ld_profile) = (bench.path("cc.txt"), bench.path("ld.txt"));
    job
}

#[test]
fn progress_is_weighted_and_telemetry_follows_the_files() {
    let (bench, log, mut observers) = (Bench::new(), Log::default(), Observers::default());
    let report = |binary: &updraft_binary::Binary, statistics: &Statistics| {
        assert!(bench.path("ld.txt").exists() && binary.path() == bench.path("app"));
        log.add(format!("{} branches", statistics.branches));
    };
    observers.consumers.push(&log);
    observers.telemetry.push(&report);
    job(&bench).run(&observers).unwrap();
    let mapping = [1, 46].map(|percent| format!("{percent}  - Mapping profiles"));
    let rest = ["90  - Laying out code", "99  - Writing results", "100 ", "1000 branches", "stop"];
    assert_eq!(
        log.take(),
        [&["0  - Reading the binary"], &mapping.each_ref().map(String::as_str)[..], &rest].concat()
    );
}

#[test]
fn consumers_stop_after_errors_and_panics() {
    let (bench, log, refusing) =
        (Bench::new(), Log::default(), Log { refuses: true, ..Log::default() });
    let mut observers = Observers::default();
    observers.consumers.push(&log);
    observers.telemetry.push(&|_, _| std::panic::resume_unwind(Box::new(())));
    let stopped_once = || assert_eq!(log.take().iter().filter(|line| *line == "stop").count(), 1);
    assert!(catch_unwind(AssertUnwindSafe(|| job(&bench).run(&observers))).is_err());
    stopped_once();
    for missing in 0..3 {
        let mut job = job(&bench);
        *[&mut job.binary, &mut job.inputs[0], &mut job.ld_profile][missing] =
            bench.path("missing/file");
        assert!(job.run(&observers).is_err());
        stopped_once();
    }
    observers.consumers.push(&refusing);
    assert_mentions(&job(&bench).run(&observers).unwrap_err().to_string(), &["refused"]);
    stopped_once();
    assert!(!refusing.take().contains(&"stop".to_owned()));
}

fn ask(address: &str, request: &str, host: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
    stream.write_all(format!("{request} HTTP/1.1\r\nHost: {host}\r\n\r\n").as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn the_server_answers_while_a_run_lasts() {
    let bench = Bench::new();
    let mut command = bench.layout("--http /dev/stdin");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stderr, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    stderr.read_line(&mut line).unwrap();
    let address = line.trim_start_matches("Status at http://").trim_end().trim_end_matches('/');
    assert!(address.starts_with("127.0.0.1:"), "{line}");
    // More than a pipe holds, so the run is reading by the time that this is written.
    let mut input = child.stdin.take().unwrap();
    input
        .write_all(&ordinary().raw(200, 0, &[0; 65_000]).raw(200, 0, &[0; 65_000]).pipe())
        .unwrap();

    let _silent_client = TcpStream::connect(address).unwrap();
    let get = |request| ask(address, request, address);
    assert_mentions(
        &get("GET /"),
        &["200 OK", "text/html", "<h1>Generating profiles - Mapping profiles"],
    );
    let json: serde_json::Value =
        serde_json::from_str(get("GET /status.json?x").split_once("\r\n\r\n").unwrap().1).unwrap();
    assert_eq!(
        (json["percent"].as_u64(), json["phases"][1]["weight"].as_u64()),
        (Some(1), Some(500))
    );
    let metrics = get("GET /metrics");
    assert_mentions(
        &metrics,
        &[
            "openmetrics-text",
            "\nupdraft_progress_ratio 0.01\n",
            "{phase=\"Reading the binary\"} 1\n",
        ],
    );
    assert!(metrics.ends_with("\n# EOF\n") && get("HEAD /metrics").ends_with("\r\n\r\n"));
    assert!(
        get("GET /cc.txt").starts_with("HTTP/1.1 404") && get("POST /").starts_with("HTTP/1.1 405")
    );
    assert!(ask(address, "GET /", "elsewhere.example").starts_with("HTTP/1.1 403"));
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_busy_port_is_an_error_and_so_is_a_second_run() {
    let (bench, server, mut observers) =
        (Bench::new(), StatusServer::bind(0).unwrap(), Observers::default());
    let error =
        run_failing(&mut bench.layout(&format!("--http={} perf.data", server.address().port())), 2);
    assert_mentions(&error, &["cannot listen", "Choose another"]);
    observers.consumers.push(&server);
    job(&bench).run(&observers).unwrap();
    assert_mentions(&job(&bench).run(&observers).unwrap_err().to_string(), &["one run"]);
}
