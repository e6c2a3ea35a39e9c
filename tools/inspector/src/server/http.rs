//! As much of HTTP as the server needs: one request a connection, without a body.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_HEADERS: usize = 64;
const TIME_FOR_HEAD: Duration = Duration::from_secs(10);
const TIME_TO_HANG_UP: Duration = Duration::from_secs(1);

pub(super) struct Request {
    pub(super) method: String,
    /// Without the query.
    pub(super) path: String,
    headers: Vec<(String, String)>,
    /// What the client has sent after the head.
    pub(super) rest: Vec<u8>,
}

pub(super) struct Response {
    status: &'static str,
    content_type: &'static str,
    body: String,
}

impl Request {
    pub(super) fn read(stream: &TcpStream) -> Result<Self, Response> {
        let mut reader = Until { stream, deadline: Instant::now() + TIME_FOR_HEAD };
        let (mut buffer, mut filled) = (vec![0; MAX_HEAD_BYTES], 0);
        while filled < buffer.len() {
            match reader.read(&mut buffer[filled..]) {
                Ok(count @ 1..) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                _ => return Err(Response::error("408 Request Timeout", "The request did not end")),
            }
            if let Some(request) = Self::parse(&buffer[..filled])? {
                return Ok(request);
            }
        }
        Err(Response::error("431 Request Header Fields Too Large", "The request is too large"))
    }

    fn parse(bytes: &[u8]) -> Result<Option<Self>, Response> {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut head = httparse::Request::new(&mut headers);
        let status =
            head.parse(bytes).map_err(|error| Response::bad_request(&error.to_string()))?;
        let httparse::Status::Complete(length) = status else { return Ok(None) };
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Ok(Some(Self {
            method: head.method.unwrap_or_default().into(),
            path: head.path.and_then(|path| path.split('?').next()).unwrap_or_default().into(),
            headers: head.headers.iter().map(|it| (it.name.into(), text(it.value))).collect(),
            rest: bytes[length..].into(),
        }))
    }

    pub(super) fn headers(&self, name: &str) -> impl Iterator<Item = &str> {
        let named = self.headers.iter().filter(move |(key, _)| key.eq_ignore_ascii_case(name));
        named.map(|(_, value)| value.as_str())
    }

    /// The value of a header that is there exactly once.
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        let mut values = self.headers(name);
        values.next().filter(|_| values.next().is_none())
    }
}

impl Response {
    pub(super) fn json(body: serde_json::Value) -> Self {
        Self { status: "200 OK", content_type: "application/json", body: format!("{body:#}\n") }
    }

    pub(super) fn error(status: &'static str, reason: &str) -> Self {
        Self { status, content_type: "text/plain", body: format!("{reason}\n") }
    }

    pub(super) fn bad_request(reason: &str) -> Self {
        Self::error("400 Bad Request", reason)
    }

    pub(super) fn send(self, mut stream: &TcpStream) -> io::Result<()> {
        let Self { status, content_type, body } = self;
        let response = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {content_type}; charset=UTF-8\r\n\
             Content-Length: {}\r\nCache-Control: no-cache\r\nX-Content-Type-Options: nosniff\r\n\
             Connection: close\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(response.as_bytes())
    }
}

/// Ends a connection. Closing one with unread input would reset it, and the client could lose what
/// it was last told.
pub(super) fn hang_up(stream: &TcpStream) -> io::Result<()> {
    stream.shutdown(Shutdown::Write)?;
    let mut unread = Until { stream, deadline: Instant::now() + TIME_TO_HANG_UP };
    io::copy(&mut unread, &mut io::sink()).map(drop)
}

/// Reads until a deadline, however slowly the client writes.
struct Until<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for Until<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now());
        self.stream.set_read_timeout(Some(left.ok_or(io::ErrorKind::TimedOut)?))?;
        self.stream.read(buffer)
    }
}
