//! The server that DevTools attaches to.
//!
//! One thread accepts connections, and each connection has a thread that reads and one that writes.
//! The isolate's thread touches no socket, so no client can hold the program up.

mod address;
mod connection;
mod guard;
mod http;
mod link;
mod outbox;
mod pages;
mod waiting;

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Write};
use std::net::{Shutdown, SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub use address::Address;
use caroni_runtime::{Cx, Result};
use link::Link;
pub(crate) use outbox::Outbox;
pub use pages::Target;
use socket2::SockRef;
pub(crate) use waiting::stop_waiting;
pub use waiting::{wait_for_debugger, wait_for_disconnect};

use crate::domains::console;
use crate::session;

const MAX_CONNECTIONS: usize = 64;
/// How long to wait when a connection cannot be accepted, as for lack of file descriptors.
const RETRY_DELAY: Duration = Duration::from_millis(100);

/// What the server's threads share.
struct Endpoint {
    listener: TcpListener,
    /// The host as the user gave it, and the port that was bound.
    address: Address,
    is_exposed: bool,
    /// The path of the WebSocket. Who knows it can run code.
    id: String,
    target: Target,
    link: Link,
    is_closed: AtomicBool,
}

struct Server {
    endpoint: Arc<Endpoint>,
    acceptor: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Running(RefCell<Option<Server>>);

/// Starts the isolate's server, in place of any other, and announces it on the standard error.
pub fn open(cx: &mut Cx<'_>, address: &Address, target: Target) -> Result<io::Result<()>> {
    close(cx)?;
    let server = match Server::start(address, target, Link::new(cx.interrupts().clone())) {
        Ok(server) => server,
        Err(error) => return Ok(Err(error)),
    };
    tell(server.endpoint.announcement());
    cx.state::<Running>().0.replace(Some(server));
    session::inspect_this_realm(cx);
    console::tap(cx).map(Ok)
}

/// Frees the port, and hangs up on the clients.
pub fn close(cx: &mut Cx<'_>) -> Result<()> {
    cx.state::<Running>().0.take();
    session::ids(cx).into_iter().try_for_each(|id| {
        session::with(cx, id, |cx, it| it.outbox.map_or(Ok(()), |_| session::close(cx, id)))
    })
}

/// The `ws://` address of the server, if that is running.
pub fn url(cx: &Cx<'_>) -> Option<String> {
    endpoint(cx).map(|endpoint| endpoint.url())
}

fn endpoint(cx: &Cx<'_>) -> Option<Arc<Endpoint>> {
    cx.state::<Running>().0.borrow().as_ref().map(|server| server.endpoint.clone())
}

fn tell(news: impl Display) {
    // There is nowhere else to say that this failed.
    let _ = io::stderr().write_all(format!("{news}\n").as_bytes());
}

impl Server {
    fn start(address: &Address, target: Target, link: Link) -> io::Result<Self> {
        let listener = TcpListener::bind((&*address.host, address.port))?;
        let bound = listener.local_addr()?;
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(io::Error::other)?;
        let endpoint = Arc::new(Endpoint {
            listener,
            address: Address { host: address.host.clone(), port: bound.port() },
            is_exposed: is_exposed(bound),
            id: uuid::Builder::from_random_bytes(random).into_uuid().to_string(),
            target,
            link,
            is_closed: AtomicBool::new(false),
        });
        let accepting = endpoint.clone();
        let acceptor = spawn(move || accepting.accept())?;
        Ok(Self { endpoint, acceptor: Some(acceptor) })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.endpoint.is_closed.store(true, SeqCst);
        // Shutting a listener down frees its port, and fails the `accept` that waits on it.
        if SockRef::from(&self.endpoint.listener).shutdown(Shutdown::Both).is_ok() {
            self.acceptor.take().map(JoinHandle::join);
        }
    }
}

impl Endpoint {
    fn url(&self) -> String {
        format!("ws://{}/{}", self.address, self.id)
    }

    fn announcement(&self) -> String {
        let (url, host) = (self.url(), &self.address.host);
        let mut text = format!("Debugger listening on {url}\nOpen chrome://inspect to attach.");
        if self.is_exposed {
            text += &format!(
                "\nWarning: {host} is not a loopback address. Whoever can reach this port can run \
                 any code in this process."
            );
        }
        text
    }

    fn accept(self: Arc<Self>) {
        let mut connections: Vec<JoinHandle<()>> = Vec::new();
        while !self.is_closed.load(SeqCst) {
            match self.listener.accept() {
                Ok((stream, _)) => {
                    connections.retain(|thread| !thread.is_finished());
                    if connections.len() < MAX_CONNECTIONS {
                        let endpoint = self.clone();
                        connections.extend(spawn(move || connection::serve(endpoint, stream)));
                    }
                }
                Err(_) if self.is_closed.load(SeqCst) => {}
                Err(_) => thread::sleep(RETRY_DELAY),
            }
        }
    }
}

fn is_exposed(bound: SocketAddr) -> bool {
    !bound.ip().to_canonical().is_loopback()
}

pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().name("caroni-inspector".into()).spawn(work)
}
