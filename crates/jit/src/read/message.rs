//! Single messages, in the wording of every release from 5.0 on.
//!
//! A method's name can hold any punctuation, so the fixed text is matched from both ends.

use std::time::Duration;

use crate::report::Report;
use crate::{BlockUi, Event, Stats, Tier};

/// The event that a message starts. `message` begins with its component.
pub(super) fn parse(message: &str) -> Option<Event> {
    let (component, text) = message.split_once("] ")?;
    match component {
        "[jit" => jit(text.trim_start(), Tier::Optimizing),
        "[baselinejit" => jit(text.trim_start(), Tier::Baseline),
        "[trace" => trace(text),
        "[ecmascript" if text.starts_with("asmint:") => {
            let (modes, rest) = text.split_once(", bundle name:")?;
            let bundle = rest.split(',').next()?.trim();
            Some(Event::Modes { bundle: bundle.into(), modes: modes.into() })
        }
        _ => None,
    }
}

fn jit(text: &str, tier: Tier) -> Option<Event> {
    let tags = [
        ("[fastjit] ", Tier::Optimizing),
        ("[arksteed] ", Tier::ArkSteed),
        ("[baselinejit] ", Tier::Baseline),
    ];
    let tagged = tags.iter().find_map(|&(tag, tier)| Some((text.strip_prefix(tag)?, tier)));
    let (text, tier) = tagged.unwrap_or((text, tier));
    let after = |start| text.strip_prefix(start);

    if let Some(rest) = after("compile method:").or(after("compile method (ArkSteed):")) {
        compilation(rest.trim_start(), tier)
    } else if let Some(rest) = after("skip jit task, as ") {
        let (reason, info) = rest.split_once(':')?;
        Some(skipped(tier, info, reason.into()))
    } else if let Some(rest) = after("method does not support jit:") {
        let info = before(rest, ", kind:");
        Some(skipped(tier, info, "unsupported kind of method".into()))
    } else if let Some(rest) = after("enable jit bundle:") {
        let (bundle, settings) = rest.split_once(", ").unwrap_or((rest, ""));
        Some(Event::Enabled { bundle: bundle.trim().into(), settings: settings.into() })
    } else if let Some(rest) = after("reset jit hotness for func:") {
        let (function, threshold) = number_after(rest, ", threshold:")?;
        Some(Event::HotnessReset { function: function.trim().into(), threshold })
    } else if let Some(rest) = after("JitCodeEntry:") {
        let (function, depth) = indented(rest);
        Some(Event::Entered { function, depth })
    } else if let Some(rest) = after("JitCodeExit :") {
        let (function, depth) = indented(rest);
        Some(Event::Exited { function, depth })
    } else if let Some(rest) = after("Jit Compiler Stats send ") {
        let (report, code) = rest.split_once(" event failed! ret = ")?;
        Some(Event::SendFailed { stats: report == "stats", code: code.parse().ok()? })
    } else {
        installed(text).or_else(|| report::<Stats>(text)).or_else(|| report::<BlockUi>(text))
    }
}

fn compilation(text: &str, tier: Tier) -> Option<Event> {
    if let Some(method) = text.strip_suffix(" begin.") {
        let on_main_thread = number_after(method, ", bytecode size:").is_some();
        return (!on_main_thread).then(|| Event::Started { tier, method: method.into() });
    }
    let (rest, time) = text.strip_suffix("ms")?.rsplit_once(": ")?;
    let time = Duration::try_from_secs_f64(time.parse::<f64>().ok()? / 1000.0).ok()?;
    if let Some(info) = rest.strip_suffix(", in work thread") {
        let (method, bytecode_size) = number_after(info, ", bytecode size:")?;
        return Some(Event::Queued { tier, method: method.into(), bytecode_size, time });
    }
    let Some(rest) = rest.strip_suffix(", compile time").or(rest.strip_suffix(": compile time"))
    else {
        return Some(Event::Compiled { tier, method: rest.into(), code_size: None, time });
    };
    let sized = rest.strip_suffix("bytes").and_then(|rest| {
        let labels = [", text size:", ": text size:", "text size :"];
        labels.iter().find_map(|label| number_after(rest, label))
    });
    Some(match sized {
        Some((method, size)) => {
            Event::Compiled { tier, method: method.into(), code_size: Some(size), time }
        }
        None => Event::Failed { tier, method: rest.into(), time },
    })
}

fn installed(text: &str) -> Option<Event> {
    let forms = [
        ("Install fast jit machine code:", ", code range:", Tier::Optimizing, false),
        (
            "Install fast jit machine code, method name:",
            ", function addr:",
            Tier::Optimizing,
            false,
        ),
        ("Install baseline jit machine code:", ", code range:", Tier::Baseline, false),
        ("[OSR] Install machine code:", ", code address:", Tier::Optimizing, true),
    ];
    forms.iter().find_map(|&(start, end, tier, on_stack)| {
        let method = before(text.strip_prefix(start)?, end).trim_start().into();
        Some(Event::Installed { tier, method, on_stack })
    })
}

fn skipped(tier: Tier, info: &str, reason: String) -> Event {
    let sized = number_after(info, ", bytecode size:");
    let method = sized.map_or(info, |(method, _)| method).trim_start().into();
    Event::Skipped { tier, method, reason, bytecode_size: sized.map(|(_, size)| size) }
}

fn trace(text: &str) -> Option<Event> {
    if let Some(reason) = text.strip_prefix("Check Type:") {
        return Some(deopt(reason.trim()));
    }
    let quoted = text.strip_prefix("Lazy Deoptimization occurred on function: ")?;
    let function = quoted.strip_prefix('"')?.strip_suffix('"')?.into();
    Some(Event::Invalidated { function, reason: None })
}

pub(super) fn deopt(reason: &str) -> Event {
    Event::Deopt { reason: reason.into(), function: None, location: None, instruction: None }
}

fn report<R: Report>(text: &str) -> Option<Event> {
    let mut rest = text.strip_prefix(R::TITLE)?;
    let mut report = R::default();
    let mut fields = report.fields().into_iter().peekable();
    while let Some(field) = fields.next() {
        rest = rest.trim_start().strip_prefix(field.label.trim())?;
        let end = match fields.peek() {
            Some(next) => rest.find(next.label.trim_end())?,
            None => rest.len(),
        };
        field.value.set(rest[..end].trim())?;
        rest = &rest[end..];
    }
    drop(fields);
    Some(report.into_event())
}

/// Splits `TEXT LABEL NUMBER`.
fn number_after<'a>(text: &'a str, label: &str) -> Option<(&'a str, u64)> {
    let (start, number) = text.rsplit_once(label)?;
    Some((start, number.trim().parse().ok()?))
}

fn before<'a>(text: &'a str, label: &str) -> &'a str {
    text.rsplit_once(label).map_or(text, |(start, _)| start)
}

fn indented(text: &str) -> (String, usize) {
    let name = text.trim_start_matches(' ');
    (name.into(), (text.len() - name.len()) / 2)
}
