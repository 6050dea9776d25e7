//! Seconds and dates, in a log that counts no ticks.

use jiff::civil::{DateTime, Time};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use super::columns::bare;

pub const MICROS_A_SECOND: i128 = 1_000_000;

/// From here on a number is the seconds since 1970, and from a thousand times as much the milliseconds.
const EPOCH_SECONDS: f64 = 1e9;

/// A time in microseconds.
pub struct Moment {
    pub micros: i128,
    /// Dates count from the earliest, and other times from 0.
    pub is_date: bool,
}

pub fn is_in_milliseconds(column: &str) -> bool {
    let name = bare(column);
    ["ms", "msec", "millis", "milliseconds"].iter().any(|unit| name.ends_with(unit))
}

pub fn of_number(number: f64, is_in_milliseconds: bool) -> Option<Moment> {
    let seconds = if is_in_milliseconds || number >= 1000.0 * EPOCH_SECONDS {
        number / 1000.0
    } else {
        number
    };
    let micros = (seconds * MICROS_A_SECOND as f64).round() as i128;
    (seconds.abs() < 1e18).then_some(Moment { micros, is_date: seconds >= EPOCH_SECONDS })
}

/// A date with the year first, or a time of day. One with no zone is taken to be in UTC.
pub fn of_date(cell: &str) -> Option<Moment> {
    let cell = Some(cell).filter(|it| {
        it.starts_with(|c: char| c.is_ascii_digit()) && it.contains([':', '-', '/'])
    })?;
    let text = cell.replace('/', "-").replace(" UTC", "Z").replace(" +", "+").replace(" -", "-");
    let dated =
        text.parse().ok().or_else(|| Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok());
    let of_day = || Some(text.parse::<Time>().ok()?.duration_since(Time::midnight()));
    let since: SignedDuration = dated.map(Timestamp::as_duration).or_else(of_day)?;
    Some(Moment { micros: since.as_micros(), is_date: true })
}
