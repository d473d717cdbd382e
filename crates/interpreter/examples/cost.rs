//! Measures how long a predicted branch holds a program, against single-stepping in the same run.
//!
//! `cargo run --release -p updraft-interpreter --example cost -- BRANCHES PAUSE_MICROS COMMAND...`
//!
//! Only the command's first thread is sampled.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[path = "../src/tests/cpu/tracee.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod tracee;

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
fn main() -> Result<(), &'static str> {
    Err("this needs x86-64 Linux")
}

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
use {
    measure::main,
    updraft_interpreter::{Registers, Span, Thread},
};

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod measure {
    use std::collections::BTreeMap;
    use std::error::Error;
    use std::io::{self, Write};
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use updraft_interpreter::{Branch, Interpreter, Limits, Span, Thread};

    use crate::tracee::Tracee;

    /// Counts the time that goes into reading the target.
    struct Timed {
        tracee: Tracee,
        reading: Duration,
        reads: usize,
        pages: usize,
    }

    impl Thread for Timed {
        fn read(&mut self, spans: &[Span], buffer: &mut [u8]) -> usize {
            let start = Instant::now();
            let count = self.tracee.read(spans, buffer);
            self.reading += start.elapsed();
            self.reads += 1;
            self.pages += count / 4096;
            count
        }

        fn vector_state(&mut self) -> Option<&[u8]> {
            self.tracee.vector_state()
        }

        fn is_constant(&mut self, address: u64) -> bool {
            self.tracee.is_constant(address)
        }

        fn has_shadow_stack(&mut self) -> bool {
            self.tracee.has_shadow_stack()
        }
    }

    /// Does the least that a single-stepping recorder must: step, and look where that led.
    fn step_along(tracee: &mut Tracee, path: &[Branch]) -> Option<Duration> {
        let start = Instant::now();
        for branch in path {
            while tracee.step().map(|_| tracee.registers().rip)? != branch.to {}
        }
        Some(start.elapsed())
    }

    pub(crate) fn main() -> Result<(), Box<dyn Error>> {
        let arguments: Vec<String> = std::env::args().skip(1).collect();
        let [length, pause, program, rest @ ..] = &arguments[..] else {
            return Err("usage: cost BRANCHES PAUSE_MICROS COMMAND...".into());
        };
        let (limits, pause) =
            (Limits::branches(length.parse()?), Duration::from_micros(pause.parse()?));
        let tracee = Tracee::spawn(Command::new(program).args(rest).stdout(Stdio::null()));
        let mut thread = Timed { tracee, reading: Duration::ZERO, reads: 0, pages: 0 };
        let (mut interpreter, mut path) = (Interpreter::new(), Vec::new());
        let [mut stopping, mut running, mut stepping] = [Duration::ZERO; 3];
        let (mut bursts, mut branches, mut stepped) = (0, 0, 0);
        let mut ends = BTreeMap::new();
        loop {
            let start = Instant::now();
            thread.tracee.proceed();
            stopping += start.elapsed();
            std::thread::sleep(pause);
            let start = Instant::now();
            if thread.tracee.interrupt().is_none() {
                break;
            }
            let registers = thread.tracee.registers();
            stopping += start.elapsed();
            if thread.tracee.is_in_system_call() {
                continue;
            }
            if bursts < 8 || bursts % 64 == 0 {
                thread
                    .tracee
                    .refresh_mappings()
                    .into_iter()
                    .for_each(|gone| interpreter.invalidate(gone));
            }
            path.clear();
            let start = Instant::now();
            let end = interpreter.run(&registers, &mut thread, limits, &mut path);
            running += start.elapsed();
            *ends.entry(end.to_string()).or_insert(0) += 1;
            bursts += 1;
            branches += path.len();
            if bursts % 16 == 0 {
                path.truncate(16);
                let Some(time) = step_along(&mut thread.tracee, &path) else { break };
                stepping += time;
                stepped += path.len();
            }
        }

        let nanos = |time: Duration, count: usize| time.as_nanos() as f64 / count as f64;
        let (held, step) = (nanos(stopping + running, branches), nanos(stepping, stepped));
        let mut out = io::stdout().lock();
        let per_burst = [branches, thread.reads, thread.pages].map(|total| total / bursts.max(1));
        writeln!(out, "{bursts} bursts; branches, reads and pages in each: {per_burst:?}")?;
        writeln!(
            out,
            "ns per branch: {:.0} stopping + {:.0} reading + {:.0} interpreting = {held:.0}",
            nanos(stopping, branches),
            nanos(thread.reading, branches),
            nanos(running - thread.reading, branches),
        )?;
        writeln!(
            out,
            "single-stepping: {step:.0} ns per branch, {:.0} times as much",
            step / held
        )?;
        Ok(writeln!(out, "ends: {ends:?}")?)
    }
}
