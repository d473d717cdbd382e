//! An estimate in words.

use std::fmt;

use updraft_io::{grouped, printable, readable_size};

use crate::rule::CACHE_BYTES;
use crate::{Assessment, Compiler, Estimate, Gain, Place, PlaceKind, Reason};

/// The places that the summary lists.
const MOST_PLACES: usize = 6;
/// For each second of CPU time. At 1 to 5 µs each, they take 1% to 5% of it.
const MANY_PAGE_FAULTS: f64 = 10_000.0;

pub(crate) fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

pub(crate) fn name_of(compiler: Compiler) -> &'static str {
    match compiler {
        Compiler::Clang => "clang",
        Compiler::Rustc => "rustc",
        Compiler::Gcc => "gcc",
        Compiler::Go => "go",
        _ => "another compiler",
    }
}

impl fmt::Display for Gain {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Little => "little or no gain (under 3% of the CPU time)",
            Self::Some => "some gain is likely (3% to 10% of the CPU time)",
            Self::Much => "much gain is likely (over 10% of the CPU time)",
        })
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_one_file = self.own.as_ref().is_some_and(|own| own.paths.len() == 1);
        let share = |Place { kind, name, share }: &Place| {
            let name = if *kind == PlaceKind::Own && has_one_file { "its own code" } else { name };
            format!("{} in {name}", percent(*share))
        };
        let shares = Vec::from_iter(self.places.iter().take(MOST_PLACES).map(share));
        line(out, "Time", shares.join(", "))?;
        // Go does not take its heap from malloc.
        let is_go = self.own.as_ref().is_some_and(|own| own.compiler == Some(Compiler::Go));
        if let Some(rate) =
            self.page_faults_per_second.filter(|&it| it >= MANY_PAGE_FAULTS && !is_go)
        {
            let rate = grouped((rate / 1000.0).round() as u64 * 1000);
            line(
                out,
                "Heap",
                format_args!(
                    "{rate} page faults a second. Those of malloc can add to the gains below,"
                ),
            )?;
            line(out, "", "since full effort may save them if it optimizes the program itself.")?;
        }
        let elsewhere = self.places.iter().find(|place| place.kind != PlaceKind::Own);
        writeln!(out)?;
        match &self.own {
            Some(own) => own.write(out, "Program", elsewhere)?,
            None => {
                line(
                    out,
                    "Program",
                    format_args!("{}, as its own code hardly runs", Gain::Little),
                )?;
                elsewhere.map_or(Ok(()), |place| line(out, "Why", out_of_reach(place)))?;
            }
        }
        if let Some(library) = &self.library {
            writeln!(out)?;
            library.write(out, "Library", None)?;
        }
        Ok(())
    }
}

impl Assessment {
    fn write(
        &self,
        out: &mut fmt::Formatter<'_>,
        title: &str,
        elsewhere: Option<&Place>,
    ) -> fmt::Result {
        let compiler = self.compiler.map(|it| format!(", built by {}", name_of(it)));
        line(out, title, self.paths.join(", ") + &compiler.unwrap_or_default())?;
        let density = self.code.density.map(|it| {
            let (jumps, calls) = (it.forward_jumps, it.calls);
            format!(", and each KiB that runs has {jumps:.1} forward jumps and {calls:.1} calls")
        });
        let hot = readable_size(self.code.hot_bytes);
        line(out, "Code", format_args!("{hot} are hot{}", density.unwrap_or_default()))?;
        match self.outlook.layout {
            Some(gain) => line(out, "Layout", gain)?,
            None => line(out, "Layout", "Go cannot follow one")?,
        }
        line(out, "Full", self.outlook.full)?;
        for (index, &reason) in self.outlook.reasons.iter().enumerate() {
            line(out, if index == 0 { "Why" } else { "" }, self.explain(reason, elsewhere))?;
        }
        self.next_step.iter().try_for_each(|command| line(out, "Next", command))
    }

    fn explain(&self, reason: Reason, elsewhere: Option<&Place>) -> String {
        let cache = format!("an instruction cache of {}", readable_size(CACHE_BYTES));
        match reason {
            Reason::TimeElsewhere => {
                let rest = elsewhere.map(|place| format!(" {}", out_of_reach(place)));
                format!(
                    "It has only {} of the time.{}",
                    percent(self.share),
                    rest.unwrap_or_default()
                )
            }
            Reason::LargeCode => format!("Its hot code outgrows {cache}."),
            Reason::SmallCode => format!("Its hot code already fits {cache}."),
            Reason::ManyJumps => "It often jumps over code, which a profile can move away.".into(),
            Reason::ManyCalls => "It often calls its own functions, which can be inlined.".into(),
            Reason::StraightCode => {
                "It runs straight on or in loops, which need no profile to compile well.".into()
            }
        }
    }
}

fn out_of_reach(Place { kind, name, .. }: &Place) -> String {
    match kind {
        PlaceKind::Kernel => {
            "The kernel's share falls only with fewer system calls and page faults.".into()
        }
        PlaceKind::Generated => "No build changes the code that it generates as it runs.".into(),
        PlaceKind::SystemLibrary => {
            format!("The share of {name} falls only with fewer calls of it.")
        }
        _ => format!("The work is in {name}, which has to be built again itself."),
    }
}

fn line(out: &mut fmt::Formatter<'_>, title: &str, text: impl fmt::Display) -> fmt::Result {
    writeln!(out, "{title:10} {}", printable(&text.to_string()))
}
