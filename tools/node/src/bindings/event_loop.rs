//! The loop's clock, the roots of its queues, and the async context.

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;

use crate::event_loop::queues::{IMMEDIATES, NEXT_TICKS, TIMERS};
use crate::event_loop::uptime;

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("now", 0, now),
        Property::method("serveTimers", 1, |cx, args| serve(cx, args, &TIMERS.0)),
        Property::method("serveImmediates", 1, |cx, args| serve(cx, args, &IMMEDIATES.0)),
        Property::method("serveTicks", 1, |cx, args| serve(cx, args, &NEXT_TICKS.0)),
        // Promises, timers, ticks and the pool carry the context. `undefined` is none.
        Property::method("getContext", 0, |cx, _| Ok(cx.async_context().unwrap_or(cx.undefined()))),
        Property::method("setContext", 1, |cx, args| {
            cx.set_async_context(Some(args.get(0)).filter(|context| !context.is_undefined()));
            Ok(cx.undefined())
        }),
    ],
);

/// `performance.now`
pub(super) fn now<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    Ok(cx.value(uptime(cx).as_nanos() as f64 / 1e6))
}

fn serve<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    root: &'static Variable<JsObject>,
) -> Result<Local<'s>> {
    cx.to_object(args.get(0)).map(|queue| root.set(cx, queue)).map(|()| args.get(0))
}
