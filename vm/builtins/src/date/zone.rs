//! The local time zone, which is read from the system when it is first needed.

use caroni_runtime::Cx;
use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use super::calendar::{DAYS_PER_ERA, MAX_TIME, MS_PER_DAY};

/// Abbreviations, their offsets in minutes, and the names that V8 shows for them.
const LONG_NAMES: &[(&str, i32, &str)] = &[
    ("UTC", 0, "Coordinated Universal Time"),
    ("GMT", 0, "Greenwich Mean Time"),
    ("BST", 60, "British Summer Time"),
    ("WET", 0, "Western European Standard Time"),
    ("WEST", 60, "Western European Summer Time"),
    ("CET", 60, "Central European Standard Time"),
    ("CEST", 120, "Central European Summer Time"),
    ("EET", 120, "Eastern European Standard Time"),
    ("EEST", 180, "Eastern European Summer Time"),
    ("MSK", 180, "Moscow Standard Time"),
    ("IST", 330, "India Standard Time"),
    ("CST", 480, "China Standard Time"),
    ("JST", 540, "Japan Standard Time"),
    ("KST", 540, "Korean Standard Time"),
    ("AEST", 600, "Australian Eastern Standard Time"),
    ("AEDT", 660, "Australian Eastern Daylight Time"),
    ("EST", -300, "Eastern Standard Time"),
    ("EDT", -240, "Eastern Daylight Time"),
    ("CST", -360, "Central Standard Time"),
    ("CDT", -300, "Central Daylight Time"),
    ("MST", -420, "Mountain Standard Time"),
    ("MDT", -360, "Mountain Daylight Time"),
    ("PST", -480, "Pacific Standard Time"),
    ("PDT", -420, "Pacific Daylight Time"),
];

pub(super) struct Zone(TimeZone);

impl Default for Zone {
    fn default() -> Self {
        Self(TimeZone::try_system().unwrap_or(TimeZone::UTC))
    }
}

impl Zone {
    pub fn local<'s>(cx: &Cx<'s>) -> &'s Self {
        cx.state()
    }

    /// How many milliseconds local time is ahead at this instant.
    pub fn offset(&self, time: i64) -> i64 {
        milliseconds(self.0.to_offset(equivalent_instant(time)))
    }

    /// UTC(t). A local time that is skipped or repeated is read with the offset before the change.
    pub fn to_utc(&self, local: f64) -> f64 {
        if local.is_nan() || local.abs() > 2.0 * MAX_TIME {
            return f64::NAN;
        }
        let wall_clock = Offset::UTC.to_datetime(equivalent_instant(local as i64));
        let (AmbiguousOffset::Unambiguous { offset }
        | AmbiguousOffset::Gap { before: offset, .. }
        | AmbiguousOffset::Fold { before: offset, .. }) =
            self.0.to_ambiguous_timestamp(wall_clock).offset();
        local - milliseconds(offset) as f64
    }

    /// The zone's name at this instant.
    pub fn name(&self, time: i64) -> String {
        let info = self.0.to_offset_info(equivalent_instant(time));
        let (short, minutes) = (info.abbreviation(), info.offset().seconds() / 60);
        match LONG_NAMES.iter().find(|known| (known.0, known.1) == (short, minutes)) {
            Some((.., long)) => (*long).into(),
            None if short.starts_with(char::is_alphabetic) => short.into(),
            None => {
                let (sign, minutes) = (if minutes < 0 { '-' } else { '+' }, minutes.abs());
                format!("GMT{sign}{:02}:{:02}", minutes / 60, minutes % 60)
            }
        }
    }
}

fn milliseconds(offset: Offset) -> i64 {
    i64::from(offset.seconds()) * 1000
}

/// An instant to which the same rules apply, in the years that `jiff` covers. Rules change on whole
/// seconds, and far from the present they repeat with the calendar.
fn equivalent_instant(time: i64) -> Timestamp {
    const ERA: i64 = DAYS_PER_ERA * MS_PER_DAY;
    const FAR: i64 = 10 * ERA;
    let near = if time.abs() < FAR { time } else { time.signum() * FAR + time % ERA };
    Timestamp::from_second(near.div_euclid(1000)).expect("it is within 4,400 years of the epoch")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::date::calendar::make_date;

    #[test]
    fn follows_changes_of_offset() {
        let zone = Zone(TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap());
        let hours_behind = |year, month, day, hour| {
            let local = make_date([year, month, day, hour, 30.0, 0.0, 0.0]);
            (zone.to_utc(local) - local) / 3_600_000.0
        };
        assert_eq!(hours_behind(2024.0, 2.0, 10.0, 2.0), 5.0, "a skipped time");
        assert_eq!(hours_behind(2024.0, 2.0, 10.0, 3.0), 4.0);
        assert_eq!(hours_behind(2024.0, 10.0, 3.0, 1.0), 4.0, "a repeated time");
        assert_eq!(hours_behind(2024.0, 10.0, 3.0, 2.0), 5.0);
        assert_eq!(hours_behind(200_000.0, 6.0, 1.0, 0.0), 4.0);
        assert_eq!(zone.name(0), "Eastern Standard Time");
    }
}
