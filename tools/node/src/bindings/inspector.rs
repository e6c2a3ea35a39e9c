//! The server and the sessions of `node:inspector`, which checks the arguments.

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_inspector::server::{self, Address};
use caroni_inspector::{local, report_call};
use caroni_runtime::*;

use crate::process::Process;
use crate::{arguments, inspector};

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("open", 2, open),
        Property::method("close", 0, |cx, _| server::close(cx).map(|()| cx.undefined())),
        Property::method("url", 0, |cx, _| match server::url(cx) {
            Some(url) => cx.new_string(&url).map(Handle::upcast),
            None => Ok(cx.undefined()),
        }),
        Property::method("waitForDebugger", 0, |cx, _| {
            server::wait_for_debugger(cx).map(|()| cx.undefined())
        }),
        Property::method("connect", 1, |cx, args| {
            inspector::prepare(cx);
            local::connect(cx, args.get(0)).map(|id| cx.value(id))
        }),
        Property::method("dispatch", 2, dispatch),
        Property::method("disconnect", 1, |cx, args| {
            let id = cx.to_uint32(args.get(0))?;
            local::disconnect(cx, id).map(|()| cx.undefined())
        }),
        // `report(method, ...arguments)` is `console[method]` for the clients alone.
        Property::method("report", 1, |cx, args| {
            report_call(cx, &args.get(0).to_string(), args.skip(1)).map(|()| cx.undefined())
        }),
    ],
);

/// `open(port, host)`, of which either may be missing.
fn open<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let ([port, host], mut address) = (args.take(), Address::default());
    address.port = port.as_number().map_or(address.port, |port| port as u16);
    if host.to_boolean() {
        address.host = arguments::short_string(cx, "host", host)?.trim_matches(['[', ']']).into();
    }
    let script = cx.state::<Process>().arguments.get().and_then(|all| Some(all.first()?.into()));
    inspector::open(cx, &address, script).map(|_| cx.undefined())
}

/// `dispatch(session, message)`
fn dispatch<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (id, message) = (cx.to_uint32(args.get(0))?, cx.to_flat_string(args.get(1))?);
    let _copy = cx.charge(message.len() as usize)?;
    local::dispatch(cx, id, &message.to_rust_string()).map(|()| cx.undefined())
}
