//! A run's status as a page, as JSON and as OpenMetrics.

use std::time::Instant;

use super::Status;
use super::request::Request;

const PLAIN_TEXT: &str = "text/plain; charset=utf-8";

pub(super) struct Site {
    status: Status,
    start: Instant,
}

impl Site {
    pub(super) fn new(status: Status) -> Self {
        Self { status, start: Instant::now() }
    }

    /// The whole HTTP response.
    pub(super) fn answer(&self, request: &Request) -> String {
        let method = request.method.as_str();
        let (code, kind, body) = match (method, request.path.as_str()) {
            _ if !request.is_local => ("403 Forbidden", PLAIN_TEXT, "Use 127.0.0.1\n".into()),
            ("GET" | "HEAD", "/" | "/statusz") => {
                ("200 OK", "text/html; charset=utf-8", self.page())
            }
            ("GET" | "HEAD", "/status.json") => ("200 OK", "application/json", self.json()),
            ("GET" | "HEAD", "/metrics") => (
                "200 OK",
                "application/openmetrics-text; version=1.0.0; charset=utf-8",
                self.metrics(),
            ),
            ("GET" | "HEAD", _) => {
                ("404 Not Found", PLAIN_TEXT, "Try /, /status.json or /metrics\n".into())
            }
            _ => ("405 Method Not Allowed", PLAIN_TEXT, "Use GET\n".into()),
        };
        let fixed = "Allow: GET, HEAD\r\nCache-Control: no-store\r\nConnection: close";
        let head = format!(
            "HTTP/1.1 {code}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n{fixed}\r\n\r\n",
            body.len()
        );
        head + if method == "HEAD" { "" } else { &body }
    }

    fn phases(&self) -> impl Iterator<Item = &Status> {
        self.status.parts().iter().map(|(_, part)| part)
    }

    fn page(&self) -> String {
        let text = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
        let row = |status: &Status| {
            let (name, percent) = (text(status.name()), status.percent());
            format!(
                "<tr><th scope=row>{name}<td><progress max=100 value={percent}></progress><td>{percent}%\n"
            )
        };
        format!(
            "<!doctype html>\n<html lang=en><meta charset=utf-8><meta http-equiv=refresh content=1>\n\
             <title>updraft: {percent}%</title>\n\
             <style>:root {{ color-scheme: light dark; font-family: sans-serif }} th {{ text-align: left }}</style>\n\
             <h1>{}</h1>\n<p>{percent}% done after {} s\n<table>\n{}</table>\n\
             <p><a href=/status.json>JSON</a> · <a href=/metrics>OpenMetrics</a>\n",
            text(&self.status.job()),
            self.start.elapsed().as_secs(),
            self.phases().map(row).collect::<String>(),
            percent = self.status.percent(),
        )
    }

    fn json(&self) -> String {
        let phase = |(weight, part): &(u32, Status)| serde_json::json!({ "name": part.name(), "weight": weight, "percent": part.percent() });
        let status = serde_json::json!({
            "job": self.status.job(),
            "percent": self.status.percent(),
            "elapsed_seconds": self.start.elapsed().as_secs_f64(),
            "phases": self.status.parts().iter().map(phase).collect::<Vec<_>>(),
        });
        format!("{status}\n")
    }

    fn metrics(&self) -> String {
        let gauge = |name: &str, unit: &str, help: &str| {
            format!(
                "# TYPE {name}_{unit} gauge\n# UNIT {name}_{unit} {unit}\n# HELP {name}_{unit} {help}\n"
            )
        };
        let ratio = |status: &Status| f64::from(status.percent()) / 100.0;
        let mut text = gauge("updraft_progress", "ratio", "The share of the run that is done.");
        text += &format!("updraft_progress_ratio {}\n", ratio(&self.status));
        text += &gauge("updraft_phase_progress", "ratio", "The share of each phase that is done.");
        for phase in self.phases() {
            let label =
                phase.name().replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
            text +=
                &format!("updraft_phase_progress_ratio{{phase=\"{label}\"}} {}\n", ratio(phase));
        }
        text += &gauge("updraft_elapsed", "seconds", "The time since the run started.");
        text + &format!(
            "updraft_elapsed_seconds {:.3}\n# EOF\n",
            self.start.elapsed().as_secs_f64()
        )
    }
}
