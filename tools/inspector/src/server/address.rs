//! Where the server listens.

use std::fmt;
use std::net::Ipv6Addr;
use std::str::FromStr;

/// A host and a port. It parses from `HOST:PORT`, or from either alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// A name or an IP address, without brackets.
    pub host: String,
    /// 0 lets the system choose.
    pub port: u16,
}

impl Default for Address {
    /// As in Node, and where `chrome://inspect` looks.
    fn default() -> Self {
        Self { host: "127.0.0.1".into(), port: 9229 }
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (host, port) = match text.rsplit_once(':') {
            _ if text.bytes().all(|byte| byte.is_ascii_digit()) => ("", Some(text)),
            Some((host, port)) if !text.ends_with(']') => (host, Some(port)),
            _ => (text, None),
        };
        let is_name = |byte: u8| byte.is_ascii_alphanumeric() || b".-_".contains(&byte);
        let default = Self::default();
        let host = match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(inner) if inner.parse::<Ipv6Addr>().is_ok() => inner.into(),
            _ if host.is_empty() => default.host,
            _ if host.bytes().all(is_name) && !host.starts_with('-') => host.into(),
            _ => return Err("expected [HOST:]PORT, with an IPv6 address in brackets"),
        };
        let port = port.map_or(Ok(default.port), str::parse);
        Ok(Self { host, port: port.map_err(|_| "expected a port from 0 to 65535")? })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { host, port } if host.contains(':') => write!(formatter, "[{host}]:{port}"),
            Self { host, port } => write!(formatter, "{host}:{port}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_part_may_be_left_out() {
        let cases = [
            ("0", "127.0.0.1:0"),
            (":81", "127.0.0.1:81"),
            ("localhost", "localhost:9229"),
            ("127.0.0.2:81", "127.0.0.2:81"),
            ("[::1]", "[::1]:9229"),
            ("[::1]:81", "[::1]:81"),
        ];
        for (text, meant) in cases {
            assert_eq!(text.parse::<Address>().unwrap().to_string(), meant);
        }
        for text in ["", "-1", "65536", "host:", "host:x", "::1", "[host]", "a/b:1", "a b"] {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }
}
