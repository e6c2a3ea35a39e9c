//! The thread that reads from one client.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

use super::http::{self, Request};
use super::{Endpoint, Outbox, pages, spawn, tell};
use crate::session::{self, Client};

const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// A client that takes nothing for this long is dropped, with what waits for it.
const WRITE_TIMEOUT: Duration = Duration::from_secs(60);

pub(super) fn serve(endpoint: Arc<Endpoint>, stream: TcpStream) {
    // An error means that the client has gone, which concerns nobody else.
    answer(&endpoint, &stream).and_then(|()| http::hang_up(&stream)).ok();
}

fn answer(endpoint: &Arc<Endpoint>, mut stream: &TcpStream) -> io::Result<()> {
    stream.set_write_timeout(Some(WRITE_TIMEOUT))?;
    stream.set_nodelay(true)?;
    let routed = Request::read(stream).and_then(|it| Ok((pages::route(endpoint, &it)?, it.rest)));
    let (handshake, rest) = match routed {
        Ok(upgrade) => upgrade,
        Err(response) => return response.send(stream),
    };
    stream.set_read_timeout(None)?;
    stream.write_all(handshake.as_bytes())?;

    let outbox = Arc::new(Outbox::new(stream.try_clone()?));
    let writing = outbox.clone();
    let writer = spawn(move || writing.deliver())?;
    attach(endpoint, &outbox, Wire { stream, outbox: &outbox }, rest);
    outbox.finish();
    writer.join().map_err(|_| io::ErrorKind::Other.into())
}

/// Serves a session from its start to its end.
fn attach(endpoint: &Arc<Endpoint>, outbox: &Arc<Outbox>, wire: Wire<'_>, rest: Vec<u8>) {
    let (server, sending) = (endpoint.clone(), outbox.clone());
    let opened = endpoint.link.call(move |cx| {
        let is_open = !server.is_closed.load(SeqCst);
        is_open.then(|| session::open(cx, Client::Remote(sending))).transpose()
    });
    let Some(id) = opened.flatten() else { return };
    tell("Debugger attached.");
    let limit = Some(MAX_MESSAGE_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let mut socket = WebSocket::from_partially_read(wire, rest, Role::Server, Some(config));
    // One request at a time, and none while replies pile up: so a client can make nothing grow.
    while outbox.wait_for_room() {
        let Some(message) = receive(&mut socket) else { break };
        outbox.note_sign_of_life();
        if let Message::Text(text) = message {
            endpoint.link.call(move |cx| session::dispatch(cx, id, &text));
        }
    }
    outbox.finish();
    endpoint.link.call(move |cx| session::close(cx, id));
}

/// The next message. At the end there is none, and a client that is at fault is told why.
fn receive(socket: &mut WebSocket<Wire<'_>>) -> Option<Message> {
    let (code, reason) = match socket.read() {
        Ok(Message::Binary(_)) => (CloseCode::Unsupported, "messages must be text".into()),
        Ok(message) => return Some(message),
        Err(Error::Capacity(_)) => {
            (CloseCode::Size, format!("a message may have {} MB", MAX_MESSAGE_BYTES >> 20))
        }
        Err(Error::Utf8(_)) => (CloseCode::Invalid, "messages must be UTF-8".into()),
        Err(Error::Protocol(_)) => (CloseCode::Protocol, "malformed frame".into()),
        Err(_) => return None,
    };
    socket.close(Some(CloseFrame { code, reason: reason.into() })).ok();
    None
}

/// The socket as the reader sees it. What that writes is whole control frames, which the outbox
/// puts between its own.
struct Wire<'a> {
    stream: &'a TcpStream,
    outbox: &'a Outbox,
}

impl Read for Wire<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.stream.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}

impl Write for Wire<'_> {
    fn write(&mut self, frames: &[u8]) -> io::Result<usize> {
        self.outbox.send_frames(frames.into());
        Ok(frames.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
