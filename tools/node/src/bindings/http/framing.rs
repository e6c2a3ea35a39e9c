//! Where a message ends (RFC 9112, section 6). What a proxy in front might read otherwise is refused.

use httparse::{Error, Header, Status};

// The bits of `Framing::flags`.
const KEEP_ALIVE: u8 = 1;
const UPGRADE: u8 = 2;
const HAS_HOST: u8 = 4;
const HAS_EXPECT: u8 = 8;

/// The last that a script can count.
const MAX_LENGTH: u64 = (1 << 53) - 1;

#[derive(Clone, Copy)]
pub(super) enum Fault {
    HeaderOverflow,
    InvalidChunkSize,
    InvalidContentLength,
    InvalidHeaderToken,
    InvalidMethod,
    InvalidStatus,
    InvalidTransferEncoding,
    InvalidUrl,
    InvalidVersion,
    MissingCarriageReturn,
    UnexpectedContentLength,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Body {
    Unstated,
    Length(u64),
    Chunked,
    /// Its last transfer coding is not `chunked`.
    UntilClose,
}

#[derive(Clone, Copy)]
pub(super) struct Framing {
    body: Body,
    pub flags: u8,
}

impl Framing {
    pub fn of_request(headers: &[Header<'_>], minor_version: u8) -> Result<Self, Fault> {
        let framing = Self::of(headers, minor_version)?;
        match framing.body {
            Body::UntilClose => Err(Fault::InvalidTransferEncoding),
            Body::Unstated => Ok(Self { body: Body::Length(0), ..framing }),
            _ => Ok(framing),
        }
    }

    /// The caller knows whether it has a body at all.
    pub fn of_response(headers: &[Header<'_>], minor_version: u8) -> Result<Self, Fault> {
        Self::of(headers, minor_version)
    }

    /// -1 if it is chunked, and infinite if it ends with the connection.
    pub fn body_length(self) -> f64 {
        match self.body {
            Body::Length(length) => length as f64,
            Body::Chunked => -1.0,
            Body::Unstated | Body::UntilClose => f64::INFINITY,
        }
    }

    fn of(headers: &[Header<'_>], minor_version: u8) -> Result<Self, Fault> {
        let (mut body, mut flags, mut has_upgrade) = (Body::Unstated, 0, false);
        let [mut close, mut keep_alive, mut upgrade] = [false; 3];
        for &Header { name, value } in headers {
            let is = |known: &str| name.eq_ignore_ascii_case(known);
            let tokens = value.split(|&byte| byte == b',').map(<[u8]>::trim_ascii);
            if is("content-length") {
                body = match body {
                    Body::Unstated => Body::Length(content_length(value)?),
                    Body::Length(_) => return Err(Fault::UnexpectedContentLength),
                    _ => return Err(Fault::InvalidContentLength),
                };
            } else if is("transfer-encoding") {
                for coding in tokens {
                    body = match body {
                        Body::Length(_) | Body::Chunked => {
                            return Err(Fault::InvalidTransferEncoding);
                        }
                        _ if coding.eq_ignore_ascii_case(b"chunked") => Body::Chunked,
                        _ => Body::UntilClose,
                    };
                }
            } else if is("connection") || is("proxy-connection") {
                for token in tokens {
                    close |= token.eq_ignore_ascii_case(b"close");
                    keep_alive |= token.eq_ignore_ascii_case(b"keep-alive");
                    upgrade |= token.eq_ignore_ascii_case(b"upgrade");
                }
            } else if is("host") {
                flags |= HAS_HOST;
            } else if is("expect") {
                flags |= HAS_EXPECT;
            } else {
                has_upgrade |= is("upgrade");
            }
        }
        if !close && (minor_version > 0 || keep_alive && body != Body::Chunked) {
            flags |= KEEP_ALIVE;
        }
        if upgrade && has_upgrade {
            flags |= UPGRADE;
        }
        Ok(Self { body, flags })
    }
}

fn content_length(value: &[u8]) -> Result<u64, Fault> {
    let digits = str::from_utf8(value).ok().filter(|it| !it.starts_with('+'));
    let length = digits.and_then(|it| it.parse().ok());
    length.filter(|&it| it <= MAX_LENGTH).ok_or(Fault::InvalidContentLength)
}

/// The length of the line, and the size that it states. `httparse` would take an empty line for 0,
/// and allows blanks after the size and any byte in an extension.
pub(super) fn chunk_size(input: &[u8]) -> Result<Option<(usize, u64)>, Fault> {
    let digits = input.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    if input.get(digits).is_some_and(|next| digits == 0 || !b";\r".contains(next)) {
        return Err(Fault::InvalidChunkSize);
    }
    let is_text = |byte: &u8| !byte.is_ascii_control() || *byte == b'\t';
    match httparse::parse_chunk_size(input) {
        Ok(Status::Partial) => Ok(None),
        Ok(Status::Complete((length, size @ ..=MAX_LENGTH)))
            if input[..length - 2].iter().all(is_text) =>
        {
            Ok(Some((length, size)))
        }
        _ => Err(Fault::InvalidChunkSize),
    }
}

/// `httparse` takes any word for a method. This also knows a bad one by its start.
pub(super) fn check_method(input: &[u8]) -> Result<(), Fault> {
    let mut method = input.trim_ascii_start().iter().take_while(|&&byte| byte != b' ');
    method
        .all(|&it| it.is_ascii_uppercase() || it == b'-')
        .then_some(())
        .ok_or(Fault::InvalidMethod)
}

/// A target is a path, a whole URL or `*`, or for `CONNECT` a host (RFC 9112, section 3.2).
pub(super) fn check_target(method: &str, target: &str) -> Result<(), Fault> {
    let is_scheme = |it: &str| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_url = || target.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme));
    let has_form = target.starts_with(['/', '*']) || method == "CONNECT" || is_url();
    (has_form && target.is_ascii()).then_some(()).ok_or(Fault::InvalidUrl)
}

/// A proxy that merges trailers into the head must not be given another framing.
pub(super) fn check_trailers(trailers: &[Header<'_>]) -> Result<(), Fault> {
    match Framing::of(trailers, 1)?.body {
        Body::Unstated => Ok(()),
        Body::Length(_) => Err(Fault::InvalidContentLength),
        Body::Chunked | Body::UntilClose => Err(Fault::InvalidTransferEncoding),
    }
}

/// `httparse` accepts a line feed by itself.
pub(super) fn check_line_ends(lines: &[u8]) -> Result<(), Fault> {
    let is_strict = memchr::memchr_iter(b'\n', lines).all(|at| lines[..at].ends_with(b"\r"));
    if is_strict { Ok(()) } else { Err(Fault::MissingCarriageReturn) }
}

impl Fault {
    /// As in Node.
    pub fn code(self) -> &'static str {
        match self {
            Self::HeaderOverflow => "HPE_HEADER_OVERFLOW",
            Self::InvalidChunkSize => "HPE_INVALID_CHUNK_SIZE",
            Self::InvalidContentLength => "HPE_INVALID_CONTENT_LENGTH",
            Self::InvalidHeaderToken => "HPE_INVALID_HEADER_TOKEN",
            Self::InvalidMethod => "HPE_INVALID_METHOD",
            Self::InvalidStatus => "HPE_INVALID_STATUS",
            Self::InvalidTransferEncoding => "HPE_INVALID_TRANSFER_ENCODING",
            Self::InvalidUrl => "HPE_INVALID_URL",
            Self::InvalidVersion => "HPE_INVALID_VERSION",
            Self::MissingCarriageReturn => "HPE_CR_EXPECTED",
            Self::UnexpectedContentLength => "HPE_UNEXPECTED_CONTENT_LENGTH",
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Status => Self::InvalidStatus,
            Error::Version => Self::InvalidVersion,
            Error::TooManyHeaders => Self::HeaderOverflow,
            _ => Self::InvalidHeaderToken,
        }
    }
}
