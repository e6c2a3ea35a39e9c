//! The lines of HTTP/1, which `httparse` reads. `lib/internal/http/parser.js` keeps the state.
//!
//! Each function takes a buffer, a start, an end, and the most bytes that the lines may have. It
//! gives `undefined` if they are not complete, the code of an error, or an array that starts with
//! the number of bytes that they took.

mod framing;

use std::cell::RefCell;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;
use framing::{Fault, Framing};
use httparse::{EMPTY_HEADER, Header, Request, Response, Status};
use memchr::memchr_iter;

use crate::binary::{Binary, size};

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("parseRequestHead", 4, |cx, args| parse(cx, args, request_head)),
        Property::method("parseResponseHead", 4, |cx, args| parse(cx, args, response_head)),
        Property::method("parseTrailers", 4, |cx, args| parse(cx, args, trailers)),
        Property::method("parseChunkSize", 4, |cx, args| parse(cx, args, chunk_size)),
    ],
);

/// Most heads fit in so many bytes. What follows them need not be copied.
const FIRST_TRY: usize = 1024;

type Parsed<'s> = std::result::Result<Option<Local<'s, JsArray>>, Failure>;

enum Failure {
    Fault(Fault),
    Throw(Throw),
}

#[derive(Default)]
struct Input(RefCell<Vec<u8>>);

fn parse<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    lines: fn(&mut Cx<'s>, &[u8]) -> Parsed<'s>,
) -> Result<Local<'s>> {
    let buffer = Binary::new(cx, args.get(0))?;
    let [start, end, limit] = [1, 2, 3].map(|index| size(args.get(index)));
    let available = buffer.part(cx, start..end).len();
    let mut input = cx.state::<Input>().0.take();
    let mut length = FIRST_TRY;
    let parsed = loop {
        length = length.min(available).min(limit);
        // The script may have set any limit.
        let _charge = (length > 64 * FIRST_TRY).then(|| cx.charge(8 * length)).transpose()?;
        input.resize(length, 0);
        buffer.part(cx, start..start + length).read(&mut input);
        match lines(cx, &input) {
            Ok(None) if length == limit => break Err(Fault::HeaderOverflow.into()),
            Ok(None) if length < available => length *= 4,
            parsed => break parsed,
        }
    };
    input.shrink_to(FIRST_TRY);
    if input.capacity() <= FIRST_TRY {
        cx.state::<Input>().0.replace(input);
    }
    match parsed {
        Ok(array) => Ok(array.map_or(cx.undefined(), Local::upcast)),
        Err(Failure::Fault(fault)) => Ok(cx.intern_str(fault.code())?.upcast()),
        Err(Failure::Throw(throw)) => Err(throw),
    }
}

/// `[length, rawHeaders, bodyLength, flags, minorVersion, method, target]`
fn request_head<'s>(cx: &mut Cx<'s>, input: &[u8]) -> Parsed<'s> {
    framing::check_method(input)?;
    let mut headers = room_for_headers(input);
    let mut request = Request::new(&mut headers);
    let status = request.parse(input).map_err(|error| match (request.method, request.path) {
        (None, _) => Fault::InvalidMethod,
        (_, None) => Fault::InvalidUrl,
        _ => error.into(),
    })?;
    let Status::Complete(length) = status else { return Ok(None) };
    let (method, target) = request.method.zip(request.path).unwrap_or_default();
    framing::check_target(method, target)?;
    let (method, target) = (cx.intern_str(method)?.upcast(), latin1(cx, target.as_bytes())?);
    let minor = request.version.unwrap_or(1);
    let framing = Framing::of_request(request.headers, minor)?;
    head(cx, &input[..length], request.headers, framing, minor, [method, target])
}

/// `[length, rawHeaders, bodyLength, flags, minorVersion, status, reason]`
fn response_head<'s>(cx: &mut Cx<'s>, input: &[u8]) -> Parsed<'s> {
    let mut headers = room_for_headers(input);
    let mut response = Response::new(&mut headers);
    let Status::Complete(length) = response.parse(input).map_err(Fault::from)? else {
        return Ok(None);
    };
    let status = cx.value(i32::from(response.code.unwrap_or_default()));
    let reason = latin1(cx, response.reason.unwrap_or_default().as_bytes())?;
    let minor = response.version.unwrap_or(1);
    let framing = Framing::of_response(response.headers, minor)?;
    head(cx, &input[..length], response.headers, framing, minor, [status, reason])
}

fn head<'s>(
    cx: &mut Cx<'s>,
    lines: &[u8],
    headers: &[Header<'_>],
    framing: Framing,
    minor_version: u8,
    [first, second]: [Local<'s>; 2],
) -> Parsed<'s> {
    // Blank lines between messages frame nothing.
    framing::check_line_ends(lines.trim_ascii_start())?;
    let headers = raw_headers(cx, headers)?;
    let [length, body, flags, minor] =
        [lines.len() as f64, framing.body_length(), framing.flags.into(), minor_version.into()]
            .map(|number| cx.value(number));
    Ok(Some(cx.new_array(&[length, headers, body, flags, minor, first, second])?))
}

/// `[length, rawTrailers]`
fn trailers<'s>(cx: &mut Cx<'s>, input: &[u8]) -> Parsed<'s> {
    let mut headers = room_for_headers(input);
    let status = httparse::parse_headers(input, &mut headers).map_err(Fault::from)?;
    let Status::Complete((length, headers)) = status else { return Ok(None) };
    framing::check_line_ends(&input[..length])?;
    framing::check_trailers(headers)?;
    let headers = raw_headers(cx, headers)?;
    Ok(Some(cx.new_array(&[cx.value(length as f64), headers])?))
}

/// `[length, size]`
fn chunk_size<'s>(cx: &mut Cx<'s>, input: &[u8]) -> Parsed<'s> {
    let Some((length, size)) = framing::chunk_size(input)? else { return Ok(None) };
    Ok(Some(cx.new_array(&[cx.value(length as f64), cx.value(size as f64)])?))
}

fn room_for_headers(input: &[u8]) -> Vec<Header<'_>> {
    vec![EMPTY_HEADER; memchr_iter(b'\n', input).count()]
}

fn raw_headers<'s>(cx: &mut Cx<'s>, headers: &[Header<'_>]) -> Result<Local<'s>> {
    let mut texts = Vec::with_capacity(2 * headers.len());
    for Header { name, value } in headers {
        texts.extend([latin1(cx, name.as_bytes())?, latin1(cx, value)?]);
    }
    Ok(cx.new_array(&texts)?.upcast())
}

fn latin1<'s>(cx: &mut Cx<'s>, bytes: &[u8]) -> Result<Local<'s>> {
    Ok(cx.new_string_from(Chars::Latin1(bytes))?.upcast())
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Throw> for Failure {
    fn from(throw: Throw) -> Self {
        Self::Throw(throw)
    }
}
