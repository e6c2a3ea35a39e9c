//! Keeps web pages away from the server.
//!
//! A page can open a WebSocket to any port, but its browser then names it in `Origin`. It can also
//! point its own domain at this machine and read `/json`, but that domain is then the `Host`.

use std::net::IpAddr;

use super::Address;

/// The schemes of DevTools' own pages.
const TRUSTED_ORIGINS: [&str; 2] = ["devtools://", "chrome-devtools://"];

/// Whether `header` names a server that was started on `own_host`. The port may have been
/// forwarded, and so may the address of a server that is exposed.
pub(super) fn is_own_host(header: &str, own_host: &str, is_exposed: bool) -> bool {
    let names_host = !header.starts_with(':') && header.parse::<u64>().is_err();
    let Some(Address { host, .. }) = header.parse().ok().filter(|_| names_host) else {
        return false;
    };
    let is_own = |ip: IpAddr| is_exposed || ip.to_canonical().is_loopback();
    host.parse().is_ok_and(is_own)
        || ["localhost", own_host].iter().any(|name| host.eq_ignore_ascii_case(name))
}

pub(super) fn is_trusted_origin(header: &str) -> bool {
    TRUSTED_ORIGINS.iter().any(|scheme| header.starts_with(scheme))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exposed_server_answers_to_other_addresses_and_none_to_other_names() {
        let answers = |header| [false, true].map(|it| is_own_host(header, "box", it));
        for header in ["localhost", "LOCALHOST:1", "127.0.0.1:9229", "[::1]:9229", "box:9229"] {
            assert_eq!(answers(header), [true, true], "{header}");
        }
        assert_eq!(answers("192.0.2.1:9229"), [false, true]);
        for header in
            ["", "9229", ":9229", "a.example", "localhost.a.example", "127.0.0.1.a.example"]
        {
            assert_eq!(answers(header), [false, false], "{header}");
        }
    }
}
