//! LEB128 integers, for the compact tables that the front end writes and later reads back.

pub fn write(bytes: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

/// Writes `value - base` so that a small difference of either sign is short.
pub fn write_delta(bytes: &mut Vec<u8>, base: u32, value: u32) {
    let delta = value.wrapping_sub(base).cast_signed();
    write(bytes, ((delta << 1) ^ (delta >> 31)).cast_unsigned());
}

/// Takes an integer off the front of `bytes`; zero if they are empty.
pub fn read(bytes: &mut &[u8]) -> u32 {
    let (mut value, mut shift) = (0, 0u32);
    while let Some(&byte) = bytes.split_off_first() {
        value |= u32::from(byte & 0x7f).wrapping_shl(shift);
        if byte < 0x80 {
            break;
        }
        shift = shift.wrapping_add(7);
    }
    value
}

pub fn read_delta(bytes: &mut &[u8], base: u32) -> u32 {
    let zigzag = read(bytes);
    base.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_and_deltas_round_trip() {
        let samples = [0, 1, 127, 128, 16_383, 16_384, 1 << 31, u32::MAX];
        for (base, value) in samples.iter().flat_map(|&a| samples.map(|b| (a, b))) {
            let mut bytes = Vec::new();
            write(&mut bytes, value);
            write_delta(&mut bytes, base, value);
            let mut rest = &bytes[..];
            assert_eq!((read(&mut rest), read_delta(&mut rest, base)), (value, value));
            assert!(rest.is_empty());
        }
    }
}
