//! Number::toString in a radix other than 10.

use num_bigint::BigUint;
use num_traits::FromPrimitive;

/// The text of a number that is finite and not negative. The whole part is exact, and the fraction
/// has as many digits as tell the number from its neighbours.
pub(super) fn format(number: f64, radix: u32) -> String {
    let (fraction, carries) = fraction_digits(number, radix);
    let mut text = whole_digits(number.trunc() + f64::from(carries), radix);
    if !fraction.is_empty() {
        text.push('.');
        text.extend(fraction.into_iter().filter_map(|digit| char::from_digit(digit, radix)));
    }
    text
}

fn whole_digits(whole: f64, radix: u32) -> String {
    let Some(small) = u64::from_f64(whole) else {
        return BigUint::from_f64(whole).expect("the number is finite").to_str_radix(radix);
    };
    let base = u64::from(radix);
    let mut digits: Vec<u8> =
        std::iter::successors(Some(small), |&rest| (rest >= base).then(|| rest / base))
            .map(|rest| b"0123456789abcdefghijklmnopqrstuvwxyz"[(rest % base) as usize])
            .collect();
    digits.reverse();
    String::from_utf8(digits).expect("digits are ASCII")
}

/// The digits after the point, and whether rounding them carried into the whole part.
fn fraction_digits(number: f64, radix: u32) -> (Vec<u32>, bool) {
    let (mut digits, mut rest) = (Vec::new(), number.fract());
    // How far the text may stray and still stand for this number, in units of its last digit.
    let mut margin = ((number.next_up() - number) / 2.0).max(0f64.next_up());
    while rest >= margin {
        let scaled = rest * f64::from(radix);
        let digit = scaled as u32;
        (rest, margin) = (scaled.fract(), margin * f64::from(radix));
        digits.push(digit);
        let is_nearer_above = rest > 0.5 || (rest == 0.5 && digit % 2 == 1);
        if is_nearer_above && rest + margin > 1.0 {
            while digits.pop_if(|last| *last == radix - 1).is_some() {}
            let carries = digits.last_mut().map(|last| *last += 1).is_none();
            return (digits, carries);
        }
    }
    (digits, false)
}
