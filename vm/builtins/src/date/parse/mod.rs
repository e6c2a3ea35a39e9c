//! `Date.parse`: the specification's format, and failing that whatever V8 accepts.

mod legacy;
mod scanner;

use caroni_runtime::{Chars, Cx};
use scanner::{Scanner, Token};

use super::calendar::{self, Fields, MS_PER_MINUTE};
use super::zone::Zone;

/// What a string says.
struct Parsed {
    fields: Fields<i64>,
    /// In minutes, or `None` for local time.
    offset: Option<i64>,
}

impl Parsed {
    /// As in V8, any month may have 31 days, which then run into the next.
    fn is_in_range(&self) -> bool {
        let [_, month, day, time @ ..] = self.fields;
        let is_time = matches!(time, [0..24, 0..60, 0..60, 0..1000] | [24, 0, 0, 0]);
        (0..12).contains(&month) && (1..=31).contains(&day) && is_time
    }
}

/// The time value that `text` stands for, or NaN.
pub(super) fn parse(cx: &Cx<'_>, text: Chars<'_>) -> f64 {
    let parsed = parse_iso(Scanner::new(text)).or_else(|| legacy::parse(Scanner::new(text)));
    let Some(Parsed { fields, offset }) = parsed.filter(Parsed::is_in_range) else {
        return f64::NAN;
    };
    let time = calendar::make_date(fields.map(|field| field as f64));
    calendar::time_clip(match offset {
        Some(minutes) => time - (minutes * MS_PER_MINUTE) as f64,
        None => Zone::local(cx).to_utc(time),
    })
}

/// The Date Time String Format. A fraction may have any length, and an offset may lack its colon.
fn parse_iso(mut scanner: Scanner<'_>) -> Option<Parsed> {
    let year = match scanner.sign() {
        Some(sign) => sign * scanner.digits(6).filter(|&year| (sign, year) != (-1, 0))?,
        None => scanner.digits(4)?,
    };
    let mut next_part = || if scanner.skip('-') { scanner.digits(2) } else { Some(1) };
    let (month, day) = (next_part()? - 1, next_part()?);
    if scanner.peek() == Token::End {
        let date = Parsed { fields: [year, month, day, 0, 0, 0, 0], offset: Some(0) };
        return Some(date).filter(Parsed::is_in_range);
    }
    scanner.skip_letter(b't').then_some(())?;
    let hour = scanner.digits(2).filter(|_| scanner.skip(':'))?;
    let (minute, mut second, mut ms) = (scanner.digits(2)?, 0, 0);
    if scanner.skip(':') {
        second = scanner.digits(2)?;
        if scanner.skip('.') {
            ms = scanner.number()?.thousandths;
        }
    }
    let offset = match scanner.sign() {
        Some(sign) => Some(sign * parse_iso_offset(&mut scanner)?),
        None => scanner.skip_letter(b'z').then_some(0),
    };
    let fields = [year, month, day, hour, minute, second, ms];
    (scanner.peek() == Token::End).then_some(Parsed { fields, offset })
}

fn parse_iso_offset(scanner: &mut Scanner<'_>) -> Option<i64> {
    let (hours, minutes) = match scanner.digits(4) {
        Some(both) => (both / 100, both % 100),
        None => (scanner.digits(2).filter(|_| scanner.skip(':'))?, scanner.digits(2)?),
    };
    (hours < 24 && minutes < 60).then_some(hours * 60 + minutes)
}
