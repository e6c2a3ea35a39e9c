//! What the host adds to the global object.

use std::cell::Cell;

use caroni_builtins::jobs;
use caroni_heap::{Cause, Collection};
use caroni_runtime::*;

use crate::library::{self, lazy};
use crate::{arguments, bindings, console, web_globals};

/// Each is made when it is first read: `lazy!("Buffer" from "buffer")`.
static GLOBALS: &[Property] = &[
    Property::new("global", Recipe::Computed(|cx| Ok(cx.global_object().upcast()))),
    Property::object("console", &console::CONSOLE),
    lazy!("process" = "process"),
    Property::object("performance", &bindings::performance::PERFORMANCE),
    lazy!("PerformanceEntry" from "perf_hooks"),
    lazy!("PerformanceMark" from "perf_hooks"),
    lazy!("PerformanceMeasure" from "perf_hooks"),
    lazy!("PerformanceObserver" from "perf_hooks"),
    arguments::export("queueMicrotask", 1, queue_microtask),
    lazy!("setTimeout" from "timers").with(Attributes::DEFAULT),
    lazy!("setInterval" from "timers").with(Attributes::DEFAULT),
    lazy!("setImmediate" from "timers").with(Attributes::DEFAULT),
    lazy!("clearTimeout" from "timers").with(Attributes::DEFAULT),
    lazy!("clearInterval" from "timers").with(Attributes::DEFAULT),
    lazy!("clearImmediate" from "timers").with(Attributes::DEFAULT),
    lazy!("Buffer" from "buffer"),
    Property::include(web_globals::PROPERTIES),
];

static GC: &[Property] = &[Property::method("gc", 0, gc)];

pub(crate) fn install(cx: &mut Cx<'_>, expose_gc: bool) -> Result<()> {
    library::initialize(cx);
    cx.install(cx.global_object(), GLOBALS)?;
    cx.state::<ExposesGc>().0.set(expose_gc);
    install_gc(cx)
}

/// Whether new realms get `gc`.
#[derive(Default)]
pub(crate) struct ExposesGc(pub(crate) Cell<bool>);

pub(crate) fn install_gc(cx: &mut Cx<'_>) -> Result<()> {
    cx.install(cx.global_object(), if cx.state::<ExposesGc>().0.get() { GC } else { &[] })
}

fn queue_microtask<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if !args.get(0).is_callable() {
        return Err(arguments::invalid_argument(cx, "callback", "of type function", args.get(0)));
    }
    jobs::enqueue_call(cx, args.get(0)).map(|()| cx.undefined())
}

/// `gc()` collects everything; `gc(true)` and `gc({ type: 'minor' })` the young generation.
fn gc<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let is_minor = match args.get(0).cast::<JsObject>() {
        Some(options) => {
            let kind = cx.get(options, "type")?;
            cx.to_flat_string(kind)?.chars(cx) == "minor"
        }
        None => args.get(0).to_boolean(),
    };
    cx.collect(if is_minor { Collection::Scavenge } else { Collection::Full }, Cause::Requested);
    Ok(cx.undefined())
}
