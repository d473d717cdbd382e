//! Numbers as they appear in sentences.

/// `number` with a comma between each three digits.
#[doc(hidden)]
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub(crate) fn bytes(size: u64) -> String {
    match size {
        ..0x2800 => format!("{} bytes", grouped(size)),
        _ => format!("{} KiB", grouped((size + 512) / 1024)),
    }
}

/// Such as "12% fewer misses".
pub(crate) fn change(ratio: f64, what: &str) -> String {
    match (100.0 * (ratio - 1.0)).round() as i64 {
        0 => format!("as many {what}"),
        percent @ ..0 => format!("{}% fewer {what}", -percent),
        percent => format!("{percent}% more {what}"),
    }
}
