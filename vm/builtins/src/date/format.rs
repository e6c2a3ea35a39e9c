//! Dates as text, in the forms that V8 gives. Each function takes a valid time value.

use super::calendar::{self, MS_PER_MINUTE};
use super::zone::Zone;

const WEEK_DAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
pub(super) const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

fn week_day(time: i64) -> &'static str {
    WEEK_DAYS[calendar::week_day(time) as usize]
}

fn padded_year(year: i64) -> String {
    format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs())
}

/// TimeString
fn clock(time: i64) -> String {
    let [.., hour, minute, second, _] = calendar::fields(time);
    format!("{hour:02}:{minute:02}:{second:02} GMT")
}

/// `2026-01-31T09:05:00.000Z`
pub(super) fn iso(time: i64) -> String {
    let [year, month, day, hour, minute, second, ms] = calendar::fields(time);
    let year =
        if (0..=9999).contains(&year) { format!("{year:04}") } else { format!("{year:+07}") };
    format!("{year}-{:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{ms:03}Z", month + 1)
}

/// `Sat, 31 Jan 2026 09:05:00 GMT`
pub(super) fn utc(time: i64) -> String {
    let [year, month, day, ..] = calendar::fields(time);
    let (month, year) = (MONTHS[month as usize], padded_year(year));
    format!("{}, {day:02} {month} {year} {}", week_day(time), clock(time))
}

/// `Sat Jan 31 2026`
pub(super) fn date(zone: &Zone, time: i64) -> String {
    let local = time + zone.offset(time);
    let [year, month, day, ..] = calendar::fields(local);
    format!("{} {} {day:02} {}", week_day(local), MONTHS[month as usize], padded_year(year))
}

/// `10:05:00 GMT+0100 (Central European Standard Time)`
pub(super) fn time(zone: &Zone, time: i64) -> String {
    let offset = zone.offset(time);
    let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / MS_PER_MINUTE);
    let (clock, name) = (clock(time + offset), zone.name(time));
    format!("{clock}{sign}{:02}{:02} ({name})", minutes / 60, minutes % 60)
}

/// ToDateString
pub(super) fn date_and_time(zone: &Zone, instant: i64) -> String {
    format!("{} {}", date(zone, instant), time(zone, instant))
}

/// `1/31/2026`
pub(super) fn locale_date(zone: &Zone, time: i64) -> String {
    let [year, month, day, ..] = calendar::fields(time + zone.offset(time));
    format!("{}/{day}/{}", month + 1, if year > 0 { year } else { 1 - year })
}

/// `10:05:00 AM`
pub(super) fn locale_time(zone: &Zone, time: i64) -> String {
    let [.., hour, minute, second, _] = calendar::fields(time + zone.offset(time));
    let half = if hour < 12 { "AM" } else { "PM" };
    format!("{}:{minute:02}:{second:02} {half}", (hour + 11) % 12 + 1)
}

pub(super) fn locale_date_and_time(zone: &Zone, time: i64) -> String {
    format!("{}, {}", locale_date(zone, time), locale_time(zone, time))
}
