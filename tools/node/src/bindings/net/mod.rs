//! Stream sockets that never block. `lib/internal/net/handle.js` is their only user.
//!
//! Failure is common here, and is often no error to the script, so a function that fails returns a
//! negative `errno` and throws nothing.

mod open;
mod transfer;

use std::cell::{Ref, RefCell};
use std::io;
use std::net::Shutdown;
use std::os::fd::AsRawFd;
use std::time::Duration;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;
use mio::Interest;
use mio::event::Event;
use mio::unix::SourceFd;
use nix::errno::Errno;
use socket2::{SockAddr, Socket, TcpKeepalive};

use crate::event_loop::{Watch, with_registry};
use crate::system_error;

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("listen", 5, open::listen),
        Property::method("accept", 1, open::accept),
        Property::method("connect", 4, open::connect),
        Property::method("read", 2, transfer::read),
        Property::method("write", 4, transfer::write),
        Property::method("watch", 2, watch),
        Property::method("pollAgain", 1, poll_again),
        Property::method("setReferenced", 2, set_referenced),
        Property::method("close", 1, close),
        Property::method("addressOf", 2, address_of),
        Property::method("descriptorOf", 1, |cx, args| status(cx, args, |it| Ok(it.as_raw_fd()))),
        Property::method("takeError", 1, |cx, args| {
            status(cx, args, |socket| socket.take_error()?.map_or(Ok(0), Err))
        }),
        Property::method("shutdown", 1, |cx, args| {
            act(cx, args, |it| it.shutdown(Shutdown::Write))
        }),
        Property::method("resetOnClose", 1, |cx, args| {
            act(cx, args, |socket| socket.set_linger(Some(Duration::ZERO)))
        }),
        Property::method("setNoDelay", 2, |cx, args| {
            act(cx, args, |socket| socket.set_tcp_nodelay(args.get(1).to_boolean()))
        }),
        Property::method("setKeepAlive", 3, set_keep_alive),
        Property::method("describeError", 1, |cx, args| {
            let errno = Errno::from_raw(cx.to_int32(args.get(0))?.saturating_neg());
            let code = cx.new_string(&system_error::code(errno))?.upcast();
            let reason = cx.new_string(&system_error::reason(errno))?.upcast();
            Ok(cx.new_array(&[code, reason])?.upcast())
        }),
    ],
);

/// About what a socket holds outside the heap, with its entry in the event loop.
const SOCKET_BYTES: usize = 192;

// The bits of what `onReady` is given.
const READABLE: i32 = 1;
const WRITABLE: i32 = 2;
/// The peer has ended or failed, so that a short read does not mean that there is no more to learn.
const HUNG_UP: i32 = 4;

/// The value of a [`Foreign`].
struct Descriptor {
    socket: RefCell<Option<Socket>>,
    watch: RefCell<Option<Watch>>,
}

impl Descriptor {
    fn of(value: Local<'_>) -> Option<&Self> {
        value.cast::<Foreign>()?.get()
    }
}

fn socket_of(value: Local<'_>) -> io::Result<Ref<'_, Socket>> {
    let open = Descriptor::of(value)
        .and_then(|it| Ref::filter_map(it.socket.borrow(), Option::as_ref).ok());
    Ok(open.ok_or(Errno::EBADF)?)
}

fn wrap<'s>(cx: &mut Cx<'s>, socket: io::Result<Socket>) -> Result<Local<'s>> {
    match socket {
        Ok(socket) => {
            let descriptor = Descriptor { socket: Some(socket).into(), watch: None.into() };
            let charge = cx.charge(SOCKET_BYTES)?;
            Ok(cx.new_named_foreign("socket descriptor", descriptor, charge)?.upcast())
        }
        Err(error) => Ok(failure(cx, &error)),
    }
}

fn failure<'s>(cx: &Cx<'s>, error: &io::Error) -> Local<'s> {
    cx.value(-(system_error::errno(error) as i32))
}

/// Applies `call` to the socket that is the first argument.
fn status<'s>(
    cx: &Cx<'s>,
    args: Args<'s>,
    call: impl FnOnce(&Socket) -> io::Result<i32>,
) -> Result<Local<'s>> {
    let result = socket_of(args.get(0)).and_then(|socket| call(&socket));
    Ok(result.map_or_else(|error| failure(cx, &error), |number| cx.value(number)))
}

fn act<'s>(
    cx: &Cx<'s>,
    args: Args<'s>,
    call: impl FnOnce(&Socket) -> io::Result<()>,
) -> Result<Local<'s>> {
    status(cx, args, |socket| call(socket).map(|()| 0))
}

/// `watch(descriptor, owner)` has the loop keep `owner`, and call its `onReady`, until `close`.
fn watch<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let Some(descriptor) = Descriptor::of(args.get(0)) else { return act(cx, args, |_| Ok(())) };
    let watch = Watch::new(cx, args.get(1), on_ready)?;
    watch.set_referenced(cx, false);
    let token = watch.token();
    descriptor.watch.replace(Some(watch));
    act(cx, args, |socket| {
        let source = &mut SourceFd(&socket.as_raw_fd());
        with_registry(cx, |it| it.register(source, token, Interest::READABLE | Interest::WRITABLE))
    })
}

/// Has the next turn report what is ready, although no edge may come.
fn poll_again<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let token =
        Descriptor::of(args.get(0)).and_then(|it| it.watch.borrow().as_ref().map(Watch::token));
    act(cx, args, |socket| {
        let (source, token) = (&mut SourceFd(&socket.as_raw_fd()), token.ok_or(Errno::EBADF)?);
        with_registry(cx, |it| {
            it.reregister(source, token, Interest::READABLE | Interest::WRITABLE)
        })
    })
}

fn on_ready<'s>(cx: &mut Cx<'s>, owner: Local<'s>, event: &Event) -> Result<()> {
    let mut bits = 0;
    if event.is_readable() {
        bits |= READABLE;
    }
    if event.is_writable() || event.is_write_closed() || event.is_error() {
        bits |= WRITABLE;
    }
    if event.is_read_closed() || event.is_error() {
        bits |= READABLE | HUNG_UP;
    }
    cx.invoke(owner, "onReady", &[cx.value(bits)]).map(drop)
}

fn set_referenced<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if let Some(descriptor) = Descriptor::of(args.get(0)) {
        descriptor
            .watch
            .borrow()
            .iter()
            .for_each(|it| it.set_referenced(cx, args.get(1).to_boolean()));
    }
    Ok(cx.undefined())
}

fn close<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if let Some(descriptor) = Descriptor::of(args.get(0)) {
        descriptor.socket.take();
        descriptor.watch.take().map_or(Ok(()), |watch| watch.close(cx))?;
    }
    Ok(cx.undefined())
}

/// `addressOf(descriptor, isPeer)` is `[address, port]`, or `undefined` if there is no IP address.
fn address_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let end = if args.get(1).to_boolean() { Socket::peer_addr } else { Socket::local_addr };
    let address = socket_of(args.get(0)).and_then(|socket| end(&socket)).ok();
    let Some(address) = address.as_ref().and_then(SockAddr::as_socket) else {
        return Ok(cx.undefined());
    };
    let ip = cx.new_string(&address.ip().to_string())?.upcast();
    Ok(cx.new_array(&[ip, cx.value(i32::from(address.port()))])?.upcast())
}

/// `setKeepAlive(descriptor, isOn, idleSeconds)`, where 0 leaves the system's time.
fn set_keep_alive<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (is_on, seconds) = (args.get(1).to_boolean(), cx.to_uint32(args.get(2))?);
    act(cx, args, |socket| match seconds {
        1.. if is_on => {
            let probes = TcpKeepalive::new().with_interval(Duration::from_secs(1)).with_retries(10);
            socket.set_tcp_keepalive(&probes.with_time(Duration::from_secs(seconds.into())))
        }
        _ => socket.set_keepalive(is_on),
    })
}
