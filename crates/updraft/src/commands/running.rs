//! The flags that say how a program is run and judged, which `optimize` and `compare` share.

use std::ffi::OsString;
use std::time::Duration;

use updraft_pipeline::{Benchmark, Better, Error, Figure, Requirement, Scale, Server, Workload};

const SERVERS: &str = "Servers";
const FIGURES: &str = "Figures that the benchmark prints";

#[derive(clap::Args)]
pub(super) struct RunningArgs {
    /// End any command that takes longer than this, such as 90s or 10m, and count it as failed
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    pub(super) timeout: Option<Duration>,
    /// A shell command that runs the program, {}, as a server in the foreground. The other commands are then its clients
    #[arg(long, value_name = "CMD", requires = "ready", help_heading = SERVERS)]
    server: Option<OsString>,
    /// A shell command that succeeds once the server takes requests, and fails before
    #[arg(long, value_name = "CMD", requires = "server", help_heading = SERVERS)]
    ready: Option<OsString>,
    /// A shell command that makes the server exit, if SIGTERM does not
    #[arg(long, value_name = "CMD", requires = "server", help_heading = SERVERS)]
    stop: Option<OsString>,
    /// How long the server may take to get ready, and to exit [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = parse_limit, requires = "server", help_heading = SERVERS)]
    server_timeout: Option<Duration>,
    /// Judge by this figure instead of time. A regular expression with {} for the number, such as '{} requests per second'
    #[arg(long, value_name = "PATTERN", requires_all = ["bench", "better"], help_heading = FIGURES)]
    figure: Option<String>,
    /// Which way the figure improves
    #[arg(long, value_enum, requires = "figure", help_heading = FIGURES)]
    better: Option<Direction>,
    /// The figure's unit in the results, such as requests/s
    #[arg(long, value_name = "TEXT", requires = "figure", help_heading = FIGURES)]
    unit: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Direction {
    /// As for throughput
    Higher,
    /// As for latency
    Lower,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Condition {
    /// The result prints the same as the ordinary build, on --bench, or on the training if there is no --bench or it has a --figure
    SameOutput,
    /// The verdict of --bench is that the result is faster
    Faster,
}

impl From<Condition> for Requirement {
    fn from(condition: Condition) -> Self {
        match condition {
            Condition::SameOutput => Self::SameOutput,
            Condition::Faster => Self::Faster,
        }
    }
}

impl RunningArgs {
    pub(super) fn has_server(&self) -> bool {
        self.server.is_some()
    }

    /// `command` by itself, or as the load of the server.
    pub(super) fn workload(&self, command: OsString) -> Workload {
        let (Some(start), Some(ready)) = (&self.server, &self.ready) else {
            return Workload::Shell(command);
        };
        let mut server = Server::new(start, ready);
        server.stop.clone_from(&self.stop);
        server.timeout = self.server_timeout.unwrap_or(server.timeout);
        Workload::Served { server, load: command }
    }

    pub(super) fn benchmark(
        &self,
        command: OsString,
        pairs: Option<u32>,
    ) -> Result<Benchmark, Error> {
        let mut benchmark = Benchmark::new(self.workload(command));
        benchmark.pairs = pairs;
        if let (Some(pattern), Some(direction)) = (&self.figure, self.better) {
            let better = match direction {
                Direction::Higher => Better::Higher,
                Direction::Lower => Better::Lower,
            };
            let scale = Scale { unit: self.unit.clone().unwrap_or_default(), better };
            benchmark.figure = Some(Figure::new(pattern, scale)?);
        }
        Ok(benchmark)
    }
}

pub(super) fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let units = [("s", 1.0), ("m", 60.0), ("h", 3600.0)];
    let with_unit =
        units.iter().find_map(|(unit, factor)| Some((text.strip_suffix(unit)?, *factor)));
    let (number, factor) = with_unit.unwrap_or((text, 1.0));
    let time =
        number.parse::<f64>().ok().and_then(|it| Duration::try_from_secs_f64(it * factor).ok());
    time.ok_or("give seconds, or a number with s, m or h")
}

fn parse_limit(text: &str) -> Result<Duration, &'static str> {
    Some(parse_time(text)?).filter(|time| !time.is_zero()).ok_or("give a time above 0")
}
