//! The format Brotli. What a codec holds depends on the data, so it is measured after each step.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use brotli::enc::encode::{
    BrotliEncoderOperation, BrotliEncoderParameter, BrotliEncoderStateStruct,
};
use brotli::enc::{BrotliAlloc, StandardAlloc};
use brotli::{Allocator, BrotliDecompressStream, BrotliResult, BrotliState, SliceWrapper};
use caroni_runtime::*;

use super::{Codec, Failure, Outcome, Progress, open};
use crate::binary::size;

/// An allocator whose copies keep one count of their bytes.
#[derive(Clone, Default)]
struct Meter(Arc<AtomicUsize>);

impl<T: Clone + Default> Allocator<T> for Meter {
    type AllocatedMemory = <StandardAlloc as Allocator<T>>::AllocatedMemory;

    fn alloc_cell(&mut self, length: usize) -> Self::AllocatedMemory {
        self.0.fetch_add(length * size_of::<T>(), Relaxed);
        StandardAlloc::default().alloc_cell(length)
    }

    fn free_cell(&mut self, cell: Self::AllocatedMemory) {
        self.0.fetch_sub(size_of_val(cell.slice()), Relaxed);
    }
}

impl BrotliAlloc for Meter {}

struct Metered<S> {
    state: S,
    meter: Meter,
}

impl<S> Metered<S> {
    fn new(make: impl FnOnce(&Meter) -> S) -> Self {
        let meter = Meter::default();
        Self { state: make(&meter), meter }
    }

    fn bytes(&self) -> Option<usize> {
        Some(size_of::<S>() + self.meter.0.load(Relaxed))
    }
}

/// `openBrotliEncoder(owner, mode, quality, windowBits, blockBits, ignoresContext, sizeHint)`, where
/// an undefined parameter keeps its default.
pub(super) fn open_encoder<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    use BrotliEncoderParameter::*;
    let limits = [
        (BROTLI_PARAM_MODE, 2),
        (BROTLI_PARAM_QUALITY, 11),
        (BROTLI_PARAM_LGWIN, 24),
        (BROTLI_PARAM_LGBLOCK, 24),
        (BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING, 1),
        (BROTLI_PARAM_SIZE_HINT, 1 << 30),
    ];
    open(cx, args.get(0), 0, || {
        let mut encoder = Metered::new(|meter| BrotliEncoderStateStruct::new(meter.clone()));
        for ((parameter, limit), value) in limits.into_iter().zip(args.skip(1).iter()) {
            if !value.is_undefined() {
                encoder.state.set_parameter(parameter, size(value).min(limit) as u32);
            }
        }
        encoder
    })
}

impl Codec for Metered<BrotliEncoderStateStruct<Meter>> {
    fn step(&mut self, input: &[u8], output: &mut [u8], flush: usize) -> Outcome {
        let operation = match flush {
            0 => BrotliEncoderOperation::BROTLI_OPERATION_PROCESS,
            2 => BrotliEncoderOperation::BROTLI_OPERATION_FINISH,
            _ => BrotliEncoderOperation::BROTLI_OPERATION_FLUSH,
        };
        let (mut read, mut written) = (0, 0);
        let succeeded = self.state.compress_stream(
            operation,
            &mut input.len(),
            input,
            &mut read,
            &mut output.len(),
            output,
            &mut written,
            &mut None,
            &mut |_, _, _, _| {},
        );
        match succeeded {
            true => Ok(Progress { read, written, has_ended: self.state.is_finished() }),
            false => Err(Failure::new("ERR_BROTLI_COMPRESSION_FAILED", "Compression failed")),
        }
    }

    fn measure(&self) -> Option<usize> {
        self.bytes()
    }
}

/// `openBrotliDecoder(owner)`. It refuses the extension for windows above 16 MB.
pub(super) fn open_decoder<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let make = |meter: &Meter| BrotliState::new_strict(meter.clone(), meter.clone(), meter.clone());
    open(cx, args.get(0), 0, || Metered::new(make))
}

impl Codec for Metered<BrotliState<Meter, Meter, Meter>> {
    fn step(&mut self, input: &[u8], output: &mut [u8], _flush: usize) -> Outcome {
        let (mut read, mut written) = (0, 0);
        let result = BrotliDecompressStream(
            &mut input.len(),
            &mut read,
            input,
            &mut output.len(),
            &mut written,
            output,
            &mut 0,
            &mut self.state,
        );
        if matches!(result, BrotliResult::ResultFailure) {
            let code = format!("{:?}", self.state.error_code).replace("BROTLI_DECODER", "ERR_");
            return Err(Failure::new(code, "Decompression failed"));
        }
        Ok(Progress { read, written, has_ended: matches!(result, BrotliResult::ResultSuccess) })
    }

    fn measure(&self) -> Option<usize> {
        self.bytes()
    }
}
