//! How quick the report of a program with 50,000 hot functions is in Chromium.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/report/browser.rs"]
mod browser;

use std::io::{self, Write};
use std::process::Command;
use std::time::Instant;

use browser::Browser;
use serde_json::json;
use updraft_testkit::{run, scratch};

/// The recording misses a few.
const FUNCTIONS: usize = 52_000;
const ROUNDS: usize = 7;
const STEPS: [&str; 5] = ["load", "sort by name", "search", "next page", "open a function"];

/// Each function has seven blocks, and all are called in turn.
fn program() -> String {
    let name =
        |number: usize| format!("component_{}_handles_request_{number}", number * 7919 % 1000);
    let body = "{ if (n & 1) sink = 1; if (n < 0) sink = 2; if (n % 8 == 0) sink = 3; }";
    let functions: String =
        (0..FUNCTIONS).map(|it| format!("void {}(int n) {body}\n", name(it))).collect();
    let table = (0..FUNCTIONS).map(name).collect::<Vec<_>>().join(",");
    format!(
        "volatile int sink;\n{functions}void (*table[])(int) = {{{table}}};\n\
         int main(void) {{\n\
           for (int n = 0; n < 1000; n++) for (int f = 0; f < {FUNCTIONS}; f++) table[f](n);\n\
         }}\n"
    )
}

/// The milliseconds that the page's main thread has worked since it was loaded.
fn work(browser: &mut Browser) -> f64 {
    let metrics = browser.call("Performance.getMetrics", json!({}));
    let tasks =
        metrics["metrics"].as_array().unwrap().iter().find(|it| it["name"] == "TaskDuration");
    tasks.unwrap()["value"].as_f64().unwrap() * 1e3
}

/// Milliseconds until the result of `action` has been drawn: on the clock, and of work.
fn time(browser: &mut Browser, action: impl FnOnce(&mut Browser)) -> [f64; 2] {
    let (worked, started) = (work(browser), Instant::now());
    action(browser);
    browser.eval("new Promise(done => requestAnimationFrame(() => setTimeout(done)))");
    [started.elapsed().as_secs_f64() * 1e3, work(browser) - worked]
}

fn main() -> io::Result<()> {
    let (folder, updraft) = (scratch(), env!("CARGO_BIN_EXE_updraft"));
    std::fs::write(folder.path().join("app.c"), program())?;
    for (tool, arguments) in [
        ("clang-22", "-fbasic-block-address-map -fuse-ld=lld-22 -Wl,--build-id app.c -o app"),
        (updraft, "record --overhead 50 -- ./app"),
        (updraft, "report -o page.html perf.data --binary app"),
    ] {
        run(Command::new(tool).args(arguments.split(' ')).current_dir(&folder));
    }
    let (page, mut hot_code) = (folder.path().join("page.html"), String::new());
    let round = |_| {
        let mut browser = Browser::start();
        browser.call("Performance.enable", json!({"timeDomain": "threadTicks"}));
        let times = [
            time(&mut browser, |it| it.open(&page)),
            time(&mut browser, |it| it.click("th button", "function")),
            time(&mut browser, |it| it.press(&["/", "7"])),
            time(&mut browser, |it| it.press(&["ArrowDown", "PageDown"])),
            time(&mut browser, |it| it.press(&["Enter"])),
        ];
        assert_eq!((browser.texts("dialog[open] .listing").len(), browser.faults()), (2, vec![]));
        hot_code = browser.texts("#notes p").swap_remove(1);
        times
    };
    let rounds: Vec<_> = (0..ROUNDS).map(round).collect();

    let (mut out, megabytes) = (io::stdout(), page.metadata()?.len() as f64 / 1e6);
    writeln!(out, "{hot_code}\nThe page has {megabytes:.1} MB. Medians and ranges, in ms:")?;
    for (step, name) in STEPS.iter().enumerate() {
        let [clock, work] = [0, 1].map(|kind| {
            let mut times: Vec<_> = rounds.iter().map(|round| round[step][kind]).collect();
            times.sort_by(f64::total_cmp);
            format!("{:.0} ({:.0} to {:.0})", times[ROUNDS / 2], times[0], times[ROUNDS - 1])
        });
        writeln!(out, "{name:16} clock {clock:22} main thread {work}")?;
    }
    Ok(())
}
