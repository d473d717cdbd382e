//! Dates in the Gregorian calendar, as days since 1970.

pub(crate) const MICROS_PER_DAY: i64 = 86_400_000_000;

pub(crate) fn is_leap(year: i64) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

/// `month` is from 1 to 12.
pub(crate) fn days(year: i64, month: i64, day: i64) -> i64 {
    const BEFORE_MONTH: [i64; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
    let leap_days_before = |year: i64| (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400;
    let new_year = (year - 1970) * 365 + leap_days_before(year) - leap_days_before(1970);
    new_year + BEFORE_MONTH[month as usize - 1] + i64::from(month > 2 && is_leap(year)) + day - 1
}

/// The year, month and day of a count of days from 0 up.
pub(crate) fn date(count: i64) -> (i64, i64, i64) {
    let mut year = 1970 + count / 365;
    while days(year, 1, 1) > count {
        year -= 1;
    }
    let month = (1..=12).rfind(|&month| days(year, month, 1) <= count).unwrap_or(1);
    (year, month, count - days(year, month, 1) + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_dates() {
        for (count, (year, month, day)) in
            [(0, (1970, 1, 1)), (11_016, (2000, 2, 29)), (20_370, (2025, 10, 9))]
        {
            assert_eq!(date(count), (year, month, day));
            assert_eq!(days(year, month, day), count);
        }
    }
}
