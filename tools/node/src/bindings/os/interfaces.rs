//! The addresses of the network interfaces that are up.

use std::net::IpAddr;

use caroni_runtime::*;
use nix::ifaddrs::{InterfaceAddress, getifaddrs};
use nix::net::if_::InterfaceFlags;
use nix::sys::socket::SockaddrStorage;

use super::table;
use crate::system_error::SystemError;

/// For each: its name, address, mask, prefix length, hardware address, scope, and whether it is a
/// loopback.
pub(super) fn list<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    let all = getifaddrs().map_err(|errno| SystemError::new(errno, "getifaddrs").throw(cx))?;
    let is_up = InterfaceFlags::IFF_UP | InterfaceFlags::IFF_RUNNING;
    let all = Vec::from_iter(all.filter(|it| it.flags.contains(is_up)));
    table(cx, all.iter().filter_map(|interface| describe(interface, &all)))
}

fn describe(interface: &InterfaceAddress, all: &[InterfaceAddress]) -> Option<[String; 7]> {
    let (address, mask) = (interface.address?, ip_of(interface.netmask?)?);
    let prefix = match mask {
        IpAddr::V4(mask) => mask.to_bits().count_ones(),
        IpAddr::V6(mask) => mask.to_bits().count_ones(),
    };
    let hardware = (all.iter().filter(|other| other.interface_name == interface.interface_name))
        .find_map(|other| other.address?.as_link_addr()?.addr());
    Some([
        interface.interface_name.clone(),
        ip_of(address)?.to_string(),
        mask.to_string(),
        prefix.to_string(),
        hardware.unwrap_or_default().map(|byte| format!("{byte:02x}")).join(":"),
        address.as_sockaddr_in6().map_or(0, |it| it.scope_id()).to_string(),
        interface.flags.contains(InterfaceFlags::IFF_LOOPBACK).to_string(),
    ])
}

fn ip_of(address: SockaddrStorage) -> Option<IpAddr> {
    (address.as_sockaddr_in().map(|it| it.ip().into()))
        .or_else(|| address.as_sockaddr_in6().map(|it| it.ip().into()))
}
