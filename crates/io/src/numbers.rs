//! Numbers as they appear in sentences.

/// `number` with a comma between each three digits.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A size in bytes, or from 10 KiB on in whole KiB.
pub fn readable_size(bytes: u64) -> String {
    match bytes {
        1 => "1 byte".into(),
        ..0x2800 => format!("{} bytes", grouped(bytes)),
        _ => format!("{} KiB", grouped(bytes.saturating_add(512) / 1024)),
    }
}
