//! Decimal text with a given number of digits, for numbers that are finite and not negative.
//!
//! Rust's formatting is exact, but rounds a tie to even where JavaScript rounds it up. So we ask it
//! for one digit too many, and round that away ourselves.

/// No double has more significant digits than this, or more decimal places.
const ALL_DIGITS: usize = 1074;

/// The digits of `format(places)` without their point, with a tie rounded up. A carry out of the
/// first digit makes them one longer. Also gives the exponent, if `format` writes one.
fn round_half_up(places: usize, format: impl Fn(usize) -> String) -> (String, i32) {
    let parse = |places| {
        let text = format(places);
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let point = mantissa.find('.').expect("there is a decimal place");
        (mantissa.replace('.', ""), point, exponent.parse().expect("the exponent is an integer"))
    };
    // A last digit of 5 may itself have been rounded up, so it does not tell on which side we are.
    let (mut digits, point, exponent) = match parse(places + 1) {
        (digits, ..) if digits.ends_with('5') => parse(ALL_DIGITS),
        decisive => decisive,
    };
    let rounds_up = digits.as_bytes()[point + places] >= b'5';
    digits.truncate(point + places);
    if rounds_up {
        let nines = digits.len() - digits.trim_end_matches('9').len();
        digits.truncate(digits.len() - nines);
        let raised = digits.pop().map_or(b'1', |digit| digit as u8 + 1);
        digits.push(raised.into());
        digits.extend(std::iter::repeat_n('0', nines));
    }
    (digits, exponent)
}

/// The first `count` significant digits, and the power of ten of the first.
fn significant_digits(number: f64, count: usize) -> (String, i32) {
    let (mut digits, exponent) = round_half_up(count - 1, |places| format!("{number:.places$e}"));
    let carry = digits.len() - count;
    digits.truncate(count);
    (digits, exponent + carry as i32)
}

/// Puts a point after `whole` digits, unless that is all of them.
fn with_point(mut digits: String, whole: usize) -> String {
    if whole < digits.len() {
        digits.insert(whole, '.');
    }
    digits
}

/// `toFixed`
pub(super) fn fixed(number: f64, places: usize) -> String {
    let (digits, _) = round_half_up(places, |places| format!("{number:.places$}"));
    let whole = digits.len() - places;
    with_point(digits, whole)
}

/// `toExponential`, by default with as many places as tell the number from its neighbours.
pub(super) fn exponential(number: f64, places: Option<usize>) -> String {
    let Some(places) = places else {
        let text = format!("{number:e}");
        return if text.contains('-') { text } else { text.replace('e', "e+") };
    };
    let (digits, exponent) = significant_digits(number, places + 1);
    format!("{}e{exponent:+}", with_point(digits, 1))
}

/// `toPrecision`
pub(super) fn precise(number: f64, count: usize) -> String {
    match significant_digits(number, count) {
        (digits, exponent @ -6..0) => format!("0.{}{digits}", "0".repeat((-exponent - 1) as usize)),
        (digits, exponent @ 0..) if (exponent as usize) < count => {
            with_point(digits, exponent as usize + 1)
        }
        (digits, exponent) => format!("{}e{exponent:+}", with_point(digits, 1)),
    }
}

/// `toLocaleString`, with commas and at most three places. The number may be infinite.
pub(super) fn localized(number: f64) -> String {
    if number.is_infinite() {
        return "∞".into();
    }
    let mut text = number.to_string();
    if text.split_once('.').is_some_and(|(_, fraction)| fraction.len() > 3) {
        // It is the shortest text that is rounded, as in ICU, and not the exact value.
        let (digits, _) = round_half_up(3, |_| text.clone());
        let whole = digits.len() - 3;
        text = with_point(digits, whole).trim_end_matches('0').trim_end_matches('.').into();
    }
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    group_thousands(whole) + fraction
}

/// Puts commas in the text of an integer, which may have a sign.
pub(crate) fn group_thousands(integer: &str) -> String {
    let mut grouped = String::with_capacity(integer.len() + integer.len() / 3);
    for (index, character) in integer.char_indices() {
        if (integer.len() - index).is_multiple_of(3) && grouped.ends_with(char::is_numeric) {
            grouped.push(',');
        }
        grouped.push(character);
    }
    grouped
}
