//! What the server answers to each HTTP request.

use serde_json::json;
use tungstenite::handshake::derive_accept_key;

use super::http::{Request, Response};
use super::{Endpoint, guard};

const FRONT_END: &str = "devtools://devtools/bundled/js_app.html?v8only=true";

/// How `chrome://inspect` lists the program.
pub struct Target {
    pub title: String,
    pub url: String,
}

/// Gives the reply that starts a WebSocket, or else the response that ends the connection.
pub(super) fn route(endpoint: &Endpoint, request: &Request) -> Result<String, Response> {
    let is_own =
        |host: &&str| guard::is_own_host(host, &endpoint.address.host, endpoint.is_exposed);
    let Some(host) = request.header("Host").filter(is_own) else {
        return Err(Response::error("403 Forbidden", "The Host is not this machine"));
    };
    if !request.headers("Origin").all(guard::is_trusted_origin) {
        return Err(Response::error("403 Forbidden", "Web pages may not use the inspector"));
    }
    if request.method != "GET" {
        return Err(Response::bad_request("Only GET is served"));
    }
    match request.path.trim_end_matches('/') {
        "/json" | "/json/list" => Err(list(endpoint, host)),
        "/json/version" => Err(Response::json(json!({
            "Browser": concat!("Caroni/v", env!("CARGO_PKG_VERSION")),
            "Protocol-Version": "1.1",
        }))),
        path if path.strip_prefix('/') == Some(&endpoint.id) => upgrade(request),
        _ => Err(Response::error("404 Not Found", "/json/list has the address of the inspector")),
    }
}

/// The addresses have the `host` by which the client knows the server, which a tunnel changes.
fn list(endpoint: &Endpoint, host: &str) -> Response {
    let Endpoint { id, target, .. } = endpoint;
    Response::json(json!([{
        "description": "Caroni instance",
        "devtoolsFrontendUrl": format!("{FRONT_END}&ws={host}/{id}"),
        "id": id,
        "title": target.title,
        // This makes Chrome open the DevTools for a program that has no page.
        "type": "node",
        "url": target.url,
        "webSocketDebuggerUrl": format!("ws://{host}/{id}"),
    }]))
}

/// The opening handshake of RFC 6455.
fn upgrade(request: &Request) -> Result<String, Response> {
    let is_asked = request.header("Upgrade").is_some_and(|it| it.eq_ignore_ascii_case("websocket"));
    let Some(key) = request.header("Sec-WebSocket-Key").filter(|_| is_asked) else {
        return Err(Response::bad_request("A WebSocket request was expected"));
    };
    Ok(format!(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
         Sec-WebSocket-Accept: {}\r\n\r\n",
        derive_accept_key(key.as_bytes())
    ))
}
