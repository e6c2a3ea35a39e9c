//! The formats deflate, zlib and gzip. As in zlib, the window bits tell which: they are negative
//! for raw data, 16 more for gzip, and 32 more to inflate either zlib or gzip.

use caroni_runtime::*;
use zlib_rs::{
    Deflate, DeflateConfig, DeflateFlush, Inflate, InflateError, InflateFlush, Status, Strategy,
};

use super::{Codec, Failure, Outcome, Progress, open};
use crate::binary::{ALL, Binary, Scratch, size};

/// The window and the tables of an inflater.
const INFLATE_BYTES: usize = 48 << 10;
/// The hash table and the trees of a deflater, which do not depend on its settings.
const DEFLATE_BYTES: usize = 140 << 10;

pub(super) fn level(value: Local<'_>) -> i32 {
    value.as_number().map_or(-1, |level| level as i32).clamp(-1, 9)
}

fn window_bits(cx: &mut Cx<'_>, value: Local<'_>, is_valid: fn(i32) -> bool) -> Result<i32> {
    let bits = value.as_number().map(|bits| bits as i32).filter(|&bits| is_valid(bits));
    bits.ok_or_else(|| cx.range_error("Invalid windowBits"))
}

fn dictionary(cx: &mut Cx<'_>, value: Local<'_>) -> Result<Option<Scratch>> {
    (!value.is_undefined()).then(|| Binary::new(cx, value)?.copy(cx, ALL)).transpose()
}

/// `openDeflate(owner, windowBits, dictionary, level, memLevel, strategy)`
pub(super) fn open_deflate<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [owner, bits, words, effort, memory, strategy] = args.take();
    let config = DeflateConfig {
        window_bits: window_bits(cx, bits, |bits| matches!(bits, -15..=-9 | 8..=15 | 25..=31))?,
        level: level(effort),
        mem_level: size(memory).clamp(1, 9) as i32,
        strategy: Strategy::try_from(size(strategy) as i32).unwrap_or_default(),
        ..DeflateConfig::default()
    };
    let dictionary = dictionary(cx, words)?;
    let bytes = DEFLATE_BYTES + (4 << (config.window_bits.abs() & 15)) + (512 << config.mem_level);
    open(cx, owner, bytes, || {
        let mut deflate = Deflate::new_with_config(config);
        // Only gzip refuses a dictionary, and Node ignores it there.
        let _ = dictionary.map(|words| deflate.set_dictionary(&words));
        deflate
    })
}

impl Codec for Deflate {
    fn step(&mut self, input: &[u8], output: &mut [u8], flush: usize) -> Outcome {
        let flush = DeflateFlush::try_from(flush as i32).unwrap_or_default();
        let (read, written) = (self.total_in(), self.total_out());
        let status = (self.compress(input, output, flush))
            .map_err(|error| Failure::new("Z_STREAM_ERROR", error.as_str()))?;
        Ok(progress(self.total_in() - read, self.total_out() - written, status))
    }

    fn set_level(&mut self, level: i32) {
        // It fails only if there is output to flush.
        let _ = Deflate::set_level(self, level);
    }
}

struct Inflater {
    inflate: Inflate,
    dictionary: Option<Scratch>,
}

/// `openInflate(owner, windowBits, dictionary)`
pub(super) fn open_inflate<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let is_valid = |bits| matches!(bits, -15..=-8 | 8..=15 | 24..=31 | 40..=47);
    let (bits, dictionary) =
        (window_bits(cx, args.get(1), is_valid)?, dictionary(cx, args.get(2))?);
    open(cx, args.get(0), INFLATE_BYTES, || {
        let mut inflate = Inflate::new(bits > 0, bits.unsigned_abs() as u8);
        // Raw data cannot ask for its dictionary, and takes any.
        let _ = dictionary.as_ref().filter(|_| bits < 0).map(|words| inflate.set_dictionary(words));
        Inflater { inflate, dictionary }
    })
}

impl Codec for Inflater {
    fn step(&mut self, input: &[u8], output: &mut [u8], _flush: usize) -> Outcome {
        let inflate = &mut self.inflate;
        let (read, written) = (inflate.total_in(), inflate.total_out());
        let status = match inflate.decompress(input, output, InflateFlush::NoFlush) {
            Ok(status) => status,
            Err(InflateError::NeedDict { .. }) => {
                let refusal = |message| Failure::new("Z_NEED_DICT", message);
                let words = self.dictionary.as_ref().ok_or(refusal("Missing dictionary"))?;
                inflate.set_dictionary(words).map_err(|_| refusal("Bad dictionary"))?;
                Status::Ok
            }
            Err(error) => {
                let message = inflate.error_message().unwrap_or(error.as_str());
                return Err(Failure::new("Z_DATA_ERROR", message));
            }
        };
        Ok(progress(inflate.total_in() - read, inflate.total_out() - written, status))
    }
}

fn progress(read: u64, written: u64, status: Status) -> Progress {
    let has_ended = status == Status::StreamEnd;
    Progress { read: read as usize, written: written as usize, has_ended }
}
