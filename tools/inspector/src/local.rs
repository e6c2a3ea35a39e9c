//! Sessions whose client is a script of the isolate itself.

use caroni_runtime::{Cx, Local, Result};

use crate::session::{self, Client};

/// Opens a session, and gives its id. `listener` is called with the text of each reply and event.
pub fn connect(cx: &mut Cx<'_>, listener: Local<'_>) -> Result<u32> {
    session::inspect_this_realm(cx);
    session::open(cx, Client::Local(listener))
}

/// Serves a request. The listener has the reply by the end, unless that waits for a promise.
pub fn dispatch(cx: &mut Cx<'_>, id: u32, message: &str) -> Result<()> {
    session::dispatch(cx, id, message)
}

pub fn disconnect(cx: &mut Cx<'_>, id: u32) -> Result<()> {
    session::close(cx, id)
}
