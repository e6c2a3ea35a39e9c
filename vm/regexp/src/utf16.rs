//! Surrogate pairs. Unlike `char`, a code point here may be a lone surrogate.

pub const MAX_CODE_POINT: u32 = 0x10_FFFF;
pub const MAX_UNIT: u32 = 0xFFFF;
pub const FIRST_SURROGATE: u32 = 0xD800;
pub const LAST_SURROGATE: u32 = 0xDFFF;
const FIRST_TRAIL: u32 = 0xDC00;

pub fn is_lead(unit: u32) -> bool {
    unit & !0x3FF == FIRST_SURROGATE
}

pub fn is_trail(unit: u32) -> bool {
    unit & !0x3FF == FIRST_TRAIL
}

/// The code point of `lead` and `trail`, if they form a pair.
pub fn pair(lead: u32, trail: u32) -> Option<u32> {
    (is_lead(lead) && is_trail(trail))
        .then(|| 0x1_0000 + ((lead - FIRST_SURROGATE) << 10) + (trail - FIRST_TRAIL))
}

pub fn encode(code_point: u32, units: &mut Vec<u16>) {
    match char::from_u32(code_point) {
        Some(scalar) => units.extend_from_slice(scalar.encode_utf16(&mut [0; 2])),
        None => units.push(code_point as u16),
    }
}
