//! The JSON lines of `hisysevent`.

use serde_json::{Map, Value};

use super::envelope::{Envelope, Stamp};
use crate::report::{DOMAIN, Report};
use crate::{BlockUi, Event, Stats};

type Object = Map<String, Value>;

/// Whether a line speaks of one of the two reports, intact or not.
pub(super) fn is_mentioned(line: &str) -> bool {
    line.contains("\"name_\"")
        && [Stats::EVENT_NAME, BlockUi::EVENT_NAME].iter().any(|name| line.contains(name))
}

pub(super) fn parse(line: &str) -> Option<(Event, Envelope)> {
    let json = serde_json::Deserializer::from_str(&line[line.find('{')?..]);
    let object: Object = json.into_iter().next()?.ok()?;
    if object.get("domain_").is_some_and(|domain| domain != DOMAIN) {
        return None;
    }
    let event = report::<Stats>(&object).or_else(|| report::<BlockUi>(&object))?;
    let id = |key| object.get(key)?.as_u64()?.try_into().ok();
    Some((event, Envelope { stamp: stamp(&object), pid: id("pid_"), tid: id("tid_") }))
}

fn report<R: Report>(object: &Object) -> Option<Event> {
    if object.get("name_")? != R::EVENT_NAME {
        return None;
    }
    let mut report = R::default();
    for field in report.fields() {
        match object.get(field.key) {
            Some(Value::String(text)) => field.value.set(text)?,
            Some(other) => field.value.set(&other.to_string())?,
            None => {}
        }
    }
    Some(report.into_event())
}

/// In the device's time zone, as hilog's times are.
fn stamp(object: &Object) -> Option<Stamp> {
    const YEAR_9999_MS: i64 = 253_370_764_800_000;
    let ms = object.get("time_")?.as_i64().filter(|ms| (0..YEAR_9999_MS).contains(ms))?;
    let zone = object.get("tz_").and_then(|zone| zone.as_str()?.parse::<i16>().ok());
    let minutes = zone.map_or(0, |zone| i64::from(zone / 100 * 60 + zone % 100));
    Some(Stamp::Full((ms + minutes * 60_000) * 1000))
}
