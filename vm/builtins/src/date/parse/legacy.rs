//! Free-form dates, such as `Jan 31, 2026 9:05 PM EST`, `1/31/26` and `2026-01-31 09:05 +0100`.
//!
//! A number is part of the time if a colon ties it to one, part of the zone after a sign that
//! follows the time, and otherwise part of the date. Unknown words may stand before the first
//! number. Unlike V8, this takes a year of four digits literally and reads a negative one, so that
//! it understands all that `toString` writes.

use super::Parsed;
use super::scanner::{Number, Scanner, Token};
use crate::date::format::MONTHS;

#[derive(Default)]
struct Parser {
    date: Vec<Number>,
    named_month: Option<i64>,
    time: [i64; 4],
    time_parts: usize,
    is_afternoon: Option<bool>,
    offset: Option<i64>,
    /// The sign of an offset whose minutes are still to come.
    pending_sign: Option<i64>,
    has_number: bool,
}

pub(super) fn parse(mut scanner: Scanner<'_>) -> Option<Parsed> {
    let mut parser = Parser::default();
    loop {
        match scanner.next() {
            Token::End => return parser.finish(),
            Token::Number(number) => parser.number(number, &mut scanner)?,
            Token::Word(prefix, is_longer) => parser.word(prefix, is_longer, &mut scanner)?,
            Token::Symbol(sign @ ('+' | '-')) => {
                parser.signed(if sign == '-' { -1 } else { 1 }, &mut scanner)?;
            }
            Token::Symbol(')') if parser.has_number => return None,
            _ => {}
        }
    }
}

fn hours_of_zone(name: [u8; 3]) -> Option<i64> {
    Some(match &name {
        b"z\0\0" | b"ut\0" | b"utc" | b"gmt" => 0,
        b"edt" => -4,
        b"est" | b"cdt" => -5,
        b"cst" | b"mdt" => -6,
        b"mst" | b"pdt" => -7,
        b"pst" => -8,
        _ => return None,
    })
}

impl Parser {
    fn push_time(&mut self, value: i64) -> Option<()> {
        *self.time.get_mut(self.time_parts)? = value;
        self.time_parts += 1;
        Some(())
    }

    fn end_time(&mut self, value: i64) -> Option<()> {
        self.push_time(value).map(|()| self.time_parts = self.time.len())
    }

    fn continues_time(&self, value: i64) -> bool {
        matches!((self.time_parts, value), (1 | 2, 0..60) | (3, 0..1000))
    }

    fn number(&mut self, number: Number, scanner: &mut Scanner<'_>) -> Option<()> {
        let value = number.value;
        self.has_number = true;
        if scanner.skip(':') {
            self.push_time(value)?;
            if scanner.skip(':') {
                return self.push_time(0).filter(|()| self.time_parts == 2);
            }
            scanner.skip('.');
        } else if scanner.skip('.') && self.continues_time(value) {
            self.push_time(value)?;
            self.end_time(scanner.number()?.thousandths)?;
        } else if let Some(sign) = self.pending_sign.take_if(|_| value < 60) {
            self.offset = self.offset.map(|hours| hours + sign * value);
        } else if self.continues_time(value) {
            self.end_time(value)?;
            let ends = matches!(
                scanner.peek(),
                Token::End | Token::Space | Token::Symbol('+' | '-') | Token::Word([b'z', 0, 0], _)
            );
            ends.then_some(())?;
        } else {
            (self.date.len() < 3).then(|| self.date.push(number))?;
            scanner.skip('-');
        }
        Some(())
    }

    fn word(&mut self, prefix: [u8; 3], is_longer: bool, scanner: &mut Scanner<'_>) -> Option<()> {
        let month = MONTHS.iter().position(|name| name.as_bytes().eq_ignore_ascii_case(&prefix));
        if let Some(month) = month {
            self.named_month = Some(month as i64);
            scanner.skip('-');
        } else if matches!(&prefix, b"am\0" | b"pm\0") && self.time_parts != 0 {
            self.is_afternoon = Some(prefix[0] == b'p');
        } else if let Some(hours) = hours_of_zone(prefix).filter(|_| self.has_number && !is_longer)
        {
            self.offset = Some(hours * 60);
        } else if self.has_number || matches!(scanner.peek(), Token::Number(_)) {
            return None;
        }
        Some(())
    }

    fn signed(&mut self, sign: i64, scanner: &mut Scanner<'_>) -> Option<()> {
        if self.offset == Some(0) || self.time_parts != 0 {
            let (value, digits) = scanner.number().map_or((0, 0), |it| (it.value, it.digits));
            self.pending_sign = (scanner.peek() == Token::Symbol(':')).then_some(sign);
            let minutes = match digits {
                _ if self.pending_sign.is_some() => value * 60,
                1 | 2 => value * 60,
                3 | 4 => value / 100 * 60 + value % 100,
                _ => return None,
            };
            self.offset = Some(sign * minutes);
        } else if self.has_number {
            let expects_year = sign < 0 && self.named_month.is_some() && self.date.len() == 1;
            let year = scanner.number().filter(|year| expects_year && year.digits >= 4)?;
            self.date.push(Number { value: -year.value, ..year });
        }
        Some(())
    }

    fn finish(self) -> Option<Parsed> {
        let one = Number { value: 1, digits: 1, thousandths: 100 };
        let (first, [second, third]) =
            (*self.date.first()?, [1, 2].map(|index| self.date.get(index).copied().unwrap_or(one)));
        let (year, month, day) = match (self.named_month, (1..=31).contains(&first.value)) {
            (Some(month), true) => (second, month, first),
            (Some(month), false) => (first, month, second),
            (None, true) => (third, first.value - 1, second),
            (None, false) => (first, second.value - 1, third),
        };
        let year = match year.value {
            0..50 if year.digits < 4 => year.value + 2000,
            50..100 if year.digits < 4 => year.value + 1900,
            literal => literal,
        };
        let [mut hour, minute, second, ms] = self.time;
        if let Some(is_afternoon) = self.is_afternoon {
            hour = (hour <= 12).then_some(hour % 12 + 12 * i64::from(is_afternoon))?;
        }
        let fields = [year, month, day.value, hour, minute, second, ms];
        Some(Parsed { fields, offset: self.offset })
    }
}
