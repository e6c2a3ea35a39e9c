//! Time values and the proleptic Gregorian calendar.

pub(super) const MS_PER_MINUTE: i64 = 60_000;
pub(super) const MS_PER_DAY: i64 = 86_400_000;
/// The calendar, weekdays included, repeats after 400 years.
pub(super) const DAYS_PER_ERA: i64 = 146_097;
pub(super) const MAX_TIME: f64 = 8.64e15;
/// From 0000-03-01 to the epoch. A year that begins in March has its leap day last.
const EPOCH_DAY: i64 = 719_468;
/// Beyond this, the number of a day is not exact as a double.
const MAX_YEAR: f64 = 1e13;

pub(super) const YEAR: usize = 0;
pub(super) const MONTH: usize = 1;
pub(super) const DAY: usize = 2;
pub(super) const HOUR: usize = 3;
pub(super) const MINUTE: usize = 4;
pub(super) const SECOND: usize = 5;
pub(super) const MILLISECOND: usize = 6;

/// The parts of a time, in the order of the arguments of `Date.UTC`. January is 0.
pub(super) type Fields<T> = [T; 7];

/// YearFromTime, MonthFromTime, and so on.
pub(super) fn fields(time: i64) -> Fields<i64> {
    let (days, ms) = (time.div_euclid(MS_PER_DAY) + EPOCH_DAY, time.rem_euclid(MS_PER_DAY));
    let (era, day_of_era) = (days.div_euclid(DAYS_PER_ERA), days.rem_euclid(DAYS_PER_ERA));
    let leap_days = day_of_era / 1460 - day_of_era / 36_524 + day_of_era / (DAYS_PER_ERA - 1);
    let year_of_era = (day_of_era - leap_days) / 365;
    let day_of_year = day_of_era - days_before_year(year_of_era);
    let from_march = (5 * day_of_year + 2) / 153;
    [
        era * 400 + year_of_era + (from_march + 2) / 12,
        (from_march + 2) % 12,
        day_of_year - days_before_month(from_march) + 1,
        ms / 3_600_000,
        ms / MS_PER_MINUTE % 60,
        ms / 1000 % 60,
        ms % 1000,
    ]
}

/// WeekDay
pub(super) fn week_day(time: i64) -> i64 {
    (time.div_euclid(MS_PER_DAY) + 4).rem_euclid(7)
}

/// MakeDate of MakeDay and MakeTime.
pub(super) fn make_date(fields: Fields<f64>) -> f64 {
    let [year, month, day, hour, minute, second, ms] = fields.map(f64::trunc);
    let year = year + (month / 12.0).floor();
    if !fields.iter().all(|field| field.is_finite()) || year.abs() > MAX_YEAR {
        return f64::NAN;
    }
    let months = year as i64 * 12 + month.rem_euclid(12.0) as i64 - 2;
    let (year, from_march) = (months.div_euclid(12), months.rem_euclid(12));
    let first_of_month = year.div_euclid(400) * DAYS_PER_ERA
        + days_before_year(year.rem_euclid(400))
        + days_before_month(from_march)
        - EPOCH_DAY;
    let time = hour * 3_600_000.0 + minute * 60_000.0 + second * 1000.0 + ms;
    (first_of_month as f64 + day - 1.0) * MS_PER_DAY as f64 + time
}

/// MakeFullYear
pub(super) fn make_full_year(year: f64) -> f64 {
    if (0.0..=99.0).contains(&year.trunc()) { 1900.0 + year.trunc() } else { year }
}

/// TimeClip
pub(super) fn time_clip(time: f64) -> f64 {
    if time.abs() <= MAX_TIME { time.trunc() + 0.0 } else { f64::NAN }
}

fn days_before_year(year_of_era: i64) -> i64 {
    365 * year_of_era + year_of_era / 4 - year_of_era / 100
}

fn days_before_month(from_march: i64) -> i64 {
    (153 * from_march + 2) / 5
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_an_independent_calendar() {
        for day in (-4_000_000..2_900_000).step_by(211) {
            let time = day * MS_PER_DAY + 45_296_789;
            let instant = jiff::Timestamp::from_millisecond(time).unwrap();
            let date = jiff::tz::Offset::UTC.to_datetime(instant).date();
            let (year, month) = (date.year().into(), i64::from(date.month()) - 1);
            assert_eq!(fields(time), [year, month, date.day().into(), 12, 34, 56, 789]);
            assert_eq!(week_day(time), date.weekday().to_sunday_zero_offset().into());
            assert_eq!(make_date(fields(time).map(|field| field as f64)), time as f64);
        }
    }
}
