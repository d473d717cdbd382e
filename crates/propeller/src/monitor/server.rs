//! Serves a run's status on loopback, as a page, as JSON and as OpenMetrics.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{Consumer, Status};

const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_REQUEST: u64 = 16 << 10;
const MOST_CLIENTS: usize = 32;
const PLAIN_TEXT: &str = "text/plain; charset=utf-8";

/// A [`Consumer`] that answers `/`, `/status.json` and `/metrics` during one run.
#[derive(Debug)]
pub struct StatusServer {
    address: SocketAddr,
    /// The listener before the run, and the thread that has it during the run.
    state: Mutex<(Option<TcpListener>, Option<JoinHandle<()>>)>,
    is_stopped: Arc<AtomicBool>,
}

impl StatusServer {
    /// Takes a port of 127.0.0.1, or any free one for 0.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let address = listener.local_addr()?;
        Ok(Self { address, state: Mutex::new((Some(listener), None)), is_stopped: Arc::default() })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Consumer for StatusServer {
    fn start(&self, status: &Status) -> io::Result<()> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let listener =
            state.0.take().ok_or_else(|| io::Error::other("a status server serves one run"))?;
        let (site, is_stopped) = (
            Arc::new(Site { status: status.clone(), start: Instant::now() }),
            self.is_stopped.clone(),
        );
        state.1 = Some(thread::Builder::new().spawn(move || {
            for client in listener.incoming().take_while(|_| !is_stopped.load(Ordering::SeqCst)) {
                match client {
                    // A slow client must hold up neither the others nor the end of the run.
                    Ok(client) if Arc::strong_count(&site) <= MOST_CLIENTS => {
                        let site = site.clone();
                        let _ = thread::Builder::new().spawn(move || site.serve(&client));
                    }
                    Ok(_) => {}
                    Err(_) => thread::sleep(Duration::from_millis(50)),
                }
            }
        })?);
        Ok(())
    }

    fn stop(&self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        let thread = self.state.lock().unwrap_or_else(PoisonError::into_inner).1.take();
        // The thread sleeps until a client comes.
        if let Some(thread) =
            thread.filter(|_| TcpStream::connect_timeout(&self.address, PATIENCE).is_ok())
        {
            let _ = thread.join();
        }
    }
}

struct Site {
    status: Status,
    start: Instant,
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

impl Site {
    fn serve(&self, mut client: &TcpStream) -> io::Result<()> {
        client.set_read_timeout(Some(PATIENCE))?;
        client.set_write_timeout(Some(PATIENCE))?;
        let lines = BufReader::new(client.take(LONGEST_REQUEST)).lines();
        let head: Vec<_> = lines
            .take_while(|line| !line.as_ref().is_ok_and(String::is_empty))
            .collect::<Result<_, _>>()?;
        let mut words = head.first().map_or("", String::as_str).split([' ', '?']);
        let (method, path) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let (code, kind, body) = match (method, path) {
            _ if !head.iter().all(|header| is_local(header)) => {
                ("403 Forbidden", PLAIN_TEXT, "Use 127.0.0.1\n".into())
            }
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
        client.write_all((head + if method == "HEAD" { "" } else { &body }).as_bytes())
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
