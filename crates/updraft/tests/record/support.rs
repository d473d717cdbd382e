use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use updraft_testkit::{TempDir, output, run, scratch};

pub(crate) const UPDRAFT: &str = env!("CARGO_BIN_EXE_updraft");

/// Prefixes for a command line that make look-ahead stop threads by timer, and by interrupt.
pub(crate) const WAYS: [&str; 2] = ["", "./forbid perf -- "];
const LIST_SAMPLES: &str = "perf script -G -F pid,tid,ip,dso -i";

/// A folder to build and record in. Recordings go to its `perf.data`.
pub(crate) struct Lab(TempDir);

impl Lab {
    /// Builds each of `programs/NAME.c` as `./NAME`.
    pub(crate) fn with(programs: &[&str]) -> Self {
        let lab = Self(scratch());
        programs.iter().for_each(|name| lab.build(name, name, &[]));
        lab
    }

    pub(crate) fn source(name: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/record/programs").join(name)
    }

    pub(crate) fn build(&self, source: &str, name: &str, flags: &[&str]) {
        let mut compile = self.command("clang-22 -O1 -pthread -fuse-ld=lld -Wl,--build-id=sha1 -o");
        run(compile.arg(name).arg(Self::source(&format!("{source}.c"))).args(flags));
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Splits `line` at spaces. The word `updraft` stands for the program under test.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ').map(|word| if word == "updraft" { UPDRAFT } else { word });
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.0.path());
        command
    }

    /// Records with look-ahead at a high rate, which makes races likely.
    pub(crate) fn record_hard(&self, line: &str) -> Command {
        self.command(&format!("updraft record --source lookahead --overhead 80 --burst 100 {line}"))
    }

    pub(crate) fn samples(&self) -> Vec<Sample> {
        self.samples_in("perf.data")
    }

    pub(crate) fn samples_in(&self, name: &str) -> Vec<Sample> {
        parse_samples(&run(self.command(LIST_SAMPLES).arg(name)))
    }

    /// Those of a recording that is still being written, which perf refuses before its first data.
    pub(crate) fn samples_so_far(&self) -> Vec<Sample> {
        let listing = output(self.command(LIST_SAMPLES).arg("perf.data")).stdout;
        parse_samples(&String::from_utf8_lossy(&listing))
    }

    /// Waits until the file, which is still being written, has a sample of `busy`.
    pub(crate) fn wait_for_samples(&self, name: &str) {
        wait_until("samples", || {
            std::thread::sleep(Duration::from_millis(100));
            let listing = output(self.command("perf script -G -F ip,dso -i").arg(name)).stdout;
            String::from_utf8_lossy(&listing).contains("/busy)")
        });
    }
}

pub(crate) struct Sample {
    pub(crate) pid: u32,
    pub(crate) tid: u32,
    /// The last part of the path of the file that the sample is in.
    pub(crate) file: String,
}

pub(crate) fn tally<K: Ord>(samples: &[Sample], key: impl Fn(&Sample) -> K) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    samples.iter().for_each(|sample| *counts.entry(key(sample)).or_default() += 1);
    counts
}

pub(crate) fn count_in(samples: &[Sample], file: &str) -> usize {
    samples.iter().filter(|sample| sample.file == file).count()
}

/// Runs a recording that must succeed, and returns its summary.
#[track_caller]
pub(crate) fn summary(command: &mut Command) -> String {
    updraft_testkit::run_failing(command, 0)
}

/// The number that follows `label` in a summary.
#[track_caller]
pub(crate) fn figure(summary: &str, label: &str) -> f64 {
    let rest = summary.split_once(label).unwrap_or_else(|| panic!("no {label} in {summary}")).1;
    rest.trim_start().split([' ', '%']).next().unwrap().replace(',', "").parse().unwrap()
}

/// A command in a process group of its own, with pipes to talk to `busy serve` through.
pub(crate) struct Job {
    pub(crate) child: Child,
    lines: BufReader<ChildStdout>,
}

impl Job {
    pub(crate) fn start(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.process_group(0).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap());
        Self { child, lines }
    }

    /// The id that a `busy serve` prints once it runs.
    pub(crate) fn server(&mut self) -> u32 {
        let mut line = String::new();
        self.lines.read_line(&mut line).unwrap();
        line.trim().parse().unwrap()
    }

    /// Ends the input, and returns the remaining output and the exit code.
    pub(crate) fn finish(&mut self) -> (String, Option<i32>) {
        drop(self.child.stdin.take());
        let mut rest = String::new();
        self.lines.read_to_string(&mut rest).unwrap();
        (rest, self.child.wait().unwrap().code())
    }
}

/// A negative `id` is a process group.
pub(crate) fn signal(name: &str, id: impl Into<i64>) {
    let sent = output(Command::new("sh").arg("-c").arg(format!("kill -{name} {}", id.into())));
    assert!(sent.status.success(), "{sent:?}");
}

/// The state letter of a process, such as `T` for stopped.
pub(crate) fn state(pid: u32) -> char {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    stat.rsplit_once(") ").unwrap().1.chars().next().unwrap()
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "timed out waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn parse_samples(listing: &str) -> Vec<Sample> {
    let parse = |line: &str| {
        let (pid, rest) = line.split_once('/').unwrap();
        let file = rest.trim_end().trim_end_matches(')').rsplit(['/', '(']).next().unwrap();
        let tid = rest.split_whitespace().next().unwrap().parse().unwrap();
        Sample { pid: pid.trim().parse().unwrap(), tid, file: file.to_owned() }
    };
    listing.lines().map(parse).collect()
}
