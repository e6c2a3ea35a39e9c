//! The system's resolver, which blocks, and so runs on the pool.

use std::io;
use std::net::SocketAddr;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;
use dns_lookup::{AddrInfoHints, LookupError, LookupErrorKind, getaddrinfo, getnameinfo};
use socket2::{Domain, Type};

use crate::arguments::short_string;
use crate::event_loop::pool;
use crate::system_error;

/// Each calls back with `null`, and then an array of strings or the code of an error.
pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[Property::method("lookup", 4, lookup), Property::method("lookupService", 3, lookup_service)],
);

type Answer = std::result::Result<Vec<String>, LookupError>;

/// `lookup(host, family, hints, callback)` finds addresses.
fn lookup<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let host = short_string(cx, "hostname", args.get(0))?;
    let address = match cx.to_int32(args.get(1))? {
        4 => Domain::IPV4.into(),
        6 => Domain::IPV6.into(),
        _ => 0,
    };
    let flags = cx.to_int32(args.get(2))?;
    let hints = AddrInfoHints { flags, address, socktype: Type::STREAM.into(), protocol: 0 };
    let held = host.capacity();
    let work = move || {
        let host = url::quirks::domain_to_ascii(&host);
        let found = getaddrinfo(Some(&host), None, Some(hints))?;
        Ok(found.flatten().map(|it| it.sockaddr.ip().to_string()).collect())
    };
    pool::spawn(cx, args.get(3), held, work, answer).map(|()| cx.undefined())
}

/// `lookupService(address, port, callback)` finds the names of the host and the service.
fn lookup_service<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (ip, port) = (short_string(cx, "address", args.get(0))?, cx.to_uint32(args.get(1))?);
    let held = ip.capacity();
    let work = move || {
        let ip = ip.parse().map_err(|_| io::Error::from(io::ErrorKind::InvalidInput))?;
        let address = SocketAddr::new(ip, port as u16);
        getnameinfo(&address, nix::libc::NI_NAMEREQD).map(|(host, service)| vec![host, service])
    };
    pool::spawn(cx, args.get(2), held, work, answer).map(|()| cx.undefined())
}

fn answer<'s>(cx: &mut Cx<'s>, answer: Answer) -> Result<Local<'s>> {
    match answer {
        Ok(names) => {
            let names = names.iter().map(|name| Ok(cx.new_string(name)?.upcast()));
            let names: Vec<_> = names.collect::<Result<_>>()?;
            Ok(cx.new_array(&names)?.upcast())
        }
        Err(error) => Ok(cx.new_string(&code(error))?.upcast()),
    }
}

fn code(error: LookupError) -> String {
    match error.kind() {
        LookupErrorKind::NoName | LookupErrorKind::NoData => "ENOTFOUND",
        LookupErrorKind::Again => "EAI_AGAIN",
        LookupErrorKind::Badflags => "EAI_BADFLAGS",
        LookupErrorKind::Family => "EAI_FAMILY",
        LookupErrorKind::Memory => "EAI_MEMORY",
        LookupErrorKind::System | LookupErrorKind::IO => {
            return system_error::code(system_error::errno(&error.into()));
        }
        _ => "EAI_FAIL",
    }
    .into()
}
