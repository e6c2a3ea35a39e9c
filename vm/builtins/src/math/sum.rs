//! `Math.sumPrecise`

use caroni_runtime::*;
use num_bigint::BigInt as Big;
use num_traits::{Signed, ToPrimitive, float::FloatCore};

/// Every double is a multiple of two to this power. It is the exponent that `integer_decode` gives
/// for the smallest.
const UNIT_EXPONENT: i32 = -1075;
/// A term takes 53 + 15 bits of its limb, which leaves room for more than 2^53 terms.
const LIMB_SPACING: usize = 16;
const LIMB_COUNT: usize = 2048 / LIMB_SPACING;

/// A sum without rounding: a fixed-point integer whose limbs overlap, so that adding never carries.
struct ExactSum {
    limbs: [i128; LIMB_COUNT],
    /// The sum of the zeros, infinities and NaNs, and +0 for each other term. It starts as -0.
    special: f64,
}

impl ExactSum {
    fn add(&mut self, term: f64) {
        if term == 0.0 || !term.is_finite() {
            self.special += term;
            return;
        }
        self.special += 0.0;
        let (mantissa, exponent, sign) = term.integer_decode();
        let position = (i32::from(exponent) - UNIT_EXPONENT) as usize;
        self.limbs[position / LIMB_SPACING] +=
            i128::from(sign) * (i128::from(mantissa) << (position % LIMB_SPACING));
    }

    fn round(&self) -> f64 {
        let total = self.limbs.iter().rfold(Big::ZERO, |high, limb| (high << LIMB_SPACING) + limb);
        let Some(zeros) = total.trailing_zeros().filter(|_| self.special == 0.0) else {
            return self.special;
        };
        // The top 64 bits, the last of which also stands for those below, round as the whole would.
        let dropped = total.bits().saturating_sub(64);
        let top = (total.magnitude() >> dropped).to_u64().expect("64 bits are left");
        let rounded = (top | u64::from(zeros < dropped)) as f64;
        let magnitude = libm::scalbn(rounded, dropped as i32 + UNIT_EXPONENT);
        if total.is_negative() { -magnitude } else { magnitude }
    }
}

pub(super) fn sum_precise<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let terms = cx.get_iterator(args.get(0))?;
    let mut sum = ExactSum { limbs: [0; LIMB_COUNT], special: -0.0 };
    cx.iterate(terms, |cx, term| {
        (term.as_number().map(|number| sum.add(number)))
            .ok_or_else(|| cx.type_error(format_args!("{} is not a number", term.quoted())))
    })?;
    Ok(cx.value(sum.round()))
}
