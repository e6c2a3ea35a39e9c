//! Compression, a step at a time. A step is short, and runs on the script's thread.

mod brotli;
mod deflate;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;

use crate::arguments::throw_with;
use crate::attachment;
use crate::binary::{ALL, Binary, Scratch, size};

/// The most input, and the most output, of a step.
const STEP_BYTES: usize = 32 << 10;

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("openDeflate", 6, deflate::open_deflate),
        Property::method("openInflate", 3, deflate::open_inflate),
        Property::method("openBrotliEncoder", 7, brotli::open_encoder),
        Property::method("openBrotliDecoder", 1, brotli::open_decoder),
        Property::method("setLevel", 2, set_level),
        Property::method("step", 6, step),
        Property::method("close", 1, close),
        Property::method("crc32", 2, crc32),
    ],
);

static PROGRESS: Record = Record { keys: &["read", "written", "isFull", "hasEnded"] };

trait Codec: Send {
    /// `flush` is one of the format's constants, of which 0 asks for nothing.
    fn step(&mut self, input: &[u8], output: &mut [u8], flush: usize) -> Outcome;

    /// Everything so far has been flushed.
    fn set_level(&mut self, _level: i32) {}

    /// The bytes that it holds, if that changes.
    fn measure(&self) -> Option<usize> {
        None
    }
}

type Outcome = std::result::Result<Progress, Failure>;
/// Nothing, once it is closed.
type State = Option<Box<dyn Codec>>;

struct Progress {
    read: usize,
    written: usize,
    has_ended: bool,
}

struct Failure {
    code: String,
    message: &'static str,
}

impl Failure {
    fn new(code: impl Into<String>, message: &'static str) -> Self {
        Self { code: code.into(), message }
    }

    fn throw(self, cx: &mut Cx<'_>) -> Throw {
        throw_with(cx, ErrorType::Error, self.message, &[("code", &self.code)])
    }
}

/// `bytes` is what the codec will hold.
fn open<'s, C: Codec + 'static>(
    cx: &mut Cx<'s>,
    owner: Local<'s>,
    bytes: usize,
    make: impl FnOnce() -> C,
) -> Result<Local<'s>> {
    let make = || -> State { Some(Box::new(make())) };
    attachment::attach(cx, owner, "CompressionState", size_of::<C>() + bytes, make).map(|()| owner)
}

/// `step(owner, input, inputStart, output, outputStart, flush)`. If the result `isFull`, there may
/// be more output even without more input.
fn step<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [owner, input, from, output, to, flush] = args.take();
    let mut state = attachment::borrow::<State>(cx, owner)?;
    let codec = state.as_mut().ok_or_else(|| cx.type_error("The zlib stream is closed"))?;
    let (input, output) = (Binary::new(cx, input)?, Binary::new(cx, output)?);
    let [from, to] = [from, to].map(|start| size(start)..size(start).saturating_add(STEP_BYTES));
    let flush = if from.end < input.bytes(cx).len() { 0 } else { size(flush) };
    let (input, room) = (input.copy(cx, from)?, output.part(cx, to.clone()).len());
    let mut produced = Scratch::new(cx, room)?;
    let Progress { read, written, has_ended } =
        codec.step(&input, &mut produced, flush).map_err(|failure| failure.throw(cx))?;
    output.part(cx, to).slice(0..written).write(&produced[..written]);
    if let Some(bytes) = codec.measure() {
        attachment::recharge(cx, owner, bytes)?;
    }
    let fields =
        [cx.value(read), cx.value(written), cx.value(written == room), cx.value(has_ended)];
    cx.new_record(&PROGRESS, &fields).map(Handle::upcast)
}

/// `setLevel(owner, level)`
fn set_level<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if let Some(codec) = attachment::borrow::<State>(cx, args.get(0))?.as_mut() {
        codec.set_level(deflate::level(args.get(1)));
    }
    Ok(cx.undefined())
}

/// `close(owner)` frees the codec without waiting for a collection.
fn close<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    attachment::borrow::<State>(cx, args.get(0))?.take();
    attachment::recharge(cx, args.get(0), size_of::<State>()).map(|()| cx.undefined())
}

/// `crc32(bytes, initial)`
fn crc32<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let mut sum = size(args.get(1)) as u32;
    Binary::new(cx, args.get(0))?.for_each_chunk(cx, ALL, |_, chunk| {
        sum = zlib_rs::crc32::crc32(sum, chunk);
        Ok(())
    })?;
    Ok(cx.value(sum))
}
