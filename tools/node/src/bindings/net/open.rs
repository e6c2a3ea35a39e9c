//! Making sockets. An address is an IP address and a port, or a path and `undefined`.

use std::fs::File;
use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr, SocketAddrV6};

use caroni_runtime::*;
use nix::errno::Errno;
use socket2::{SockAddr, Socket, Type};

use super::{socket_of, wrap};
use crate::LISTENING_FILE_VARIABLE;
use crate::arguments::short_string;

/// `listen(address, port, backlog, isOnlyIpv6, reusesPort)`
pub(super) fn listen<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let name = short_string(cx, "address", args.get(0))?;
    let backlog = cx.to_int32(args.get(2))?;
    let listener = address(&name, args.get(1)).and_then(|address| {
        let socket = open(&address)?;
        if address.is_ipv6() {
            socket.set_only_v6(args.get(3).to_boolean())?;
        }
        if args.get(4).to_boolean() {
            socket.set_reuse_port(true)?;
        }
        socket.set_reuse_address(true)?;
        socket.bind(&address)?;
        socket.listen(backlog)?;
        // The program does not depend on whoever watches it.
        let _ = announce(&socket.local_addr()?.as_socket().map_or(name, |it| it.to_string()));
        Ok(socket)
    });
    wrap(cx, listener)
}

/// `accept(listener)`
pub(super) fn accept<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let accepted = socket_of(args.get(0)).and_then(|listener| listener.accept());
    wrap(cx, accepted.and_then(|(socket, _)| socket.set_nonblocking(true).map(|()| socket)))
}

/// `connect(address, port, localAddress, localPort)` only starts to. The socket becomes writable
/// when that has succeeded or failed.
pub(super) fn connect<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let remote = short_string(cx, "address", args.get(0))?;
    let local = Some(args.get(2)).filter(|it| !it.is_undefined());
    let local = local.map(|it| short_string(cx, "localAddress", it)).transpose()?;
    let socket = address(&remote, args.get(1)).and_then(|remote| {
        let socket = open(&remote)?;
        if let Some(local) = local {
            socket.bind(&address(&local, args.get(3))?)?;
        }
        match socket.connect(&remote) {
            Err(error) if error.raw_os_error() != Some(Errno::EINPROGRESS as i32) => Err(error),
            _ => Ok(socket),
        }
    });
    wrap(cx, socket)
}

fn open(address: &SockAddr) -> io::Result<Socket> {
    let socket = Socket::new(address.domain(), Type::STREAM, None)?;
    socket.set_nonblocking(true).map(|()| socket)
}

fn address(name: &str, port: Local<'_>) -> io::Result<SockAddr> {
    let Some(port) = port.as_number().map(|port| port as u16) else { return SockAddr::unix(name) };
    let (ip, zone) = name.split_once('%').map_or((name, None), |(ip, zone)| (ip, Some(zone)));
    Ok(match (ip.parse().map_err(|_| Errno::EINVAL)?, zone) {
        (IpAddr::V6(ip), Some(zone)) => {
            let scope = zone.parse().or_else(|_| nix::net::if_::if_nametoindex(zone))?;
            SocketAddrV6::new(ip, port, 0, scope).into()
        }
        (ip, _) => SocketAddr::new(ip, port).into(),
    })
}

/// Tells a subcommand with `--load` that it can start.
fn announce(address: &str) -> io::Result<()> {
    let Some(path) = std::env::var_os(LISTENING_FILE_VARIABLE) else { return Ok(()) };
    File::options()
        .create(true)
        .append(true)
        .open(path)?
        .write_all(format!("{address}\n").as_bytes())
}
